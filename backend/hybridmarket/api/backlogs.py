"""A request about a study waits for that study's backlog, so that no reply shows a part of a large task."""

import anyio
from anyio.lowlevel import RunVar
from fastapi import Request

from hybridmarket.store import Database
from hybridmarket.studies.running.tasks import is_at_work, pauses

_AT_ONCE = 2  # For the reason that `queueing` gives.

_limiters = RunVar[anyio.CapacityLimiter]("backlogs")


async def wait_for_backlog(request: Request) -> None:
    named = request.path_params
    key = named.get("study_id") or named.get("market_id") or named.get("participant_id")
    # One market is always whole, and a participant who is trading must be able to go on to the next.
    own_market = "participant_id" in named and "market_id" in named
    if own_market or not (key or request.scope["route"].name == "list_studies"):
        return
    limiter = _limiters.get(None) or anyio.CapacityLimiter(_AT_ONCE)
    _limiters.set(limiter)
    for seconds in pauses():
        if not await anyio.to_thread.run_sync(_at_work, request.app.state.database, key, limiter=limiter):
            return
        await anyio.sleep(seconds)


def _at_work(database: Database, key: str | None) -> bool:
    with database.read() as connection:
        return is_at_work(connection, key)
