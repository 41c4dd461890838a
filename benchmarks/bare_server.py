"""The load benchmark's baseline: the least that a server on this stack could do for the same job.

Orders share commits that reach the disk before they are confirmed, and prices go out merged five times a second.
There are no bots, accounts, sign-in or checks. Run as `python -m benchmarks.bare_server PORT FILE`.
"""

import asyncio
import json
import math
import sqlite3
import sys
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import uvicorn
from fastapi import FastAPI, WebSocket, WebSocketDisconnect

LIQUIDITY = 15_000


def create_app(file: str) -> FastAPI:
    database = sqlite3.connect(file, check_same_thread=False)
    database.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
        "CREATE TABLE trades (market, seq, person, id, shares, cost, PRIMARY KEY (market, seq), UNIQUE (person, id))"
    )
    orders: asyncio.Queue[tuple[asyncio.Queue[str], str, dict[str, Any]]] = asyncio.Queue()
    outboxes: set[asyncio.Queue[str]] = set()
    nets: dict[str, int] = defaultdict(int)
    seqs: dict[str, int] = defaultdict(int)
    moved: dict[str, dict[str, Any]] = {}

    def store(rows: list[tuple[Any, ...]]) -> None:
        with database:
            database.executemany("INSERT INTO trades VALUES (?, ?, ?, ?, ?, ?)", rows)

    async def trade() -> None:
        while True:
            batch = [await orders.get(), *(orders.get_nowait() for _ in range(orders.qsize()))]
            rows, fills, prices = [], [], {}
            for outbox, person, order in batch:
                market, before = order["market_id"], math.exp(nets[order["market_id"]] / LIQUIDITY)
                nets[market] += order["shares"] * (-1 if (order["side"] == "yes") == ("action" in order) else 1)
                seqs[market] += 1
                after = math.exp(nets[market] / LIQUIDITY)
                cost = round(1e6 * LIQUIDITY * math.log((1 + after) / (1 + before)))
                prices[market] = point = {"market_id": market, "seq": seqs[market], "price": after / (1 + after)}
                rows.append((market, seqs[market], person, order["id"], order["shares"], cost))
                fills.append((outbox, json.dumps({"type": "fill", "id": order["id"], "cost_micros": cost} | point)))
            await asyncio.to_thread(store, rows)
            moved.update(prices)
            for outbox, fill in fills:
                outbox.put_nowait(fill)

    async def broadcast() -> None:
        while True:
            await asyncio.sleep(0.2)
            if moved:
                frame = json.dumps({"type": "prices", "markets": list(moved.values())})
                moved.clear()
                for outbox in outboxes:
                    outbox.put_nowait(frame)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(trade()), asyncio.create_task(broadcast())]
        yield
        for task in tasks:
            task.cancel()

    app = FastAPI(lifespan=lifespan)
    app.get("/healthz")(lambda: "ok")

    @app.websocket("/api/v1/studies/{study_id}/ws")
    async def serve(socket: WebSocket) -> None:
        async def speak() -> None:
            with suppress(WebSocketDisconnect, RuntimeError):
                while True:
                    await socket.send_text(await outbox.get())

        await socket.accept()
        outbox: asyncio.Queue[str] = asyncio.Queue()
        outbox.put_nowait('{"type": "snapshot"}')
        outboxes.add(outbox)
        speaker, person = asyncio.create_task(speak()), socket.headers["authorization"]
        async for text in socket.iter_text():
            orders.put_nowait((outbox, person, json.loads(text)))
        outboxes.remove(outbox)
        speaker.cancel()

    return app


if __name__ == "__main__":
    port, file = sys.argv[1:]
    uvicorn.run(create_app(file), port=int(port), log_level="warning", ws_per_message_deflate=False, backlog=4096)
