"""Queueing the digests that are due. Every node does; moving a person's due time decides which one queues theirs."""

from sqlalchemy import Connection, bindparam, select

from hybridmarket.outbound import outbox
from hybridmarket.store import Database
from hybridmarket.store.tables.mail import mailboxes
from hybridmarket.store.tables.studies import participants
from hybridmarket.studies.mail.mailboxes import REACHABLE, Mailbox, update_mailbox
from hybridmarket.studies.mail.mornings import next_morning
from hybridmarket.studies.mail.news import News, news_for
from hybridmarket.studies.mail.queue import is_queued, new_mail
from hybridmarket.studies.participant.visitor import Visitor
from hybridmarket.studies.people.conditions import JOINED
from hybridmarket.studies.people.participant import load_participant
from hybridmarket.studies.study import clock

_AT_ONCE = 50

WANTS_DIGESTS = REACHABLE & mailboxes.c.unsubscribed_at.is_(None) & (mailboxes.c.invited_at.is_not(None) | JOINED)
"""A digest is never the first that someone hears of a study."""

_DUE = (
    select(*mailboxes.c[tuple(Mailbox.__match_args__)], (WANTS_DIGESTS & ~is_queued("digest")).label("wanted"))
    .join_from(mailboxes, participants)
    .where(mailboxes.c.digest_due_at <= bindparam("now"))
    .order_by(mailboxes.c.digest_due_at)
    .limit(_AT_ONCE)
)


def queue_due(database: Database) -> bool:
    """Says whether it found any, so that more may be due."""
    with database.read() as connection:
        now, looked_at = clock(connection), []
        for *columns, wanted in connection.execute(_DUE, {"now": now}).all():
            box = Mailbox(*columns)
            visitor = Visitor.of(connection, load_participant(connection, box.participant_id))
            looked_at.append((box, visitor, bool(wanted and digest_news(connection, visitor, box))))
    if looked_at:
        with database.write() as connection:
            # In one order, so that two nodes cannot each hold a row that the other waits for.
            for box, visitor, has_news in sorted(looked_at, key=lambda each: each[0].participant_id):
                due_at = next_morning(now, box.reader(visitor.person, visitor.study.design).time_zone)
                unmoved = mailboxes.c.digest_due_at == box.digest_due_at
                if update_mailbox(connection, box.participant_id, unmoved, digest_due_at=due_at) and has_news:
                    outbox.put(connection, [new_mail("digest", visitor.study.id, box.participant_id)])
    return bool(looked_at)


def digest_news(connection: Connection, visitor: Visitor, box: Mailbox) -> News:
    return news_for(connection, visitor, box.told, clock(connection)) if visitor.study.design.digests else News()
