"""What a study keeps of its roster, and how a roster that is sent again is matched with that."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, insert, select, update

from hybridmarket.data.words import listing, name_key, spell, value_key
from hybridmarket.errors import Conflict, Refusal
from hybridmarket.outbound.mail.addresses import folded
from hybridmarket.store.tables.studies import participants, roster
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.people.assignment import arm_given
from hybridmarket.studies.people.schemas import Contact

Enrolled = Row[*tuple[Any, ...]]
Details = dict[str, str]


def add_contacts(connection: Connection, contacts: Mapping[str, Contact]) -> None:
    """By their participants' ids."""
    rows = [
        {"participant_id": person, "name": contact.name, "email": contact.email, "details": details_of(contact) or None}
        for person, contact in contacts.items()
    ]
    connection.execute(insert(roster), rows)


def require_match_column(design: Design, contacts: Sequence[Contact]) -> None:
    headings = {heading for contact in contacts for heading in contact.details}
    if design.match_column and contacts and name_key(design.match_column) not in map(name_key, headings):
        raise Refusal(
            "no_match_column",
            f"This study matches people with items by the column {listing([design.match_column])}, "
            "which this roster lacks.",
        )


def details_of(contact: Contact, before: Details | None = None) -> Details:
    """An empty cell takes an earlier value away, and a column that is left out keeps it."""
    given = set(map(name_key, contact.details))
    kept = {heading: value for heading, value in (before or {}).items() if name_key(heading) not in given}
    return kept | {
        heading: spell(cell) for heading, cell in contact.details.items() if cell is not None and spell(cell)
    }


def already_enrolled(connection: Connection, study_id: str, contacts: Sequence[Contact]) -> list[Enrolled | None]:
    """People are known by their address or, where either list has none, by their name. Namesakes go in order."""
    query = select(roster, participants.c.arm).join(participants).where(participants.c.study_id == study_id)
    rows = connection.execute(query.order_by(participants.c.number)).all()
    emails = {folded(row.email): row for row in rows if row.email}
    listed = {folded(contact.email) for contact in contacts if contact.email}
    names: dict[tuple[str, bool], deque[Enrolled]] = defaultdict(deque)
    for row in rows:
        if row.name and folded(row.email or "") not in listed:
            names[value_key(row.name), bool(row.email)].append(row)

    def enrolled(contact: Contact) -> Enrolled | None:
        if contact.email and folded(contact.email) in emails:
            return emails[folded(contact.email)]
        for has_email in (False,) if contact.email else (False, True):
            if namesakes := names[value_key(contact.name or ""), has_email]:
                return namesakes.popleft()
        return None

    return list(map(enrolled, contacts))


def erased_it_may_list(connection: Connection, study_id: str, known: Sequence[Enrolled | None]) -> int:
    """How many invited people have been erased, if a roster with these matches could bring one of them back.

    Nothing is kept to know them by, since even a hash of an address can be tested against a class list. So this goes
    by the roster's shape: an old one lists someone who is still here, or else nobody but the erased.
    """
    person = participants.c
    count = select(func.count()).where(person.study_id == study_id, person.source == "invited")
    erased = connection.execute(count.where(person.standing == "erased")).scalar_one()
    new = sum(row is None for row in known)
    return erased if new and (new < len(known) or new <= erased) else 0


def changed_details(
    design: Design, contacts: Sequence[Contact], known: Sequence[Enrolled | None]
) -> dict[str, Details]:
    """By participant. Refuses a roster that would move someone, who may have seen their arm."""
    changes = {}
    for contact, row in zip(contacts, known, strict=True):
        arm = arm_given(design, contact.arm, contact.called)
        if row is None:
            continue
        if arm not in (None, row.arm):
            raise Conflict(
                "arm_assigned",
                f"{contact.called} is already in the arm {listing([design.arms[row.arm].name])}, and cannot be moved.",
            )
        if (details := details_of(contact, row.details)) != (row.details or {}):
            changes[row.participant_id] = details
    return changes


def save_details(connection: Connection, changes: Mapping[str, Details]) -> None:
    if changes:
        rows = [{"who": person, "details": details or None} for person, details in changes.items()]
        connection.execute(update(roster).where(roster.c.participant_id == bindparam("who")), rows)
