"""The addresses that a study's events are sent to, and the signed call, as in https://www.standardwebhooks.com."""

import hmac
import secrets
import time
from base64 import b64decode, b64encode
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime

from sqlalchemy import Connection, bindparam, delete, insert, select

from hybridmarket.errors import Conflict, NotFound
from hybridmarket.outbound import http, outbox
from hybridmarket.outbound.addresses import check_url
from hybridmarket.store import new_id
from hybridmarket.store.tables.outbox import webhooks

KIND = "webhook"
MAX_PER_STUDY = 10
TIMEOUT_SECONDS = 15

_PREFIX = "whsec_"
_GONE = 410
_OF_STUDY = select(webhooks).where(webhooks.c.study_id == bindparam("study")).order_by(*webhooks.c["created_at", "id"])


@dataclass(frozen=True, slots=True)
class Webhook:
    id: str
    study_id: str
    url: str
    secret: str = field(repr=False)
    created_at: datetime

    @property
    def receiver(self) -> str:
        """Its name in the outbox."""
        return f"{KIND}:{self.id}"

    def key(self, seq: int) -> str:
        """That of its call with one event."""
        return f"{self.receiver}:{seq}"


def add_webhook(connection: Connection, study_id: str, url: str, hosts: Collection[str]) -> Webhook:
    """Under the study's lock, so that each event is either before it or sent to it."""
    check_url(url, hosts)
    if len(webhooks_of(connection, study_id)) >= MAX_PER_STUDY:
        raise Conflict("too_many_webhooks", f"A study can have {MAX_PER_STUDY} webhooks; delete one first.")
    secret = _PREFIX + b64encode(secrets.token_bytes(32)).decode()
    webhook = Webhook(new_id(), study_id, url, secret, datetime.now(UTC))
    connection.execute(insert(webhooks), asdict(webhook))
    return webhook


def delete_webhook(connection: Connection, webhook: Webhook) -> None:
    connection.execute(delete(webhooks).filter_by(id=webhook.id))
    outbox.forget_receiver(connection, webhook.receiver)


def webhooks_of(connection: Connection, study_id: str) -> list[Webhook]:
    return [Webhook(*row) for row in connection.execute(_OF_STUDY, {"study": study_id})]


def load_webhook(connection: Connection, study_id: str, webhook_id: str) -> Webhook:
    for webhook in webhooks_of(connection, study_id):
        if webhook.id == webhook_id:
            return webhook
    raise NotFound("unknown_webhook", "This study has no such webhook.")


def queue_calls(connection: Connection, study_id: str, topic: str, seqs: Sequence[int]) -> None:
    """One for each event and webhook. It holds only the event's number, and its body is written as it is sent."""
    for webhook in webhooks_of(connection, study_id):
        calls = (
            outbox.NewMessage(webhook.receiver, study_id, {"seq": seq}, topic=topic, key=webhook.key(seq))
            for seq in seqs
        )
        outbox.put(connection, calls)


async def call(webhook: Webhook, event_id: str, body: bytes, hosts: Collection[str]) -> None:
    # Receivers hold this against their own clocks, so it is not the store's.
    timestamp = str(int(time.time()))
    key = b64decode(webhook.secret.removeprefix(_PREFIX))
    signature = b64encode(hmac.digest(key, f"{event_id}.{timestamp}.".encode() + body, "sha256")).decode()
    headers = {
        "Content-Type": "application/json",
        "webhook-id": event_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{signature}",
    }
    reply = await http.post(webhook.url, body, headers, listed=hosts, timeout_seconds=TIMEOUT_SECONDS)
    if not 200 <= reply.status < 300:
        asked = reply.headers.get("retry-after", "")[:9]
        redirect = ", and redirects are not followed" if 300 <= reply.status < 400 else ""
        raise http.CallFailed(
            "bad_status",
            f"The receiver answered {reply.status}{redirect}.",
            passing=reply.status != _GONE,
            wait_seconds=int(asked) if asked.isdecimal() else 0,
        )
