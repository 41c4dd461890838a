"""A real mail server on loopback, and the mails that it has taken."""

import email
import email.policy
import re
from dataclasses import dataclass

from aiosmtpd.controller import Controller
from sqlalchemy import bindparam, func, select

from hybridmarket.jobs import digests
from hybridmarket.live.ledger.specs import instant
from hybridmarket.outbound import sending
from hybridmarket.outbound.outbox import UNSENT
from hybridmarket.store.database import clock_us
from hybridmarket.store.tables.mail import mailboxes
from hybridmarket.store.tables.outbox import outbox
from tests.support.ports import free_port
from tests.support.waiting import PATIENCE_SECONDS, wait_for


@dataclass
class Mail:
    recipients: list[str]
    raw: bytes

    def __post_init__(self):
        self.parsed = email.message_from_bytes(self.raw, policy=email.policy.default)
        self.subject = str(self.parsed["Subject"])
        self.text = self.parsed.get_body("plain").get_content().replace("\r\n", "\n")

    @property
    def html(self):
        return self.parsed.get_body("html").get_content()

    @property
    def link(self):
        return re.search(r"http\S+/join#\S+", self.text)[0]

    @property
    def token(self):
        return self.link.partition("#")[2]

    @property
    def one_click(self):
        return self.parsed["List-Unsubscribe"].strip("<>")

    @property
    def parts(self):
        """By heading, each question with the note under it."""
        found = re.findall(r"^(.+)\n-{3,}\n((?:.+\n)+)", self.text, re.MULTILINE)
        return {heading: dict(re.findall(r"^\* (.+)\n(?:  (.+))?", lines, re.MULTILINE)) for heading, lines in found}


class Inbox:
    """`refusals` has replies to RCPT by address, and `on_data` may give another reply to a whole mail."""

    def __init__(self, **options):
        self.port, self._options = free_port(), options
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.mails, self.refusals, self.on_data = [], {}, lambda server: None
        self._controller = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        place = {"hostname": "127.0.0.1", "port": self.port, "server_hostname": "mail.test"}
        self._controller = Controller(self, **place, ready_timeout=PATIENCE_SECONDS, **self._options)
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
        self._controller = None

    def take(self, count=0):
        """All that has come since the last time, once there are that many."""
        wait_for(lambda: len(self.mails) >= count)
        return [self.mails.pop(0) for _ in range(len(self.mails))]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if reply := self.on_data(server):
            return reply
        self.mails.append(Mail(envelope.rcpt_tos, envelope.original_content))
        return "250 OK"


_DUE = select(mailboxes.c.participant_id).where(mailboxes.c.digest_due_at <= bindparam("now")).limit(1)
_UNSENT = select(func.min(outbox.c.due_us), func.count().filter(outbox.c.status == "sending")).where(
    outbox.c.status.in_(UNSENT)
)


def all_sent(server, clock=None):
    """Waits until no digest is due and the outbox is empty. With a clock, it winds that past the waits for retries."""

    def is_quiet():
        with server.database.read() as connection:
            now_us = clock_us(connection)
            digest_due = connection.scalar(_DUE, {"now": instant(now_us)})
            next_us, under_way = connection.execute(_UNSENT).one()
        if clock and next_us and next_us > now_us and not under_way:
            clock.set(instant(next_us))
        return not digest_due and next_us is None

    wait_for(is_quiet)


def poll_often(monkeypatch):
    """A test that lives through many mornings would otherwise spend them waiting for the next look."""
    monkeypatch.setattr(digests, "POLL_SECONDS", 0.1)
    monkeypatch.setattr(sending, "POLL_SECONDS", 0.05)
