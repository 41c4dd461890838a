"""The market's cross-validated scores over a grid of its hyper-parameters."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hybridmarket.bots.arrays import Floats, Ints
from hybridmarket.bots.ellipsoids.evolution import Nests
from hybridmarket.bots.encoding.fitting import fit_standard
from hybridmarket.bots.folds import FOLDS
from hybridmarket.bots.metrics import score
from hybridmarket.bots.progress import Progress
from hybridmarket.data import Dataset, Source
from hybridmarket.engine import ENGINE_VERSION, Bots, MarketSettings, Open, Run, forecast, run_market
from hybridmarket.lab.grid import Grid, Setting, axes_of, evolution_of, settings_of
from hybridmarket.lab.held_out import Trainer, as_dataset, others
from hybridmarket.lab.questions import require_yes_no
from hybridmarket.lab.running import cost
from hybridmarket.lab.running.checkpoint import checkpoint
from hybridmarket.lab.running.provenance import data_hash, version_with
from hybridmarket.lab.running.workers import Workers, working

SCORES = ["accuracy", "f1", "brier", "auc", "scored", "tied", "bots_trading"]
_OPINIONS_AT_ONCE = 2**22


def sweep(
    data: Dataset | Source,
    grid: Grid | None = None,
    *,
    preset: str = "paper",
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: Path | None = None,
    max_cpu_hours: float = cost.MAX_CPU_HOURS,
    progress: Progress | None = None,
    **roles: Any,
) -> pd.DataFrame:
    """Train and score the market at every setting of a grid, by default the paper's 441, on five folds.

    The result has a row for each setting. Its scores pool the folds, and are on the share `scored` of the items
    that some bot traded on. The share `tied` closed at exactly 0.5, which counts as no. `resume` names a file that
    keeps finished settings, for the next call after an interruption. `roles` go to `load_dataset`.
    """
    plan = Sweep(as_dataset(data, **roles), grid or {}, preset, seed, max_cpu_hours)
    with working("Sweeping", jobs, scheduler, progress) as workers:
        return plan.run(workers, resume)


@dataclass(frozen=True, eq=False)
class EllipsoidFold:
    """All of one fold that no setting changes."""

    rows: Ints
    items: Floats
    nests: Nests
    seed: int

    @classmethod
    def of(cls, dataset: Dataset, rows: Ints, seed: int) -> "EllipsoidFold":
        training = others(dataset, rows)
        encoder = fit_standard(training.features)
        x = encoder.transform(dataset.features)
        return cls(rows, x[rows], Nests.on(np.delete(x, rows, axis=0), training.labels), seed)

    def bots(self, settings: MarketSettings, generations: int) -> Iterator[tuple[Ints, Bots]]:
        population = self.nests.evolve(settings, evolution_of(generations), self.seed)
        step = max(1, _OPINIONS_AT_ONCE // population.count)
        for start in range(0, len(self.rows), step):
            yield self.rows[start : start + step], population.bots(self.items[start : start + step])


@dataclass(frozen=True, eq=False)
class EnsembleFold:
    """Ensemble bots learn nothing from the market's settings, so one training serves the whole grid."""

    rows: Ints
    trained: Bots

    def bots(self, settings: MarketSettings, generations: int) -> Iterator[tuple[Ints, Bots]]:
        yield self.rows, self.trained


@dataclass(frozen=True, eq=False)
class Folds:
    """What a worker needs to score any setting. All settings share folds and seed, so only they make a difference."""

    folds: list[EllipsoidFold] | list[EnsembleFold]
    labels: np.ndarray
    preset: str
    seed: int
    engine_version: int = ENGINE_VERSION

    def forecasts(self, setting: Setting) -> tuple[Floats, Floats]:
        """Each item's probability, NaN if unscored, and the number of bots that traded on it."""
        settings = setting.market(self.preset, self.engine_version)
        probabilities, bots_trading = np.full((2, len(self.labels)), np.nan)
        for rows, bots in self._bots(settings, setting.generations):
            result = forecast(settings, bots, self.seed)
            probabilities[rows], bots_trading[rows] = result.probabilities, result.traders
        return probabilities, bots_trading

    def row(self, setting: Setting) -> dict[str, Any]:
        probabilities, bots_trading = self.forecasts(setting)
        scores = score(self.labels, probabilities).model_dump()
        scores |= {"tied": float(np.mean(probabilities == 0.5)), "bots_trading": float(bots_trading.mean())}
        return setting._asdict() | {name: scores[name] for name in SCORES}

    def markets(self, setting: Setting) -> Iterator[tuple[int, Run]]:
        settings = setting.market(self.preset, self.engine_version)
        for rows, bots in self._bots(settings, setting.generations):
            for place, row in enumerate(rows.tolist()):
                yield row, run_market(Open(settings.offline(), self.seed, bots[place]))

    def _bots(self, settings: MarketSettings, generations: int) -> Iterator[tuple[Ints, Bots]]:
        for fold in self.folds:
            yield from fold.bots(settings, generations)


class Sweep:
    """A sweep that has been checked and costed, but not run."""

    def __init__(
        self,
        dataset: Dataset,
        grid: Grid,
        preset: str = "paper",
        seed: int = 0,
        max_cpu_hours: float = cost.MAX_CPU_HOURS,
        folds: int = FOLDS,
        engine_version: int = ENGINE_VERSION,
    ) -> None:
        require_yes_no(dataset, "A sweep")
        self.dataset, self.preset, self.seed, self.engine_version = dataset, preset, seed, engine_version
        self.axes = axes_of(grid)
        self.settings = settings_of(self.axes)
        self._trainer = Trainer(dataset, preset, MarketSettings.preset(preset), evolution_of(0), seed, folds)
        self.rows = self._trainer.rows
        sample = self.settings[:: 1 + len(self.settings) // 499]
        self._grid_seconds = len(self.settings) * sum(map(self._setting_seconds, sample)) / len(sample)
        self.seconds = self._trainer.seconds + self._grid_seconds
        what = f"A sweep of {len(self.settings):,} settings on {len(dataset):,} rows"
        cost.check_cost(what, self.seconds, max_cpu_hours)

    def run(self, workers: Workers, resume: Path | None = None) -> pd.DataFrame:
        version = version_with(self.engine_version)
        run = f"{version} {data_hash(self.dataset)} {self.preset} {self.seed} {len(self.rows)}"
        with checkpoint(resume, run) as (kept, save):
            rows = {Setting.of(row): row for row in kept}
            # Costly settings lie together in a grid. Mixing them keeps the estimate of the time left steady.
            order = np.random.default_rng(0).permutation(len(self.settings))
            waiting = [self.settings[place] for place in order if self.settings[place] not in rows]
            seconds = self._grid_seconds * len(waiting) / len(self.settings)
            _, preparing, scoring = workers.stages([self._grid_seconds - seconds, self._trainer.seconds, seconds])
            for setting, row in scoring.run(Folds.row, self.folds(preparing), waiting, seconds):
                save(rows.setdefault(setting, row))
        return pd.DataFrame([rows[setting] for setting in self.settings]).astype(dict.fromkeys(SCORES, float))

    def markets(self, row: int) -> Iterator[tuple[int, Run]]:
        """Each item's position and market, behind one row of the result."""
        return self.folds(Workers()).markets(self.settings[row])

    def folds(self, workers: Workers) -> Folds:
        folds: list[EllipsoidFold] | list[EnsembleFold]
        if self.preset == "paper":
            folds = [EllipsoidFold.of(self.dataset, rows, self.seed) for rows in self.rows]
        else:
            folds = [EnsembleFold(*trained) for trained in workers.run(Trainer.bots, self._trainer, self.rows)]
        return Folds(folds, self.dataset.labels, self.preset, self.seed, self.engine_version)

    def _setting_seconds(self, setting: Setting) -> float:
        settings, features = setting.market(self.preset, self.engine_version), self.dataset.features.shape[1]
        seconds = len(self.dataset) * cost.forecast_seconds(settings, self._trainer.population, features)
        if self.preset == "paper":
            seconds += self._trainer.seconds_at(settings, setting.generations)
        return seconds


def ranked(table: pd.DataFrame) -> pd.DataFrame:
    """A sweep's rows from best to worst: by F1 as in the paper, then by the scored share and the Brier score."""
    return table.sort_values(["f1", "scored", "brier"], ascending=[False, False, True], kind="stable")
