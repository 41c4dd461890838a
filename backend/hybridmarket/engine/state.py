"""One market's state, as the flat arrays that the kernels work on."""

import threading
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hybridmarket.engine.by_address import ByAddress
from hybridmarket.engine.ledger import BOT, TRADE, Open, Trades
from hybridmarket.engine.lmsr import NO_CURVE, Counts, Curve, Reals, curve, widest_spread
from hybridmarket.engine.traders import Bots, with_sources
from hybridmarket.engine.versions import version

NEVER = 2**62
UNKNOWN = -1
"""Of the orders that come in one instant, only the last needs to look for the next visit."""

MAX_RESPONSES = 20_000
"""The most trades in one stepwise settling. Any that remain follow on ordinary visits."""

IDLE, KELLY, ELLIPSOID, BUYS_ONE, BUYS_ANY = range(5)

_MARKET = np.dtype(
    [
        ("seq", "i8"),
        ("event_us", "i8"),  # when the last event happened
        ("due_us", "i8"),  # when the next visit will trade, or UNKNOWN
        ("key", "u8"),  # the seed, scrambled
        ("recorded", "i8"),  # trades written to the buffer
        ("traders", "i8"),  # rows of the table in use
        ("first_person", "i8"),
        ("widest_spread", "i8"),
        ("watched", "i8"),  # columns of the watch list in use
        ("low", "i8"),  # every ellipsoid that would trade between these two values of net is watched
        ("high", "i8"),
        ("liquidity", "f8"),
        ("visits_per_us", "f8"),
        ("lot_share", "f8"),
        ("bot_dead_band", "f8"),
        ("person_dead_band", "f8"),
        ("opening_slack", "f8"),
        ("last_turn", "u4"),
        ("ellipsoids", "?"),
        ("opens_at_belief", "?"),
        ("instant_answers", "?"),
        ("selling", "?"),
    ],
    align=True,
)

TRADER = np.dtype(
    [
        ("stake_micros", "i8"),
        ("cash_micros", "i8"),
        ("trades", "i8"),
        ("floor_micros", "i8"),  # an automated trade leaves at least this under every outcome
        ("autopilot_trades", "i8"),
        ("autopilot_cost_micros", "i8"),
        ("column", "i4"),  # in the watch list, or -1
        ("kind", "u1"),  # of its automated trades
        ("rule", "u1"),
        ("outcome", "u1"),  # that it buys under BUYS_ONE
        ("answered", "?"),  # it has traded since the last order
    ],
    align=True,
)

# The rows of `State.bids` and `State.watch`. The first two of each are indexed by side.
SLOPE = 2
TRADER_INDEX, RESPONDS = 2, 3

# The rows of `State.counts` and `State.reals`.
LEGS, WHOLE, AFTER, ORDERED = range(4)
PRICES, BELIEF, WEALTH, MOVES, AIM, PRICES_AFTER = range(6)

RECENT_LEADS = 64
_RECENT = np.dtype([("lead", "i8"), ("excess_micros", "i8")])

LANES = 16
"""The watch list is scanned in whole blocks of this many columns, which keeps the scan in vector registers."""


class State(ByAddress):
    memory: NDArray[np.uint8]
    """All that trading changes lies in this one block, so that a quote can put it back at once."""
    header: NDArray[np.void]
    totals: np.void
    """The header's one record, for Python."""
    traders: NDArray[np.void]
    shares: Counts
    """Shape (traders, outcomes)."""
    beliefs: Reals
    """Shape (traders, outcomes)."""
    sold: Counts
    """Shape (outcomes,); see `lmsr`."""
    counts: Counts
    """Shape (4, outcomes). This and the next are room to work in, since kernels allocate nothing."""
    reals: Reals
    recent: NDArray[np.void]
    """For some leads of one outcome over the other, the potential less what the leader's shares would pay."""
    values: NDArray[np.float32]
    """This and the next three are those of `Bots`."""
    weights: NDArray[np.float32]
    sides: NDArray[np.float32]
    slopes: NDArray[np.float32]
    curve: Curve
    """This and the rest are a stepwise market's caches. The watch list holds what each trader would pay now."""
    woken: NDArray[np.uint8]
    bids: NDArray[np.float32]
    """Shape (3, columns): the log-odds below which the trader buys NO and YES, and their slope in the price."""
    watch: NDArray[np.int32]
    """Shape (4, columns): micro-credits it can spend on NO and YES, who it is, and whether it responds at once."""

    def __init__(self, memory: NDArray[np.uint8], layout: np.dtype[np.void], fixed: dict[str, NDArray[Any]]) -> None:
        block = memory.view(layout)
        super().__init__(**{name: block[name][0] for name in layout.names or ()}, **fixed)
        vars(self).update(memory=memory, totals=self.header[0], _parts=(memory, layout, fixed))

    def __reduce__(self) -> tuple[Any, ...]:
        return State, vars(self)["_parts"]


def new_state(spec: Open) -> State:
    """A market before its opening, with rows for the bots and simulated people, who have no money yet."""
    settings, outcomes, bots = spec.settings, spec.outcomes, with_sources(spec.bots, spec.sources) or Bots.kelly([], [])
    # The paper's market is the same in every version.
    fixed, liquidity = version(1 if settings.stepwise else settings.engine_version), spec.liquidity
    count, points = bots.count + len(spec.simulated), curve(liquidity) if settings.stepwise else NO_CURVE
    opinions = {"values": bots.values.copy(), "weights": bots.weights, "sides": bots.sides, "slopes": bots.slopes}
    state = _blank(count, outcomes, opinions | {"curve": points})
    market = state.header[0]
    market["traders"] = market["first_person"] = count
    market["last_turn"] = 2**32 - 1
    market["liquidity"], market["widest_spread"] = liquidity, widest_spread(liquidity, outcomes)
    market["visits_per_us"] = settings.visits / settings.duration_us
    market["ellipsoids"] = bots.rule == "ellipsoid"
    market["opens_at_belief"] = settings.opening == "belief"
    for name in ("lot_share", "instant_answers", "selling"):
        market[name] = getattr(settings, name)
    for name in ("bot_dead_band", "person_dead_band", "opening_slack"):
        market[name] = getattr(fixed, name)
    state.traders["kind"] = BOT
    state.traders["rule"][: bots.count] = ELLIPSOID if bots.rule == "ellipsoid" else KELLY
    return state


def doubled(state: State) -> State:
    """A copy with room for twice the traders."""
    _, layout, fixed = vars(state)["_parts"]
    larger = _blank(2 * len(state.traders), len(state.sold), fixed)
    for name in layout.names:
        old = getattr(state, name)
        getattr(larger, name)[tuple(map(slice, old.shape))] = old
    return larger


def _blank(capacity: int, outcomes: int, fixed: dict[str, NDArray[Any]]) -> State:
    rows = -(-max(capacity, 1) // LANES) * LANES
    layout = _layout(rows, outcomes, columns=rows if len(fixed["curve"]) else 0)
    state = State(np.zeros(layout.itemsize, np.uint8), layout, fixed)
    state.traders["column"] = state.recent["lead"] = -1
    return state


@cache
def _layout(rows: int, outcomes: int, columns: int) -> np.dtype[np.void]:
    arrays = [
        ("bids", "f4", (3, columns)),
        ("watch", "i4", (4, columns)),
        ("woken", "u1", (columns,)),
        ("traders", TRADER, (rows,)),
        ("shares", "i8", (rows, outcomes)),
        ("beliefs", "f8", (rows, outcomes)),
        ("sold", "i8", (outcomes,)),
        ("counts", "i8", (4, outcomes)),
        ("reals", "f8", (6, outcomes)),
        ("recent", _RECENT, (RECENT_LEADS,)),
        ("header", _MARKET, (1,)),
    ]
    return np.dtype(arrays, align=True)


NO_RECORD = np.empty(0, TRADE)
"""Passed as the trade buffer where only the result matters."""

_scratch = threading.local()


def trade_buffer(state: State) -> Trades:
    """This thread's buffer for new trades, with room for a turn of every trader and any settling after it."""
    needed = state.shares.size + 2 * MAX_RESPONSES
    buffer: Trades = getattr(_scratch, "buffer", NO_RECORD)
    if len(buffer) < needed:
        buffer = _scratch.buffer = np.empty(2 * needed, TRADE)
    return buffer
