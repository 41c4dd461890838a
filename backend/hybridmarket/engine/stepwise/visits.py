"""Who trades next, and when: a pure function of the market's state, its seed and its last event.

Visits are memoryless, so the next one that ends in a trade can be drawn among only the traders who are willing at
this price. Work then follows trades rather than visits, and no generator needs saving.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from hybridmarket.engine.chance import after_us, wait_us
from hybridmarket.engine.compiled import Whole, inlined, kernel
from hybridmarket.engine.ledger import NO, YES
from hybridmarket.engine.lmsr import point
from hybridmarket.engine.state import LANES, NEVER, RESPONDS, SLOPE, TRADER_INDEX, State
from hybridmarket.engine.stepwise.bids import net_of, wants, watch

_EVERY_BYTE = np.uint64(0x0101010101010101)
_WILLING, _WATCHED = 1, 2
_WAKE_AHEAD = 0.2  # in log-odds

_FACTORS = (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35)
_INVERSES = tuple(pow(factor, -1, 2**32) for factor in reversed(_FACTORS))


@inlined
def _mix(bits: np.uint32, first: int, second: int, third: int) -> np.uint32:
    """Multiply, fold, multiply, fold, multiply. With the inverse factors in reverse order it undoes itself."""
    bits = np.uint32(bits * np.uint32(first))
    bits = np.uint32(np.uint32(bits ^ bits >> np.uint32(16)) * np.uint32(second))
    return np.uint32(np.uint32(bits ^ bits >> np.uint32(16)) * np.uint32(third))


@kernel
def _wake(state: State) -> None:
    """Watch the ellipsoids that would trade anywhere near the price. Most never would, and so cost nothing more.

    A bot that is unwilling at a price is unwilling at every dearer one, so the ends of the range decide.
    """
    market, limit = state.header[0], len(state.curve) >> 1
    ahead = int(_WAKE_AHEAD * market["liquidity"]) + 1
    market["low"] = max(min(market["low"], net_of(state) - ahead), -limit)
    market["high"] = min(max(market["high"], net_of(state) + ahead), limit)
    yes_tilt = np.float32(point(state.curve, market["low"])["price"] - 0.5)
    no_tilt = np.float32(point(state.curve, market["high"])["price"] - 0.5)
    yes_ask = point(state.curve, market["low"])["ask_logit"]
    no_ask = point(state.curve, -market["high"])["ask_logit"]
    for index in range(len(state.values)):
        yes, value, slope = state.sides[index] > 0, state.values[index], state.slopes[index]
        state.woken[index] |= yes & wants(value, slope, yes_tilt, yes_ask) | ~yes & wants(value, slope, no_tilt, no_ask)
    # The flags of 64 bots are folded into one word, since the processor cannot guess which of them are set.
    words = state.woken.view(np.uint64)
    for first in range(0, len(words), 8):
        fresh = np.uint64(0)
        for word in range(min(8, len(words) - first)):
            flags = words[np.uint64(first + word)]
            fresh |= (flags & ~(flags >> np.uint64(1)) & _EVERY_BYTE) << np.uint64(word)
        while fresh:
            bit = np.int64(trailing_zeros(fresh))
            fresh &= fresh - np.uint64(1)
            bot = np.uint64(8 * (first + (bit & 7)) + (bit >> 3))
            state.woken[bot] = _WILLING | _WATCHED
            watch(state, bot)


@inlined
def _buys(state: State, column: Whole, side: int, tilt: np.float32, logit: np.float32, micros: np.int32) -> np.bool_:
    """The paper's equation 1: the share is worth more than it costs, and the trader can pay."""
    can_pay: np.bool_ = state.watch[side, column] > micros
    return wants(state.bids[side, column], state.bids[SLOPE, column], tilt, logit) & can_pay


@inlined
def first_willing(state: State, key: np.uint32, earliest: np.uint32, responding: np.int32) -> tuple[int, np.uint32]:
    """How many traders are willing, and the first one's turn in the random order that `key` stands for.

    Only turns from `earliest` count, and with `responding` only traders that respond at once. The loop keeps to
    32 bits and has no branch, so that it compiles to vector instructions.
    """
    market = state.header[0]
    if market["ellipsoids"] and not market["low"] <= net_of(state) <= market["high"]:
        _wake(state)
    yes, no = point(state.curve, net_of(state)), point(state.curve, -net_of(state))
    tilt = np.float32(yes["price"] - 0.5)
    last = market["last_turn"]  # were it a constant, LLVM would rewrite the minimum in a way that it cannot vectorise
    count, first, picky = np.int32(0), last, responding > 0 or earliest > 0
    for column in range((market["watched"] + LANES - 1) & -LANES):
        turn = _mix(np.uint32(state.watch[TRADER_INDEX, column] + np.int32(key)), *_FACTORS)
        willing = _buys(state, column, YES, tilt, yes["ask_logit"], yes["ask_micros"])
        willing |= _buys(state, column, NO, tilt, no["ask_logit"], no["ask_micros"])
        if picky:  # LLVM moves this test out of the loop.
            willing &= (state.watch[RESPONDS, column] >= responding) & (turn >= earliest)
        count = np.int32(count + willing)
        first = min(first, turn if willing else last)
    return int(count), first


@inlined
def whose(state: State, turn: np.uint32, key: np.uint32, bits: np.uint64) -> tuple[int, int]:
    """The trader that has this turn, and the side it buys. One that would buy either tosses a coin."""
    index = np.uint32(_mix(turn, *_INVERSES) - key)
    column, net = np.uint64(state.traders[index]["column"]), net_of(state)
    yes, no = point(state.curve, net), point(state.curve, -net)
    tilt = np.float32(yes["price"] - 0.5)
    buys_yes = _buys(state, column, YES, tilt, yes["ask_logit"], yes["ask_micros"])
    buys_no = _buys(state, column, NO, tilt, no["ask_logit"], no["ask_micros"])
    return int(np.int64(index)), int(buys_yes & (~buys_no | (bits >> np.uint64(63) > 0)))


@inlined
def next_visit_us(market: np.void, willing: int, bits: np.uint64) -> int:
    """When the first of `willing` Poisson visitors comes."""
    return after_us(market, wait_us(market, willing, bits)) if willing else NEVER
