"""Sends what is due in the outbox. Every node does, on a thread of its own, and holds no lock while it waits."""

import asyncio
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import Connection

from hybridmarket.errors import Refusal
from hybridmarket.outbound import outbox
from hybridmarket.outbound.http import CallFailed
from hybridmarket.outbound.outbox import Message
from hybridmarket.store import Database

POLL_SECONDS = 0.25
LONGEST_REST_SECONDS = 300
FAILURES_BEFORE_REST = 8
"""In a row, of a receiver that does answer. One message that it dislikes must not hold up the others."""

_SILENT = ("unreachable", "timed_out")
_RENEW_SECONDS = outbox.LEASE_SECONDS / 3
_RETRY_SECONDS = 2.0
_WAITING_THREADS = 64  # For look-ups of names and talks with mail servers, any of which can hang.
_MICROS = 1_000_000
_T = TypeVar("_T")

Courier = Callable[[Message], Awaitable[None]]
"""Sends one message. It is tried again after a `CallFailed` that is `passing`, and after no other refusal."""

log = logging.getLogger(__name__)


class NotWanted(Exception):
    """From a courier: the message is no longer to be sent, for the reason given."""


@dataclass(slots=True)
class _Health:
    """A receiver that keeps failing rests for half as long as it has failed, and is then tried with one message."""

    failures: int = 0
    failing_since_us: int = 0
    rests_until_us: int = 0

    def note(self, failure: CallFailed, now_us: int) -> None:
        self.failing_since_us = self.failing_since_us if self.failures else now_us
        self.failures += 1
        if failure.code in _SILENT or failure.wait_seconds or self.failures >= FAILURES_BEFORE_REST:
            seconds = max((now_us - self.failing_since_us) / _MICROS / 2, outbox.FIRST_RETRY_SECONDS)
            seconds = min(max(seconds, failure.wait_seconds), LONGEST_REST_SECONDS)
            self.rests_until_us = now_us + round(seconds * _MICROS)


class Sender:
    def __init__(self, database: Database, couriers: Mapping[str, Courier]) -> None:
        """`couriers` go by the kind of receiver. Messages of other kinds are left for a node that has theirs."""
        self._database = database
        self._couriers = couriers
        self._health: dict[str, _Health] = defaultdict(_Health)
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._leased: dict[str, Message] = {}
        self._stopping = threading.Event()
        # However many receivers there are, orders wait behind at most one of our transactions.
        self._store = ThreadPoolExecutor(1, "outbox-store")

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=lambda: asyncio.run(self._keep_sending()), name="outbox", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join()
            self._store.shutdown()

    def send_due(self) -> None:
        """In place of `running`: send what is due now, and return."""

        async def once() -> None:
            await self._start_due()
            await asyncio.gather(*self._tasks.values())

        asyncio.run(once())

    async def _keep_sending(self) -> None:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_WAITING_THREADS, "outbox"))
        renewed_at, failing = time.monotonic(), False
        while not self._stopping.is_set():
            try:
                if not self._leased:
                    renewed_at = time.monotonic()
                elif time.monotonic() > renewed_at + _RENEW_SECONDS:
                    await self._write(lambda connection: outbox.renew(connection, list(self._leased.values())))
                    renewed_at = time.monotonic()
                await self._start_due()
                failing = False
            except Exception:
                if not failing:
                    log.exception("The outbox failed, and will keep trying.")
                failing = True
            await asyncio.to_thread(self._stopping.wait, _RETRY_SECONDS if failing else POLL_SECONDS)
        await self._stop()

    async def _stop(self) -> None:
        """A message that is nearly through may finish, since it would otherwise be sent twice."""
        if self._tasks:
            _, unfinished = await asyncio.wait(self._tasks.values(), timeout=1)
            for task in unfinished:
                task.cancel()

        def give_back(connection: Connection) -> None:
            for message in self._leased.values():
                outbox.give_back(connection, message)

        if self._leased:
            await self._write(give_back)

    async def _start_due(self) -> None:
        due = await self._within(self._database.read, outbox.receivers_due)
        rested = {receiver for receiver in due.waiting if self._health[receiver].rests_until_us <= due.now_us}
        for receiver in (rested | due.prompt) - self._tasks.keys():
            if courier := self._couriers.get(receiver.partition(":")[0]):
                self._tasks[receiver] = asyncio.create_task(self._serve(receiver, courier))

    async def _serve(self, receiver: str, courier: Courier) -> None:
        try:
            message = await self._write(lambda connection: self._claim(connection, receiver))
            while message:
                message = await self._send(message, courier)
        except Exception:  # Its lease runs out, and then it is taken up again.
            self._leased.pop(receiver, None)
            log.exception("The outbox could not record a message.")
        finally:
            del self._tasks[receiver]

    async def _send(self, message: Message, courier: Courier) -> Message | None:
        """Returns the receiver's next message, whose lease shares a commit with this one's result."""
        failure: Exception | None = None
        try:
            await courier(message)
        except (Refusal, NotWanted) as refusal:
            failure = refusal
        except Exception:
            log.exception("A message could not be put together.", extra={"receiver": message.receiver})
            failure = CallFailed("internal", "The server failed while sending this; its log says why.", passing=True)

        def go_on(connection: Connection) -> Message | None:
            self._record(connection, message, failure)
            return self._claim(connection, message.receiver)

        return await self._write(go_on)

    def _record(self, connection: Connection, message: Message, failure: Exception | None) -> None:
        if failure is None:
            outbox.finish(connection, message, "sent")
            self._health.pop(message.receiver, None)
        elif isinstance(failure, CallFailed) and failure.passing:
            now_us = outbox.postpone(connection, message, str(failure), failure.wait_seconds)
            self._health[message.receiver].note(failure, now_us)
        else:
            outbox.finish(connection, message, "dropped" if isinstance(failure, NotWanted) else "failed", str(failure))

    def _claim(self, connection: Connection, receiver: str) -> Message | None:
        self._leased.pop(receiver, None)
        if self._stopping.is_set():
            return None
        if message := outbox.claim(connection, receiver, self._health[receiver].rests_until_us):
            self._leased[receiver] = message
        return message

    async def _write(self, work: Callable[[Connection], _T]) -> _T:
        return await self._within(self._database.write, work)

    async def _within(
        self, transaction: Callable[[], AbstractContextManager[Connection]], work: Callable[[Connection], _T]
    ) -> _T:
        def run() -> _T:
            with transaction() as connection:
                return work(connection)

        return await asyncio.get_running_loop().run_in_executor(self._store, run)
