"""The compiled steps of a market: its opening, the answers to an order, visits, and the closing call.

A bot or an autopilot trades at most once between one order and the next, at once or on a visit. A simulated person's
trade counts as an order.
"""

import math

import numpy as np

from hybridmarket.engine.chance import GOLDEN, after_us, draw, one_of, scramble, wait_us
from hybridmarket.engine.compiled import as_bool, as_int64, brief, inlined, inner
from hybridmarket.engine.kelly.wishes import BOTH_SIDES, UNPROMPTED, may_wish, size_wish, survey, take_aim, wish
from hybridmarket.engine.ledger import AUTOPILOT, BOT, NO, PERSON, SIMULATED, YES, Trades
from hybridmarket.engine.money import book_legs
from hybridmarket.engine.sizing import resale_micros
from hybridmarket.engine.state import AIM, LEGS, NEVER, ORDERED, UNKNOWN, State

# The events that `respond` knows.
NOTHING, OPENING, ORDER, NEW_PILOT, REVISION, CLOSING_CALL = range(6)
NO_VISITS = -1


@brief
def reset(state: State, seed: np.uint64) -> None:
    """Put a market at its opening prices, with the bots holding the opinions in `state.values` and no shares."""
    market, bots, outcomes = state.header[0], len(state.weights), len(state.sold)
    market["key"], market["due_us"] = scramble(seed), NEVER
    market["seq"] = market["event_us"] = market["recorded"] = 0
    for index in range(market["traders"]):
        trader = state.traders[index]
        trader["cash_micros"], trader["trades"], trader["answered"] = trader["stake_micros"], 0, False
        for outcome in range(outcomes):
            state.shares[index, outcome] = 0
    for index in range(bots):
        if outcomes == 2:
            state.beliefs[index, NO], state.beliefs[index, YES] = 1.0 - state.values[index], state.values[index]
        else:
            for outcome in range(outcomes):
                state.beliefs[index, outcome] = state.values[index * outcomes + outcome]
    belief, top = state.reals[AIM], 0.0
    for outcome in range(outcomes):
        belief[outcome] = 1e-30
        for index in range(bots * market["opens_at_belief"]):
            belief[outcome] += state.weights[index] * state.beliefs[index, outcome]
        top = max(top, belief[outcome])
    for outcome in range(outcomes):
        state.sold[outcome] = max(
            round(market["liquidity"] * math.log(belief[outcome] / top)), -market["widest_spread"]
        )


@inlined
def _set_turns(state: State, answered: bool) -> None:
    market = state.header[0]
    for index in range(len(state.weights)):
        state.traders[index]["answered"] = answered
    for index in range(market["first_person"], market["traders"]):
        state.traders[index]["answered"] = answered


@brief
def renew_turns(state: State) -> None:
    _set_turns(state, as_bool(False))


@inlined
def _note(trader: np.void, kind: int, trades: int, cost_micros: int) -> None:
    trader["answered"] = kind in (BOT, AUTOPILOT)
    if kind == AUTOPILOT:
        trader["autopilot_trades"] += trades
        trader["autopilot_cost_micros"] += cost_micros


@inner
def _trade(state: State, out: Trades, index: int) -> None:
    trader = state.traders[index]
    trades, cash = trader["trades"], trader["cash_micros"]
    book_legs(state, out, index, as_int64(trader["kind"]), state.counts[LEGS])
    _note(trader, trader["kind"], trader["trades"] - trades, cash - trader["cash_micros"])


@brief
def note_recorded(state: State, trades: Trades) -> None:
    """Bring the turns and the autopilots' totals up to date with trades that were added up."""
    for trade in trades:
        if trade["kind"] in (PERSON, SIMULATED):
            renew_turns(state)
        _note(state.traders[trade["trader"]], trade["kind"], as_int64(1), trade["cost_micros"])


@inner
def _takes_turn(state: State, index: int, sides: int, undone_micros: int, bits: np.uint64) -> bool:
    """The cheapest questions come first, since they are put to everyone in the market."""
    if state.traders[index]["answered"] or not may_wish(state, index, sides):
        return False
    return size_wish(state, index, 0.0, undone_micros, bits)


@inner
def _turns(state: State, out: Trades, first: int, count: int, undone_micros: int) -> None:
    """A turn for each of some traders, from a random one on."""
    bits, sides = draw(state.header[0]), survey(state, undone_micros)
    start = one_of(count, bits)
    for turn in range(start, start + count):
        if not sides:
            break
        index = first + (turn if turn < count else turn - count)
        if _takes_turn(state, index, sides, undone_micros, bits):
            _trade(state, out, index)
            sides = survey(state, undone_micros)


@inner
def _settle(state: State, out: Trades, undone_micros: int) -> None:
    """A turn for the autopilots and the sources that came late, and then for the bots."""
    market = state.header[0]
    _turns(state, out, market["first_person"], market["traders"] - market["first_person"], undone_micros)
    if take_aim(state):
        _turns(state, out, as_int64(0), len(state.weights), undone_micros)


@inner
def _answer(state: State, out: Trades, index: int, least_resale_micros: int) -> None:
    """Let the others answer the legs that a trader has just booked, together with its own autopilot's first trade."""
    ordered, legs = state.counts[ORDERED], state.counts[LEGS]
    for outcome in range(len(legs)):
        ordered[outcome] = legs[outcome]
    trader = state.traders[index]
    has_turn = trader["kind"] == AUTOPILOT and not trader["answered"]
    if has_turn and wish(state, index, 0.0, as_int64(UNPROMPTED), np.uint64(0)):
        _trade(state, out, index)
        for outcome in range(len(legs)):
            ordered[outcome] += legs[outcome]
    if state.header[0]["instant_answers"]:
        _settle(state, out, max(resale_micros(state, ordered, as_int64(-1)), least_resale_micros))


@inlined
def _least_resale_micros(fills: Trades, most_loss: float) -> int:
    """What the answers to a plain purchase must leave its shares worth."""
    cost = 0
    for fill in fills:
        if fill["shares"] < 0 or most_loss == math.inf:
            return UNPROMPTED
        cost += fill["cost_micros"]
    return math.ceil(cost * (1 - most_loss))


@brief
def end_turns_at(state: State, fills: Trades, most_loss: float) -> None:
    """Once the answers have taken nearly all that they may, no visit takes the rest before the next order."""
    ordered = state.counts[ORDERED]
    for outcome in range(len(ordered)):
        ordered[outcome] = 0
    for fill in fills:
        ordered[fill["side"]] += fill["shares"]
    if resale_micros(state, ordered, as_int64(0)) < _least_resale_micros(fills, most_loss) * 1.001:
        _set_turns(state, as_bool(True))


@inner
def _answer_order(state: State, out: Trades, index: int, most_loss: float) -> None:
    """All that follows at once from the order whose fills are in `out`."""
    fills = out[: state.header[0]["recorded"]]
    renew_turns(state)
    _answer(state, out, index, _least_resale_micros(fills, most_loss))
    end_turns_at(state, fills, most_loss)


@inner
def _act(state: State, out: Trades, index: int, bits: np.uint64) -> None:
    """A simulated person's visit, or an autopilot's first trade. It is answered as an order is."""
    if wish(state, index, 0.0, as_int64(UNPROMPTED), bits):
        renew_turns(state)
        _trade(state, out, index)
        _answer(state, out, index, as_int64(UNPROMPTED))


@inner
def _revise(state: State, out: Trades, index: int) -> None:
    """A source trades its new view, and then everyone else has a turn."""
    renew_turns(state)
    may_move = take_aim(state) or index >= len(state.weights)
    for _ in range(2):  # In a change of mind, the first trade may only sell what it held.
        if may_move and wish(state, index, 0.0, as_int64(UNPROMPTED), np.uint64(0)):
            _trade(state, out, index)
    _settle(state, out, as_int64(UNPROMPTED))


@inner
def _would_trade(state: State, index: int, bots_would: bool, bits: np.uint64) -> bool:
    if index < len(state.weights) and not bots_would:
        return False
    return _takes_turn(state, index, as_int64(BOTH_SIDES), as_int64(UNPROMPTED), bits)


@inner
def _next_visit(state: State) -> tuple[int, int, np.uint64]:
    """When the next visit that trades comes, whose it is, and its random bits. The visitor's legs are left ready."""
    market = state.header[0]
    bits, bots_would, count = draw(market), take_aim(state), market["traders"]
    survey(state, as_int64(UNPROMPTED))
    start = turn = one_of(count, bits)
    while turn < start + count and not _would_trade(state, turn if turn < count else turn - count, bots_would, bits):
        turn += 1
    if turn == start + count:
        return NEVER, -1, bits
    wait = 0.0
    while True:
        bits = scramble(bits + GOLDEN)
        wait += wait_us(market, count, bits)
        index = one_of(count, bits)
        if _would_trade(state, index, bots_would, scramble(bits)):
            return after_us(market, wait), index, scramble(bits)


@inner
def _run(state: State, out: Trades, until_us: int) -> None:
    """Make every visit's trade up to `until_us`, and note when the next is due.

    It stops early when `out` could overflow. Calling it again carries on.
    """
    market = state.header[0]
    while True:
        market["due_us"], index, bits = _next_visit(state)
        if market["due_us"] > until_us or 0 < len(out) <= market["recorded"] + state.shares.size:
            return
        market["event_us"] = market["due_us"]
        if state.traders[index]["kind"] == SIMULATED:
            _act(state, out, index, bits)
        else:
            _trade(state, out, index)


@inner
def _open(state: State, out: Trades) -> None:
    market, bots = state.header[0], len(state.weights)
    market["seq"] = 1
    take_aim(state)
    # Those on one side of the joint price go first, so that the others can bring the price back to it.
    keen = state.reals[AIM, YES]
    for index in range(bots):
        slack = market["opening_slack"]
        if state.beliefs[index, YES] > keen and wish(state, index, slack, as_int64(UNPROMPTED), np.uint64(0)):
            _trade(state, out, index)
    _turns(state, out, as_int64(0), bots, as_int64(UNPROMPTED))
    if not market["opens_at_belief"]:
        bits, count = draw(market), market["first_person"] - bots
        for turn in range(count):
            index = bots + (one_of(count, bits) + turn) % count
            if wish(state, index, 0.0, as_int64(UNPROMPTED), draw(market)):
                renew_turns(state)
                _trade(state, out, index)


@brief
def respond(state: State, out: Trades, event: int, index: int, most_loss: float, until_us: int) -> None:
    """Make the trades that an event draws at once, and then those of the visits up to `until_us`.

    With `NO_VISITS` it does not even look for the next.
    """
    if event == OPENING:
        _open(state, out)
    elif event == ORDER:
        _answer_order(state, out, index, most_loss)
    elif event == NEW_PILOT:
        _act(state, out, index, np.uint64(0))
    elif event == REVISION:
        _revise(state, out, index)
    elif event == CLOSING_CALL:
        renew_turns(state)
        _settle(state, out, as_int64(UNPROMPTED))
    if until_us == NO_VISITS:
        state.header[0]["due_us"] = UNKNOWN
    else:
        _run(state, out, until_us)


@inner
def run_alone(state: State, out: Trades, seed: np.uint64, duration_us: int, closing_call: bool) -> None:
    """One whole market on the opinions in `state.values`."""
    reset(state, seed)
    respond(state, out, as_int64(OPENING), as_int64(-1), math.inf, duration_us)
    if closing_call:
        state.header[0]["seq"] += 1
        respond(state, out, as_int64(CLOSING_CALL), as_int64(-1), math.inf, as_int64(NO_VISITS))
