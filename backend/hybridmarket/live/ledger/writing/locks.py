"""Taking a study's lock. It is a row in the database, so nodes need no leader, lease or broker."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from sqlalchemy import bindparam, select

from hybridmarket.errors import NotFound, Refusal
from hybridmarket.languages import sentence
from hybridmarket.live.ledger.writing.cache import StudyCache
from hybridmarket.live.ledger.writing.transaction import Transaction
from hybridmarket.store import Database, new_id, upsert
from hybridmarket.store.database import bound_stalls, clock_us
from hybridmarket.store.tables.ledger import study_locks

STALL_SECONDS = 2.0
"""How long a node that freezes while trading can keep the others waiting."""

_FIND = select(study_locks).where(study_locks.c.study_id == bindparam("study_id"))
_LOCK = _FIND.with_for_update(key_share=True)
_LOCK_IF_FREE = _FIND.with_for_update(key_share=True, skip_locked=True)
_DUE = select(study_locks.c.study_id, study_locks.c.backlogged).where(
    (study_locks.c.due_at_us <= bindparam("now_us")) | study_locks.c.backlogged
)
_TURN_SECONDS = 0.1


class StudyLocks:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._caches: dict[str, StudyCache] = {}
        self._guards: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._workers: dict[str, threading.Lock] = defaultdict(threading.Lock)

    @contextmanager
    def enter(self, study_id: str, *, trading: bool = False) -> Iterator[Transaction]:
        """One transaction, after the study's backlog. Unless it is only `trading`, it may take its time, and may be
        the study's first. Trading waits only for a backlog that halts it."""
        while True:
            with self._lock(study_id, trading=trading) as transaction:
                if not (transaction.backlog.halts if trading else transaction.backlog.pending):
                    yield transaction
                    return
            self._work(study_id)

    def work_off(self, study_id: str) -> None:
        """Return once the study has no backlog."""
        with suppress(NotFound):
            while self._work(study_id):
                pass

    def run_due(self) -> bool:
        """Give a turn to each study that has visits, closings, openings or a backlog, and that no one else is in.

        Gives whether any of them needs another at once.
        """
        with self._database.read() as connection:
            due = connection.execute(_DUE, {"now_us": clock_us(connection)}).all()
        failures, more = [], False
        for study_id, backlogged in due:
            if backlogged and self._workers[study_id].locked():
                continue
            try:
                with suppress(NotFound):
                    more |= self._work(study_id, wait=False) if backlogged else self._catch_up(study_id)
            except Exception as failure:  # One broken study must not stop the others' clocks.
                failures.append(failure)
        if failures:
            raise failures[0]
        return more

    def _catch_up(self, study_id: str) -> bool:
        with self._lock(study_id, trading=True, wait=False) as transaction:
            due_at_us = transaction.due_at_us
            return transaction.backlog.pending or (due_at_us is not None and due_at_us <= transaction.now_us)

    def _work(self, study_id: str, *, wait: bool = True) -> bool:
        """Gives whether a backlog may remain. One thread works at a time, or an order would queue behind them all."""
        worker = self._workers[study_id]
        if not worker.acquire(timeout=_TURN_SECONDS):
            return True
        try:
            with self._lock(study_id, trading=True, wait=wait) as transaction:
                if transaction.backlog.pending:
                    transaction.work()
            if to_plan := transaction.backlog.to_plan:
                with self._database.read() as connection:
                    plan = to_plan(connection)
                with self._lock(study_id, trading=True) as transaction:
                    if transaction.backlog.pending:
                        transaction.work(plan)
        finally:
            worker.release()
        return transaction.backlog.pending

    @contextmanager
    def _lock(self, study_id: str, *, trading: bool, wait: bool = True) -> Iterator[Transaction]:
        with ExitStack() as after_commit:
            with self._database.write() as connection:
                if trading:
                    bound_stalls(connection, STALL_SECONDS)
                else:
                    first = upsert(connection, study_locks).values(study_id=study_id, epoch=new_id())
                    connection.execute(first.on_conflict_do_nothing())
                row = connection.execute(_LOCK if wait else _LOCK_IF_FREE, {"study_id": study_id}).first()
                if row is None:
                    raise NotFound("study_not_found", sentence("There is no such study."))
                # The row's lock ends at the commit, a moment before the cache is put back.
                after_commit.enter_context(self._guards[study_id])
                cache = self._caches.pop(study_id, None)
                if cache is None or cache.epoch != row.epoch or cache.version > row.version:
                    cache = StudyCache(row.epoch)
                transaction = Transaction(connection, row, cache)
                try:
                    yield transaction
                except Refusal:
                    if not transaction.journal.changed:
                        self._caches[study_id] = cache
                    raise
                transaction.finish()
            # Not reached after a failure, so the cache never holds what the database may not.
            if not transaction.deleted:
                self._caches[study_id] = cache
