"""What a simulation will cost, estimated before it starts, so that one too large is refused at once."""

from typing import NamedTuple

import numpy as np

from hybridmarket.bots.ellipsoids.evolution import Evolution, evolve
from hybridmarket.bots.encoding.fitting import fit_standard
from hybridmarket.data import Dataset
from hybridmarket.engine import Bots, MarketSettings
from hybridmarket.errors import Refusal, TooLarge

MAX_CPU_HOURS = 4.0
MAX_TRADES_IN_A_MARKET = 1_000_000

# Seconds on one current x86 core. The estimates are good to a factor of about three.
_PER_BOT_AND_FEATURE = 1e-10
_PER_TRADE = 1e-7
_PER_TRADE_AND_TRADER = 3e-10
_PER_KELLY_TRADE = 3e-6
_PER_KEPT_MARKET = 3e-4
_PER_SIMULATED_PERSON = 4e-6
_PER_ENSEMBLE_CELL = 2e-5
_PER_EVOLUTION = 1e-3
_PER_FORECAST = 4e-4
_PER_ANSWER = 2e-6

_ENSEMBLE_BOTS = 20
_ANSWERS_TO_A_TRADE = 5
_SAMPLED_ROWS = 250
_NEIGHBOURS = 25
"""About as many ellipsoids as reach an item where the classes overlap, however large the table."""


class Population(NamedTuple):
    bots: int
    willing: float
    """How many would trade on a typical item at even odds."""
    outcomes: int = 2

    @classmethod
    def of(cls, bots: Bots) -> "Population":
        willing = (bots.values > 0).sum(axis=-1).mean() if bots.rule == "ellipsoid" else bots.count
        return cls(bots.count, float(willing), bots.outcomes)

    @classmethod
    def expected(cls, preset: str, dataset: Dataset, rows: int, outcomes: int = 2) -> "Population":
        """After training on `rows` of the dataset. Where its classes lie apart, most bots of one side trade."""
        if preset != "paper":
            return cls(_ENSEMBLE_BOTS, _ENSEMBLE_BOTS, outcomes)
        sample = dataset.take(np.random.default_rng(0).permutation(len(dataset))[:_SAMPLED_ROWS])
        x, items = fit_standard(sample.features).transform(sample.features), 1 + len(sample) // 5
        untrained = evolve(x[items:], sample.labels[items:], MarketSettings.preset(preset), Evolution(generations=0))
        seen, bots = cls.of(untrained.bots(x[:items])), rows * Evolution().per_row
        return cls(bots, min(seen.willing, _NEIGHBOURS) + max(0, seen.willing - _NEIGHBOURS) * bots / seen.bots)


def trades(settings: MarketSettings, population: Population, people: int = 0) -> float:
    """About how many trades one market sees."""
    turns = 1 + settings.visits
    if not settings.stepwise:
        lots = min(turns, 1 / max(settings.lot_share, 1 / turns))
        # A bot's answer is a row for each outcome that it buys or sells.
        return (2 * population.bots + people * lots * (1 + population.bots)) * population.outcomes / 2
    if settings.instant_answers:
        return population.bots + people * turns * _ANSWERS_TO_A_TRADE
    # Cash runs out, and bots of one mind stop once they have moved the price.
    each = min(turns, 2 * settings.cash)
    return min((5 + population.willing) * each, 4 * settings.depth() + _NEIGHBOURS / 2 * each) + people * each


def training_seconds(
    settings: MarketSettings, population: Population, generations: int | None, rows: int, features: int
) -> float:
    """An ensemble has no generations."""
    if generations is None:
        return 0.2 + rows * features * _PER_ENSEMBLE_CELL
    return _PER_EVOLUTION + generations * rows * forecast_seconds(settings, population, features)


def forecast_seconds(settings: MarketSettings, population: Population, features: int) -> float:
    """One market of bots alone, in the compiled loop."""
    valuing = population.bots * (features + 4) * _PER_BOT_AND_FEATURE
    return valuing + trades(settings, population) * _per_trade(settings, population.willing)


def market_seconds(settings: MarketSettings, population: Population, people: int) -> float:
    """One market with people in it, whose ledger is kept."""
    expected = trades(settings, population, people)
    if expected > MAX_TRADES_IN_A_MARKET:
        raise TooLarge(
            "too_many_trades",
            f"Each market would see about {expected:,.0f} trades; the limit is {MAX_TRADES_IN_A_MARKET:,}, "
            "so lower the arrival rate, the duration or the traders' share.",
        )
    return (
        _PER_KEPT_MARKET + people * _PER_SIMULATED_PERSON + expected * _per_trade(settings, population.willing + people)
    )


def _per_trade(settings: MarketSettings, traders: float) -> float:
    return _PER_TRADE + traders * _PER_TRADE_AND_TRADER if settings.stepwise else _PER_KELLY_TRADE


def forecasting_seconds(people: int) -> float:
    """Forecasting one item, and learning from its outcome."""
    return _PER_FORECAST + people * _PER_ANSWER


def check_cost(what: str, seconds: float, max_cpu_hours: float) -> None:
    if not max_cpu_hours > 0:
        raise Refusal("bad_limit", f"The limit on CPU hours must be above 0, not {max_cpu_hours:g}.")
    if seconds > max_cpu_hours * 3600:
        hours = seconds / 3600
        raise TooLarge(
            "too_costly",
            f"{what} would take about {f'{hours:,.0f}' if hours >= 10 else f'{hours:.2g}'} CPU hours and the limit "
            f"is {max_cpu_hours:g}; make it smaller, or raise the limit on CPU hours.",
        )
