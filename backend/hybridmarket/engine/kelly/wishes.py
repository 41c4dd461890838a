"""What each automated trader would trade now."""

import math

import numpy as np

from hybridmarket.engine.chance import one_of
from hybridmarket.engine.compiled import as_bool, as_int64, inlined, inner
from hybridmarket.engine.ledger import BOT, NO, SIMULATED, YES
from hybridmarket.engine.lmsr import UNAFFORDABLE
from hybridmarket.engine.settings import MICROS
from hybridmarket.engine.sizing import (
    Bounds,
    costs_micros,
    doubted,
    fit,
    kelly_legs,
    note_prices,
    overshoots,
    resale_micros,
    solve,
)
from hybridmarket.engine.state import AIM, BELIEF, BUYS_ONE, IDLE, KELLY, LEGS, MOVES, PRICES, WEALTH, State

UNPROMPTED = -UNAFFORDABLE
"""The `undone_micros` of a trade that answers no order."""

BOTH_SIDES = 3
_ROUNDING_MICROS = 3  # More than the rounding in a difference of four potentials.


@inner
def take_aim(state: State) -> bool:
    """Put in `state.reals[AIM]` the prices that the bots would trade to as one Kelly trader. Says if that is a move.

    Each bot has only one trade, so it stops there. Otherwise the last of them would set the price of a thin market.
    """
    bots, outcomes = len(state.weights), len(state.sold)
    if bots == 0:
        return False
    for outcome in range(outcomes):
        belief = wealth = 0.0
        for index in range(bots):
            belief += state.weights[index] * state.beliefs[index, outcome]
            wealth += _wealth_micros(state, index, outcome)
        state.reals[BELIEF, outcome], state.reals[WEALTH, outcome] = doubted(belief, outcomes), wealth
    note_prices(state)
    solve(state)
    least, most = math.inf, -math.inf
    for outcome in range(outcomes):
        move = state.reals[MOVES, outcome]
        state.reals[AIM, outcome] = state.reals[PRICES, outcome] * math.exp(move)
        least, most = min(least, move), max(most, move)
    return bool((most - least) * state.header[0]["liquidity"] >= 1)


@inlined
def _wealth_micros(state: State, index: int, outcome: int) -> int:
    wealth: int = state.traders[index]["cash_micros"] + state.shares[index, outcome] * MICROS
    return wealth


@inner
def survey(state: State, undone_micros: int) -> int:
    """Note the prices, which `may_wish` needs after any trade. Gives a bit for each side that a trade could still back.

    An answer's bounds shut a side if they refuse one share of it, since what an order's resale brings moves steadily
    with the price. Among more outcomes that does not hold, and both bits are always set.
    """
    note_prices(state)
    legs, sides = state.counts[LEGS], 0
    if len(legs) > 2 or undone_micros == UNPROMPTED:
        return BOTH_SIDES
    now = resale_micros(state, legs, as_int64(0))
    for side in range(2):
        legs[side], legs[1 - side] = 1, 0
        if undone_micros - _ROUNDING_MICROS < resale_micros(state, legs, as_int64(1)) < now + _ROUNDING_MICROS:
            sides |= 1 << side
    return sides


@inlined
def may_wish(state: State, index: int, sides: int) -> bool:
    """A quick no for most of a crowd: those who are content, or who could not have one share of what they want.

    A Kelly trader rests where belief / (price · wealth) is level, within its dead band.
    """
    market, trader, prices = state.header[0], state.traders[index], state.reals[PRICES]
    if trader["rule"] != KELLY:
        return bool(trader["rule"] != IDLE)
    least, most, side = math.inf, 0.0, 0
    for outcome in range(len(prices)):
        wealth = max(_wealth_micros(state, index, outcome), 1)
        appetite = doubted(state.beliefs[index, outcome], len(prices)) / (prices[outcome] * wealth)
        side = outcome if appetite > most else side
        least, most = min(least, appetite), max(most, appetite)
    if most <= least * (1 + (market["bot_dead_band"] if trader["kind"] == BOT else market["person_dead_band"])):
        return False
    if len(prices) > 2:
        return True
    room = _wealth_micros(state, index, 1 - side) - _floor_micros(state, index)
    return bool(sides >> side & 1 and room > prices[side] * MICROS - _ROUNDING_MICROS)


@inlined
def _floor_micros(state: State, index: int) -> int:
    """Someone who has risked more than the cap by hand may still trade back towards it."""
    floor: int = state.traders[index]["floor_micros"]
    for outcome in range(len(state.sold)):
        floor = min(floor, _wealth_micros(state, index, outcome))
    return floor


@inlined
def _as_one_leg(state: State, index: int) -> None:
    """Of two outcomes, selling one is buying the other. Sell if the holding covers it, or if the cash does not."""
    legs = state.counts[LEGS]
    side = YES if legs[YES] > legs[NO] else NO
    shares, opposite = legs[side] - legs[1 - side], state.shares[index, 1 - side] * state.header[0]["selling"]
    legs[side], legs[1 - side] = shares, 0
    if opposite > 0 and (opposite >= shares or costs_micros(state, legs)[1] > state.traders[index]["cash_micros"]):
        legs[side], legs[1 - side] = 0, -min(shares, opposite)


@inlined
def _lot_micros(state: State, index: int) -> int:
    return int(state.header[0]["lot_share"] * state.traders[index]["stake_micros"])


@inner
def _kelly_wish(state: State, index: int, slack: float, undone_micros: int) -> bool:
    trader, held, legs = state.traders[index], state.shares[index], state.counts[LEGS]
    kelly_legs(state, state.beliefs[index], held, trader["cash_micros"])
    if len(legs) == 2:
        _as_one_leg(state, index)
    if index >= len(state.weights):
        slack = math.inf
    elif overshoots(state, legs, state.reals[PRICES], slack):
        return False
    floor = _floor_micros(state, index)
    spend = max(_lot_micros(state, index), MICROS) if trader["kind"] == SIMULATED else UNAFFORDABLE
    return fit(state, held, trader["cash_micros"], Bounds(spend, floor, slack, undone_micros), as_bool(False))


@inner
def _buys_a_lot(state: State, index: int, outcome: int) -> bool:
    cash, legs = state.traders[index]["cash_micros"], state.counts[LEGS]
    for each in range(len(legs)):
        legs[each] = each == outcome
    one_share = costs_micros(state, legs)[1]
    if not 0 < one_share <= cash:
        return False
    spend = max(_lot_micros(state, index), one_share)
    legs[outcome] = spend // one_share
    return fit(state, state.shares[index], cash, Bounds(spend, 0, math.inf, UNPROMPTED), as_bool(False))


@inner
def wish(state: State, index: int, slack: float, undone_micros: int, bits: np.uint64) -> bool:
    """Whether a trader would trade, and if so its legs. `bits` choose a random trader's outcome; see `Bounds`."""
    note_prices(state)
    return may_wish(state, index, as_int64(BOTH_SIDES)) and size_wish(state, index, slack, undone_micros, bits)


@inner
def size_wish(state: State, index: int, slack: float, undone_micros: int, bits: np.uint64) -> bool:
    """The same, for one who `may_wish` at the noted prices."""
    trader, outcomes = state.traders[index], len(state.sold)
    if trader["rule"] == KELLY:
        return _kelly_wish(state, index, slack, undone_micros)
    if trader["rule"] == BUYS_ONE:
        return _buys_a_lot(state, index, as_int64(trader["outcome"]))
    first = one_of(outcomes, bits)
    for turn in range(outcomes):  # noqa: SIM110, since numba compiles no generator
        if _buys_a_lot(state, index, (first + turn) % outcomes):
            return True
    return False
