"""Events, webhooks and their deliveries, as programs see them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from hybridmarket.live import Status
from hybridmarket.live.kinds import Each, Priced
from hybridmarket.live.outcomes import Resolution
from hybridmarket.schemas import Body, Reply, optional

EventType = Literal["market.opened", "market.closed", "market.resolved", "market.undone"]
MAX_SEQ = 2**62


class EventAnswer(Reply):
    pseudonym: str = Field(description="As in the export's `participant` columns.")
    probability: float
    probabilities: Each = optional("Of each option or bin.")
    stated: bool = Field(description="If not, they only traded, and this is what their position implies.")
    reason: str | None = Field(description="The last that they wrote. Null once they have withdrawn or been erased.")


class EventData(Reply, Priced):
    seq: int
    study_id: str
    market_id: str
    item_id: str | None = Field(description="Null if the item was removed without ever having opened.")
    arm: str | None
    status: Status
    outcome: Resolution | None
    price: float
    forecast: float | None = Field(description="As fixed at the close. Null before it, or if nobody had a view.")
    people: list[EventAnswer] = Field(description="Their last answers, from the close on, but for those excluded.")


class Event(Reply):
    seq: int
    type: EventType
    timestamp: datetime
    data: EventData


class NewWebhook(Body):
    url: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]


class AddedWebhook(Reply):
    id: str
    secret: str = Field(description="For checking signatures. This is the one time that it is shown.")


class WebhookRow(Reply):
    id: str
    url: str
    created_at: datetime
    delivered: int
    waiting: int
    failed: int
    error: str | None = Field(description="Why the latest call that is still undelivered did not get through.")


class Delivery(Reply):
    seq: int
    type: EventType
    item_id: str | None
    arm: str | None
    happened_at: datetime
    status: Literal["waiting", "delivered", "failed"]
    attempts: int
    tried_at: datetime | None
    error: str | None


class DeliveryPage(Reply):
    total: int
    deliveries: list[Delivery]


class Resending(Body):
    seq: int | None = Field(None, ge=1, le=MAX_SEQ, description="One event. By default, all that are undelivered.")


class Resent(Reply):
    events: int
