"""A participant's WebSocket."""

from fastapi import APIRouter

from hybridmarket.api.socket.session import router
from hybridmarket.live.frames import ServerMessage
from hybridmarket.live.requests import ClientMessage

# OpenAPI cannot describe a socket. As a webhook, its frames are in the schema without being a route.
documentation = APIRouter()


@documentation.post("socket", response_model=ServerMessage)
def socket_frames(frame: ClientMessage) -> None:
    """The frames of `/api/v1/studies/{id}/ws`: the request is what a client sends, the response what it gets."""


__all__ = ["documentation", "router"]
