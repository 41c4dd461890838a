"""Real people's recorded probabilities, traded and forecast beside bots that never saw the items."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from hybridmarket.bots.arrays import Floats
from hybridmarket.bots.progress import Progress
from hybridmarket.data import Dataset, find_column
from hybridmarket.data.beliefs import as_probabilities
from hybridmarket.data.columns.features import with_columns
from hybridmarket.data.words import name_key
from hybridmarket.engine import ENGINE_VERSION, Belief, Bots, MarketSettings, Run
from hybridmarket.errors import Refusal
from hybridmarket.forecasting import YES, Evidence, Forecast, TrackRecord, forecast_over_time
from hybridmarket.lab.backtesting.comparison import ARMS, SOURCE, Arm, Comparison
from hybridmarket.lab.backtesting.markets import Traders, closing_price, market
from hybridmarket.lab.backtesting.recorded import recorded, resolved, source_views, times
from hybridmarket.lab.grid import evolution_of
from hybridmarket.lab.held_out import Trainer, check_repeats, market_seeds
from hybridmarket.lab.questions import belief_shape, spelt_out
from hybridmarket.lab.running import cost
from hybridmarket.lab.running.workers import Workers, working
from hybridmarket.lab.scores import Judge

MOST_DRAWS = 5
STEADY_ROWS = 1_500
"""On a table this large, which rows share a fold no longer shows in the scores."""


def backtest(
    dataset: Dataset,
    beliefs: pd.DataFrame,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Comparison:
    """Score the forecast, and each item's market run three ways: bots alone, people alone, and both.

    beliefs: a table from `read_beliefs`. Each person trades their probability with one stake, by the Kelly rule.
    options: those of `Backtest`, such as `in_turn=True`, `bots=False`, `preset` and `seed`.
    """
    plan = Backtest(dataset, beliefs, **options)
    with working("Backtesting", jobs, scheduler, progress) as workers:
        return plan.run(workers)


class Backtest:
    """A backtest that has been checked and costed, but not run.

    bots: whether to train any. Without them, the dataset needs no features.
    forecasts: the columns of outside models. Bots learn from them; with no bots, each is a source.
    in_turn: each item is resolved before the next row closes.
    closes, resolves: instead, the columns that say when. With neither, all the items are open at once.
    repeats: the draws of the folds to average; by default, up to five on a small table.
    """

    def __init__(
        self,
        dataset: Dataset,
        beliefs: pd.DataFrame,
        preset: str = "balanced",
        seed: int = 0,
        max_cpu_hours: float = cost.MAX_CPU_HOURS,
        *,
        bots: bool = True,
        forecasts: Sequence[str] = (),
        in_turn: bool = False,
        closes: str | None = None,
        resolves: str | None = None,
        repeats: int | None = None,
        engine_version: int = ENGINE_VERSION,
    ) -> None:
        dataset = resolved(dataset, beliefs, forecasts)
        self.recorded, self._given, self._seed = recorded(dataset, beliefs, forecasts), len(beliefs), seed
        self.outcomes = self.recorded.outcomes
        if preset == "paper" and (forecasts or self.outcomes.kind != "yes_no"):
            raise Refusal("needs_ensemble", "Options, numbers and outside forecasts need the balanced preset.")
        self.times = times(dataset.frame.iloc[self.recorded.rows], in_turn, closes, resolves)
        crowds = [len(item.people) for item in self.recorded.items]
        self.settings = MarketSettings.preset(preset, round(np.mean(crowds)), engine_version=engine_version)
        self.repeats = min(MOST_DRAWS, -(-STEADY_ROWS // len(dataset))) if repeats is None else repeats
        check_repeats(self.repeats)
        self.dataset, self._trainer = dataset, None
        self.arms: tuple[Arm, ...] = ARMS if bots else ("people", "hybrid")
        population, self._training_seconds = cost.Population(len(forecasts), len(forecasts), self.outcomes.count), 0.0
        if bots:
            self.dataset, outside = _for_bots(dataset, forecasts, closes, resolves)
            self._trainer = Trainer(self.dataset, preset, self.settings, evolution_of(5), seed, forecasts=outside)
            population, self._training_seconds = self._trainer.population, self._trainer.seconds
        else:
            self.repeats = 1
        self._trading_seconds = 2 * sum(cost.market_seconds(self.settings, population, people) for people in crowds)
        self.seconds = self.repeats * (self._training_seconds + self._trading_seconds)
        self.seconds += sum(map(cost.forecasting_seconds, crowds))
        cost.check_cost(f"A backtest of {sum(crowds):,} beliefs on {len(dataset):,} rows", self.seconds, max_cpu_hours)

    def run(self, workers: Workers) -> Comparison:
        past, prices = self.recorded, self.prices(workers)
        known = self.dataset.take(past.rows)
        judge = Judge(self.outcomes, known.answers, known.groups)
        results = forecast_over_time(self.evidence(prices), judge.places, *self.times, TrackRecord())
        forecasts = [result for result in results if result]
        mean = np.array([item.stated.mean(axis=0) for item in past.items])
        probabilities = {str(arm): spelt_out(beliefs) for arm, beliefs in prices.items()}
        probabilities |= {"forecast": np.array([result.probabilities for result in forecasts]), "mean": mean}
        for name in sorted({name for item in past.items for name in item.sources}):
            silent = np.full(mean.shape[1], np.nan)
            probabilities[SOURCE + name] = np.array([item.sources.get(name, silent) for item in past.items])
        return Comparison.of(
            probabilities,
            judge,
            known.ids,
            weights=_mean_weights(forecasts),
            repeats=self.repeats,
            beliefs=past.used_beliefs,
            unmatched_beliefs=self._given - past.used_beliefs,
        )

    def prices(self, workers: Workers) -> dict[Arm, Floats]:
        """Each arm's closing prices, averaged over the draws that scored the item; NaN if none did."""
        count = len(self.recorded.rows)
        prices = np.full((len(self.arms), count, self.repeats, *belief_shape(self.outcomes)), np.nan)
        stages = workers.stages([self._training_seconds, self._trading_seconds] * self.repeats)
        for draw in range(self.repeats):
            shared = self.settings, self._traders(draw, stages[2 * draw])
            tasks = list(product(range(count), [arm for arm in self.arms if arm != "people" or not draw]))
            for (place, arm), price in stages[2 * draw + 1].run(closing_price, shared, tasks):
                prices[self.arms.index(arm), place, draw] = price
        return dict(zip(self.arms, np.ma.masked_invalid(prices).mean(axis=2).filled(np.nan), strict=True))

    def evidence(self, prices: dict[Arm, Floats]) -> list[Evidence]:
        """Bots that learned from the sources speak for them."""
        if "bots" not in prices:
            return self.recorded.items
        return [
            replace(item, bots=None if np.isnan(view[0]) else view, sources={})
            for item, view in zip(self.recorded.items, spelt_out(prices["bots"]), strict=True)
        ]

    def markets(self, row: int) -> Iterator[tuple[int, Run]]:
        """Each item's position and market in the first draw, behind one arm's row of the result."""
        items = zip(self.recorded.rows.tolist(), self._traders(0, Workers()), strict=True)
        return ((place, market(self.settings, item, self.arms[row])) for place, item in items)

    def _traders(self, draw: int, workers: Workers) -> list[Traders]:
        seed = int(np.random.default_rng([self._seed, draw]).integers(2**32)) if draw else self._seed
        bots = self._trainer and replace(self._trainer, seed=seed).every_item(workers)
        seeds = market_seeds(seed, len(self.dataset))
        return [
            Traders(bots[row] if bots else _sources_as_bots(item), _beliefs(item), seeds[row], item.outcomes)
            for row, item in zip(self.recorded.rows.tolist(), self.recorded.items, strict=True)
        ]


def _for_bots(dataset: Dataset, forecasts: Sequence[str], *time_columns: str | None) -> tuple[Dataset, tuple[str, ...]]:
    """With the outside forecasts among the features, and without the times, which can give the outcome away.

    It also gives those forecasts by the names that training knows them by.
    """
    frame, options = dataset.frame, dataset.roles.options
    hidden = [find_column(frame.columns, name) for name in time_columns if name]
    if options:
        views = {name: source_views(dataset, name) for name in forecasts}
        columns = {
            f"{name}:{option}": np.where(own.any(axis=1), own[:, place], np.nan)
            for name, own in views.items()
            for place, option in enumerate(options)
        }
        hidden += [name for name in dataset.features.columns if name_key(name) in map(name_key, columns)]
        outside = tuple(f"{name}:{options[YES]}" for name in forecasts) if len(options) == 2 else tuple(forecasts)
    else:
        outside = tuple(find_column(frame.columns, name) for name in forecasts)
        columns = {name: as_probabilities(frame[name]).to_numpy() for name in outside}
    features, texts = (each.drop(columns=hidden, errors="ignore") for each in (dataset.features, dataset.texts))
    if features.columns.empty and texts.columns.empty and not columns:
        raise Refusal("no_features", "The table has no columns for bots to learn from; run the backtest with no bots.")
    return replace(dataset, features=with_columns(features, columns), texts=texts), outside


def _beliefs(item: Evidence) -> list[Belief]:
    """Sorted, so that people's names play no part."""
    return sorted(item.stated[:, YES].tolist() if item.outcomes == 2 else map(tuple, item.stated.tolist()))


def _sources_as_bots(item: Evidence) -> Bots | None:
    views = list(item.sources.values())
    return Bots.over_outcomes(views, np.ones(len(views))) if views else None


def _mean_weights(forecasts: list[Forecast]) -> dict[str, float]:
    parts = pd.DataFrame(
        {"bots": result.bots, "people": sum(result.people.values())}
        | {SOURCE + name: weight for name, weight in result.sources.items()}
        for result in forecasts
    )
    return {str(name): total / len(parts) for name, total in parts.sum().items() if total}
