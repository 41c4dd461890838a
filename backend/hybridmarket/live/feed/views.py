"""A market as one participant may see it. Whatever would tell a hidden price is dropped here."""

from sqlalchemy import Connection

from hybridmarket.engine import Belief
from hybridmarket.engine.accounts import worst_loss_micros
from hybridmarket.live.frames import Autopilot, Holding, MarketView
from hybridmarket.live.kinds import priced
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.answers import answers_of
from hybridmarket.live.ledger.positions import PositionRow
from hybridmarket.live.ledger.specs import RUNNING, MarketState, price_visible
from hybridmarket.live.outcomes import headline, shown_outcome


def sees_price(market: MarketState, answered: bool) -> bool:
    return market.opened_version is not None and price_visible(market.price_view, market.status, answered)


def price_shown_to(connection: Connection, market: MarketState, person: str) -> bool:
    """Whether a participant sees a market's price. One that they may not see at all is refused as unknown."""
    access = records.access_of(connection, market.study_id, [person]).get(person)
    if access is None or not access.sees(market):
        raise records.no_such_market()
    return sees_price(market, person in answers_of(connection, [person], [market.id]))


def holding(market: MarketState, held: PositionRow | int, stated: Belief | None) -> Holding:
    """`held` is a position, or the stake of someone who has none yet."""
    if isinstance(held, int):
        none = (0,) * len(market.prices) if market.prices and market.opened_version is not None else None
        held = PositionRow(market.id, "", 0, -1, held, held, 0, 0, 0, None, None, None, shares=none)
    elif market.status not in RUNNING:
        held = held._replace(autopilot_probability=None, autopilot_probabilities=None)
    return holding_of(held, stated, hidden=market.price_view == "hidden", stepwise=market.settings.stepwise)


def holding_of(held: PositionRow, stated: Belief | None, *, hidden: bool, stepwise: bool) -> Holding:
    market_id, _, _, trader, stake, cash, yes, no, orders, belief, cap, payout, flown, spent, shares, beliefs = held
    autopilot: Autopilot | None = None
    if belief is not None:
        autopilot = {"probability": belief, "cap_micros": cap}
        if beliefs:
            autopilot["probabilities"] = beliefs
    shown: Holding = {
        "market_id": market_id,
        "trader": None if trader < 0 else trader,
        "stake_micros": stake,
        "cash_micros": cash,
        "yes": yes,
        "no": no,
        "orders": orders,
        "worst_loss_micros": worst_loss_micros(stake, cash, shares or (no, yes), cap if autopilot else None),
        "autopilot": autopilot,
        "autopilot_trades": flown,
        "autopilot_cost_micros": spent,
        "probability": headline(stated),
        "payout_micros": payout,
    }
    if hidden:
        shown["cash_micros"] = shown["yes"] = shown["no"] = shown["worst_loss_micros"] = None
    elif shares:
        shown["shares"] = shares
    if hidden or stepwise:
        shown["autopilot_trades"] = shown["autopilot_cost_micros"] = None
    if isinstance(stated, tuple):
        shown["probabilities"] = stated
    return shown


def market_view(market: MarketState, held: PositionRow | int, stated: Belief | None) -> MarketView:
    shown = sees_price(market, stated is not None)
    price, forecast = (market.priced_at, market.forecast_at) if shown else (None, None)
    return MarketView(
        market_id=market.id,
        status=market.status,
        seq=market.seq if shown else 0,
        price=headline(price),
        forecast=headline(forecast),
        needs_forecast=market.price_view == "after_forecast" and not shown,
        opened_at_ms=milliseconds(market.opened_at_us),
        closes_at_ms=milliseconds(market.closes_at_us),
        remaining_ms=milliseconds(market.remaining_us),
        outcome=shown_outcome(market.outcomes, market.outcome),
        holding=holding(market, held, stated),
        # Options would tell a question before its market opens.
        **({} if market.opened_version is None else priced(market.outcomes, price, forecast)),
    )


def milliseconds(microseconds: int | None) -> int | None:
    return None if microseconds is None else microseconds // 1000
