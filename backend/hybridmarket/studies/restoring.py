"""Restoring a backup without undoing what cannot be taken back: someone's leaving, and money that has gone out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import Connection, RowMapping, delete, func, insert, select, update

from hybridmarket.live import Exchange
from hybridmarket.live.ledger.writing import backlog
from hybridmarket.store import Database, backups
from hybridmarket.store.tables.payments import payment_batches, payments
from hybridmarket.store.tables.studies import item_exclusions, items, participants, studies
from hybridmarket.studies.people.participant import update_participant
from hybridmarket.studies.people.removal import TELL_MARKETS, forget

_STANDINGS = select(*participants.c["id", "study_id", "standing", "left_standing", "erased_digest"])
_HOW_FINAL = {"active": 0, "excluded": 0, "withdrawn": 1, "erased": 2}


@dataclass(slots=True)
class Restored:
    related: bool = False
    """The backup is of this database, which therefore knows what has changed since."""
    revived_studies: int = 0
    """Those that only the backup has. Nothing says who left them, or was paid, after it."""
    dropped_payees: int = 0
    """People who joined after the backup, and so are gone, though they were paid."""


def restore(database: Database, backup: Database, progress: backups.Progress = lambda _: None) -> Restored:
    restored = Restored()
    restored.related = backups.restore(database, backup, progress, lambda target: _carrying_over(target, restored))
    with database.read() as connection:
        waiting = {task.study_id for task in backlog.tasks(connection) if task.action == TELL_MARKETS}
    for study_id in waiting:
        Exchange(database).locks.work_off(study_id)
    return restored


@contextmanager
def _carrying_over(connection: Connection, restored: Restored) -> Iterator[None]:
    known_studies, known_items = (set(connection.scalars(select(table.c.id))) for table in (studies, items))
    standings = {row["id"]: row for row in connection.execute(_STANDINGS).mappings()}
    exclusions = _exclusions(connection)
    batches = connection.execute(select(payment_batches).order_by(payment_batches.c.number)).mappings().all()
    paid = connection.execute(select(payments)).mappings().all()
    yield
    people = {row["id"]: row for row in connection.execute(_STANDINGS).mappings()}
    changed = {who for who in people.keys() & standings if _carry_standing(connection, people[who], standings[who])}
    both = known_items.intersection(connection.scalars(select(items.c.id)))
    for who, item in exclusions ^ _exclusions(connection):
        if who in people and who in standings and item in both:
            changed.add(who)
            row = {"participant_id": who, "item_row_id": item}
            stands = (who, item) in exclusions
            connection.execute(
                insert(item_exclusions).values(row) if stands else delete(item_exclusions).filter_by(**row)
            )
    by_study = defaultdict(list)
    for who in sorted(changed):
        by_study[people[who]["study_id"]].append(who)
    for study_id, theirs in by_study.items():
        backlog.add_before_all_due(connection, study_id, TELL_MARKETS, theirs)

    there = set(connection.scalars(select(studies.c.id)))
    batches = [batch for batch in batches if batch["study_id"] in there]
    _carry_batches(connection, batches, [row for row in paid if row["participant_id"] in people])
    standing = {batch["id"] for batch in batches if batch["cancelled_at"] is None}
    restored.dropped_payees = len({row["participant_id"] for row in paid if row["batch_id"] in standing} - {*people})
    restored.revived_studies = len(there - known_studies)


def _exclusions(connection: Connection) -> set[tuple[str, str]]:
    return {(row.participant_id, row.item_row_id) for row in connection.execute(select(item_exclusions))}


def _carry_standing(connection: Connection, backed_up: RowMapping, current: RowMapping) -> bool:
    """Nobody who has left comes back, even where the backup is the newer of the two."""
    if current == backed_up or _HOW_FINAL[current["standing"]] < _HOW_FINAL[backed_up["standing"]]:
        return False
    if current["standing"] == "erased":
        forget(connection, current["id"])
    values = {name: current[name] for name in ("standing", "left_standing", "erased_digest")}
    update_participant(connection, current["id"], **values)
    return True


def _carry_batches(connection: Connection, batches: Sequence[RowMapping], paid: Sequence[RowMapping]) -> None:
    backed_up, by_batch = set(connection.scalars(select(payment_batches.c.id))), defaultdict(list)
    for row in paid:
        by_batch[row["batch_id"]].append(dict(row))
    for batch in batches:
        if batch["id"] not in backed_up:
            rows = by_batch[batch["id"]]
            earlier = connection.scalar(select(func.count()).where(payment_batches.c.study_id == batch["study_id"]))
            sums = {"people": len(rows), "total_cents": sum(row["amount_cents"] for row in rows)}
            connection.execute(insert(payment_batches), {**batch, **sums, "number": (earlier or 0) + 1})
            if rows:
                connection.execute(insert(payments), rows)
        elif batch["cancelled_at"]:
            cancel = update(payment_batches).filter_by(id=batch["id"])
            connection.execute(cancel.values(cancelled_at=batch["cancelled_at"]))
