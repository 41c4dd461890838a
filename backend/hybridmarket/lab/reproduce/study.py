"""The paper's experiments: a sweep of each task, then simulated people at the hard task's best and worst settings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from hybridmarket.bots.metrics import Metrics, score
from hybridmarket.data import Dataset
from hybridmarket.lab.ablation import REPEATS, Ablation
from hybridmarket.lab.grid import Grid, Setting
from hybridmarket.lab.held_out import others
from hybridmarket.lab.reproduce.empty_markets import split_the_fall
from hybridmarket.lab.running import cost
from hybridmarket.lab.running.workers import Workers
from hybridmarket.lab.simulated.traders import PAPER_TRADERS
from hybridmarket.lab.sweep import EllipsoidFold, Folds, Sweep, ranked

EXTREMES = 5
INNER_FOLDS = 3


@dataclass(frozen=True, eq=False)
class Task:
    """One table's results."""

    source: str
    dataset: Dataset
    sweep: pd.DataFrame
    unflattered: Metrics
    """Each fold scored at the setting that a sweep of only the other folds' rows chose."""

    @property
    def best(self) -> pd.Series:
        return ranked(self.sweep).iloc[0]


@dataclass(frozen=True, eq=False)
class Results:
    tasks: dict[str, Task]
    """Under iris, heart and replication."""
    extremes: pd.DataFrame
    """The replication sweep's best and worst rows, indexed by rank."""
    ablations: pd.DataFrame
    """An ablation's rows at each of those, with `rank` and `condition`."""
    falls: pd.DataFrame
    """`split_the_fall` for the smallest group of GTinv traders at each of those, indexed by rank."""
    seed: int
    repeats: int


class Study:
    """The study, checked and costed but not run. `tables` gives each task its source's name and its data."""

    def __init__(
        self,
        tables: Mapping[str, tuple[str, Dataset]],
        grid: Grid,
        seed: int = 0,
        repeats: int = REPEATS,
        max_cpu_hours: float = cost.MAX_CPU_HOURS,
    ) -> None:
        self._tables, self._seed, self._repeats = tables, seed, repeats
        self._sweeps: dict[str, list[Sweep]] = {}
        for name, (_, dataset) in tables.items():
            whole = Sweep(dataset, grid, seed=seed, max_cpu_hours=np.inf)
            inner = [Sweep(others(dataset, rows), grid, "paper", seed, np.inf, INNER_FOLDS) for rows in whole.rows]
            self._sweeps[name] = [whole, *inner]
        self._costs = [sweep.seconds for sweeps in self._sweeps.values() for sweep in sweeps]
        self._costs += [self._ablation(whole.settings[len(whole.settings) // 2]).seconds] * 2 * EXTREMES
        cost.check_cost("The study", sum(self._costs), max_cpu_hours)

    def run(self, workers: Workers, resume: Path | None = None) -> Results:
        stages = iter(workers.stages(self._costs))
        tasks = {name: self._task(name, stages, resume) for name in self._tables}
        extremes = _extremes(tasks["replication"].sweep)
        ablations, falls = [], {}
        for (rank, row), stage in zip(extremes.iterrows(), stages, strict=False):
            ablation = self._ablation(Setting.of(row.to_dict()))
            closings = ablation.closings(stage)
            table = ablation.table(closings)
            names = ["none", *(f"{group.name} {100 * group.share:g}%" for group in PAPER_TRADERS)]
            ablations.append(table.assign(rank=str(rank), condition=names))
            alone, opposed = (closings.prices[names.index(name)].ravel() for name in ("none", "gtinv 0.1%"))
            falls[rank] = split_the_fall(np.tile(ablation.dataset.labels, self._repeats), alone, opposed)
        return Results(tasks, extremes, pd.concat(ablations), pd.DataFrame(falls).T, self._seed, self._repeats)

    def _task(self, name: str, stages: Iterator[Workers], resume: Path | None) -> Task:
        (source, dataset), (whole, *inner) = self._tables[name], self._sweeps[name]
        table, probabilities = whole.run(next(stages), resume), np.empty(len(dataset))
        for rows, sweep in zip(whole.rows, inner, strict=True):
            chosen = Setting.of(ranked(sweep.run(next(stages), resume)).iloc[0].to_dict())
            fold = Folds([EllipsoidFold.of(dataset, rows, self._seed)], dataset.labels, "paper", self._seed)
            probabilities[rows] = fold.forecasts(chosen)[0][rows]
        return Task(source, dataset, table, score(dataset.labels, probabilities))

    def _ablation(self, setting: Setting) -> Ablation:
        return Ablation(
            self._tables["replication"][1],
            PAPER_TRADERS,
            "paper",
            setting.market(),
            repeats=self._repeats,
            generations=setting.generations,
            seed=self._seed,
            max_cpu_hours=np.inf,
        )


def rank_names(count: int) -> list[str]:
    """Names for the best and worst of a ranking, from first to last."""
    best = min(count, EXTREMES)
    return [f"best {place + 1}" for place in range(best)] + [f"worst {place}" for place in range(count - best, 0, -1)]


def _extremes(sweep: pd.DataFrame) -> pd.DataFrame:
    order = ranked(sweep)
    extremes = pd.concat([order[:EXTREMES], order[EXTREMES:][-EXTREMES:]])
    return extremes.set_axis(pd.Index(rank_names(len(extremes)), name="rank"))
