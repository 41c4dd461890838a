"""Who trades next, and when: a pure function of the market's state, its seed and its last event.

Visits are memoryless, so the next one that ends in a trade can be drawn among only the traders who are willing at
this price. Work then follows trades rather than visits, and no generator needs saving.
"""

import math

import numpy as np

from hybridmarket.engine.compiled import inlined, kernel
from hybridmarket.engine.ledger import NO, YES
from hybridmarket.engine.lmsr import point
from hybridmarket.engine.rules import wants, watch
from hybridmarket.engine.state import ANSWERS, LANES, NEVER, SLOPE, TRADER_INDEX, State

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_EVERY_BYTE = np.uint64(0x0101010101010101)
_WILLING, _WATCHED = 1, 2
_WAKE_AHEAD = 0.5  # in log-odds

NOBODY = 2**63 - 1


@inlined
def scramble(bits: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def draw(market: np.void) -> np.uint64:
    """The random bits that decide the event after `seq`."""
    return scramble(market["key"] + np.uint64(market["seq"] + 1) * _GOLDEN)


@inlined
def _rank(index: np.int32, key: np.uint32) -> np.uint32:
    """A trader's place in the random order that `key` stands for. No two traders share one."""
    bits = np.uint32(np.uint32(np.uint32(index) + key) * np.uint32(0x9E3779B1))
    bits = np.uint32(np.uint32(bits ^ np.uint32(bits >> np.uint32(16))) * np.uint32(0x7FEB352D))
    return np.uint32(np.uint32(bits ^ np.uint32(bits >> np.uint32(15))) * np.uint32(0x846CA68B))


@kernel
def _wake(state: State) -> None:
    """Watch the ellipsoids that would trade anywhere near the price. Most never would, and so cost nothing more.

    A bot that is unwilling at a price is unwilling at every dearer one, so the ends of the range decide.
    """
    market, limit = state.header[0], len(state.curve) >> 1
    ahead = int(_WAKE_AHEAD * market["liquidity"]) + 1
    market["low"] = max(min(market["low"], market["net"] - ahead), -limit)
    market["high"] = min(max(market["high"], market["net"] + ahead), limit)
    yes_tilt = np.float32(point(state.curve, market["low"])["price"] - 0.5)
    no_tilt = np.float32(point(state.curve, market["high"])["price"] - 0.5)
    yes_ask = point(state.curve, market["low"])["ask_logit"]
    no_ask = point(state.curve, -market["high"])["ask_logit"]
    for index in range(len(state.values)):
        yes = state.sides[index] > 0
        tilt, ask = (yes_tilt, yes_ask) if yes else (no_tilt, no_ask)
        state.woken[index] |= wants(state.values[index], state.slopes[index], tilt, ask)
    words = state.woken.view(np.uint64)
    for word in range(len(words)):
        if words[word] & ~(words[word] >> np.uint64(1)) & _EVERY_BYTE:
            for index in range(8 * word, 8 * word + 8):
                if state.woken[index] == _WILLING:
                    state.woken[index] |= _WATCHED
                    watch(state, index)


@inlined
def first_willing(state: State, bits: np.uint64, after: int, answers: int) -> tuple[int, int]:
    """How many traders are willing, and the turn of the first of them in the random order that `bits` gives.

    Only turns beyond `after` count, and with `answers` only traders that answer at once. A turn holds the
    trader's rank, its column, and in its two lowest bits whether it would buy YES and NO.
    """
    market = state.header[0]
    if market["ellipsoids"] and not market["low"] <= market["net"] <= market["high"]:
        _wake(state)
    yes, no = point(state.curve, market["net"]), point(state.curve, -market["net"])
    yes_logit, yes_micros, no_logit, no_micros = (
        yes["ask_logit"],
        yes["ask_micros"],
        no["ask_logit"],
        no["ask_micros"],
    )
    tilt, key = np.float32(yes["price"] - 0.5), np.uint32(bits)
    bids, money = state.bids, state.watch
    count, first = 0, NOBODY
    for column in range((market["watched"] + LANES - 1) & -LANES):
        slope = bids[SLOPE, column]
        buys_yes = wants(bids[YES, column], slope, tilt, yes_logit) & (money[YES, column] > yes_micros)
        buys_no = wants(bids[NO, column], slope, tilt, no_logit) & (money[NO, column] > no_micros)
        turn = np.int64(_rank(money[TRADER_INDEX, column], key)) << 30 | column << 2 | buys_yes << 1 | buys_no
        willing = (buys_yes | buys_no) & (money[ANSWERS, column] >= answers) & (turn > after)
        count += willing
        first = min(first, turn if willing else NOBODY)
    return count, first


@inlined
def whose(state: State, turn: int, bits: np.uint64) -> tuple[int, int]:
    """The trader that has this turn, and the side it buys. One that would buy either tosses a coin."""
    index = state.watch[TRADER_INDEX, np.uint64(turn >> 2 & (2**28 - 1))]
    return index, np.int64(bits >> np.uint64(63)) if turn & 3 == 3 else turn >> 1 & 1


@inlined
def past(turn: int) -> int:
    """The last turn that the same trader could have."""
    return turn | (2**30 - 1)


@inlined
def next_visit_us(market: np.void, willing: int, bits: np.uint64) -> int:
    """When the first of `willing` Poisson visitors comes."""
    if willing == 0:
        return NEVER
    uniform = ((np.int64(bits >> np.uint64(32)) & (2**31 - 1)) + 0.5) / 2**31
    wait = -math.log(uniform) / (willing * market["visits_per_us"])
    due: int = market["event_us"] + 1 + int(min(wait, NEVER / 2))
    return due
