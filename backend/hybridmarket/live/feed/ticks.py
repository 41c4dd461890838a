"""This node's sockets, and the ticks that keep them up to date."""

import asyncio
import contextlib
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice

from hybridmarket.live.feed.channel import VIEWS_PER_TICK, Channel, Post
from hybridmarket.live.feed.clients import NO_ACCESS, TRY_AGAIN, Client
from hybridmarket.live.frames import HeartbeatFrame, HoldingsFrame, as_text
from hybridmarket.live.ledger.changes import study_versions
from hybridmarket.live.requests import WatchRequest
from hybridmarket.store import Database
from hybridmarket.store.database import clock_us

TICK_SECONDS = 0.2
MAX_SOCKETS_PER_PARTICIPANT = 20
_LEAST_GAP_SECONDS = 0.02  # Between the early ticks that greet newcomers.
_VIEWS_PER_GREETING = 100  # What a snapshot costs at the least.
_WATCHES_PER_TICK = 50


@dataclass(slots=True)
class _Audience:
    """One study's sockets on this node."""

    clients: set[Client] = field(default_factory=set)
    by_person: dict[str, list[Client]] = field(default_factory=lambda: defaultdict(list))
    joining: dict[Client, None] = field(default_factory=dict)
    watches: dict[Client, WatchRequest] = field(default_factory=dict)


_Work = tuple[list[Client], list[Client], list[tuple[Client, WatchRequest]]]


class Feed:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._audiences: dict[str, _Audience] = {}
        self._channels: dict[str, Channel] = {}
        self._wanted = asyncio.Event()
        self._clock_offset_us = 0

    def join(self, client: Client) -> None:
        audience = self._audiences.setdefault(client.study_id, _Audience())
        theirs = audience.by_person[client.participant_id]
        theirs.append(client)
        for oldest in theirs[:-MAX_SOCKETS_PER_PARTICIPANT]:
            oldest.close(TRY_AGAIN)
        self.resend_snapshot(client)

    def leave(self, client: Client) -> None:
        audience = self._audiences[client.study_id]
        audience.clients.discard(client)
        audience.joining.pop(client, None)
        audience.watches.pop(client, None)
        audience.by_person[client.participant_id].remove(client)
        if not audience.by_person[client.participant_id]:
            del audience.by_person[client.participant_id]
        if not audience.by_person:
            del self._audiences[client.study_id]

    def resend_snapshot(self, client: Client) -> None:
        if not client.closed.done():
            self._audiences[client.study_id].joining[client] = None
            self._wanted.set()

    def watch(self, client: Client, request: WatchRequest) -> None:
        """Of those that come within one tick, only the last is answered."""
        self._audiences[client.study_id].watches[client] = request
        self._wanted.set()

    def clients(self) -> list[Client]:
        return [c for audience in self._audiences.values() for own in audience.by_person.values() for c in own]

    def connected(self) -> dict[str, list[str]]:
        """The participants on this node, by study."""
        return {study_id: list(audience.by_person) for study_id, audience in self._audiences.items()}

    def heartbeat(self) -> None:
        now_ms = (time.time_ns() // 1000 + self._clock_offset_us) // 1000
        frame = HeartbeatFrame(server_time_ms=now_ms).model_dump_json()
        for audience in self._audiences.values():
            for client in audience.clients:
                client.send(frame)

    async def tick(self, thread: ThreadPoolExecutor) -> None:
        """Tell every socket what has changed, then wait until the next tick is due."""
        loop = asyncio.get_running_loop()
        due = loop.time() + TICK_SECONDS
        self._wanted.clear()
        work = {study_id: self._take(study_id, audience) for study_id, audience in self._audiences.items()}
        try:
            if work or self._channels:
                for study_id, post in (await loop.run_in_executor(thread, self._read, work)).items():
                    self._deliver(study_id, post)
        except Exception:
            # Some changes may have been read and not passed on, so everyone starts afresh.
            self._channels.clear()
            for client in self.clients():
                client.close(TRY_AGAIN)
            raise
        await asyncio.sleep(_LEAST_GAP_SECONDS)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout_at(due):
                await self._wanted.wait()

    def _take(self, study_id: str, audience: _Audience) -> _Work:
        channel = self._channels.get(study_id)
        greetings = 1 + VIEWS_PER_TICK // max(_VIEWS_PER_GREETING, len(channel.markets)) if channel else 1
        joining = list(islice(audience.joining, greetings))
        watches = list(islice(audience.watches.items(), _WATCHES_PER_TICK))
        for client in joining:
            del audience.joining[client]
        for client, _ in watches:
            del audience.watches[client]
        if audience.joining or audience.watches:
            self._wanted.set()
        return list(audience.clients), joining, watches

    def _read(self, work: dict[str, _Work]) -> dict[str, Post]:
        posts, channels = {}, {}
        with self._database.read() as connection:
            self._clock_offset_us = clock_us(connection) - time.time_ns() // 1000
            rows = study_versions(connection, work)
            for study_id, (clients, joining, watches) in work.items():
                study, channel = rows.get(study_id), self._channels.get(study_id)
                if study is None or (channel and channel.epoch != study.epoch):  # Deleted, or restored.
                    code = TRY_AGAIN if study else NO_ACCESS
                    posts[study_id] = Post(0, closings=[(client, code) for client in clients + joining])
                else:
                    channel = channels[study_id] = channel or Channel(study_id, study.epoch)
                    posts[study_id] = channel.tick(connection, study, clients, joining, watches)
        self._channels = channels
        return posts

    def _deliver(self, study_id: str, post: Post) -> None:
        for client, code in post.closings:
            client.close(code)
        for client in post.behind:
            self.resend_snapshot(client)
        for client, frame in post.views:
            if not client.closed.done():
                client.send(frame)
                client.version = post.version
                client.told.clear()  # A reply may have been newer than this; if so the next tick repeats it.
                if not client.greeted.done():
                    client.greeted.set_result(None)
                    self._audiences[study_id].clients.add(client)
        for client, holdings in post.holdings:
            if news := [held for version, held in holdings if client.told.get(held["market_id"], -1) < version]:
                client.send(as_text(HoldingsFrame(type="holdings", holdings=news)))
                client.version = post.version
        for client, frame in post.frames:
            client.send(frame)
