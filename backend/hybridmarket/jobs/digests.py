"""Looks for digests that are due, on a thread of its own."""

import logging
import threading
from contextlib import AbstractContextManager

from hybridmarket.jobs.polling import beside
from hybridmarket.store import Database
from hybridmarket.studies.mail.digests import queue_due

POLL_SECONDS = 1.0

log = logging.getLogger(__name__)


def queueing_digests(database: Database) -> AbstractContextManager[None]:
    def keep_looking(stopping: threading.Event) -> None:
        found = failing = False
        # A whole study is due at once, and orders must get their turn between its batches.
        while not stopping.wait(POLL_SECONDS / 10 if found else POLL_SECONDS):
            try:
                found, failing = queue_due(database), False
            except Exception:
                if not failing:
                    log.exception("Queueing digests failed, and will be tried again.")
                found, failing = False, True

    return beside("digests", keep_looking)
