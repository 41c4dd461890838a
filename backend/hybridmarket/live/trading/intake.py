"""The queue between sockets and the ledger. Requests that wait together share one commit."""

import asyncio
import logging
from collections import Counter
from concurrent.futures import Executor

from hybridmarket.languages import sentence
from hybridmarket.live.feed.clients import TRY_AGAIN, Client
from hybridmarket.live.feed.ticks import Feed
from hybridmarket.live.frames import RefusalFrame, as_text
from hybridmarket.live.ledger.writing.locks import StudyLocks
from hybridmarket.live.metrics import Metrics
from hybridmarket.live.requests import Change, QuoteRequest
from hybridmarket.live.trading.orders import OrderGroup, Reply

MAX_WAITING = 5000
MAX_GROUP = 512

logger = logging.getLogger(__name__)

_Waiting = list[tuple[Client, Change | QuoteRequest]]


class Intake:
    def __init__(self, locks: StudyLocks, feed: Feed, metrics: Metrics, threads: Executor) -> None:
        self._locks = locks
        self._feed = feed
        self._metrics = metrics
        self._threads = threads
        self._queues: dict[str, _Waiting] = {}
        self._workers: set[asyncio.Task[None]] = set()
        metrics.waiting.set_function(lambda: sum(map(len, list(self._queues.values()))))

    def submit(self, client: Client, request: Change | QuoteRequest) -> None:
        queue = self._queues.get(client.study_id)
        if queue is None:
            queue = self._queues[client.study_id] = []
            worker = asyncio.create_task(self._drain(client.study_id, queue))
            self._workers.add(worker)
            worker.add_done_callback(self._workers.discard)
        if len(queue) < MAX_WAITING:
            queue.append((client, request))
        else:
            self.refuse(client, request.id, "busy", sentence("The server is too busy to look at this; send it again."))

    def refuse(self, client: Client, request_id: str | None, code: str, message: str) -> None:
        self._metrics.refusals.labels(code).inc()
        client.send(RefusalFrame(id=request_id, code=code, message=message).model_dump_json())

    async def drained(self) -> None:
        await asyncio.gather(*self._workers)

    async def _drain(self, study_id: str, queue: _Waiting) -> None:
        loop = asyncio.get_running_loop()
        while queue:
            waiting, queue[:MAX_GROUP] = queue[:MAX_GROUP], []
            try:
                version, replies = await loop.run_in_executor(self._threads, self._commit, study_id, waiting)
            except Exception:
                # The commit may or may not have happened, so no reply is safe. Clients ask again by id.
                logger.exception("A group of orders failed.")
                self._metrics.failures.labels("batch").inc()
                for client, _ in waiting:
                    client.close(TRY_AGAIN)
            else:
                self._reply(waiting, version, replies)
        del self._queues[study_id]

    def _commit(self, study_id: str, waiting: _Waiting) -> tuple[int, list[Reply]]:
        with self._metrics.batch_seconds.time(), self._locks.enter(study_id, trading=True) as transaction:
            replies = OrderGroup(transaction, [(client.participant_id, request) for client, request in waiting]).run()
        return transaction.journal.version - (not transaction.journal.changed), replies

    def _reply(self, waiting: _Waiting, version: int, replies: list[Reply]) -> None:
        kinds: list[str] = []
        codes: list[str] = []
        for (client, _), reply in zip(waiting, replies, strict=True):
            client.send(as_text(reply))
            if not isinstance(reply, dict):
                kinds.append(reply.type)
                codes.append(reply.code)
                continue
            kinds.append(reply["type"])
            if reply["type"] != "quote":
                client.told[reply["holding"]["market_id"]] = version
                if version < client.version:  # The feed got there first with something newer.
                    self._feed.resend_snapshot(client)
        for metric, labels in ((self._metrics.replies, kinds), (self._metrics.refusals, codes)):
            for label, count in Counter(labels).items():
                metric.labels(label).inc(count)
