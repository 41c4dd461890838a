"""The idle workers. Jobs and requests share them, so that neither waits for a start that the other has paid for."""

import threading
from contextlib import suppress

from hybridmarket.jobs.worker import Worker
from hybridmarket.settings import Settings

IDLE_SECONDS = 600.0
"""A worker that has had no work for this long gives its memory back."""


class Pool:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._idle: dict[Worker, threading.Timer] = {}
        self._lock = threading.RLock()
        self._closed = False

    def take(self) -> Worker:
        """The living one that worked last, or else a new one. The caller gives it back or kills it."""
        with self._lock:
            while self._idle:
                worker, timer = self._idle.popitem()
                timer.cancel()
                if worker.is_alive:
                    return worker
                worker.kill()
        return Worker(self._settings)

    def give_back(self, worker: Worker) -> None:
        with self._lock:
            if self._closed:
                return worker.kill()
            timer = self._idle[worker] = threading.Timer(IDLE_SECONDS, self._retire, [worker])
            timer.daemon = True
            return timer.start()

    def prepare(self, module: str) -> None:
        """Set an idle worker, or else a new one, to this module's imports."""
        with self._lock:
            worker = self.take()
            with suppress(ConnectionError):  # Whoever takes it next finds that it has died.
                worker.begin(module, None)
            self.give_back(worker)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in list(self._idle):
                self._retire(worker)

    def _retire(self, worker: Worker) -> None:
        with self._lock:
            if timer := self._idle.pop(worker, None):
                timer.cancel()
                worker.kill()
