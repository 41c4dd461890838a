"""One socket, from the handshake to its close: who may use it, and how fast."""

import asyncio
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool

from hybridmarket.api.auth.participants import optional_participant
from hybridmarket.api.dependencies import Config, Live
from hybridmarket.api.socket.allowance import allowance
from hybridmarket.api.socket.wire import Wire
from hybridmarket.live import Exchange
from hybridmarket.live.feed.clients import NO_ACCESS, Client
from hybridmarket.live.requests import ClientMessage, Name

router = APIRouter()

_REQUEST: TypeAdapter[ClientMessage] = TypeAdapter(ClientMessage)
_FLOOD_PAUSE_SECONDS = 0.002
_CLOSE_SECONDS = 1


class _Named(BaseModel):
    id: Name


@router.websocket("/studies/{study_id}/ws")
async def trade(socket: WebSocket, study_id: str, exchange: Live, settings: Config) -> None:
    participant_id = await _signed_in(socket, study_id)
    with suppress(WebSocketDisconnect, TimeoutError):
        # Accepted either way: a browser can read a close code, but not why a handshake failed.
        await socket.accept()
        code: int | None = NO_ACCESS
        if participant_id:
            code = await _serve(socket, Client(study_id, participant_id), exchange, settings.orders_per_second)
        if code:
            await asyncio.wait_for(socket.close(code), _CLOSE_SECONDS)


async def _signed_in(socket: WebSocket, study_id: str) -> str | None:
    participant = await run_in_threadpool(optional_participant, socket)
    return participant.id if participant and participant.study_id == study_id else None


async def _serve(socket: WebSocket, client: Client, exchange: Exchange, per_second: int) -> int | None:
    """Give the code to close with, or None if the other end has gone."""
    exchange.feed.join(client)
    wire, listening = Wire.of(socket.scope), None
    try:
        # The feed closes a revoked link's sockets only from their snapshot on. So the link is checked again once
        # the snapshot is made, and before it is sent.
        either: list[asyncio.Future[Any]] = [client.greeted, client.closed]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not client.closed.done() and not await _signed_in(socket, client.study_id):
            client.close(NO_ACCESS)
        if not client.closed.done():
            listener = _Listener(client, exchange, per_second)
            client.connect(wire.write)
            wire.offer, listening = listener.offer, asyncio.create_task(listener.listen(socket))
            either = [listening, client.closed]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if listening.done():
                return listening.result()
        return client.closed.result()
    finally:
        if listening:
            listening.cancel()
        wire.offer = None
        client.close(0)
        exchange.feed.leave(client)


class _Listener:
    def __init__(self, client: Client, exchange: Exchange, per_second: int) -> None:
        self._client, self._exchange, self._per_second = client, exchange, per_second
        # Apart, so that dragging a slider never costs a person their order.
        self._changes = allowance(client.participant_id, "changes", per_second)
        self._questions = allowance(client.participant_id, "questions", per_second)

    def offer(self, text: bytes) -> bool:
        """Take a frame at once, unless it is to be refused."""
        try:
            return self._take(_REQUEST.validate_json(text))
        except ValidationError:
            return False

    async def listen(self, socket: WebSocket) -> None:
        """Deal with the other frames in turn, until the other end has gone."""
        client, intake = self._client, self._exchange.intake
        while (frame := await socket.receive())["type"] == "websocket.receive":
            text = frame.get("text") or frame.get("bytes") or ""
            try:
                request = _REQUEST.validate_json(text)
            except ValidationError as error:
                intake.refuse(client, _id_in(text), *_fault(error))
            else:
                if self._take(request):
                    continue
                intake.refuse(client, request.id, "too_fast", f"Send at most {self._per_second} of these a second.")
            # A flood now waits in its sender's own buffers.
            await asyncio.sleep(_FLOOD_PAUSE_SECONDS)

    def _take(self, request: ClientMessage) -> bool:
        if not (self._questions if request.type in ("quote", "watch") else self._changes).take():
            return False
        if request.type == "watch":
            self._exchange.feed.watch(self._client, request)
        else:
            self._exchange.intake.submit(self._client, request)
        return True


def _id_in(text: str | bytes) -> str | None:
    try:
        return _Named.model_validate_json(text).id
    except ValidationError:
        return None


def _fault(error: ValidationError) -> tuple[str, str]:
    first = error.errors(include_input=False)[0]
    if len(first["loc"]) < 2:
        return "bad_frame", "A frame must be a JSON object whose type is order, forecast, autopilot, quote or watch."
    name = next(part for part in reversed(first["loc"]) if isinstance(part, str))[:64]
    if first["type"] == "extra_forbidden":
        return "unknown_field", f"There is no field called {name}."
    cause = first["msg"].removeprefix("Input ")
    return f"bad_{name}", f"The field {name} is not valid: {cause[0].lower()}{cause[1:]}."
