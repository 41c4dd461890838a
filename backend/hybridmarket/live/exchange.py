"""One node's live runtime: the scheduler, the order intake and the feed, over one database."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress

from hybridmarket import engine
from hybridmarket.errors import NotFound
from hybridmarket.live.feed.clients import TRY_AGAIN
from hybridmarket.live.feed.ticks import Feed
from hybridmarket.live.forecasts.forecaster import Forecaster
from hybridmarket.live.ledger import presence
from hybridmarket.live.ledger.writing.locks import StudyLocks
from hybridmarket.live.ledger.writing.transaction import Transaction
from hybridmarket.live.metrics import Metrics
from hybridmarket.live.trading.intake import Intake
from hybridmarket.store import Database, new_id, pieces

SCHEDULER_SECONDS = 0.1
HEARTBEAT_SECONDS = 5.0
_PRESENCE_SECONDS = 0.5
_RETRY_SECONDS = 0.5
_SWEEP_SECONDS = 60.0

logger = logging.getLogger(__name__)


class Exchange:
    """`transaction` works at any time and from any thread. Clocks and sockets need `running`."""

    def __init__(self, database: Database, heartbeat_seconds: float = HEARTBEAT_SECONDS) -> None:
        self.database = database
        self.metrics = Metrics()
        self.locks = StudyLocks(database)
        self.forecaster = Forecaster(database, self.locks)
        self.feed = Feed(database)
        self._threads = ThreadPoolExecutor(8, "orders")
        self.intake = Intake(self.locks, self.feed, self.metrics, self._threads)
        self._heartbeat_seconds = heartbeat_seconds
        self._node_id = new_id()
        self._reported: tuple[float, dict[str, list[str]]] = (0, {})

    @contextmanager
    def transaction(self, study_id: str) -> Iterator[Transaction]:
        """One transaction that holds the study's lock. If the block raises, nothing has happened.

        Large work that it accepts is finished, in further transactions, before the `with` statement ends.
        """
        with self.locks.enter(study_id) as transaction:
            yield transaction
        if transaction.backlog.pending:
            self.locks.work_off(study_id)
        if transaction.closed_any:
            with suppress(NotFound):
                self.forecaster.store_due(study_id)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        # The feed has a thread to itself, so that prices go out while writers wait for a lock.
        with self.database.serving(), self._threads, ThreadPoolExecutor(1, "feed") as reader:
            await asyncio.to_thread(engine.warm_up)
            chores: dict[str, tuple[Callable[[], Awaitable[None]], float]] = {
                "scheduler": (self._run_due, SCHEDULER_SECONDS),
                "forecaster": (lambda: loop.run_in_executor(self._threads, self.forecaster.run_due), SCHEDULER_SECONDS),
                "feed": (lambda: self.feed.tick(reader), 0),
                "heartbeat": (self._beat, self._heartbeat_seconds),
                "presence": (self._report_presence, _PRESENCE_SECONDS),
                "sweeper": (lambda: loop.run_in_executor(self._threads, pieces.sweep, self.database), _SWEEP_SECONDS),
            }
            tasks = [asyncio.create_task(self._repeat(name, *chore)) for name, chore in chores.items()]
            try:
                yield
            finally:
                for client in self.feed.clients():
                    client.close(TRY_AGAIN)
                await self.intake.drained()
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)

    async def _repeat(self, name: str, chore: Callable[[], Awaitable[None]], seconds: float) -> None:
        failing = False
        while True:
            try:
                await chore()
                failing = False
            except Exception:
                self.metrics.failures.labels(name).inc()
                if not failing:
                    logger.exception("The %s failed, and will keep trying.", name)
                failing = True
            await asyncio.sleep(_RETRY_SECONDS if failing else seconds)

    async def _run_due(self) -> None:
        while await asyncio.get_running_loop().run_in_executor(self._threads, self.locks.run_due):
            pass

    async def _beat(self) -> None:
        self.feed.heartbeat()

    async def _report_presence(self) -> None:
        connected = self.feed.connected()
        reported_at, reported = self._reported
        if connected != reported or (connected and time.monotonic() > reported_at + presence.REPORT_SECONDS):
            await asyncio.get_running_loop().run_in_executor(self._threads, self._write_presence, connected)
            self._reported = (time.monotonic(), connected)

    def _write_presence(self, connected: dict[str, list[str]]) -> None:
        with self.database.write() as connection:
            presence.report(connection, self._node_id, connected)
