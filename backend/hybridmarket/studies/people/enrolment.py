"""Giving people places in a study, and personal links to them."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, bindparam, func, insert, select, update

from hybridmarket.errors import Conflict, Refusal, TooLarge
from hybridmarket.live import Exchange, Transaction
from hybridmarket.store import new_id
from hybridmarket.store.tables.studies import participants, roster
from hybridmarket.store.tokens import digest, new_token
from hybridmarket.studies.design.schemas import MAX_PARTICIPANTS
from hybridmarket.studies.people.assignment import arm_given, arms_for, pseudonym_for
from hybridmarket.studies.people.contacts import add_contacts, already_enrolled, changed_details, save_details
from hybridmarket.studies.people.links import personal_link
from hybridmarket.studies.people.participant import Participant, find_participants
from hybridmarket.studies.people.schemas import Contact, Invitation, Invitations, Source
from hybridmarket.studies.people.shares import share_out
from hybridmarket.studies.study import Study, locked


def enrol(
    transaction: Transaction, study: Study, source: Source, tokens: Sequence[str], contacts: Sequence[Contact] = ()
) -> list[Participant]:
    """One new participant for each token. The study's lock keeps the arms balanced however many come at once."""
    study.require_not_closed()
    design, in_study = study.design, participants.c.study_id == study.id
    if not design.arms_with_people:
        raise Conflict("no_arm_for_people", "Every arm of this study is for bots alone.")
    by_arm = select(participants.c.arm, func.count()).where(in_study).group_by(participants.c.arm)
    sizes = dict(transaction.connection.execute(by_arm).all())
    first = sum(sizes.values())
    if first + len(tokens) > MAX_PARTICIPANTS:
        raise TooLarge("too_many_participants", f"A study takes at most {MAX_PARTICIPANTS:,} participants.")
    listed = contacts or [Contact()] * len(tokens)
    arms = arms_for(design, sizes, [arm_given(design, contact.arm, contact.called) for contact in listed])
    people = [
        Participant(
            id=new_id(),
            study_id=study.id,
            number=number,
            pseudonym=pseudonym_for(design, number),
            arm=arm,
            source=source,
            standing="active",
            token_digest=digest(token),
            created_at=transaction.now,
            joined_at=None if source == "invited" else transaction.now,
            language=contact.language,
            time_zone=contact.time_zone,
        )
        for number, (token, contact, arm) in enumerate(zip(tokens, listed, arms, strict=True), first)
    ]
    transaction.connection.execute(insert(participants), [vars(person) for person in people])
    if contacts:
        add_contacts(transaction.connection, design, dict(zip((person.id for person in people), contacts, strict=True)))
    transaction.set_access([person.access(design) for person in people])
    share_out(transaction, study, newcomers={person.id for person in people})
    return people


def invite(
    exchange: Exchange, study_id: str, wanted: Invitations, address: str, *, only_new: bool = False
) -> list[Invitation]:
    """With `only_new`, those of a roster whom the study has already get no link, and only their details change."""
    if bool(wanted.count) == bool(wanted.roster):
        raise Refusal("count_or_roster", "Give either a count or a roster.")
    contacts = wanted.roster or [Contact()] * (wanted.count or 0)
    with locked(exchange, study_id) as (transaction, study):
        if only_new:
            known = already_enrolled(transaction.connection, study_id, contacts)
            changes = changed_details(study.design, contacts, known)
            contacts = [contact for contact, row in zip(contacts, known, strict=True) if row is None]
            save_details(transaction.connection, changes)
            if changes and not contacts:
                share_out(transaction, study)
                transaction.touch()
                return []
            if not contacts:
                raise Conflict("already_enrolled", "Everyone on this roster has a link already, so nobody was added.")
        _refuse_repeats(transaction, study, contacts)
        tokens = [new_token() for _ in contacts]
        people = enrol(transaction, study, "invited", tokens, contacts if wanted.roster else ())
    return [_invitation(address, study, *each) for each in zip(people, contacts, tokens, strict=True)]


def _refuse_repeats(transaction: Transaction, study: Study, contacts: Sequence[Contact]) -> None:
    """Two links for one person would be two stakes, perhaps in two arms."""
    known = select(roster.c.email).join(participants).where(participants.c.study_id == study.id)
    seen = {email.casefold() for email in transaction.connection.scalars(known) if email}
    for email in (contact.email.casefold() for contact in contacts if contact.email):
        if email in seen:
            raise Conflict("repeated_email", f"{email} would be on the roster twice, so nobody was added.")
        seen.add(email)


def reissue(exchange: Exchange, study_id: str, address: str, *which: ColumnElement[bool]) -> list[Invitation]:
    """New links for the same places. The old links, cookies and sockets stop working."""
    which = (*which, participants.c.study_id == study_id, participants.c.standing != "erased")
    with locked(exchange, study_id) as (transaction, study):
        people = find_participants(transaction.connection, *which)
        if not people:
            return []
        rows = transaction.connection.execute(select(roster).join(participants).where(*which))
        contacts = {row.participant_id: Contact(name=row.name, email=row.email) for row in rows}
        tokens = {person.id: new_token() for person in people}
        transaction.connection.execute(
            update(participants).where(participants.c.id == bindparam("who")),
            [{"who": who, "token_digest": digest(token)} for who, token in tokens.items()],
        )
        transaction.disconnect(list(tokens))
    return [_invitation(address, study, p, contacts.get(p.id, Contact()), tokens[p.id]) for p in people]


def _invitation(address: str, study: Study, person: Participant, contact: Contact, token: str) -> Invitation:
    return Invitation(
        id=person.id,
        token=token,
        link=personal_link(address, token),
        pseudonym=person.pseudonym,
        arm=study.design.arms[person.arm].name,
        name=contact.name,
        email=contact.email,
    )
