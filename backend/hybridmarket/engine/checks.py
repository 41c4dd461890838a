"""Why an order or an autopilot is refused. Every refusal has its own code, and none changes anything."""

from hybridmarket.engine.accounts import Position
from hybridmarket.engine.ledger import SIDES, Order, Pilot
from hybridmarket.engine.lmsr import UNAFFORDABLE, Curve, cost_micros
from hybridmarket.engine.settings import MICROS, MarketSettings
from hybridmarket.errors import Conflict, Refusal

MAX_STAKE_MICROS = 10**15


def check_stake(stake_micros: int | None) -> None:
    if stake_micros is not None and not (type(stake_micros) is int and 0 < stake_micros <= MAX_STAKE_MICROS):
        raise Refusal("bad_stake", "A stake must be a positive whole number of micro-credits, up to 10^15.")


def check_pilot(settings: MarketSettings, pilot: Pilot | None) -> None:
    if pilot is None:
        return
    if not settings.autopilot:
        raise Conflict("no_autopilot", "This market does not allow autopilot.")
    if not 0 <= pilot.probability <= 1:
        raise Refusal("bad_probability", "A probability must be between 0 and 1.")
    if pilot.cap_micros is not None and not (type(pilot.cap_micros) is int and pilot.cap_micros >= 0):
        raise Refusal("bad_cap", "An autopilot's cap must be a whole number of micro-credits, zero or more.")


def check_order(settings: MarketSettings, points: Curve, net: int, position: Position, order: Order) -> None:
    shares, limit = order.shares, order.limit_micros
    if type(shares) is not int or shares <= 0:
        raise Refusal("bad_shares", "The number of shares must be a whole number, one or more.")
    if order.side not in SIDES:
        raise Refusal("bad_side", "The side must be yes or no.")
    if limit is not None and not (type(limit) is int and limit >= 0):
        raise Refusal("bad_limit", "A price limit must be a whole number of micro-credits, zero or more.")
    if settings.one_share and shares > 1:
        raise Conflict("one_share", "This market takes one share at a time.")
    if order.sell:
        if not settings.selling:
            raise Conflict("no_selling", "This market does not allow selling.")
        held = position.yes_shares if order.side == "yes" else position.no_shares
        if shares > held:
            raise Conflict("not_enough_shares", f"You hold {held:,} {order.side.upper()} shares to sell.")
    shares = min(shares, len(points))
    cost = cost_micros(points, net if order.side == "yes" else -net, -shares if order.sell else shares)
    if cost == UNAFFORDABLE:
        raise Conflict("price_limit", "That would push the price past its limits of 0.1% and 99.9%.")
    if cost > position.cash_micros:
        raise Conflict("not_enough_cash", f"That costs {_credits(cost)} and you have {_credits(position.cash_micros)}.")
    if limit is not None and cost > (-limit if order.sell else limit):
        verb = "brings" if order.sell else "costs"
        raise Conflict("price_moved", f"That now {verb} {_credits(abs(cost))}; your limit was {_credits(limit)}.")


def _credits(micros: int) -> str:
    return f"{micros // MICROS:,}.{micros % MICROS // 10_000:02} credits"
