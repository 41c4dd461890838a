"""Paying people in batches. A batch holds what was earned and is in no earlier batch, so nothing is paid twice."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Row, func, insert, select, update

from hybridmarket.errors import Conflict, NotFound
from hybridmarket.live import Exchange
from hybridmarket.store import Database, new_id
from hybridmarket.store.tables.payments import payment_batches, payments
from hybridmarket.store.tables.studies import participants, roster
from hybridmarket.studies.payments.earnings import Earnings, earnings
from hybridmarket.studies.payments.money import amount
from hybridmarket.studies.payments.schemas import Amounts, Batch, PaymentKind, PaymentPage, PaymentRow
from hybridmarket.studies.payments.terms import cost
from hybridmarket.studies.people.conditions import EXCLUDED
from hybridmarket.studies.study import Study, clock, load_study, locked

Paid = dict[tuple[str, PaymentKind], int]

_PAYEES = select(func.count()).join_from(payments, participants).where(payments.c.batch_id == payment_batches.c.id)
_BATCHES = select(
    payment_batches,
    _PAYEES.where(EXCLUDED).scalar_subquery().label("excluded"),
    _PAYEES.where(participants.c.standing == "erased").scalar_subquery().label("erased"),
)


def paid_cents(connection: Connection, study_id: str) -> Paid:
    """By participant and kind, over the batches that stand."""
    query = (
        select(payments.c.participant_id, payment_batches.c.kind, func.sum(payments.c.amount_cents))
        .join_from(payment_batches, payments)
        .where(payment_batches.c.study_id == study_id, payment_batches.c.cancelled_at.is_(None))
        .group_by(payments.c.participant_id, payment_batches.c.kind)
    )
    return {(participant_id, kind): int(cents) for participant_id, kind, cents in connection.execute(query)}


def _earned_and_paid(people: list[Earnings], paid: Paid, kind: PaymentKind) -> Iterator[tuple[int, int]]:
    for person in people:
        given = paid.get((person.participant_id, kind), 0)
        if person.frozen:
            yield given, given
        elif kind == "fee":
            yield person.fee_cents, given
        else:  # While a bonus is unknown again, what was paid of it is neither too much nor too little.
            yield given if person.waiting else person.bonus_cents, given


def _amounts(people: list[Earnings], paid: Paid, kind: PaymentKind) -> Amounts:
    pairs = list(_earned_and_paid(people, paid, kind))
    earned, given = sum(earned for earned, _ in pairs), sum(given for _, given in pairs)
    due = sum(earned - given for earned, given in pairs if earned > given)
    return Amounts(earned_cents=earned, paid_cents=given, due_cents=due, overpaid_cents=given + due - earned)


def payment_page(connection: Connection, study: Study, offset: int, limit: int, only: str | None) -> PaymentPage:
    everyone, paid = earnings(connection, study), paid_cents(connection, study.id)
    listed = [earned for earned in everyone if only in (None, earned.participant_id)]
    batches = _BATCHES.where(payment_batches.c.study_id == study.id).order_by(payment_batches.c.number)
    return PaymentPage(
        rules=study.design.payments,
        fee=_amounts(everyone, paid, "fee"),
        bonus=_amounts(everyone, paid, "bonus"),
        waiting=sum(earned.waiting for earned in everyone),
        cost=cost(connection, study),
        batches=[Batch.model_validate(batch) for batch in connection.execute(batches)],
        total=len(listed),
        rows=_rows(connection, study, listed[offset : offset + limit], paid),
    )


def _rows(connection: Connection, study: Study, shown: list[Earnings], paid: Paid) -> list[PaymentRow]:
    query = select(*participants.c["id", "pseudonym", "arm", "standing"], *roster.c["name", "prolific_id"])
    query = query.outerjoin(roster).where(participants.c.id.in_([earned.participant_id for earned in shown]))
    people = {person.id: person._asdict() for person in connection.execute(query)}
    return [_row(study, people[earned.participant_id], earned, paid) for earned in shown]


def _row(study: Study, person: dict[str, Any], earned: Earnings, paid: Paid) -> PaymentRow:
    return PaymentRow(
        **person | {"arm": study.design.arms[person["arm"]].name},
        participant_id=earned.participant_id,
        export_name=study.export_name(earned.participant_id),
        trades=earned.trades,
        multiple=earned.multiple,
        waiting=earned.waiting,
        drawn_item_id=earned.drawn_item_id,
        fee=_amounts([earned], paid, "fee"),
        bonus=_amounts([earned], paid, "bonus"),
        reason=earned.reason,
    )


def record_batch(exchange: Exchange, study_id: str, kind: PaymentKind, total_cents: int | None) -> Batch:
    """Everything of one kind that is due now. The study's lock keeps two admins from both recording it."""
    with exchange.database.read() as connection:
        # Bonuses are kept once worked out, so orders need not wait while every answer is read.
        earnings(connection, load_study(connection, study_id))
    with locked(exchange, study_id) as (transaction, study):
        connection, currency = transaction.connection, study.design.payments.currency
        everyone = earnings(connection, study)
        pairs = zip(everyone, _earned_and_paid(everyone, paid_cents(connection, study_id), kind), strict=True)
        due = {person.participant_id: earned - given for person, (earned, given) in pairs if earned > given}
        if not due:
            raise Conflict("nothing_due", f"No {kind} is due: all that has been earned so far is in a batch.")
        if total_cents not in (None, total := sum(due.values())):
            raise Conflict(
                "amount_changed",
                f"What is due has changed to {amount(total, currency)} {currency}, so no batch was recorded.",
            )
        earlier = connection.execute(select(func.count()).where(payment_batches.c.study_id == study_id)).scalar_one()
        batch_id = new_id()
        connection.execute(
            insert(payment_batches).values(
                id=batch_id,
                study_id=study_id,
                number=earlier + 1,
                kind=kind,
                currency=currency,
                people=len(due),
                total_cents=total,
                created_at=transaction.now,
            )
        )
        rows = [{"batch_id": batch_id, "participant_id": id, "amount_cents": cents} for id, cents in due.items()]
        connection.execute(insert(payments), rows)
        return Batch.model_validate(load_batch(connection, batch_id))


def cancel_batch(database: Database, batch_id: str) -> Batch:
    """Record that a batch was never paid, which makes its amounts due again."""
    with database.write() as connection:
        standing = update(payment_batches).filter_by(id=batch_id, cancelled_at=None)
        connection.execute(standing.values(cancelled_at=clock(connection)))
        return Batch.model_validate(load_batch(connection, batch_id))


def load_batch(connection: Connection, batch_id: str) -> Row[Any]:
    batch = connection.execute(_BATCHES.where(payment_batches.c.id == batch_id)).first()
    if batch is None:
        raise NotFound("unknown_batch", "There is no such batch of payments.")
    return batch
