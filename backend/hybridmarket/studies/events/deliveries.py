"""A study's webhooks, and the calls to them: making one, listing them, and sending them again."""

import asyncio
import json
from collections import Counter
from collections.abc import Collection
from typing import Literal

from sqlalchemy import Connection, func, select

from hybridmarket.errors import Conflict, NotFound
from hybridmarket.live import Exchange
from hybridmarket.live.ledger.events import find_events
from hybridmarket.live.ledger.specs import instant
from hybridmarket.outbound import outbox, webhooks
from hybridmarket.outbound.webhooks import Webhook
from hybridmarket.store.paging import Page, count_rows
from hybridmarket.store.tables.outbox import outbox as messages
from hybridmarket.store.tokens import digest
from hybridmarket.studies.events.feed import event_type, items_and_arms, read_events
from hybridmarket.studies.events.schemas import AddedWebhook, Delivery, DeliveryPage, WebhookRow
from hybridmarket.studies.study import load_study, locked

_message = messages.c
_UNDELIVERED = _message.status.in_((*outbox.UNSENT, "failed"))


def add_webhook(exchange: Exchange, study_id: str, url: str, hosts: Collection[str]) -> AddedWebhook:
    with locked(exchange, study_id) as (transaction, study):
        if study.rehearsal_of:
            raise Conflict("rehearsal", "A rehearsal calls nobody; add the webhook to the real study.")
        return AddedWebhook.model_validate(webhooks.add_webhook(transaction.connection, study_id, url, hosts))


def delete_webhook(exchange: Exchange, study_id: str, webhook_id: str) -> None:
    with locked(exchange, study_id) as (transaction, _):
        connection = transaction.connection
        webhooks.delete_webhook(connection, webhooks.load_webhook(connection, study_id, webhook_id))


async def deliver(exchange: Exchange, hosts: Collection[str], message: outbox.Message) -> None:
    """The outbox's courier for webhooks."""

    def prepare() -> tuple[Webhook, str, bytes]:
        with exchange.database.read() as connection:
            webhook = webhooks.load_webhook(connection, message.study_id, message.receiver.partition(":")[2])
        (event,) = read_events(exchange, message.study_id, after=message.payload["seq"] - 1, limit=1)
        # With the time, since a backup that is restored on a new server gives out some numbers again.
        event_id = digest(f"{message.study_id} {event.seq} {event.timestamp}")[:32]
        return webhook, f"msg_{event_id}", event.model_dump_json(exclude={"seq"}).encode()

    await webhooks.call(*await asyncio.to_thread(prepare), hosts)


def list_webhooks(connection: Connection, study_id: str) -> list[WebhookRow]:
    return [_row(connection, each) for each in webhooks.webhooks_of(connection, load_study(connection, study_id).id)]


def list_deliveries(
    connection: Connection, study_id: str, webhook_id: str, page: Page, *, undelivered: bool
) -> DeliveryPage:
    study, webhook = load_study(connection, study_id), webhooks.load_webhook(connection, study_id, webhook_id)
    query = select(messages).filter_by(receiver=webhook.receiver).where(*[_UNDELIVERED] * undelivered)
    newest = connection.execute(page.of(query.order_by(_message.id.desc())))
    rows = {json.loads(row.payload)["seq"]: row for row in newest}
    events = find_events(connection, study_id, rows.keys())
    names = items_and_arms(connection, study, {event.market_id for event in events})
    deliveries = []
    for event in reversed(events):
        row, (item_id, arm) = rows[event.seq], names.get(event.market_id, (None, None))
        deliveries.append(
            Delivery(
                seq=event.seq,
                type=event_type(event),
                item_id=item_id,
                arm=arm,
                happened_at=instant(event.clock_us),
                status=_shown(row.status),
                attempts=row.attempts,
                tried_at=row.tried_us and instant(row.tried_us),
                error=row.error,
            )
        )
    return DeliveryPage(total=count_rows(connection, query), deliveries=deliveries)


def resend(connection: Connection, study_id: str, webhook_id: str, seq: int | None) -> int:
    webhook = webhooks.load_webhook(connection, study_id, webhook_id)
    if seq is None:
        return outbox.resend(connection, _message.receiver == webhook.receiver, _UNDELIVERED)
    which = _message.key == webhook.key(seq)
    if connection.scalar(select(_message.id).where(which)) is None:
        raise NotFound("unknown_event", f"Event {seq} was never due to this webhook. Earlier events are in the feed.")
    return outbox.resend(connection, which)


def _row(connection: Connection, webhook: Webhook) -> WebhookRow:
    ours = _message.receiver == webhook.receiver
    counts: Counter[str] = Counter()
    for status, count in connection.execute(select(_message.status, func.count()).where(ours).group_by("status")):
        counts[_shown(status)] += count
    errors = select(_message.error).where(ours, _UNDELIVERED, _message.error.is_not(None))
    return WebhookRow(
        id=webhook.id,
        url=webhook.url,
        created_at=webhook.created_at,
        delivered=counts["delivered"],
        waiting=counts["waiting"],
        failed=counts["failed"],
        error=connection.scalar(errors.order_by(_message.tried_us.desc()).limit(1)),
    )


def _shown(status: str) -> Literal["waiting", "delivered", "failed"]:
    return "waiting" if status in outbox.UNSENT else "delivered" if status == "sent" else "failed"
