"""Real people's recorded probabilities, traded against bots that never saw the items."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel

from hybridmarket.bots.arrays import Floats
from hybridmarket.bots.metrics import Interval, Metric, Metrics, paired_interval, score
from hybridmarket.bots.progress import Progress
from hybridmarket.data import Dataset
from hybridmarket.engine import Bots, MarketSettings, Open, Pilot, Run, SetAutopilot, Simulated, run_market
from hybridmarket.errors import Refusal
from hybridmarket.lab import cost
from hybridmarket.lab.grid import evolution_of
from hybridmarket.lab.held_out import Trainer, market_seeds
from hybridmarket.lab.workers import Workers, working

Arm = Literal["bots", "people", "hybrid"]
ARMS: tuple[Arm, ...] = ("bots", "people", "hybrid")
_COMPARED: tuple[Metric, ...] = ("brier", "accuracy")


class HybridGap(BaseModel, frozen=True):
    """The hybrid's score less another arm's, paired over items."""

    against: Arm
    metric: Metric
    interval: Interval


class Comparison(BaseModel, frozen=True):
    """Scores on the items that have beliefs."""

    bots: Metrics
    people: Metrics
    hybrid: Metrics
    differences: list[HybridGap]
    beliefs: int
    unmatched_beliefs: int
    """Beliefs about ids that the table does not have."""

    def table(self) -> pd.DataFrame:
        return pd.DataFrame([{"arm": arm} | getattr(self, arm).model_dump() for arm in ARMS])


def backtest(
    dataset: Dataset,
    beliefs: pd.DataFrame,
    *,
    preset: str = "balanced",
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    max_cpu_hours: float = cost.MAX_CPU_HOURS,
    progress: Progress | None = None,
) -> Comparison:
    """Run each item's market three ways: bots alone, people alone, and both.

    `beliefs` is a table from `read_beliefs`. Each person trades their probability with one stake, by the Kelly rule.
    All markets are open at once, so no outcome helps with another.
    """
    plan = Backtest(dataset, beliefs, preset, seed, max_cpu_hours)
    with working("Backtesting", jobs, scheduler, progress) as workers:
        return plan.run(workers)


@dataclass(frozen=True, eq=False)
class _Item:
    bots: Bots
    beliefs: list[float]
    seed: int


def _market(settings: MarketSettings, item: _Item, arm: Arm) -> Run:
    if arm == "bots":
        return run_market(Open(settings.offline(), item.seed, item.bots))
    bots = item.bots if arm == "hybrid" else None
    people = {f"person-{number}": belief for number, belief in enumerate(item.beliefs, start=1)}
    if not settings.autopilot:
        simulated = tuple(Simulated(name, probability=belief) for name, belief in people.items())
        return run_market(Open(settings, item.seed, bots, simulated))
    apart_us = settings.duration_us // (len(people) + 1)
    arrivals = np.random.default_rng(item.seed).permutation(list(people)).tolist()
    inputs = [(turn * apart_us, SetAutopilot(name, Pilot(people[name]))) for turn, name in enumerate(arrivals, 1)]
    return run_market(Open(settings, item.seed, bots), inputs)


def _prices(shared: tuple[MarketSettings, dict[int, _Item]], row: int) -> list[float]:
    settings, items = shared
    markets = (_market(settings, items[row], arm).market for arm in ARMS)
    return [market.price if market.scored else np.nan for market in markets]


class Backtest:
    """A backtest that has been checked and costed, but not run."""

    def __init__(
        self,
        dataset: Dataset,
        beliefs: pd.DataFrame,
        preset: str = "balanced",
        seed: int = 0,
        max_cpu_hours: float = cost.MAX_CPU_HOURS,
    ) -> None:
        self.dataset, self._given = dataset, len(beliefs)
        self._beliefs = beliefs_by_row(dataset, beliefs)
        self.rows = sorted(self._beliefs)
        crowds = [len(stated) for stated in self._beliefs.values()]
        self.settings = MarketSettings.preset(preset, expected_participants=round(np.mean(crowds)))
        self._trainer = Trainer(dataset, preset, self.settings, evolution_of(5), seed)
        self._trading_seconds = 2 * sum(cost.market_seconds(self.settings, self._trainer.population, n) for n in crowds)
        self.seconds = self._trainer.seconds + self._trading_seconds
        cost.check_cost(f"A backtest of {sum(crowds):,} beliefs on {len(dataset):,} rows", self.seconds, max_cpu_hours)

    def run(self, workers: Workers) -> Comparison:
        prices = dict(zip(ARMS, self.prices(workers), strict=True))
        known = self.dataset.take(self.rows)
        differences = [
            HybridGap(against=arm, metric=metric, interval=interval)
            for metric in _COMPARED
            for arm in ARMS[:2]
            if (interval := paired_interval(known.labels, prices["hybrid"], prices[arm], metric, known.groups))
        ]
        bots, people, hybrid = (score(known.labels, prices[arm]) for arm in ARMS)
        used = sum(map(len, self._beliefs.values()))
        return Comparison(
            bots=bots,
            people=people,
            hybrid=hybrid,
            differences=differences,
            beliefs=used,
            unmatched_beliefs=self._given - used,
        )

    def prices(self, workers: Workers) -> Floats:
        """Shape (arms, items with beliefs): closing prices, NaN where unscored."""
        training, trading = workers.stages([self._trainer.seconds, self._trading_seconds])
        prices = dict(trading.run(_prices, (self.settings, self._items(training)), self.rows))
        return np.array([prices[row] for row in self.rows]).T

    def markets(self, row: int) -> Iterator[tuple[int, Run]]:
        """Each item's position and market, behind one arm's row of the result."""
        return ((place, _market(self.settings, item, ARMS[row])) for place, item in self._items(Workers()).items())

    def _items(self, workers: Workers) -> dict[int, _Item]:
        bots, seeds = self._trainer.every_item(workers), market_seeds(self._trainer.seed, len(self.dataset))
        return {row: _Item(bots[row], self._beliefs[row], seeds[row]) for row in self.rows}


def beliefs_by_row(dataset: Dataset, beliefs: pd.DataFrame) -> dict[int, list[float]]:
    """The probabilities stated for each row that has any, in rising order so that the file's plays no part."""
    position = {item: row for row, item in enumerate(dataset.ids)}
    stated = beliefs.groupby("item_id")["probability"]
    by_row = {position[str(item)]: sorted(values.tolist()) for item, values in stated if item in position}
    if not by_row:
        first = f", such as {beliefs['item_id'].iloc[0]!r}," if len(beliefs) else ""
        raise Refusal(
            "no_beliefs", f"None of the beliefs' ids{first} is among the table's, which start with {dataset.ids[0]!r}."
        )
    return by_row
