"""What simulated people do to the market's forecasts: each group of traders against the bots alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from hybridmarket.bots.arrays import Floats
from hybridmarket.bots.metrics import Interval
from hybridmarket.bots.outcomes import Outcomes
from hybridmarket.bots.progress import Progress
from hybridmarket.data import Dataset, Source, records
from hybridmarket.engine import Bots, MarketSettings, Run
from hybridmarket.errors import Refusal
from hybridmarket.forecasting import TrackRecord, forecast_over_time
from hybridmarket.lab.grid import evolution_of
from hybridmarket.lab.held_out import ROLES, Trainer, as_dataset, check_repeats, market_seeds
from hybridmarket.lab.questions import Truth, belief_shape, closing_belief, require_yes_no, spelt_out
from hybridmarket.lab.running import cost
from hybridmarket.lab.running.workers import Workers, working
from hybridmarket.lab.scores import SCORED_BY, Judge
from hybridmarket.lab.simulated.crowd import Crowd, head_count
from hybridmarket.lab.simulated.positions import evidence_of
from hybridmarket.lab.simulated.traders import PAPER_TRADERS, Traders, TradersLike, as_groups

REPEATS = 3


def ablate(
    data: Dataset | Source,
    traders: TradersLike = PAPER_TRADERS,
    *,
    preset: str = "balanced",
    repeats: int = REPEATS,
    together: bool = False,
    generations: int = 5,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    max_cpu_hours: float = cost.MAX_CPU_HOURS,
    progress: Progress | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Score the market with bots alone, and then with each group of simulated people added in turn.

    data: a table, a file's path, a catalogue name, or a `Dataset` from `load_dataset`.
    traders: the groups, as `{"gt": 0.01, my_function: 0.1}` or `[("gt", 0.01), ("gt", 0.1)]`; see `Traders`.
    repeats: how often to run it all, each time with new folds, bots, order of items and chance.
    together: open all the markets at once. By default each resolves before the next opens, so that the
        forecast learns whom to trust, and under `balanced` the traders earn or lose reputation.
    jobs: the cores to use; by default all, except that your own trader functions then run one at a time.
    options: those of `load_dataset`, such as `label`, `group` and `encoding`, and changes to the
        preset's `MarketSettings`, such as `reputation=False`, `liquidity=5` or the paper's duration, `horizon=20`.

    The first row of the result is `none`. Every item is forecast by bots that never saw it. Scores pool the repeats;
    `_low` and `_high` bound 95% intervals over items, and `brier_change` is paired against `none`. Those
    score the closing price, and the columns `forecast_*` score the forecast. A number has `crps` for `brier`.

    >>> ablate("heart", {"gt": 0.001, "gtinv": 0.5})[["traders", "share", "f1"]]  # doctest: +SKIP
    """
    if isinstance(traders, pd.Series):
        raise Refusal("bad_traders", "Give one table that holds the label, name it with label=, and then the traders.")
    groups, roles = as_groups(traders), {name: options.pop(name) for name in ROLES if name in options}
    plan = Ablation(
        as_dataset(data, **roles),
        groups,
        preset,
        MarketSettings.preset(preset, **options),
        repeats=repeats,
        together=together,
        generations=generations,
        seed=seed,
        max_cpu_hours=max_cpu_hours,
    )
    with working("Ablating", jobs, scheduler, progress) as workers:
        return plan.run(workers)


class Closings(NamedTuple):
    """How markets closed. The axes are the items', with any conditions and repeats before and outcomes after."""

    prices: Floats
    """Beliefs; NaN where unscored."""
    bots_trading: Floats
    people: Floats
    forecasts: Floats


@dataclass(frozen=True, eq=False)
class Repeat:
    """One pass over the items. Every group of traders meets the same bots, order and seeds."""

    dataset: Dataset
    outcomes: Outcomes
    bots: list[Bots]
    settings: MarketSettings
    together: bool
    seed: int
    conditions: list[tuple[Traders, ...]]
    forecasts: bool

    def markets(self, condition: int) -> Iterator[tuple[int, Run]]:
        groups, count = self.conditions[condition], len(self.bots)
        crowd = Crowd(groups, self.settings, round(np.mean([bots.count for bots in self.bots])), self.outcomes)
        own = any(callable(group.kind) for group in groups)
        items = records(self.dataset.frame.drop(columns=self.dataset.names("label"))) if own else [{}] * count
        seeds, truths = market_seeds(self.seed, count), cast(list[Truth], self.dataset.truths)
        # Tables often come sorted by their label, which a trader's reputation must not profit from.
        for place, row in enumerate(np.random.default_rng(self.seed).permutation(count).tolist()):
            run = crowd.trade(self.bots[row], items[row], truths[row], seeds[row], turned=place >= count / 2)
            if not self.together:
                crowd.resolve(run.market, truths[row])
            yield row, run

    def closings(self, condition: int) -> Closings:
        prices, forecasts = np.full((2, len(self.bots), *belief_shape(self.outcomes)), np.nan)
        (bots_trading, people), evidence = np.zeros((2, len(self.bots))), {}
        for row, run in self.markets(condition):
            market = run.market
            prices[row], people[row] = closing_belief(market), len(market.spec.simulated)
            bots_trading[row] = np.count_nonzero(market.state.traders["trades"][: market.bot_count])
            if self.forecasts:
                evidence[row] = evidence_of(run, self.outcomes)
        rows = list(evidence)
        times = np.zeros(len(rows)) if self.together else np.arange(len(rows))
        places = Judge(self.outcomes, self.dataset.answers[rows]).places
        results = forecast_over_time(list(evidence.values()), places, times, times, TrackRecord())
        for row, result in zip(rows, results, strict=True):
            if result:
                forecasts[row] = result.yes if forecasts.ndim == 1 else result.probabilities
        return Closings(prices, bots_trading, people, forecasts)


class Ablation:
    """An ablation that has been checked and costed, but not run."""

    def __init__(
        self,
        dataset: Dataset,
        traders: tuple[Traders, ...],
        preset: str,
        settings: MarketSettings,
        *,
        repeats: int = REPEATS,
        together: bool = False,
        generations: int = 5,
        seed: int = 0,
        max_cpu_hours: float = cost.MAX_CPU_HOURS,
    ) -> None:
        check_repeats(repeats)
        self.dataset, self.settings, self.repeats, self.together = dataset, settings, repeats, together
        self.conditions: list[tuple[Traders, ...]] = [(), *((group,) for group in dict.fromkeys(traders))]
        self._trainer = Trainer(dataset, preset, settings, evolution_of(generations), seed)
        self.outcomes, population = self._trainer.outcomes, self._trainer.population
        if self.outcomes.count > 2 and settings.stepwise:
            require_yes_no(dataset, "The paper's market")
        crowds = [0, *(head_count([group], settings, population.bots)[0][0] for group in traders)]
        self._trading_seconds = len(dataset) * sum(cost.market_seconds(settings, population, n) for n in crowds)
        self._trading_seconds += len(dataset) * sum(map(cost.forecasting_seconds, crowds))
        self.seconds = repeats * (self._trainer.seconds + self._trading_seconds)
        what = f"An ablation of {len(traders):,} groups of traders on {len(dataset):,} rows"
        cost.check_cost(what, self.seconds, max_cpu_hours)

    def run(self, workers: Workers) -> pd.DataFrame:
        closings = self.closings(workers, forecasts=True)
        return self.table(closings).join(self._forecast_scores(closings.forecasts))

    def closings(self, workers: Workers, forecasts: bool = False) -> Closings:
        """By condition, repeat and item."""
        shape = len(self.conditions), self.repeats, len(self.dataset)
        beliefs = (*shape, *belief_shape(self.outcomes))
        closings = Closings(*map(np.empty, (beliefs, shape, shape, beliefs)))
        stages = workers.stages([self._trainer.seconds, self._trading_seconds] * self.repeats)
        # A user's function may keep state, so it shares it between threads only when they ask for several.
        own = any(callable(group.kind) for groups in self.conditions for group in groups)
        jobs = 1 if own and workers.jobs is None else workers.jobs
        for number in range(self.repeats):
            repeat, trading = (
                self._repeat(number, stages[2 * number], forecasts),
                replace(stages[2 * number + 1], jobs=jobs),
            )
            for place, closed in trading.run(Repeat.closings, repeat, range(len(self.conditions))):
                for whole, part in zip(closings, closed, strict=True):
                    whole[place, number] = part
        return closings

    def table(self, closings: Closings) -> pd.DataFrame:
        """The scores of the closing prices."""
        judge, metrics, alone = self._judge(), SCORED_BY[self.outcomes.kind], _pooled(closings.prices[0])
        is_yes_no = self.outcomes.kind == "yes_no"
        rows = []
        for condition, prices, bots_trading, people in zip(self.conditions, *closings[:3], strict=True):
            probabilities = _pooled(prices)
            row: dict[str, Any] = {"traders": "none", "share": 0}
            if condition:
                row = {"traders": condition[0].name, "share": condition[0].share}
            row |= judge.scores(probabilities).model_dump(include={*metrics, "scored", *["auc"] * is_yes_no})
            row |= {"people": round(people.mean()), "bots_trading": bots_trading.mean()}
            if is_yes_no:  # Only the paper's bots leave items unscored.
                where_bots_scored = judge.scores(np.where(np.isnan(alone), np.nan, probabilities))
                row |= {"bot_scored_accuracy": where_bots_scored.accuracy, "bot_scored_f1": where_bots_scored.f1}
            for metric in metrics:
                row |= _columns(metric, judge.interval(probabilities, metric)) | {metric: row[metric]}
            rows.append(row | _columns(f"{metrics[-1]}_change", judge.gap(probabilities, alone, metrics[-1])))
        table = pd.DataFrame(rows)
        return table.astype(dict.fromkeys(table.columns.drop(["traders", "people"]), float))

    def markets(self, row: int) -> Iterator[tuple[int, Run]]:
        """Each item's position and market in the first repeat, behind one row of the result."""
        return self._repeat(0, Workers()).markets(row)

    def _forecast_scores(self, forecasts: Floats) -> pd.DataFrame:
        judge, metrics, pooled = self._judge(), SCORED_BY[self.outcomes.kind], list(map(_pooled, forecasts))
        rows = [
            judge.scores(probabilities).model_dump(include=set[str](metrics))
            | _columns(f"{metrics[-1]}_change", judge.gap(probabilities, pooled[0], metrics[-1]))
            for probabilities in pooled
        ]
        return pd.DataFrame(rows, dtype=float).add_prefix("forecast_")

    def _judge(self) -> Judge:
        """Of the pooled repeats, in which an item or group is resampled whole."""
        groups = self.dataset.groups
        units = np.arange(len(self.dataset)) if groups is None else groups
        return Judge(self.outcomes, np.tile(self.dataset.answers, self.repeats), np.tile(units, self.repeats))

    def _repeat(self, number: int, workers: Workers, forecasts: bool = False) -> Repeat:
        trainer = replace(self._trainer, seed=(self._trainer.seed + number) % 2**32)
        bots = trainer.every_item(workers)
        return Repeat(
            self.dataset, self.outcomes, bots, trainer.settings, self.together, trainer.seed, self.conditions, forecasts
        )


def _pooled(repeats: Floats) -> Floats:
    return spelt_out(np.concatenate(repeats))


def _columns(name: str, interval: Interval | None) -> dict[str, float | None]:
    values = (interval.mean, interval.low, interval.high) if interval else (None, None, None)
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
