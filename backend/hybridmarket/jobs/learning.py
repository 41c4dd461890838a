"""Watches for studies whose bots are due to be trained again, and for retrainings that have ended."""

import logging
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from hybridmarket.jobs.polling import beside
from hybridmarket.jobs.runner import JobRunner
from hybridmarket.live import Exchange
from hybridmarket.studies.learning import retraining

POLL_SECONDS = 1.0

log = logging.getLogger(__name__)


def learning(exchange: Exchange, jobs: JobRunner) -> AbstractContextManager[None]:
    def keep_looking(stopping: threading.Event) -> None:
        while not stopping.wait(POLL_SECONDS):
            with _logged():
                _look(exchange, jobs)

    return beside("learning", keep_looking)


def _look(exchange: Exchange, jobs: JobRunner) -> None:
    with exchange.database.read() as connection:
        ended, due = retraining.ended_retrainings(connection), retraining.studies_due(connection)
    chores = [partial(retraining.conclude, exchange, change) for change in ended]
    for chore in chores + [partial(retraining.queue_retraining, exchange, study_id) for study_id in due]:
        with _logged():  # One broken study must not keep the others from learning.
            chore()
    if due:
        jobs.wake()


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("retraining failed")
