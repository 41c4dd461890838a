"""Giving people places in a study, and personal links to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, insert, select, update

from hybridmarket.errors import Conflict, Refusal, TooLarge
from hybridmarket.languages import sentence
from hybridmarket.live import Exchange, Transaction
from hybridmarket.live.ledger.writing.backlog import in_batches, prepared
from hybridmarket.outbound.mail.addresses import folded
from hybridmarket.schemas import as_stored
from hybridmarket.store import new_id
from hybridmarket.store.tables.studies import participants, roster
from hybridmarket.store.tokens import digest, new_token
from hybridmarket.studies.design.schemas import MAX_PARTICIPANTS, Design
from hybridmarket.studies.people.assignment import arm_given, arms_for, pseudonym_for
from hybridmarket.studies.people.contacts import (
    Details,
    add_contacts,
    already_enrolled,
    changed_details,
    erased_it_may_list,
    require_match_column,
    save_details,
)
from hybridmarket.studies.people.links import personal_link
from hybridmarket.studies.people.participant import Participant
from hybridmarket.studies.people.schemas import Contact, Invitation, Invitations, RosterFile, Source
from hybridmarket.studies.people.shares import share_out
from hybridmarket.studies.study import Study, load_study, locked


class _Place(NamedTuple):
    """A participant who is yet to be stored."""

    id: str
    number: int
    arm: int
    token_digest: str
    contact: dict[str, Any] | None


@dataclass(frozen=True, slots=True)
class _Plan:
    """A roster or a count, checked against a study's people."""

    basis: object
    places: list[_Place]
    contacts: Sequence[Contact]
    tokens: list[str]
    changed_details: dict[str, Details]


def enrol(transaction: Transaction, study: Study, source: Source, tokens: Sequence[str]) -> list[Participant]:
    """One new participant for each token. The study's lock keeps the arms balanced however many come at once."""
    people = _store(transaction, study.design, source, _places(transaction.connection, study, tokens))
    share_out(transaction, study, newcomers={person.id for person in people})
    return people


def invite(
    exchange: Exchange, study_id: str, wanted: Invitations, address: str, *, file: RosterFile | None = None
) -> list[Invitation]:
    """Where the roster is a `file`, those whom the study has already get no link, and only their details change."""
    if bool(wanted.count) == bool(wanted.roster):
        raise Refusal("count_or_roster", "Give either a count or a roster.")
    with exchange.database.read() as connection:
        plan = _plan(connection, load_study(connection, study_id), wanted, file)
    with prepared(exchange.database, plan.places) as places, locked(exchange, study_id) as (transaction, study):
        if plan.basis != _basis(transaction.connection, study):  # Rare enough to be worth the longer lock.
            plan = _plan(transaction.connection, study, wanted, file)
            places = plan.places
        _change_details(transaction, list(plan.changed_details.items()))
        _store_invited(transaction, places)
        share_out(transaction, study, newcomers=[place.id for place in plan.places])
        if not plan.places:
            transaction.touch()
    return [
        _invitation(address, study, place.id, pseudonym_for(study.design, place.number), place.arm, contact, token)
        for place, contact, token in zip(plan.places, plan.contacts, plan.tokens, strict=True)
    ]


def _plan(connection: Connection, study: Study, wanted: Invitations, file: RosterFile | None) -> _Plan:
    basis, changes = _basis(connection, study), {}
    contacts = wanted.roster or [Contact()] * (wanted.count or 0)
    if file:
        known = already_enrolled(connection, study.id, contacts)
        changes = changed_details(study.design, contacts, known)
        if not file.without_erased and erased_it_may_list(connection, study.id, known):
            raise Conflict(
                "may_list_erased",
                "Someone has been erased from this study, which can no longer recognise them, and this roster could "
                "enrol them again; check that its new people are new, and send it with without_erased=true.",
            )
        contacts = [contact for contact, row in zip(contacts, known, strict=True) if row is None]
        if not (contacts or changes):
            raise Conflict("already_enrolled", "Everyone on this roster has a link already, so nobody was added.")
    _refuse_repeats(connection, study, contacts)
    tokens = [new_token() for _ in contacts]
    places = _places(connection, study, tokens, contacts if wanted.roster else ()) if contacts else []
    return _Plan(basis, places, contacts, tokens, changes)


def _basis(connection: Connection, study: Study) -> object:
    """While this stays the same, a plan holds."""
    counts = select(func.count(), func.count().filter(participants.c.standing == "erased"))
    return study, tuple(connection.execute(counts.where(participants.c.study_id == study.id)).one())


def _places(
    connection: Connection, study: Study, tokens: Sequence[str], contacts: Sequence[Contact] = ()
) -> list[_Place]:
    study.require_not_closed()
    design, in_study = study.design, participants.c.study_id == study.id
    if not design.arms_with_people:
        raise Conflict("no_arm_for_people", sentence("Every arm of this study is for bots alone."))
    by_arm = select(participants.c.arm, func.count()).where(in_study).group_by(participants.c.arm)
    sizes = dict(connection.execute(by_arm).all())
    first = sum(sizes.values())
    if first + len(tokens) > MAX_PARTICIPANTS:
        raise TooLarge(
            "too_many_participants", sentence("A study takes at most {most} participants.", most=MAX_PARTICIPANTS)
        )
    given = [arm_given(design, contact.arm, contact.called) for contact in contacts] or [None] * len(tokens)
    require_match_column(design, contacts)
    listed = [contact.model_dump(mode="json") for contact in contacts] if contacts else [None for _ in tokens]
    return [
        _Place(new_id(), number, arm, digest(token), contact)
        for number, (token, contact, arm) in enumerate(
            zip(tokens, listed, arms_for(design, sizes, given), strict=True), first
        )
    ]


@in_batches("invite", "Inviting participants")
def _store_invited(transaction: Transaction, places: list[Any]) -> None:
    design = load_study(transaction.connection, transaction.study_id).design
    _store(transaction, design, "invited", list(map(_Place._make, places)))


def _store(transaction: Transaction, design: Design, source: Source, places: Sequence[_Place]) -> list[Participant]:
    contacts = {place.id: as_stored(Contact, place.contact) for place in places if place.contact is not None}
    now, nobody = transaction.now, Contact()
    people = [
        Participant(
            id=place.id,
            study_id=transaction.study_id,
            number=place.number,
            pseudonym=pseudonym_for(design, place.number),
            arm=place.arm,
            source=source,
            standing="active",
            token_digest=place.token_digest,
            created_at=now,
            joined_at=None if source == "invited" else now,
            language=contacts.get(place.id, nobody).language,
            time_zone=contacts.get(place.id, nobody).time_zone,
        )
        for place in places
    ]
    transaction.connection.execute(insert(participants), [vars(person) for person in people])
    if contacts:
        add_contacts(transaction.connection, contacts)
    transaction.set_access([person.access(design) for person in people])
    return people


@in_batches("change_details", "Updating the roster")
def _change_details(transaction: Transaction, changes: list[tuple[str, Details]]) -> None:
    save_details(transaction.connection, dict(changes))


def _refuse_repeats(connection: Connection, study: Study, contacts: Sequence[Contact]) -> None:
    """Two links for one person would be two stakes, perhaps in two arms."""
    known = select(roster.c.email).join(participants).where(participants.c.study_id == study.id)
    seen = {folded(email) for email in connection.scalars(known) if email}
    for email in (folded(contact.email) for contact in contacts if contact.email):
        if email in seen:
            raise Conflict("repeated_email", f"{email} would be on the roster twice, so nobody was added.")
        seen.add(email)


def reissue(exchange: Exchange, study_id: str, address: str, *which: ColumnElement[bool]) -> list[Invitation]:
    """New links for the same places. The old links, cookies and sockets stop working."""
    which = (*which, participants.c.study_id == study_id, participants.c.standing != "erased")
    named = (
        select(*participants.c["id", "pseudonym", "arm"], *roster.c["name", "email"]).outerjoin(roster).where(*which)
    )
    with exchange.database.read() as connection:
        tokens = {person: new_token() for person in connection.scalars(select(participants.c.id).where(*which))}
    digests = {person: digest(token) for person, token in tokens.items()}
    with locked(exchange, study_id) as (transaction, study):
        people = [
            row for row in transaction.connection.execute(named.order_by(participants.c.number)) if row.id in tokens
        ]
        _replace_links(transaction, [(person.id, digests[person.id]) for person in people])
    return [
        _invitation(address, study, person, pseudonym, arm, Contact(name=name, email=email), tokens[person])
        for person, pseudonym, arm, name, email in people
    ]


@in_batches("reissue", "Replacing links")
def _replace_links(transaction: Transaction, digests: list[tuple[str, str]]) -> None:
    transaction.connection.execute(
        update(participants).where(participants.c.id == bindparam("who")),
        [{"who": who, "token_digest": token_digest} for who, token_digest in digests],
    )
    transaction.disconnect([who for who, _ in digests])


def _invitation(
    address: str, study: Study, person: str, pseudonym: str, arm: int, contact: Contact, token: str
) -> Invitation:
    return Invitation(
        id=person,
        token=token,
        link=personal_link(address, token),
        pseudonym=pseudonym,
        arm=study.design.arms[arm].name,
        name=contact.name,
        email=contact.email,
    )
