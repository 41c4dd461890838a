"""The large tasks that studies are in the middle of: how far each has come, and who must wait for it."""

from sqlalchemy import Connection, select

from hybridmarket.live.ledger import backlog
from hybridmarket.live.ledger.relations import markets
from hybridmarket.schemas import Reply
from hybridmarket.store.tables.studies import participants, studies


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
