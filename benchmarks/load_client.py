"""A crowd of sockets that costs little, so that on a shared machine the server is what gets measured."""

import asyncio
import base64
import random
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from pydantic_core import from_json, to_json

from benchmarks.load_frames import Answer, Fields, round_trip

_HANDSHAKES_AT_ONCE = 100
_EXPIRY_MS = 10_000
_TEXT, _PING, _PONG = 1, 9, 10


class Crowd:
    def __init__(self, markets: list[str]) -> None:
        self.markets = markets
        self.random = random.Random(0)
        self.people: list[Person] = []
        self.eager = False
        """Whether each person sends their next order as soon as the last is answered."""
        self.waiting = 0
        self.reset()

    def reset(self) -> None:
        self.latencies: list[float] = []
        self.refusals: Counter[str] = Counter()
        self.last_reply_at = 0.0
        for person in self.people:
            person.price_updates = 0

    async def answered(self) -> None:
        async with asyncio.timeout(120):
            while self.waiting:
                await asyncio.sleep(0.005)


class Person(asyncio.Protocol):
    """It speaks just enough WebSocket, and of any frame but a quote reads only the type."""

    def __init__(self, crowd: Crowd, path: str, token: str) -> None:
        self.crowd = crowd
        self.greeted = asyncio.get_running_loop().create_future()
        self.price_updates = 0
        self._handshake = (
            f"GET {path} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(bytes(16)).decode()}\r\nSec-WebSocket-Version: 13\r\n"
            f"Authorization: Bearer {token}\r\n\r\n"
        )
        self._buffer = bytearray()
        self._sent_at: deque[float] = deque()
        self._sale: tuple[str, Fields] | None = None
        self._quoting: dict[str, tuple[str, Callable[[Fields], Fields]]] = {}

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.write(self._handshake.encode())

    def order(self, due: float | None = None) -> None:
        """Buy, or sell the last purchase. Latency counts from `due`, so a slow client cannot hide a slow server."""
        if self._sale:
            (market, order), self._sale = self._sale, None
        else:
            market, (order, sale) = self.crowd.random.choice(self.crowd.markets), round_trip(self.crowd.random)
            self._sale = market, sale
        self.crowd.waiting += 1
        self._instruct(market, order, due)

    def answer(self, market: str, way: Callable[[random.Random], Answer]) -> None:
        """Ask for a quote, and order as soon as it comes."""
        terms, order = way(self.crowd.random)
        self.crowd.waiting += 1
        self._quoting[self._send(market, {"type": "quote"} | terms)] = market, order

    def _instruct(self, market: str, order: Fields, due: float | None = None) -> None:
        self._sent_at.append(due or time.perf_counter())
        self._send(market, {"type": "order", "expires_at_ms": time.time() * 1000 + _EXPIRY_MS} | order)

    def _send(self, market: str, fields: Fields) -> str:
        bits = random.getrandbits  # Unseeded, since a second crowd must not repeat the ids of the first.
        fields["id"], fields["market_id"] = f"{bits(32)}-{bits(32)}-{bits(32)}", market
        self._write(_TEXT, to_json(fields))
        return str(fields["id"])

    def data_received(self, data: bytes) -> None:
        buffer = self._buffer
        buffer += data
        if self._handshake:
            if b"\r\n\r\n" not in buffer:
                return
            del buffer[: buffer.index(b"\r\n\r\n") + 4]
            self._handshake = ""
        while len(buffer) >= 2:
            start = {126: 4, 127: 10}.get(buffer[1], 2)
            end = start + (buffer[1] if start == 2 else int.from_bytes(buffer[2:start]))
            if len(buffer) < end:
                return
            if buffer[0] & 15 == _PING:
                self._write(_PONG, bytes(buffer[start:end]))
            else:
                self._read(bytes(buffer[start:end]))
            del buffer[:end]

    def _read(self, frame: bytes) -> None:
        head = b'"refusal"' if b'"type":"refusal"' in frame else frame[:20]
        if b'"prices"' in head:
            self.price_updates += 1
        elif b'"quote"' in head or (b'"refusal"' in head and from_json(frame)["id"] in self._quoting):
            quote = from_json(frame)
            market, order = self._quoting.pop(quote["id"])
            self._instruct(market, order(quote))
        elif b'"fill"' in head or b'"noted"' in head or b'"refusal"' in head:
            self.crowd.last_reply_at = now = time.perf_counter()
            latency = now - self._sent_at.popleft()
            self.crowd.waiting -= 1
            if b'"refusal"' in head:
                self.crowd.refusals[from_json(frame)["code"]] += 1
            else:
                self.crowd.latencies.append(latency)
            if self.crowd.eager:
                self.order()
        elif b'"snapshot"' in head and not self.greeted.done():
            self.greeted.set_result(None)

    def _write(self, opcode: int, payload: bytes) -> None:
        size = bytes([128 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2)
        self.transport.write(bytes([128 | opcode]) + size + bytes(4) + payload)  # A mask of zeros changes nothing.


@asynccontextmanager
async def connected(port: int, study: Any, markets: int) -> AsyncIterator[Crowd]:
    """A socket for each of a study's people, who trade in its first few markets."""
    crowd, turn = Crowd(study.markets[:markets]), asyncio.Semaphore(_HANDSHAKES_AT_ONCE)

    async def join(token: str) -> None:
        person = Person(crowd, f"/api/v1/studies/{study.id}/ws", token)
        async with turn, asyncio.timeout(120):
            await asyncio.get_running_loop().create_connection(lambda: person, "127.0.0.1", port)
            crowd.people.append(person)
            await person.greeted

    try:
        await asyncio.gather(*(join(person.token) for person in study.people))
        yield crowd
    finally:
        for person in crowd.people:
            person.transport.abort()
