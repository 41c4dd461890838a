"""A study's mail as its admins see it."""

from datetime import datetime

from sqlalchemy import Connection, func, select

from hybridmarket.live.ledger.specs import instant
from hybridmarket.outbound.outbox import UNSENT, resend
from hybridmarket.store.tables.mail import mailboxes
from hybridmarket.store.tables.outbox import outbox
from hybridmarket.store.tables.studies import participants, roster
from hybridmarket.studies.mail.invitations import TO_INVITE
from hybridmarket.studies.mail.mailboxes import CURRENT
from hybridmarket.studies.mail.queue import IS_MAIL, is_queued
from hybridmarket.studies.mail.schemas import AddressProblem, StudyMail
from hybridmarket.studies.study import load_study


def study_mail(connection: Connection, study_id: str, sender: str) -> StudyMail:
    people, mails = participants.c.study_id == load_study(connection, study_id).id, outbox.c.study_id == study_id
    unsent = outbox.c.status.in_(UNSENT)
    counts = func.count(mailboxes.c.invited_at).filter(CURRENT), func.count(mailboxes.c.unsubscribed_at)
    invited, unsubscribed = connection.execute(select(*counts).join_from(mailboxes, participants).where(people)).one()
    sums = func.count().filter(unsent), func.count().filter(outbox.c.status == "sent", outbox.c.topic == "digest")
    waiting, digests_sent = connection.execute(select(*sums).where(mails, IS_MAIL)).one()
    # A failure of the mail server may have been met on another study's mail, behind which this one's waits.
    errors = select(outbox.c.error).where(IS_MAIL, unsent, outbox.c.error.is_not(None))
    errors = errors.where(mails | ~outbox.c.error.contains("@")).order_by(outbox.c.tried_us.desc()).limit(1)
    bad = (
        select(participants.c.id.label("participant_id"), participants.c.pseudonym, *roster.c["name", "email"])
        .add_columns(mailboxes.c.bad_address.label("problem"))
        .select_from(participants.join(roster).join(mailboxes))
        .where(people, CURRENT, participants.c.standing == "active", mailboxes.c.bad_address.is_not(None))
        .order_by(participants.c.number)
    )
    to_invite = select(func.count()).select_from(participants).where(people, *TO_INVITE, ~is_queued("invitation"))
    addresses = select(func.count(roster.c.email)).join_from(roster, participants).where(people)
    return StudyMail(
        sender=sender,
        addresses=connection.execute(addresses).scalar_one(),
        to_invite=connection.execute(to_invite).scalar_one(),
        invited=invited,
        unsubscribed=unsubscribed,
        digests_sent=digests_sent,
        waiting=waiting,
        problem=connection.scalar(errors) if waiting else None,
        bad_addresses=[AddressProblem.model_validate(row) for row in connection.execute(bad)],
    )


def mail_history(connection: Connection, study_id: str) -> list[tuple[str, datetime, str]]:
    """Each mail that was sent, by its topic, and each unsubscribing that stands."""
    sent = select(*outbox.c["participant_id", "tried_us", "topic"]).filter_by(study_id=study_id, status="sent")
    left = select(*mailboxes.c["participant_id", "unsubscribed_at"]).join(participants).filter_by(study_id=study_id)
    return [
        *((who, instant(at_us), topic) for who, at_us, topic in connection.execute(sent.where(IS_MAIL))),
        *((who, at, "unsubscribed") for who, at in connection.execute(left) if at),
    ]


def try_now(connection: Connection, study_id: str) -> int:
    """For an admin who has mended the mail server, and need not wait out the pause."""
    mails = outbox.c.study_id == load_study(connection, study_id).id
    return resend(connection, mails, IS_MAIL, outbox.c.status.in_(UNSENT))
