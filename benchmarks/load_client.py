"""A crowd of sockets that costs little, so that on a shared machine the server is what gets measured."""

import asyncio
import base64
import random
import time
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

_HANDSHAKES_AT_ONCE = 100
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
        self.refusals: Counter[bytes] = Counter()
        for person in self.people:
            person.price_updates = 0

    async def answered(self) -> None:
        async with asyncio.timeout(120):
            while self.waiting:
                await asyncio.sleep(0.005)


class Person(asyncio.Protocol):
    """Buys a few shares and sells them again. It speaks just enough WebSocket, and reads only a frame's type."""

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
        self._held: str | None = None

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.write(self._handshake.encode())

    def order(self, due: float | None = None) -> None:
        """Latency counts from when the order was `due`, so a slow client cannot hide a slow server."""
        chance, selling = self.crowd.random, self._held
        if selling:
            deal, self._held = selling, None
        else:
            market, side = chance.choice(self.crowd.markets), chance.choice(("yes", "no"))
            deal = self._held = f'"market_id":"{market}","side":"{side}","shares":{chance.randint(1, 20)}'
        action = "sell" if selling else "buy"
        self._sent_at.append(due or time.perf_counter())
        self.crowd.waiting += 1
        self._write(_TEXT, f'{{"type":"order","id":"{time.time_ns():x}",{deal},"action":"{action}"}}'.encode())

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
                self._read(bytes(buffer[start : min(end, start + 120)]))
            del buffer[:end]

    def _read(self, head: bytes) -> None:
        if b'"prices"' in head:
            self.price_updates += 1
        elif b'"fill"' in head or b'"refusal"' in head:
            latency = time.perf_counter() - self._sent_at.popleft()
            self.crowd.waiting -= 1
            if b'"fill"' in head:
                self.crowd.latencies.append(latency)
            else:
                self.crowd.refusals[head.split(b'"')[11]] += 1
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
