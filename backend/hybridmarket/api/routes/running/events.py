"""A study's events: the feed that programs read, and the webhooks that are called with them."""

from typing import Annotated

from fastapi import APIRouter, Query

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Config, Db, Live
from hybridmarket.api.paging import Paged
from hybridmarket.studies.events import deliveries
from hybridmarket.studies.events.feed import read_events
from hybridmarket.studies.events.schemas import (
    MAX_SEQ,
    AddedWebhook,
    DeliveryPage,
    Event,
    NewWebhook,
    Resending,
    Resent,
    WebhookRow,
)

router = APIRouter(tags=["events"])


@router.get("/studies/{study_id}/events")
def list_events(
    _: Admin,
    live: Live,
    study_id: str,
    after: Annotated[int, Query(ge=0, le=MAX_SEQ, description="The last `seq` that you have.")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
) -> list[Event]:
    """The next events, oldest first; empty at the end. None ever appears before one that has been read."""
    return read_events(live, study_id, after, limit)


@router.post("/studies/{study_id}/webhooks")
def add_webhook(_: Admin, live: Live, settings: Config, study_id: str, body: NewWebhook) -> AddedWebhook:
    """Have every event from now on sent to an address."""
    return deliveries.add_webhook(live, study_id, body.url, settings.outbound_host_list)


@router.get("/studies/{study_id}/webhooks")
def list_webhooks(_: Admin, db: Db, study_id: str) -> list[WebhookRow]:
    with db.read() as connection:
        return deliveries.list_webhooks(connection, study_id)


@router.delete("/studies/{study_id}/webhooks/{webhook_id}", status_code=204)
def delete_webhook(_: Admin, live: Live, study_id: str, webhook_id: str) -> None:
    """What was waiting for it is not sent. The events stay in the feed."""
    deliveries.delete_webhook(live, study_id, webhook_id)


@router.get("/studies/{study_id}/webhooks/{webhook_id}/deliveries")
def list_deliveries(
    _: Admin, db: Db, study_id: str, webhook_id: str, page: Paged, undelivered: bool = False
) -> DeliveryPage:
    """Newest first."""
    with db.read() as connection:
        return deliveries.list_deliveries(connection, study_id, webhook_id, page, undelivered=undelivered)


@router.post("/studies/{study_id}/webhooks/{webhook_id}/resend")
def resend_events(_: Admin, db: Db, study_id: str, webhook_id: str, body: Resending | None = None) -> Resent:
    with db.write() as connection:
        return Resent(events=deliveries.resend(connection, study_id, webhook_id, body.seq if body else None))
