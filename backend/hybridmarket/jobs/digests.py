"""Looks for digests that are due. A whole study is due at once, so orders get their turn between its batches."""

from contextlib import AbstractContextManager

from hybridmarket.jobs.polling import polling
from hybridmarket.store import Database
from hybridmarket.studies.mail.digests import queue_due

POLL_SECONDS = 1.0


def queueing_digests(database: Database) -> AbstractContextManager[None]:
    return polling("digests", lambda: queue_due(database), POLL_SECONDS)
