"""The large tasks that studies are in the middle of: how far each has come, and who must wait for it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, select

from hybridmarket.errors import Conflict
from hybridmarket.languages import sentence
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.ledger.writing import backlog
from hybridmarket.schemas import Reply
from hybridmarket.store import Database
from hybridmarket.store.tables.studies import participants, studies

PATIENCE_SECONDS = 120
_POLL_SECONDS = 0.1


class Task(Reply):
    study_id: str
    study_name: str | None
    doing: str
    done: int
    total: int


def list_tasks(connection: Connection) -> list[Task]:
    """The one that each study has come to."""
    oldest = {task.study_id: task for task in reversed(backlog.tasks(connection))}
    named = select(studies.c.id, studies.c.design["name"].as_string()).where(studies.c.id.in_(oldest))
    names: dict[str, str] = dict(connection.execute(named).all())
    return [
        Task(study_id=key, study_name=names.get(key), doing=backlog.doing(task), done=task.done, total=task.total)
        for key, task in oldest.items()
    ]


def is_at_work(connection: Connection, key: str | None) -> bool:
    """Whether the study that has this id, or this market or participant, has a backlog. With none, whether any has."""
    busy = {task.study_id for task in backlog.tasks(connection)}
    if not busy or key is None or key in busy:
        return bool(busy)
    owners = (select(table.c.study_id).where(table.c.id == key) for table in (markets, participants))
    return any(connection.scalar(owner) in busy for owner in owners)


def pauses() -> Iterator[float]:
    """The seconds to sleep after each look at a study that is at work. It refuses once that has gone on too long."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        yield _POLL_SECONDS
    raise Conflict("study_busy", sentence("This study is still in the middle of a large task; try again shortly."))


@contextmanager
def read_between_tasks(database: Database, study_id: str) -> Iterator[Connection]:
    """A snapshot that has no part of a task, for work that starts long after its request was let through."""
    for seconds in pauses():
        with database.read() as connection:
            if not is_at_work(connection, study_id):
                yield connection
                return
        time.sleep(seconds)
