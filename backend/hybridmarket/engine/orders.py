"""From a person's order to the shares that it trades now, or to the reason why it cannot."""

import math
from decimal import Decimal

from hybridmarket.engine.compiled import as_bool, brief, inlined, inner
from hybridmarket.engine.ledger import Order
from hybridmarket.engine.lmsr import UNAFFORDABLE, Counts, spread
from hybridmarket.engine.settings import MICROS, MarketSettings
from hybridmarket.engine.sizing import Bounds, costs_micros, fit, kelly_legs, note_prices
from hybridmarket.engine.state import BELIEF, LEGS, WHOLE, State
from hybridmarket.engine.traders import number_of, probabilities
from hybridmarket.errors import Conflict
from hybridmarket.languages import sentence

Account = tuple[int, int, int]
"""A trader's row, stake and cash. A newcomer's row is a spare one, which holds no shares."""

_MOST_SHARES = 2**31 - 1

# How `_size` finds the legs.
_AS_GIVEN, _AS_MANY_AS_FIT, _BY_KELLY, _ONE_BY_KELLY = range(4)
# What it has in place of a number of shares, where there is no trade.
_NONE_WANTED, _NONE_FIT = -1, 0


def size_order(state: State, settings: MarketSettings, account: Account, order: Order) -> None:
    """Leave a checked order's legs in `state.counts[LEGS]`."""
    (_, stake, cash), limit, most_loss = account, order.limit_micros, order.max_loss_micros
    if order.probability is None:
        way = _AS_GIVEN
    else:
        way, state.reals[BELIEF] = _ONE_BY_KELLY if settings.one_share else _BY_KELLY, probabilities(order.probability)
    shares, sales, purchases, loss = _sized(state, settings, account, order, way, order.shares, limit)
    if shares <= 0:
        if cash < min(MICROS, stake):
            raise Conflict("not_enough_cash", sentence("You have spent your stake in this market."))
        raise Conflict(
            "nothing_to_trade",
            sentence("Not one share of that fits within your limit and the price's.")
            if shares == _NONE_FIT
            else sentence("At this price and with what you hold, no trade would suit that belief."),
        )
    if purchases == UNAFFORDABLE:
        raise Conflict("price_limit", sentence("That would push the price past its limits of 0.1% and 99.9%."))
    if purchases > cash - sales:
        amounts = {"cost": _credits(purchases), "cash": _credits(cash - sales)}
        raise Conflict("not_enough_cash", sentence("That costs {cost} credits and you have {cash} credits.", **amounts))
    if limit is not None and (-sales < limit if order.sell else purchases > limit):
        amounts = {"amount": _credits(-sales if order.sell else purchases), "limit": _credits(limit)}
        raise Conflict(
            "price_moved",
            sentence("That now brings {amount} credits; your limit was {limit} credits.", **amounts)
            if order.sell
            else sentence("That now costs {amount} credits; your limit was {limit} credits.", **amounts),
        )
    if most_loss is not None and loss > most_loss:
        amounts = {"amount": _credits(loss), "limit": _credits(most_loss)}
        raise Conflict(
            "price_moved", sentence("You could now lose {amount} credits; your limit was {limit} credits.", **amounts)
        )


def most_shares(state: State, settings: MarketSettings, account: Account, order: Order) -> int:
    """How many of an order's shares the account, the price's limits and the order's own allow."""
    shares, spend = 1 if settings.one_share else order.shares, None if order.sell else order.limit_micros
    return _sized(state, settings, account, order, _AS_MANY_AS_FIT, shares, spend)[0]


def _sized(
    state: State, settings: MarketSettings, account: Account, order: Order, way: int, shares: int, spend: int | None
) -> tuple[int, int, int, int]:
    (row, stake, cash), most_loss = account, order.max_loss_micros
    side, shares = -1 if order.side is None else number_of(order.side), min(shares, _MOST_SHARES)
    if order.sell:
        shares, sells_rest = -shares, order.sells_all
    else:
        sells_rest = order.switch and settings.selling and not settings.one_share
    spend = UNAFFORDABLE if spend is None or spend > UNAFFORDABLE else spend
    floor = 0 if most_loss is None or most_loss > stake else stake - most_loss
    return _size(state, row, stake, cash, way, side, shares, bool(sells_rest), spend, floor)


@brief
def _size(
    state: State, row: int, stake: int, cash: int, way: int, side: int, shares: int, rest: bool, spend: int, floor: int
) -> tuple[int, int, int, int]:
    """The shares that may be traded, what the sales and the purchases cost, and the worst loss afterwards.

    All of it is one kernel, since calling one takes longer than most of these steps.
    """
    legs, held, bounds = state.counts[LEGS], state.shares[row], Bounds(spend, floor, math.inf, -UNAFFORDABLE)
    if way >= _BY_KELLY:
        note_prices(state)
        kelly_legs(state, state.reals[BELIEF], held, cash)
        if spread(legs) == 0:
            return _NONE_WANTED, 0, 0, 0
        if way == _ONE_BY_KELLY:
            _one_share_of(legs)
        if not fit(state, held, cash, bounds, as_bool(True)):
            return _NONE_FIT, 0, 0, 0
    else:
        for outcome in range(len(legs)):
            legs[outcome] = shares if outcome == side else -held[outcome] * rest
        if way == _AS_MANY_AS_FIT:
            return _as_many_as_fit(state, held, cash, bounds, side), 0, 0, 0
    sales, purchases = costs_micros(state, legs)
    fewest = held[0] + legs[0]
    for outcome in range(len(legs)):
        fewest = min(fewest, held[outcome] + legs[outcome])
    return 1, sales, purchases, stake - (cash - sales - purchases) - MICROS * fewest


@inner
def _as_many_as_fit(state: State, held: Counts, cash_micros: int, bounds: Bounds, side: int) -> int:
    legs = state.counts[LEGS]
    legs[side] = max(legs[side], -held[side])
    fit(state, held, cash_micros, bounds, as_bool(True))
    for outcome in range(len(legs)):
        if outcome != side and legs[outcome] != state.counts[WHOLE, outcome]:
            return _NONE_FIT  # A switch sells all or does not happen.
    return int(abs(legs[side]))


@inlined
def _one_share_of(legs: Counts) -> None:
    """Of the largest sale if there is one, and otherwise of the largest purchase."""
    least = most = 0
    for outcome in range(len(legs)):
        least = outcome if legs[outcome] < legs[least] else least
        most = outcome if legs[outcome] > legs[most] else most
    chosen = least if -legs[least] > max(0, -legs[most]) else most
    for outcome in range(len(legs)):
        legs[outcome] = 0 if outcome != chosen else min(max(legs[outcome], -1), 1)


def _credits(micros: int) -> Decimal:
    """Rounded down to hundredths."""
    return Decimal(micros * 100 // MICROS).scaleb(-2)
