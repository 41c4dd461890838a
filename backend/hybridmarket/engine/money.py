"""Booking trades: the only code that moves money or shares."""

import numpy as np

from hybridmarket.engine.compiled import as_int64, brief, inlined, inner
from hybridmarket.engine.ledger import YES, Trades
from hybridmarket.engine.lmsr import Counts, others_after, potential_micros, potential_of, price_of, spread
from hybridmarket.engine.settings import MICROS
from hybridmarket.engine.state import LEGS, MOVES, RECENT_LEADS, State


@brief
def fund_bots(state: State, micros: int, shared: bool) -> None:
    """Bring each bot's stake up to `micros`, or to its part of it if that is shared."""
    for index in range(len(state.weights)):
        bot = state.traders[index]
        stake = int(np.float64(state.weights[index]) * micros) if shared else micros
        bot["cash_micros"] += stake - bot["stake_micros"]
        bot["stake_micros"] = stake


@inner
def potential(state: State, sold: Counts) -> int:
    """The answers to an order ask for the same few again and again, so those of two outcomes are remembered."""
    if len(sold) > 2 or len(state.curve):
        return potential_micros(state.curve, state.header[0]["liquidity"], sold)
    leaders_micros, lead = max(sold[0], sold[1]) * MICROS, abs(sold[1] - sold[0])
    known = state.recent[np.uint64(lead) % np.uint64(RECENT_LEADS)]
    if known["lead"] != lead:
        known["lead"] = lead
        known["excess_micros"] = potential_micros(state.curve, state.header[0]["liquidity"], sold) - leaders_micros
    return int(leaders_micros + known["excess_micros"])


@inlined
def transfer(state: State, index: int, outcome: int, shares: int, cost: int) -> None:
    row, column = np.uint64(index), np.uint64(outcome)
    trader, held = state.traders[row], state.shares[row, column] + shares
    trader["cash_micros"] -= cost
    trader["trades"] += 1
    state.shares[row, column] = held
    state.sold[column] += shares
    if trader["cash_micros"] < 0 or held < 0:
        raise RuntimeError("A trade overdrew its account.")


@inlined
def _book_unpriced(state: State, out: Trades, index: int, kind: int, outcome: int, shares: int, cost: int) -> None:
    market = state.header[0]
    transfer(state, index, outcome, shares, cost)
    market["seq"] += 1
    if len(out):
        trade = out[market["recorded"]]
        market["recorded"] += 1
        trade["seq"], trade["at_us"] = market["seq"], market["event_us"]
        trade["trader"], trade["kind"], trade["side"] = index, kind, outcome
        trade["shares"], trade["cost_micros"] = shares, cost


@inlined
def book(state: State, out: Trades, index: int, kind: int, outcome: int, shares: int, cost: int) -> None:
    """A trade among two outcomes."""
    market = state.header[0]
    _book_unpriced(state, out, index, kind, outcome, shares, cost)
    if len(out):
        out[market["recorded"] - 1]["price"] = price_of(state.curve, market["liquidity"], state.sold, as_int64(YES))


@inner
def _book_among_many(state: State, out: Trades, index: int, kind: int, legs: Counts) -> None:
    market, sold, odds = state.header[0], state.sold, state.reals[MOVES]
    before, leader = potential(state, sold), as_int64(-1)
    for sign in (-1, 1):
        for outcome in range(len(legs)):
            if legs[outcome] * sign > 0:
                sold[outcome] += legs[outcome]
                leader, others = others_after(market["liquidity"], sold, outcome, leader, odds)
                after = potential_of(market["liquidity"], sold[leader], others)
                sold[outcome] -= legs[outcome]
                _book_unpriced(state, out, index, kind, outcome, legs[outcome], after - before)
                if len(out):
                    out[market["recorded"] - 1]["price"] = odds[outcome] / (1 + others)
                before = after


@inner
def book_legs(state: State, out: Trades, index: int, kind: int, legs: Counts) -> None:
    """Book the shares of each outcome that one action trades. Sales come first, since they may pay for the rest."""
    if len(legs) > 2:
        _book_among_many(state, out, index, kind, legs)
        return
    before = potential(state, state.sold)
    for sign in (-1, 1):
        for outcome in range(len(legs)):
            if legs[outcome] * sign > 0:
                state.sold[outcome] += legs[outcome]
                after = potential(state, state.sold)
                state.sold[outcome] -= legs[outcome]
                book(state, out, index, kind, outcome, legs[outcome], after - before)
                before = after


@brief
def book_order(state: State, out: Trades, index: int, kind: int, now_us: int) -> None:
    """Book the legs that were left ready when the order was checked."""
    state.header[0]["event_us"] = now_us
    book_legs(state, out, index, kind, state.counts[LEGS])


@brief
def open_account(state: State, index: int, kind: int, stake_micros: int) -> None:
    trader = state.traders[index]
    trader["stake_micros"], trader["cash_micros"], trader["kind"] = stake_micros, stake_micros, kind
    state.header[0]["traders"] = index + 1


@brief
def add_up(state: State, trades: Trades) -> None:
    """Apply recorded trades as they stand."""
    market = state.header[0]
    for trade in trades:
        if not 0 <= trade["trader"] < market["traders"] or trade["side"] >= len(state.sold):
            raise RuntimeError("A recorded trade does not fit its market.")
        transfer(state, trade["trader"], trade["side"], trade["shares"], trade["cost_micros"])
    if spread(state.sold) > market["widest_spread"]:
        raise RuntimeError("A recorded trade does not fit its market.")
