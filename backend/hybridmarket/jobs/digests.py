"""Looks for digests that are due, on a thread of its own."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from hybridmarket.store import Database
from hybridmarket.studies.mail.digests import queue_due

POLL_SECONDS = 1.0

log = logging.getLogger(__name__)


@contextmanager
def queueing_digests(database: Database) -> Iterator[None]:
    stopping = threading.Event()

    def keep_looking() -> None:
        found = failing = False
        # A whole study is due at once, and orders must get their turn between its batches.
        while not stopping.wait(POLL_SECONDS / 10 if found else POLL_SECONDS):
            try:
                found, failing = queue_due(database), False
            except Exception:
                if not failing:
                    log.exception("Queueing digests failed, and will be tried again.")
                found, failing = False, True

    thread = threading.Thread(target=keep_looking, name="digests", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
