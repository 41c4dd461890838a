"""Watches for studies whose bots are due to be trained again, and for retrainings that have ended."""

from contextlib import AbstractContextManager
from functools import partial

from hybridmarket.jobs.polling import polling
from hybridmarket.jobs.runner import JobRunner
from hybridmarket.live import Exchange
from hybridmarket.studies.learning import retraining

POLL_SECONDS = 1.0


def learning(exchange: Exchange, jobs: JobRunner) -> AbstractContextManager[None]:
    return polling("retrainings", partial(_look, exchange, jobs), POLL_SECONDS)


def _look(exchange: Exchange, jobs: JobRunner) -> None:
    with exchange.database.read() as connection:
        ended, due = retraining.ended_retrainings(connection), retraining.studies_due(connection)
    chores = [partial(retraining.conclude, exchange, change) for change in ended]
    failures = []
    for chore in chores + [partial(retraining.queue_retraining, exchange, study_id) for study_id in due]:
        try:
            chore()
        except Exception as failure:  # One broken study must not keep the others from learning.
            failures.append(failure)
    if due:
        jobs.wake()
    if failures:
        raise ExceptionGroup("Some studies could not be retrained.", failures)
