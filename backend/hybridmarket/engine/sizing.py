"""How large a trade is: Kelly's amount for a belief, cut down to what money and the rules allow.

A trade is a vector of legs, the shares of each outcome that it buys or (if negative) sells. Each kernel here leaves
its answer in `state.counts[LEGS]`.
"""

import math
from typing import NamedTuple

from hybridmarket.engine.compiled import as_int64, inlined, inner
from hybridmarket.engine.lmsr import UNAFFORDABLE, Counts, Reals, spread, write_prices
from hybridmarket.engine.money import potential
from hybridmarket.engine.settings import MICROS
from hybridmarket.engine.state import (
    AFTER,
    AIM,
    BELIEF,
    LEGS,
    MOVES,
    ORDERED,
    PRICES,
    PRICES_AFTER,
    WEALTH,
    WHOLE,
    State,
)

LEAST_BELIEF = 1e-4
"""Certainty is read as this much doubt, so that a Kelly trader never risks its last credit."""

_NEWTON_STEPS = 100
_LAST_STEP = 1e-7  # The error after a step is about its square.


class Bounds(NamedTuple):
    """What a trade must keep to, beside the trader's cash and the price limits."""

    spend_micros: int = UNAFFORDABLE
    """The most that its purchases may cost."""
    floor_micros: int = 0
    """The least that it must leave under every outcome."""
    slack: float = math.inf
    """How far, in log-odds, it may push past the prices in `state.reals[AIM]`."""
    undone_micros: int = -UNAFFORDABLE
    """For an answer to the order in `state.counts[ORDERED]`: that order's `resale_micros` had it moved no price."""


@inlined
def note_prices(state: State) -> None:
    write_prices(state.header[0]["liquidity"], state.sold, state.reals[PRICES])


@inner
def solve(state: State) -> None:
    """The moves in log price that maximise expected log wealth, for `PRICES`, `BELIEF` and `WEALTH` in `state.reals`.

    Moving the prices by exp(move) adds b·move to the wealth under each outcome. At the best point

        price · exp(move) · (wealth + b·move)  =  level · belief,    with  Σ price · exp(move) = 1.

    Newton's method is taken in the moved prices. Their sum is then 1 after every step, and since the left side is
    convex in them, no step leaves a wealth below zero.
    """
    prices, belief, wealth, moves = state.reals[PRICES], state.reals[BELIEF], state.reals[WEALTH], state.reals[MOVES]
    moved, unit = state.reals[PRICES_AFTER], 1 / (state.header[0]["liquidity"] * MICROS)
    for outcome in range(len(prices)):
        moved[outcome], moves[outcome] = prices[outcome], 0.0
    for _ in range(_NEWTON_STEPS):
        worth = weight = largest = 0.0
        for outcome in range(len(prices)):
            has = wealth[outcome] * unit + moves[outcome]
            worth, weight = worth + moved[outcome] * has / (1 + has), weight + belief[outcome] / (1 + has)
        for outcome in range(len(prices)):
            moved[outcome] += belief[outcome] * worth / weight
            moved[outcome] /= 1 + wealth[outcome] * unit + moves[outcome]
            move = math.log(moved[outcome] / prices[outcome])
            moves[outcome], largest = move, max(largest, abs(move - moves[outcome]))
        if largest < _LAST_STEP:
            break


@inlined
def doubted(probability: float, outcomes: int) -> float:
    return min(max(probability, LEAST_BELIEF / (outcomes - 1)), 1 - LEAST_BELIEF)


@inner
def kelly_legs(state: State, belief: Reals, held: Counts, cash_micros: int) -> None:
    """Kelly's whole trade, at the noted prices. Where it may sell, it keeps none of the outcome that it likes least."""
    market, legs, moves = state.header[0], state.counts[LEGS], state.reals[MOVES]
    for outcome in range(len(legs)):
        state.reals[BELIEF, outcome] = doubted(belief[outcome], len(legs))
        state.reals[WEALTH, outcome] = cash_micros + held[outcome] * MICROS
    solve(state)
    least = math.inf
    for outcome in range(len(legs)):
        moves[outcome] = moves[outcome] * market["liquidity"] + held[outcome] * market["selling"]
        least = min(least, moves[outcome])
    for outcome in range(len(legs)):
        # Towards no trade: rounding the holding down would sell a whole share where a fraction was too much.
        legs[outcome] = int(moves[outcome] - least - held[outcome] * market["selling"])


@inlined
def _shift(state: State, legs: Counts, sign: int) -> None:
    for outcome in range(len(legs)):
        state.counts[AFTER, outcome] = state.sold[outcome] + sign * legs[outcome]


@inner
def costs_micros(state: State, legs: Counts) -> tuple[int, int]:
    """What a trade's sales and its purchases cost, the first as a negative number."""
    return _costs_from(state, legs, potential(state, state.sold))


@inlined
def _costs_from(state: State, legs: Counts, first: int) -> tuple[int, int]:
    """`first` is the potential before the trade."""
    _shift(state, legs, as_int64(1))
    after, least, most = state.counts[AFTER], 0, 0
    if spread(after) > state.header[0]["widest_spread"]:
        return 0, UNAFFORDABLE
    last = potential(state, after)
    for outcome in range(len(legs)):
        after[outcome] -= max(legs[outcome], 0)
        least, most = min(least, legs[outcome]), max(most, legs[outcome])
    between = first if least == 0 else last if most == 0 else potential(state, after)
    return between - first, last - between


@inner
def resale_micros(state: State, legs: Counts, sign: int) -> int:
    """What undoing the order in `state.counts[ORDERED]` would bring, once `sign` times `legs` has traded."""
    _shift(state, legs, sign)
    return potential(state, state.counts[AFTER]) - _potential_undone(state)


@inlined
def _potential_undone(state: State) -> int:
    """Of `state.counts[AFTER]` without the order."""
    after = state.counts[AFTER]
    for outcome in range(len(after)):
        after[outcome] -= state.counts[ORDERED, outcome]
    return potential(state, after)


@inlined
def overshoots(state: State, legs: Counts, prices: Reals, slack: float) -> bool:
    """Whether at these prices more of the legs would cost over their worth at the aim."""
    aim, excess = state.reals[AIM], 0.0
    for outcome in range(len(legs)):
        allowed = slack * aim[outcome] * (1 - aim[outcome])
        excess += legs[outcome] * (prices[outcome] - aim[outcome]) - abs(legs[outcome]) * allowed
    return excess > 0


@inner
def _allowed(state: State, held: Counts, cash_micros: int, bounds: Bounds, before: tuple[int, int]) -> bool:
    """`before` is the potential and the order's `resale_micros` with no trade, which a search works out only once."""
    first, unanswered_micros = before
    legs = state.counts[LEGS]
    if bounds.slack < math.inf:
        _shift(state, legs, as_int64(1))
        write_prices(state.header[0]["liquidity"], state.counts[AFTER], state.reals[PRICES_AFTER])
        if overshoots(state, legs, state.reals[PRICES_AFTER], bounds.slack):
            return False
    sales, purchases = _costs_from(state, legs, first)
    left, fewest = cash_micros - sales - purchases, held[0] + legs[0]
    for outcome in range(len(legs)):
        fewest = min(fewest, held[outcome] + legs[outcome])
    if left < 0 or purchases > bounds.spend_micros or left + fewest * MICROS < bounds.floor_micros:
        return False
    if bounds.undone_micros == -UNAFFORDABLE:
        return True
    # An answer only pushes back, so that no round trip gains, and never all the way.
    _shift(state, legs, as_int64(1))
    return bounds.undone_micros < first + sales + purchases - _potential_undone(state) < unanswered_micros


@inlined
def _scale(state: State, part: int, parts: int, keep_sales: bool) -> None:
    for outcome in range(len(state.sold)):
        whole = state.counts[WHOLE, outcome]
        state.counts[LEGS, outcome] = whole if keep_sales and whole < 0 else whole * part // parts


@inner
def fit(state: State, held: Counts, cash_micros: int, bounds: Bounds, keep_sales: bool) -> bool:
    """Shrink the legs in proportion until the trade is allowed, or only its purchases. Says if any trade is left."""
    legs, most = state.counts[LEGS], as_int64(0)
    for outcome in range(len(legs)):
        legs[outcome] = min(legs[outcome], 2 * state.header[0]["widest_spread"])
        state.counts[WHOLE, outcome] = legs[outcome]
        most = max(most, abs(legs[outcome]))
    unanswered = resale_micros(state, legs, as_int64(0)) if bounds.undone_micros > -UNAFFORDABLE else 0
    before = potential(state, state.sold), unanswered
    if most == 0 or _allowed(state, held, cash_micros, bounds, before):
        return most > 0
    least, parts = as_int64(0), most
    if keep_sales:
        _scale(state, least, parts, keep_sales)
        keep_sales = _allowed(state, held, cash_micros, bounds, before)
    while least < most:
        part = (least + most + 1) >> 1
        _scale(state, part, parts, keep_sales)
        least, most = (part, most) if _allowed(state, held, cash_micros, bounds, before) else (least, part - 1)
    _scale(state, least, parts, keep_sales)
    return spread(legs) > 0
