"""Who may be mailed, and where."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, delete, select, update

from hybridmarket.languages.reader import Reader
from hybridmarket.outbound import outbox
from hybridmarket.outbound.mail.addresses import BadAddress, deliverable, folded
from hybridmarket.store import upsert
from hybridmarket.store.tables.mail import mailboxes, mailed_links
from hybridmarket.store.tables.studies import participants, roster, studies
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.mail.mornings import next_morning
from hybridmarket.studies.people.participant import Participant
from hybridmarket.studies.study import clock

CURRENT = mailboxes.c.beside == participants.c.token_digest
"""No admin has replaced their link since, as one would on finding that it went to the wrong person."""
REACHABLE = CURRENT & (participants.c.standing == "active") & mailboxes.c.bad_address.is_(None)


@dataclass(frozen=True, slots=True)
class Mailbox:
    participant_id: str
    address: str
    folded_address: str
    beside: str
    time_zone: str | None
    invited_at: datetime | None
    unsubscribed_at: datetime | None
    bad_address: str | None
    links_asked: list[float]
    digest_due_at: datetime
    digest_sent_at: datetime | None
    told: dict[str, Any]

    def reader(self, person: Participant, design: Design) -> Reader:
        return replace(person, time_zone=person.time_zone or self.time_zone).reader(design)


def find_mailbox(connection: Connection, participant_id: str, *only: ColumnElement[bool]) -> Mailbox | None:
    query = select(mailboxes).join(participants).where(participants.c.id == participant_id, *only)
    row = connection.execute(query).first()
    return Mailbox(**row._asdict()) if row else None


def update_mailbox(connection: Connection, participant_id: str, *only: ColumnElement[bool], **values: object) -> bool:
    changed = update(mailboxes).where(mailboxes.c.participant_id == participant_id, *only).values(values)
    return connection.execute(changed).rowcount > 0


def open_mailboxes(connection: Connection, *which: ColumnElement[bool], time_zone: str | None = None) -> None:
    """For those of these people who have an address. Opening one again keeps what its owner chose and was told."""
    people = (
        select(participants.c.id, participants.c.token_digest, participants.c.time_zone, roster.c.email)
        .join_from(participants, roster)
        .join(studies, studies.c.id == participants.c.study_id)
        .where(*which, participants.c.standing == "active", studies.c.rehearsal_of.is_(None))
    )
    now = clock(connection)
    rows = [
        {"participant_id": who, "beside": beside, "time_zone": time_zone, "links_asked": [], "told": {}}
        | {"digest_due_at": next_morning(now, own_zone or time_zone or "UTC"), **_address_columns(email)}
        for who, beside, own_zone, email in connection.execute(people)
        if email
    ]
    if rows:
        new, old = upsert(connection, mailboxes), mailboxes.c
        changes = {
            **{name: new.excluded[name] for name in ("beside", "address", "folded_address", "bad_address")},
            **{
                name: case((old.time_zone.is_(None), new.excluded[name]), else_=old[name])
                for name in ("time_zone", "digest_due_at")
            },
            "invited_at": case((old.beside == new.excluded.beside, old.invited_at)),
        }
        connection.execute(new.on_conflict_do_update(index_elements=[old.participant_id], set_=changes), rows)


def _address_columns(written: str) -> dict[str, str | None]:
    try:
        return {"address": deliverable(written), "folded_address": folded(written), "bad_address": None}
    except BadAddress as error:
        return {"address": written, "folded_address": folded(written), "bad_address": error.message}


def forget_mailbox(connection: Connection, participant_id: str) -> None:
    for table in (mailboxes, mailed_links):
        connection.execute(delete(table).filter_by(participant_id=participant_id))
    outbox.forget_person(connection, participant_id)
