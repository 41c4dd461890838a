"""Messages are stored in the transaction that causes them, and sent later, at least once.

A message is `waiting` until its first attempt and between later ones. While `retrying` it is owed a prompt attempt
even if its receiver rests: it has failed just once, or an admin has asked. A node that is `sending` it holds a lease.
"""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, ScalarSelect, bindparam, delete, func, select, update

from hybridmarket.store import new_id
from hybridmarket.store.bulk import Bulk
from hybridmarket.store.database import clock_us
from hybridmarket.store.tables.outbox import outbox

Status = Literal["waiting", "retrying", "sending", "sent", "failed", "dropped"]
UNSENT: tuple[Status, ...] = ("waiting", "retrying", "sending")

FIRST_RETRY_SECONDS = 2
LONGEST_RETRY_SECONDS = 3600
MAX_ATTEMPTS = 80
"""About three days of them."""
LEASE_SECONDS = 8
"""How long a message stays with a node that has died. A living one renews its leases."""

_MICROS = 1_000_000
_row = outbox.c
_NEW = Bulk.insert(
    outbox, ["receiver", "study_id", "participant_id", "topic", "key", "payload", "status", "created_us", "due_us"]
)
_PUT = Bulk(f"{_NEW.sql} ON CONFLICT DO NOTHING", *_NEW.columns)


@dataclass(frozen=True, slots=True)
class NewMessage:
    receiver: str
    """KIND:NAME. The kind picks the courier, and one receiver gets one message at a time."""
    study_id: str
    payload: Mapping[str, Any]
    """It is kept after the sending, so it names things and does not quote them."""
    participant_id: str | None = None
    topic: str = ""
    key: str | None = None
    """Of the messages with one key, only the first is stored."""
    due_us: int | None = None


@dataclass(frozen=True, slots=True)
class Message:
    id: int
    receiver: str
    study_id: str
    participant_id: str | None
    topic: str
    payload: dict[str, Any]
    attempts: int
    """With this one."""
    created_us: int
    lease: str


@dataclass(frozen=True, slots=True)
class Due:
    """The receivers that have something due."""

    now_us: int
    waiting: set[str]
    prompt: set[str]


def put(connection: Connection, messages: Iterable[NewMessage]) -> None:
    now_us = clock_us(connection)
    rows = [
        (
            *(new.receiver, new.study_id, new.participant_id, new.topic, new.key, json.dumps(new.payload)),
            *("waiting", now_us, new.due_us or now_us),
        )
        for new in messages
    ]
    _PUT.run(connection, rows)


def resend(connection: Connection, *which: ColumnElement[bool]) -> int:
    """Start these messages afresh. One for each receiver goes at once, which shows whether the rest can follow."""
    which = (*which, _row.status != "sending")
    firsts = connection.scalars(select(func.min(_row.id)).where(*which).group_by(_row.receiver)).all()
    afresh = update(outbox).where(*which).values(status="waiting", attempts=0, due_us=clock_us(connection))
    count = connection.execute(afresh).rowcount
    connection.execute(update(outbox).where(_row.id.in_(firsts), _row.status == "waiting").values(status="retrying"))
    return count


def forget_person(connection: Connection, participant_id: str) -> None:
    connection.execute(delete(outbox).filter_by(participant_id=participant_id))


def forget_receiver(connection: Connection, receiver: str) -> None:
    connection.execute(delete(outbox).filter_by(receiver=receiver))


def _least(column: ColumnElement[Any], *where: ColumnElement[bool]) -> ScalarSelect[Any]:
    waiting = select(column).where(_row.status == "waiting", *where)
    return waiting.order_by(column).limit(1).correlate_except(outbox).scalar_subquery()


# It steps through the index from one receiver to the next, so a backlog of thousands costs no more than one message.
_first = select(_least(_row.receiver).label("name")).cte("receivers", recursive=True)
_receivers = _first.union_all(
    select(_least(_row.receiver, _row.receiver > _first.c.name)).where(_first.c.name.is_not(None))
)
_WAITING = select(_receivers.c.name).where(_least(_row.due_us, _row.receiver == _receivers.c.name) <= bindparam("now"))
_IN_HAND = select(*_row["receiver", "status", "due_us"]).where(_row.status.in_(("retrying", "sending")))
_TO_RECEIVER = _row.receiver == bindparam("to")
_BUSY = select(_row.id).where(_row.status == "sending", _TO_RECEIVER, _row.due_us > bindparam("now")).limit(1)
_NEXT = (
    select(*_row["id", "receiver", "study_id", "participant_id", "topic", "payload", "attempts", "created_us"])
    .where(_row.status == bindparam("status"), _TO_RECEIVER, _row.due_us <= bindparam("now"))
    .order_by(_row.due_us, _row.id)
    .limit(1)
    .with_for_update(skip_locked=True)
)
_CHANGE = update(outbox).where(_row.id == bindparam("message"))
_CHANGE_LEASED = _CHANGE.where(_row.lease == bindparam("held"))


def receivers_due(connection: Connection) -> Due:
    """Without those that some node is sending to."""
    now_us = clock_us(connection)
    in_hand = connection.execute(_IN_HAND).all()
    busy = {row.receiver for row in in_hand if row.status == "sending" and row.due_us > now_us}
    prompt = {row.receiver for row in in_hand if row.due_us <= now_us}
    return Due(now_us, set(connection.scalars(_WAITING, {"now": now_us})) - busy, prompt - busy)


def claim(connection: Connection, receiver: str, rests_until_us: int) -> Message | None:
    """Take the lease on a receiver's next message."""
    now_us = clock_us(connection)
    where = {"to": receiver, "now": now_us}
    if connection.scalar(_BUSY, where):
        return None
    for status in ("sending", "retrying") if rests_until_us > now_us else ("sending", "retrying", "waiting"):
        if row := connection.execute(_NEXT, where | {"status": status}).first():
            taken = {"attempts": row.attempts + 1, "lease": new_id()}
            times = {"due_us": now_us + LEASE_SECONDS * _MICROS, "tried_us": now_us}
            connection.execute(_CHANGE, {"message": row.id, "status": "sending", **taken, **times})
            return Message(**row._asdict() | taken | {"payload": json.loads(row.payload)})
    return None


def renew(connection: Connection, messages: Collection[Message]) -> None:
    until_us = clock_us(connection) + LEASE_SECONDS * _MICROS
    for message in messages:
        _change(connection, message, due_us=until_us)


def finish(connection: Connection, message: Message, status: Status, error: str | None = None) -> None:
    _change(connection, message, status=status, error=error, lease=None)


def give_back(connection: Connection, message: Message) -> None:
    """For a node that is stopping, so that the next need not wait for the lease to run out."""
    _change(connection, message, status="retrying", lease=None, due_us=clock_us(connection))


def postpone(connection: Connection, message: Message, error: str, asked_seconds: float) -> int:
    """After a failure that may pass. Returns the time."""
    now_us = clock_us(connection)
    seconds = min(max(FIRST_RETRY_SECONDS * 2 ** (message.attempts - 1), asked_seconds), LONGEST_RETRY_SECONDS)
    status = "failed" if message.attempts >= MAX_ATTEMPTS else "retrying" if message.attempts == 1 else "waiting"
    _change(connection, message, status=status, error=error, lease=None, due_us=now_us + round(seconds * _MICROS))
    return now_us


def _change(connection: Connection, message: Message, **values: object) -> None:
    connection.execute(_CHANGE_LEASED, {"message": message.id, "held": message.lease, **values})
