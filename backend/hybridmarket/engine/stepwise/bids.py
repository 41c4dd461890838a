"""What each trader would pay for a share, and how many it takes."""

import math

import numpy as np
from numpy.typing import NDArray

from hybridmarket.engine.compiled import Whole, brief, inlined
from hybridmarket.engine.ledger import BOT, NO, SIMULATED, YES
from hybridmarket.engine.lmsr import Curve, cost_on_curve, point
from hybridmarket.engine.settings import MICROS
from hybridmarket.engine.state import (
    BUYS_ANY,
    BUYS_ONE,
    ELLIPSOID,
    KELLY,
    RESPONDS,
    SLOPE,
    TRADER_INDEX,
    State,
)

MAX_BELIEF = 0.9999
"""Certainty is read as this, so that a Kelly trader never risks its last credit."""


@inlined
def net_of(state: State) -> int:
    """YES shares sold, less NO shares sold."""
    net: int = state.sold[YES] - state.sold[NO]
    return net


@inlined
def _wealth_micros(state: State, index: Whole, outcome: int) -> int:
    row = np.uint64(index)
    wealth: int = state.traders[row]["cash_micros"] + MICROS * state.shares[row, np.uint64(outcome)]
    return wealth


@inlined
def _budget_micros(state: State, index: Whole, side: int) -> int:
    """What a trader may put on `side`. Selling the other side counts as buying this one."""
    trader = state.traders[np.uint64(index)]
    budget: int = _wealth_micros(state, index, 1 - side) - trader["floor_micros"]
    return budget if state.header[0]["selling"] else min(budget, trader["cash_micros"])


@inlined
def _kelly_bid(belief: float, if_won_micros: int, if_lost_micros: int) -> float:
    """Log-odds below which one more share raises expected log wealth, taking wealth halfway through the share.

    logit(belief) + log(wealth if it loses / wealth if it wins)
    """
    if if_lost_micros <= MICROS // 2:
        return -np.inf
    odds = belief * (if_lost_micros - MICROS // 2) / ((1 - belief) * (if_won_micros + MICROS // 2))
    return math.log(odds)


@inlined
def _dead_band(market: np.void, trader: np.void) -> float:
    return float(market["bot_dead_band"] if trader["kind"] == BOT else market["person_dead_band"])


@inlined
def _belief_in(side: int, belief_in_yes: float) -> float:
    return min(max(belief_in_yes if side else 1 - belief_in_yes, 1 - MAX_BELIEF), MAX_BELIEF)


@inlined
def rebid(state: State, index: Whole) -> None:
    """Bring what depends on a watched trader's money up to date."""
    trader = state.traders[np.uint64(index)]
    column = np.uint64(trader["column"])
    for side in range(2):
        budget = min(max(_budget_micros(state, index, side), 0), MICROS)
        if budget != state.watch[side, column]:  # The next scan would have to wait for even a needless store.
            state.watch[side, column] = budget
        if trader["rule"] == KELLY:
            won, lost = _wealth_micros(state, index, side), _wealth_micros(state, index, 1 - side)
            bid = _kelly_bid(_belief_in(side, state.beliefs[index, YES]), won, lost)
            state.bids[side, column] = bid - _dead_band(state.header[0], trader)


@brief
def rebid_watched(state: State, indexes: NDArray[np.int32]) -> None:
    for index in indexes:
        if state.traders[index]["column"] >= 0:
            rebid(state, index)


@inlined
def watch(state: State, index: Whole) -> None:
    """Put a trader on the watch list, or renew its column after a change of rule or money."""
    market, trader = state.header[0], state.traders[index]
    if trader["column"] < 0:
        trader["column"] = market["watched"]
        market["watched"] += 1
    column, rule = np.uint64(trader["column"]), trader["rule"]
    state.watch[TRADER_INDEX, column] = index
    state.watch[RESPONDS, column] = rule == KELLY and trader["kind"] != SIMULATED
    for side in range(2):
        buys = rule == BUYS_ANY or (rule == BUYS_ONE and trader["outcome"] == side)
        state.bids[side, column] = np.inf if buys else -np.inf
    state.bids[SLOPE, column] = 0
    if rule == ELLIPSOID:
        state.bids[np.uint8(state.sides[index] > 0), column] = state.values[index]
        state.bids[SLOPE, column] = state.slopes[index]
    rebid(state, index)


@brief
def rewatch(state: State, index: int) -> None:
    """`watch`, where a call costs less than another copy of its code."""
    watch(state, index)


@inlined
def wants(bid: np.float32, slope: np.float32, tilt: np.float32, ask_logit: np.float32) -> np.bool_:
    """The paper's value > cost, in log-odds. `tilt` is the price of YES less a half."""
    return bid + slope * tilt > ask_logit


@inlined
def _most_shares(
    points: Curve,
    net: int,
    most: int,
    spend_micros: int,
    belief: float,
    if_won_micros: int,
    if_lost_micros: int,
) -> int:
    """The most shares, up to `most`, of the side at `net` that cost at most `spend_micros` and stop short of
    the Kelly optimum: belief·(1 - price)·wealth if lost = (1 - belief)·price·wealth if won.

    A belief of 1 has no optimum, which gives the most that the money buys.
    """
    least, most = 0, min(most, (len(points) >> 1) - net)
    while least < most:
        shares = (least + most + 1) >> 1
        cost = cost_on_curve(points, net, shares)
        price = point(points, net + shares)["price"]
        gain = belief * (1 - price) * (if_lost_micros - cost)
        loss = (1 - belief) * price * (if_won_micros + shares * MICROS - cost)
        fits = (cost <= spend_micros) & (gain >= loss)
        least, most = (shares, most) if fits else (least, shares - 1)
    return least


@inlined
def lot(state: State, index: int, side: int) -> int:
    """The shares of `side` that a willing trader takes in one trade."""
    market, trader = state.header[0], state.traders[np.uint64(index)]
    if market["lot_share"] == 0:
        return 1
    spend = min(int(market["lot_share"] * trader["stake_micros"]), _budget_micros(state, index, side))
    net = net_of(state) * (2 * side - 1)
    ask = point(state.curve, net)
    most, belief = spend // ask["ask_micros"], 1.0
    if trader["rule"] == KELLY:
        belief = _belief_in(side, state.beliefs[index, YES])
        gap = state.bids[side, np.uint64(trader["column"])] + _dead_band(state.header[0], trader) - ask["ask_logit"]
        most = min(most, int(gap * market["liquidity"]) + 1)
    won, lost = _wealth_micros(state, index, side), _wealth_micros(state, index, 1 - side)
    return max(1, _most_shares(state.curve, net, most, spend, belief, won, lost))
