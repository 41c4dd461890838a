"""Many markets with no orders to wait for, in one compiled loop."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from hybridmarket.engine.accounts import Accounts
from hybridmarket.engine.compiled import inlined, kernel
from hybridmarket.engine.ledger import BOT, Open, Trades
from hybridmarket.engine.lmsr import point
from hybridmarket.engine.settings import MarketSettings
from hybridmarket.engine.state import NO_RECORD, TRADER_INDEX, State
from hybridmarket.engine.traders import Bots, Simulated
from hybridmarket.engine.trading import SETTLE, open_and_run, reset, run


@dataclass(frozen=True, slots=True)
class Forecasts:
    """Each has shape (items,)."""

    prices: NDArray[np.float64]
    scored: NDArray[np.bool_]
    traders: NDArray[np.int64]
    """How many bots traded."""

    @property
    def probabilities(self) -> NDArray[np.float64]:
        """The closing prices, with NaN where the market is unscored."""
        return np.where(self.scored, self.prices, np.nan)


def forecast(
    settings: MarketSettings, bots: Bots, seed: int | Sequence[int] = 0, simulated: Sequence[Simulated] = ()
) -> Forecasts:
    """One market for each item of a batch: `run_market(Open(settings.offline(), seed, bots[item], simulated))`.

    `seed` is one for each item, or one for all, which keeps an item's forecast independent of the rest.
    """
    settings = settings.offline()
    values = np.atleast_2d(bots.values)
    seeds = np.empty(len(values), np.uint64)
    seeds[:] = np.array(seed, dtype=object) % 2**64
    blank = replace(bots, values=np.zeros(bots.count, np.float32))
    state = Accounts(Open(settings, 0, blank, tuple(simulated))).state
    result = Forecasts(np.empty(len(values)), np.empty(len(values), np.bool_), np.empty(len(values), np.int64))
    duration_us, closing_call = settings.duration_us, settings.closing_call
    _run_all(
        state,
        NO_RECORD,
        values,
        seeds,
        duration_us,
        closing_call,
        result.prices,
        result.scored,
        result.traders,
    )
    return result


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
    price: float = point(state.curve, market["net"])["price"]
    return price


@kernel
def _run_all(
    state: State,
    out: Trades,
    values: NDArray[np.float32],
    seeds: NDArray[np.uint64],
    duration_us: int,
    closing_call: bool,
    prices: NDArray[np.float64],
    scored: NDArray[np.bool_],
    traders: NDArray[np.int64],
) -> None:
    market = state.header[0]
    for item in range(len(values)):
        for bot in range(len(state.values)):
            state.values[bot] = values[item, bot]
        prices[item] = run_alone(state, out, seeds[item], duration_us, closing_call)
        scored[item], traders[item] = market["opens_at_belief"], 0
        for column in range(market["watched"]):
            trader = state.traders[state.watch[TRADER_INDEX, column]]
            scored[item] |= trader["trades"] > 0
            traders[item] += trader["trades"] > 0 and trader["kind"] == BOT
