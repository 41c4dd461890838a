"""Many markets with no orders to wait for, in one compiled loop."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hybridmarket.engine.compiled import inlined, kernel
from hybridmarket.engine.kelly import trading as kelly
from hybridmarket.engine.ledger import BOT, YES, Open, Trades
from hybridmarket.engine.lmsr import Reals, write_prices
from hybridmarket.engine.market import Market
from hybridmarket.engine.settings import MarketSettings
from hybridmarket.engine.state import NO_RECORD, TRADER_INDEX, State, new_state
from hybridmarket.engine.stepwise import trading as stepwise
from hybridmarket.engine.traders import Bots, Simulated

DEEP_LIQUIDITY = 2_500
"""From here on, one share moves a price by at most 0.0001."""


@dataclass(frozen=True, slots=True)
class Forecasts:
    prices: Reals
    """Shape (items,): the closing price of YES. With more than two outcomes, (items, outcomes)."""
    scored: NDArray[np.bool_]
    traders: NDArray[np.int64]
    """How many bots traded."""

    @property
    def probabilities(self) -> Reals:
        """The closing prices, with NaN where the market is unscored."""
        return np.where(self.scored, self.prices.T, np.nan).T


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
    state = Market(Open(settings, 0, _blank(bots), tuple(simulated), outcomes=bots.outcomes)).state
    prices = np.empty((len(values), bots.outcomes))
    scored, traders = np.full(len(values), settings.opening == "belief"), np.zeros(len(values), np.int64)
    run_all = _run_stepwise if settings.stepwise else _run_kelly
    run_all(state, NO_RECORD, values, seeds, settings.duration_us, settings.closing_call, prices, scored, traders)
    return Forecasts(prices[:, YES].copy() if bots.outcomes == 2 else prices, scored, traders)


def bots_prices(settings: MarketSettings, bots: Bots, seed: int = 0) -> Reals:
    """The prices that bots alone give each item of a batch, shaped like `Forecasts.probabilities`.

    A deep market that opens at the bots' belief is at rest from the start. Their trades only share out positions, and
    what those leave in the price is the luck of their turns. Its opening prices are thus given, with no trade made.
    """
    if settings.stepwise or settings.opening != "belief" or settings.depth() < DEEP_LIQUIDITY:
        return forecast(settings, bots, seed).probabilities
    values = np.atleast_2d(bots.values)
    prices = np.empty((len(values), bots.outcomes))
    _open_kelly(_unopened(settings, bots.weights.tobytes(), bots.outcomes, threading.get_ident()), values, prices)
    return prices[:, YES].copy() if bots.outcomes == 2 else prices


@lru_cache(maxsize=64)
def _unopened(settings: MarketSettings, weights: bytes, outcomes: int, _thread: int) -> State:
    """Making a market costs far more than opening it, so each thread keeps its own."""
    money = np.frombuffer(weights, np.float32).copy()
    bots = replace(Bots.over_outcomes(np.zeros((len(money), outcomes)), money), weights=money)
    return new_state(Open(settings, 0, bots, outcomes=outcomes))


def _blank(bots: Bots) -> Bots:
    return replace(bots, values=np.zeros(bots.values.shape[-1], np.float32))


@kernel
def _open_kelly(state: State, values: NDArray[np.float32], prices: Reals) -> None:
    for item in range(len(values)):
        for place in range(len(state.values)):
            state.values[place] = values[item, place]
        kelly.reset(state, np.uint64(0))
        write_prices(state.header[0]["liquidity"], state.sold, prices[item])


@inlined
def _count(trader: np.void, item: int, scored: NDArray[np.bool_], traders: NDArray[np.int64]) -> None:
    scored[item] |= trader["trades"] > 0
    traders[item] += trader["trades"] > 0 and trader["kind"] == BOT


@kernel
def _run_stepwise(
    state: State,
    out: Trades,
    values: NDArray[np.float32],
    seeds: NDArray[np.uint64],
    duration_us: int,
    closing_call: bool,
    prices: Reals,
    scored: NDArray[np.bool_],
    traders: NDArray[np.int64],
) -> None:
    for item in range(len(values)):
        for bot in range(len(state.values)):
            state.values[bot] = values[item, bot]
        prices[item, YES] = stepwise.run_alone(state, out, seeds[item], duration_us, closing_call)
        for column in range(state.header[0]["watched"]):
            _count(state.traders[state.watch[TRADER_INDEX, column]], item, scored, traders)


@kernel
def _run_kelly(
    state: State,
    out: Trades,
    values: NDArray[np.float32],
    seeds: NDArray[np.uint64],
    duration_us: int,
    closing_call: bool,
    prices: Reals,
    scored: NDArray[np.bool_],
    traders: NDArray[np.int64],
) -> None:
    for item in range(len(values)):
        for place in range(len(state.values)):
            state.values[place] = values[item, place]
        kelly.run_alone(state, out, seeds[item], duration_us, closing_call)
        write_prices(state.header[0]["liquidity"], state.sold, prices[item])
        for index in range(state.header[0]["traders"]):
            _count(state.traders[index], item, scored, traders)
