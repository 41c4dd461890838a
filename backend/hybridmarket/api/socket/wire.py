"""uvicorn's WebSocket protocol, with a short way for frames between the handshake and the close.

Through ASGI, each frame passes a queue and wakes a task in each direction, which costs more than filling the order.
"""

from asyncio import AbstractEventLoop, Task
from collections.abc import Callable, MutableMapping
from typing import Any, Self, cast

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.http11 import Request
from websockets.protocol import State

_EXTENSION = "hybridmarket.wire"
_SOCKETS_PER_TURN = 64


class Wire(WebSocketsSansIOProtocol):
    offer: Callable[[bytes], bool] | None = None
    """It is shown each whole text frame that no other waits ahead of. Those that it declines are received as usual."""

    @classmethod
    def of(cls, scope: MutableMapping[str, Any]) -> Self:
        return cast(Self, scope["extensions"][_EXTENSION]["wire"])

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][_EXTENSION] = {"wire": self}

    def handle_text(self, event: Frame) -> None:
        if not (self.offer and event.fin and self.queue.empty() and self.offer(bytes(event.data))):
            super().handle_text(event)

    def on_task_complete(self, task: Task[None]) -> None:
        super().on_task_complete(task)
        if not self.writable.is_set():  # It has stopped reading, and a close would keep its frames in memory.
            self.transport.abort()

    def write(self, text: str) -> int:
        """Send a frame without waiting. Gives the bytes that the other end has yet to make room for.

        All that a socket is sent in one turn of the event loop goes out in one system call.
        """
        if self.conn.state is State.OPEN:
            self.conn.send_text(text.encode())
            if (wires := _written.get(self.loop)) is None:
                wires = _written[self.loop] = {}
                self.loop.call_soon(_flush_written, self.loop)
            wires[self] = None
        return self.transport.get_write_buffer_size()

    def flush(self) -> None:
        if (parts := self.conn.data_to_send()) and not self.transport.is_closing():
            self.transport.write(b"".join(parts))


_written: dict[AbstractEventLoop, dict[Wire, None]] = {}


def _flush_written(loop: AbstractEventLoop) -> None:
    _flush(loop, list(_written.pop(loop)))


def _flush(loop: AbstractEventLoop, wires: list[Wire], start: int = 0) -> None:
    """A few at a time, so that an order need not wait while prices go out to a whole crowd."""
    for wire in wires[start : start + _SOCKETS_PER_TURN]:
        wire.flush()
    if start + _SOCKETS_PER_TURN < len(wires):
        loop.call_soon(_flush, loop, wires, start + _SOCKETS_PER_TURN)
