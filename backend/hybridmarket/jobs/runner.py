"""Hands queued jobs to worker processes, keeps their heartbeats, and writes their results."""

import logging
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import update

from hybridmarket.jobs.offloading import Offloader
from hybridmarket.jobs.pool import Pool
from hybridmarket.jobs.worker import Failure, Worker, scratch_folder
from hybridmarket.settings import Settings
from hybridmarket.store import Database, jobs
from hybridmarket.store.tables import whole_schema

log = logging.getLogger(__name__)

KINDS: dict[jobs.JobKind, tuple[str, str]] = {
    "training": ("hybridmarket.jobs.training", "models"),
    "retraining": ("hybridmarket.jobs.retraining", "models"),
    "simulation": ("hybridmarket.jobs.simulations", "simulations"),
}
"""Each kind's module, which has `run(job)`, and the table that takes its result."""

MAX_ATTEMPTS = 3
BEAT_SECONDS = 0.5
POLL_SECONDS = 2.0


class JobRunner:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        self._pool = Pool(settings)
        self._slots = [_Slot(settings, database, self._pool) for _ in range(settings.job_workers)]
        self.offloader = Offloader(self._pool, database)

    @contextmanager
    def running(self) -> Iterator[None]:
        if self._database.file:
            # SQLite has one server, so a job marked as running was cut short and need not time out first.
            with self._database.write() as connection:
                jobs.release_all(connection)
        for slot in self._slots:
            slot.start()
        try:
            yield
        finally:
            for slot in self._slots:
                slot.stopping = True
                slot.woken.set()
            for slot in self._slots:
                slot.join()
            self.offloader.close()
            self._pool.close()

    def wake(self) -> None:
        """Look at the queue now."""
        if idle := [slot for slot in self._slots if not slot.busy and not slot.woken.is_set()]:
            idle[0].woken.set()

    def expect(self, kind: jobs.JobKind) -> None:
        """Start a worker on its imports, while the admin is still filling in the form."""
        if self._slots:
            self._pool.prepare(KINDS[kind][0])


class _Slot(threading.Thread):
    """Runs one job at a time."""

    def __init__(self, settings: Settings, database: Database, pool: Pool) -> None:
        super().__init__(name="job-slot", daemon=True)
        self._settings = settings
        self._database = database
        self._pool = pool
        self._worker: Worker | None = None
        self.woken = threading.Event()
        self.busy = False
        self.stopping = False

    def run(self) -> None:
        while not self.stopping:
            try:
                self._take_turn()
            except Exception:
                # The database may be down. A job in hand falls silent and is picked up again.
                log.exception("job runner failed")
                self._retire()
                self.woken.wait(POLL_SECONDS)
                self.woken.clear()

    def _take_turn(self) -> None:
        with self._database.read() as connection:
            job = jobs.next_waiting(connection, self._settings.job_timeout_seconds)
        if job:
            self.busy = True
            with self._database.write() as connection:
                claim = jobs.claim(connection, job)
            if claim:
                self._attempt(claim)
            return
        self.busy = False
        self.woken.wait(POLL_SECONDS)
        self.woken.clear()

    def _attempt(self, claim: jobs.Claim) -> None:
        if claim.attempt > MAX_ATTEMPTS:
            message = f"The job's process died {MAX_ATTEMPTS} times; the server may be short of memory."
            return self._finish(claim, Failure(message))
        log.info("job started", extra={"job": claim.job_id, "kind": claim.kind, "attempt": claim.attempt})
        try:
            worker = self._worker = self._pool.take()
            worker.begin(KINDS[claim.kind][0], claim.job_id)
            while (outcome := worker.wait(BEAT_SECONDS)) is None:
                if self.stopping:
                    return self._give_back(claim, crashed=False)
                with self._database.write() as connection:
                    held = jobs.beat(connection, claim, worker.progress)
                if not held:
                    self._retire()
                    return self._clear_folder(claim)
        except (EOFError, OSError):
            log.warning("job's process died", extra={"job": claim.job_id})
            return self._give_back(claim, crashed=True)
        self._worker = None
        self._pool.give_back(worker)
        return self._finish(claim, outcome)

    def _finish(self, claim: jobs.Claim, outcome: dict[str, Any] | Failure) -> None:
        with self._database.write() as connection:
            if isinstance(outcome, Failure):
                jobs.finish(connection, claim, outcome.message)
                log.log(
                    logging.ERROR if outcome.traceback else logging.INFO,
                    "job failed",
                    extra={"job": claim.job_id, "error": outcome.traceback},
                )
            elif jobs.finish(connection, claim):
                table = whole_schema().tables[KINDS[claim.kind][1]]
                connection.execute(update(table).where(table.c.id == claim.job_id).values(outcome))
                log.info("job ready", extra={"job": claim.job_id})
        self._clear_folder(claim)

    def _give_back(self, claim: jobs.Claim, *, crashed: bool) -> None:
        self._retire()
        with self._database.write() as connection:
            jobs.release(connection, claim, crashed=crashed)

    def _clear_folder(self, claim: jobs.Claim) -> None:
        shutil.rmtree(scratch_folder(self._settings, claim.job_id), ignore_errors=True)

    def _retire(self) -> None:
        if self._worker:
            self._worker.kill()
            self._worker = None
