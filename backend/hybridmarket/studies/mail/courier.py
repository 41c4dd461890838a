"""Writing and sending one queued mail. Who may have it, and what it says, is decided only now."""

import asyncio
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from hybridmarket.errors import Refusal
from hybridmarket.live.ledger.specs import instant
from hybridmarket.outbound.mail.addresses import BadAddress
from hybridmarket.outbound.mail.letters import Letter, message
from hybridmarket.outbound.mail.smtp import MailServer, PerhapsSent
from hybridmarket.outbound.outbox import Message
from hybridmarket.outbound.sending import NotWanted
from hybridmarket.settings import Settings
from hybridmarket.store import Database
from hybridmarket.store.tables.mail import mailboxes, mailed_links
from hybridmarket.store.tables.studies import roster
from hybridmarket.store.tokens import digest, new_token
from hybridmarket.studies.mail.digests import WANTS_DIGESTS, digest_news
from hybridmarket.studies.mail.mailboxes import REACHABLE, Mailbox, find_mailbox, update_mailbox
from hybridmarket.studies.mail.mornings import SHORTEST_DAY, earliest_after
from hybridmarket.studies.mail.subscriptions import subscription_key
from hybridmarket.studies.mail.wording import Writer
from hybridmarket.studies.participant.visitor import Visitor
from hybridmarket.studies.people.participant import load_participant
from hybridmarket.studies.study import clock

# Someone who has unsubscribed can still ask for a link, or they could be locked out.
_WANTED_BY: dict[str, ColumnElement[bool]] = {
    "link": REACHABLE,
    "invitation": REACHABLE & mailboxes.c.unsubscribed_at.is_(None),
    "digest": WANTS_DIGESTS,
}


@dataclass(frozen=True, slots=True)
class _Draft:
    box: Mailbox
    letter: Letter
    now: datetime
    before_sending: dict[str, object]
    once_sent: dict[str, object]
    """Both are changes to the mailbox."""


class MailCourier:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self._server = MailServer(settings)

    async def __call__(self, queued: Message) -> None:
        await asyncio.to_thread(self._send, queued)

    def _send(self, queued: Message) -> None:
        who, topic, token = queued.participant_id or "", queued.topic, new_token()
        with self._database.read() as connection:
            draft = self._draft(connection, queued, token)
        box = draft.box
        mail = message(draft.letter, self._settings.mail_sender, box.address, draft.now)
        unchanged = mailboxes.c.address == box.address, mailboxes.c.beside == box.beside
        with self._server.connected() as smtp:
            with self._database.write() as connection:
                # Connecting can be slow, so this looks again. A digest uses up its day before it goes, so that
                # a crash cannot send two. Its news is struck off only afterwards, so that a crash cannot lose it.
                unsent = mailboxes.c.digest_sent_at.is_not_distinct_from(box.digest_sent_at)
                if not find_mailbox(connection, who, _WANTED_BY[topic], *unchanged) or (
                    draft.before_sending and not update_mailbox(connection, who, unsent, **draft.before_sending)
                ):
                    raise NotWanted("They are no longer to be mailed.")
                link = {"token_digest": digest(token), "participant_id": who, "beside": box.beside}
                connection.execute(insert(mailed_links).values(link))
            try:
                self._server.send(smtp, box.address, mail)
            except PerhapsSent:
                raise
            except Refusal as refusal:
                changes = {name: getattr(box, name) for name in draft.before_sending}
                changes |= {"bad_address": refusal.message} if isinstance(refusal, BadAddress) else {}
                with self._database.write() as connection:
                    connection.execute(delete(mailed_links).filter_by(token_digest=digest(token)))
                    if changes:
                        update_mailbox(connection, who, *unchanged, **changes)
                raise
            if draft.once_sent:
                with self._database.write() as connection:
                    update_mailbox(connection, who, *unchanged, **draft.once_sent)

    def _draft(self, connection: Connection, queued: Message, token: str) -> _Draft:
        who, topic = queued.participant_id or "", queued.topic
        box = find_mailbox(connection, who, _WANTED_BY[topic])
        if box is None:
            raise NotWanted("They are no longer to be mailed.")
        visitor, now = Visitor.of(connection, load_participant(connection, who)), clock(connection)
        study = visitor.study
        reader = box.reader(visitor.person, study.design)
        writer = Writer(reader, study, self._settings.address, token, subscription_key(study, box))
        if topic == "link":
            return _Draft(box, writer.fresh_link(), now, {}, {})
        if topic == "invitation":
            if study.closed_at:
                raise NotWanted("The study has closed.")
            if box.invited_at and box.invited_at > instant(queued.created_us):
                raise NotWanted("It was sent just before a server stopped.")
            name = connection.scalar(select(roster.c.name).filter_by(participant_id=who))
            return _Draft(box, writer.invitation(name, now), now, {}, {"invited_at": now})
        if box.digest_sent_at and now < box.digest_sent_at + SHORTEST_DAY:
            raise NotWanted("They have had today's digest.")
        if not (news := digest_news(connection, visitor, box)):
            raise NotWanted("There is no news.")
        day_used = {"digest_sent_at": now, "digest_due_at": earliest_after(now, reader.time_zone)}
        return _Draft(box, writer.digest(news), now, dict(day_used), {"told": news.told})
