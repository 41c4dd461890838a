"""Queues for the requests that a whole room sends at once, such as when a round opens.

Python runs one thread at a time, so dozens of them would finish no sooner than two, and every order would wait
behind them all. Requests wait here instead, on the event loop, where that costs nothing.
"""

from collections.abc import AsyncIterator
from typing import Any, Literal

from anyio import Semaphore
from anyio.lowlevel import RunVar
from fastapi import Depends

_AT_ONCE = 2


def queued(scope: Literal["function", "request"] = "function") -> Any:
    """A dependency with one queue for all the routes that share it. A request's turn covers its background tasks."""
    queues = RunVar[Semaphore]("queue")

    async def turn() -> AsyncIterator[None]:
        queue = queues.get(None) or Semaphore(_AT_ONCE)
        queues.set(queue)
        async with queue:
            yield

    return Depends(turn, scope=scope)
