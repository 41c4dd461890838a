"""The compiled steps of a market: opening, responding to a trade, and the passing of time."""

import math

import numpy as np

from hybridmarket.engine.chance import draw, scramble
from hybridmarket.engine.compiled import Whole, brief, inlined, kernel
from hybridmarket.engine.ledger import NO, YES, Trades
from hybridmarket.engine.lmsr import PRICE_LIMIT, cost_on_curve, point
from hybridmarket.engine.money import book
from hybridmarket.engine.state import IDLE, MAX_RESPONSES, NEVER, TRADER_INDEX, State
from hybridmarket.engine.stepwise.bids import lot, net_of, rebid, rewatch
from hybridmarket.engine.stepwise.visits import first_willing, next_visit_us, whose

# What `run` does before it lets time pass.
VISITS, SETTLE, OPENING_ROUND = range(3)


@kernel
def reset(state: State, seed: np.uint64) -> None:
    """Put a market at its opening price, with the bots holding the opinions in `state.values` and no shares."""
    market = state.header[0]
    for column in range(market["watched"]):
        row = np.uint64(state.watch[TRADER_INDEX, column])
        trader = state.traders[row]
        trader["cash_micros"] = trader["stake_micros"]
        state.shares[row, NO] = state.shares[row, YES] = trader["trades"] = 0
        trader["column"] = -1
        state.watch[NO, column] = state.watch[YES, column] = 0
    for index in range(len(state.woken)):
        state.woken[index] = 0
    market["key"] = scramble(seed)
    state.sold[NO] = state.sold[YES] = 0
    market["seq"] = market["event_us"] = market["recorded"] = market["watched"] = 0
    market["low"], market["high"], market["due_us"] = NEVER, -NEVER, NEVER
    for index in range(len(state.values), len(state.traders)):
        if state.traders[index]["rule"] != IDLE:
            rewatch(state, index)
    if market["ellipsoids"] or len(state.values) == 0:
        return
    belief = 0.0
    for index in range(len(state.values)):
        state.beliefs[index, YES] = state.values[index]
        belief += np.float64(state.weights[index]) * state.values[index]
        rewatch(state, index)
    if market["opens_at_belief"]:
        belief = min(max(belief, 1 - PRICE_LIMIT), PRICE_LIMIT)
        limit = len(state.curve) >> 1
        state.sold[YES] = min(max(round(market["liquidity"] * math.log(belief / (1 - belief))), -limit), limit)


@brief
def run(state: State, out: Trades, phase: Whole, until_us: int) -> None:
    """Make every automated trade up to `until_us`, and note when the next is due.

    It stops early when `out` could overflow. Calling it again carries on.
    """
    market = state.header[0]
    instant = market["instant_answers"]
    round_key, earliest, responded = np.uint32(draw(market)), np.uint32(0), 0
    while True:
        bits = draw(market)
        key = round_key if phase == OPENING_ROUND else np.uint32(bits)
        willing, turn = first_willing(state, key, earliest, np.int32(phase == SETTLE))
        if phase == VISITS:
            market["due_us"] = next_visit_us(market, willing, bits)
            if market["due_us"] > until_us or 0 < len(out) <= market["recorded"] + MAX_RESPONSES:
                return
            market["event_us"] = market["due_us"]
            phase, responded = SETTLE if instant else VISITS, 0
        elif willing == 0 or responded == MAX_RESPONSES:
            phase, earliest = SETTLE if instant and phase == OPENING_ROUND else VISITS, np.uint32(0)
            continue
        elif phase == SETTLE:
            responded += 1
        else:
            earliest = np.uint32(turn + (turn < market["last_turn"]))
        index, side = whose(state, turn, key, bits)
        trader, shares = state.traders[np.uint64(index)], lot(state, index, side)
        opposite = state.shares[np.uint64(index), np.uint64(1 - side)]
        if market["selling"] and opposite > 0:
            side, shares = 1 - side, -min(shares, opposite)
        cost = cost_on_curve(state.curve, net_of(state) * (2 * side - 1), shares)
        book(state, out, index, trader["kind"], side, shares, cost)
        rebid(state, index)


@kernel
def open_and_run(state: State, out: Trades, until_us: int) -> None:
    market = state.header[0]
    market["seq"] = 1
    run(state, out, np.int64(SETTLE if market["opens_at_belief"] else OPENING_ROUND), until_us)


@inlined
def run_alone(state: State, out: Trades, seed: np.uint64, duration_us: int, closing_call: bool) -> float:
    """One whole market on the opinions in `state.values`. Gives its closing price."""
    market = state.header[0]
    reset(state, seed)
    open_and_run(state, out, duration_us)
    if closing_call:
        market["seq"] += 1
        market["event_us"] = duration_us
        run(state, out, np.int64(SETTLE), duration_us)
    price: float = point(state.curve, net_of(state))["price"]
    return price
