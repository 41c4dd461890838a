"""One open socket as the runtime sees it: where its frames go, and what it has been told."""

import asyncio
from collections.abc import Callable

from hybridmarket.live.feed.views import sees_price
from hybridmarket.live.ledger.specs import Access, MarketState

# Close codes. After any but NO_ACCESS, a client should connect again and resend what is unanswered.
NO_ACCESS = 4401
TRY_AGAIN = 1013

MAX_WAITING_BYTES = 2**20


class Client:
    """Frames are sent from the event loop, and sending never waits: a client that falls behind is dropped."""

    def __init__(self, study_id: str, participant_id: str) -> None:
        self.study_id = study_id
        self.participant_id = participant_id
        loop = asyncio.get_running_loop()
        self.greeted: asyncio.Future[None] = loop.create_future()
        self.closed: asyncio.Future[int] = loop.create_future()
        self.version = -1
        """The study's version at the feed's last delivery."""
        self.told: dict[str, int] = {}
        """For each market, the version of the holding that a reply last carried."""
        self.access = Access(participant_id, arms=(), admitted=False)
        """As of its last snapshot."""
        self.answered: set[str] = set()
        self.watching: str | None = None
        self._write: Callable[[str], int] | None = None
        self._early: list[str] = []
        self._largest = 0

    def sees_price(self, market: MarketState) -> bool:
        return self.access.sees(market) and sees_price(market, market.id in self.answered)

    def connect(self, write: Callable[[str], int]) -> None:
        """Let frames out, with those so far. `write` sends one, and gives the bytes that wait ahead of it."""
        self._write, early, self._early = write, self._early, []
        for frame in early:
            self.send(frame)

    def send(self, frame: str) -> None:
        if self.closed.done():
            return
        if self._write is None:
            self._early.append(frame)
            return
        # The largest frame that waits does not count: with thousands of markets, it alone can pass the limit.
        waiting_bytes = self._write(frame)
        if waiting_bytes > MAX_WAITING_BYTES + self._largest:
            self.close(TRY_AGAIN)
        elif not waiting_bytes or len(frame) > self._largest:
            self._largest = len(frame)

    def close(self, code: int) -> None:
        if not self.closed.done():
            self.closed.set_result(code)
