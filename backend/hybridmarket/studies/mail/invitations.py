"""Queueing people's links: when an admin invites them, and when they ask."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, exists, select, update

from hybridmarket.errors import Conflict
from hybridmarket.live import Exchange, Transaction
from hybridmarket.outbound import outbox
from hybridmarket.outbound.mail.addresses import deliverable, folded
from hybridmarket.store import Database, upsert
from hybridmarket.store.tables.mail import mailboxes
from hybridmarket.store.tables.studies import participants, roster
from hybridmarket.studies.mail.mailboxes import (
    CURRENT,
    REACHABLE,
    find_mailbox,
    forget_mailbox,
    open_mailboxes,
    update_mailbox,
)
from hybridmarket.studies.mail.queue import is_queued, new_mail
from hybridmarket.studies.mail.schemas import LinkRequest, MailingToOne
from hybridmarket.studies.people.participant import Participant, load_participant
from hybridmarket.studies.study import Study, clock, locked

LINKS_A_DAY = 3
SECONDS_BETWEEN_LINKS = 300

_SETTLED = (CURRENT & (mailboxes.c.invited_at.is_not(None) | mailboxes.c.bad_address.is_not(None))) | (
    mailboxes.c.unsubscribed_at.is_not(None)
)
TO_INVITE = (
    participants.c.standing == "active",
    exists().where(roster.c.participant_id == participants.c.id, roster.c.email != "").correlate(participants),
    ~exists().where(mailboxes.c.participant_id == participants.c.id, _SETTLED).correlate(participants),
)


def welcome(database: Database, participant_ids: Sequence[str]) -> None:
    """People who are added while there is a mail server may ask for links, and get digests once they have joined."""
    with database.write() as connection:
        open_mailboxes(connection, participants.c.id.in_(participant_ids))


def invite_all(exchange: Exchange, study_id: str, time_zone: str | None) -> int:
    """Those who have not been sent an invitation, so that asking twice sends nobody two."""
    with locked(exchange, study_id) as (transaction, study):
        return _invite(transaction.connection, study, time_zone, participants.c.study_id == study_id, *TO_INVITE)


def invite_one(exchange: Exchange, person: Participant, mailing: MailingToOne) -> int:
    with locked(exchange, person.study_id) as (transaction, study):
        connection = transaction.connection
        if load_participant(connection, person.id).standing != "active":
            raise Conflict("participant_left", "This participant is no longer in the study, so gets no mail.")
        if mailing.email:
            _readdress(transaction, person, mailing.email)
        if not (email := connection.scalar(select(roster.c.email).filter_by(participant_id=person.id))):
            raise Conflict("no_address", "This participant has no e-mail address.")
        deliverable(email)
        if find_mailbox(connection, person.id, mailboxes.c.unsubscribed_at.is_not(None)):
            raise Conflict("unsubscribed", "This participant has unsubscribed, which only they can undo.")
        return _invite(connection, study, mailing.time_zone, participants.c.id == person.id)


def _invite(connection: Connection, study: Study, time_zone: str | None, *which: ColumnElement[bool]) -> int:
    study.require_not_closed()
    if study.rehearsal_of:
        raise Conflict("rehearsal", "A rehearsal sends no mail.")
    open_mailboxes(connection, *which, time_zone=time_zone)
    wanted = select(participants.c.id).join(mailboxes).where(*which, REACHABLE, ~is_queued("invitation"))
    people = connection.scalars(wanted.order_by(participants.c.number)).all()
    outbox.put(connection, [new_mail("invitation", study.id, who) for who in people])
    return len(people)


def _readdress(transaction: Transaction, person: Participant, email: str) -> None:
    """Whoever reads the old address loses the links that went there, and takes their unsubscribing with them."""
    connection = transaction.connection
    listed = select(roster.c.participant_id, roster.c.email).join(participants).filter_by(study_id=person.study_id)
    owners = {folded(address): who for who, address in connection.execute(listed) if address}
    owner = owners.get(folded(deliverable(email)))
    if owner == person.id:
        return
    if owner:
        raise Conflict("repeated_email", f"{email} is another participant's address.")
    connection.execute(upsert(connection, roster).values(participant_id=person.id).on_conflict_do_nothing())
    connection.execute(update(roster).filter_by(participant_id=person.id).values(email=email))
    forget_mailbox(connection, person.id)
    transaction.disconnect([person.id])


def ask_for_link(database: Database, request: LinkRequest) -> None:
    """One mail for each study that has this address. The limit is on the address, so it holds whoever asks."""
    theirs = (
        select(participants.c.id, participants.c.study_id, mailboxes.c.links_asked)
        .join(mailboxes)
        .where(mailboxes.c.folded_address == folded(request.email), REACHABLE, ~is_queued("link"))
    )

    def allowed(connection: Connection, locking: bool) -> list[tuple[str, str, list[float]]]:
        rows = connection.execute(theirs.with_for_update(of=mailboxes) if locking else theirs).all()
        now = clock(connection).timestamp()
        lately = [(who, study_id, [at for at in asked if at > now - 86_400]) for who, study_id, asked in rows]
        return [
            (who, study_id, [*asked, now])
            for who, study_id, asked in lately
            if len(asked) < LINKS_A_DAY and all(at <= now - SECONDS_BETWEEN_LINKS for at in asked)
        ]

    # Anyone may ask, so a request that sends nothing takes no turn at writing.
    with database.read() as connection:
        if not allowed(connection, locking=False):
            return
    with database.write() as connection:
        for who, study_id, asked in allowed(connection, locking=True):
            update_mailbox(connection, who, links_asked=asked)
            outbox.put(connection, [new_mail("link", study_id, who)])
