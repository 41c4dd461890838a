"""One market: its state, its trades, and an admin's controls over it."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from pydantic import Field

from hybridmarket.api.auth.admins import Admin, MaybeAdmin
from hybridmarket.api.auth.participants import find_participant
from hybridmarket.api.dependencies import Db, Live
from hybridmarket.engine import Side, TraderKind
from hybridmarket.errors import Forbidden
from hybridmarket.live import Exchange, MarketState, Status, Transaction, history
from hybridmarket.live.feed.views import price_shown_to
from hybridmarket.live.frames import PriceHistory
from hybridmarket.live.kinds import Asked, Priced, priced
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.specs import RUNNING
from hybridmarket.live.outcomes import GivenResolution, Resolution, headline, shown_outcome
from hybridmarket.schemas import Body, Reply, optional
from hybridmarket.studies.items.stored import terms_of
from hybridmarket.studies.running.control import extend_one, undo
from hybridmarket.studies.study import load_study

router = APIRouter(tags=["markets"])


class MarketReply(Reply, Priced):
    id: str
    study_id: str
    status: Status
    price: float | None = Field(description="Of YES. Null for a participant from whom it is hidden.")
    forecast: float | None = Field(
        description="The study's best estimate of YES, fixed at the close. Until then it is as of now, for admins only."
    )
    scored: bool = Field(description="Whether the price is anybody's opinion.")
    seq: int
    outcome: Resolution | None
    opened_at: datetime | None
    closes_at: datetime | None
    late_seconds: float = Field(description="Above zero if no server was running at its closing time.")


class AskedMarket(MarketReply):
    """The item's part is for admins. Until the market opens, they get the item's own dates."""

    item_id: str | None = None
    question: str | None = None
    criteria: str | None = None
    opens_at: datetime | None = None


_AS_STORED = MarketReply.model_fields.keys() - {"price", "forecast", "outcome", *Priced.model_fields}


class TradeReply(Reply):
    seq: int
    at: datetime
    at_us: int = Field(description="Market time, which stands still in a pause.")
    trader_id: str
    trader_kind: TraderKind
    source: str | None = Field(description="The name of the outside forecaster that this bot trades for.")
    order_id: str | None
    side: Side
    option: str | int | None = optional("The option, or the bin's place, whose shares and price these are.")
    shares: int
    cost_micros: int
    price: float


class MarketOutcome(Body):
    outcome: GivenResolution


class MarketExtension(Body):
    seconds: float


@dataclass(frozen=True)
class _Sight:
    market: MarketState
    participant_id: str | None = None
    price: bool = True


def _sight(market_id: str, request: Request, admin: MaybeAdmin, database: Db) -> _Sight:
    """Admins see every market whole; a participant sees their own markets, as far as their study allows."""
    person = None if admin else find_participant(request).id
    with database.read() as connection:
        market = records.market_state(connection, market_id)
        if person is None:
            return _Sight(market)
        return _Sight(market, person, price_shown_to(connection, market, person))


Sight = Annotated[_Sight, Depends(_sight)]


@router.get("/markets/{market_id}")
def get_market(sight: Sight, exchange: Live) -> AskedMarket:
    found = dict(_reply(exchange, sight.market, as_of_now=sight.participant_id is None))
    if sight.participant_id is None:
        with exchange.database.read() as connection:
            found |= terms_of(connection, sight.market)
    reply = AskedMarket.model_construct(**found)
    if sight.price:
        return reply
    # Options would tell a question before its market opens.
    hidden = Priced.model_fields.keys() - (() if sight.market.opened_version is None else Asked.model_fields)
    return reply.model_copy(update=dict.fromkeys([*hidden, "price", "forecast"]) | {"seq": 0})


@router.get("/markets/{market_id}/trades")
def list_trades(
    sight: Sight,
    database: Db,
    after_seq: Annotated[int, Query(ge=-1, le=2**62)] = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
) -> list[TradeReply]:
    """The next trades after an event; empty at the end. A participant sees other people only as numbers."""
    if sight.participant_id and not (sight.price and sight.market.show_trades):
        raise Forbidden("not_shown", "This study does not show you this market's trades.")
    with database.read() as connection:
        trades = records.trades(connection, sight.market.id, after_seq, limit)
    if sight.participant_id:
        trades = [
            trade
            if trade.trader_id == sight.participant_id or trade.trader_kind == "bot"
            else replace(trade, trader_id=f"trader-{trade.trader}", order_id=None)
            for trade in trades
        ]
    return [TradeReply.model_validate(trade) for trade in trades]


@router.get("/markets/{market_id}/history")
def get_price_history(sight: Sight, database: Db) -> PriceHistory:
    if not sight.price:
        raise Forbidden("not_shown", "This study does not show you this market's price.")
    with database.read() as connection:
        return history(connection, sight.market.id)


@router.post("/markets/{market_id}/resolve")
def resolve_market(market_id: str, body: MarketOutcome, _: Admin, exchange: Live) -> MarketReply:
    """Pay the market out, closing it first if it is still running."""
    with _transaction_on(exchange, market_id) as transaction:
        transaction.resolve({market_id: body.outcome})
    return _reply(exchange, _stored(exchange, market_id))


@router.post("/markets/{market_id}/undo")
def undo_resolution(market_id: str, _: Admin, exchange: Live) -> MarketReply:
    with _transaction_on(exchange, market_id) as transaction:
        undo(transaction, load_study(transaction.connection, transaction.study_id), [market_id])
    return _reply(exchange, _stored(exchange, market_id))


@router.post("/markets/{market_id}/close")
def close_market(market_id: str, _: Admin, exchange: Live) -> MarketReply:
    """Close now. A market that has not opened is voided."""
    with _transaction_on(exchange, market_id) as transaction:
        transaction.close([market_id])
    return _reply(exchange, _stored(exchange, market_id))


@router.post("/markets/{market_id}/extend")
def extend_market(market_id: str, body: MarketExtension, _: Admin, exchange: Live) -> MarketReply:
    with _transaction_on(exchange, market_id) as transaction:
        extend_one(transaction, market_id, body.seconds)
    return _reply(exchange, _stored(exchange, market_id))


def _reply(exchange: Exchange, market: MarketState, *, as_of_now: bool = True) -> MarketReply:
    forecast = market.forecast_at
    if market.forecast_due or (as_of_now and market.status in RUNNING):
        forecast = exchange.forecaster.for_admins(market.study_id, [market.id]).get(market.id)
    return MarketReply(
        price=market.price,
        forecast=headline(forecast),
        outcome=shown_outcome(market.outcomes, market.outcome),
        **priced(market.outcomes, market.prices, forecast),
        **{name: getattr(market, name) for name in _AS_STORED},
    )


def _transaction_on(exchange: Exchange, market_id: str) -> AbstractContextManager[Transaction]:
    return exchange.transaction(_stored(exchange, market_id).study_id)


def _stored(exchange: Exchange, market_id: str) -> MarketState:
    with exchange.database.read() as connection:
        return records.market_state(connection, market_id)
