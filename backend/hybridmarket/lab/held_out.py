"""Each item's bots, trained on the other folds."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hybridmarket.bots.arrays import Ints
from hybridmarket.bots.ellipsoids.evolution import Evolution
from hybridmarket.bots.folds import FOLDS, split
from hybridmarket.bots.outcomes import Outcomes
from hybridmarket.bots.validation import hold_out
from hybridmarket.data import Dataset, Source, load_dataset
from hybridmarket.engine import Bots, MarketSettings
from hybridmarket.errors import Refusal
from hybridmarket.lab.questions import YES_NO, outcomes_of, require_yes_no
from hybridmarket.lab.running.cost import Population, training_seconds
from hybridmarket.lab.running.workers import Workers

ROLES = ("label", "positive", "negative", "kind", "features", "ignore", "id", "group", "text", "encoding")
MAX_REPEATS = 100


def as_dataset(data: Dataset | Source, **roles: Any) -> Dataset:
    """What the command line prints as notes about the columns, Python gets as warnings."""
    if isinstance(data, Dataset):
        if roles:
            raise Refusal("two_roles", f"A Dataset has its roles already: give {next(iter(roles))} to load_dataset.")
        return data
    dataset = load_dataset(data, kind=roles.pop("kind", None), **roles)
    for note in dataset.notes:
        warnings.warn(note, stacklevel=3)
    return dataset


def check_repeats(repeats: int) -> None:
    if not 1 <= repeats <= MAX_REPEATS:
        raise Refusal("bad_repeats", f"Repeats must be from 1 to {MAX_REPEATS}, not {repeats}.")


def others(dataset: Dataset, rows: Ints) -> Dataset:
    return dataset.take(np.delete(np.arange(len(dataset)), rows))


@dataclass(frozen=True, eq=False)
class Trainer:
    """One way of training bots on a dataset. It is all that a worker needs to train a fold."""

    dataset: Dataset
    preset: str
    settings: MarketSettings
    evolution: Evolution
    seed: int
    folds: int = FOLDS
    forecasts: tuple[str, ...] = ()
    """The features that hold outside probabilities."""

    def __post_init__(self) -> None:
        if self.preset == "paper":
            require_yes_no(self.dataset, "The paper preset")
        if self.dataset.features_for(self.preset).columns.empty:
            raise Refusal("no_features", f"The table has no columns that the {self.preset} preset's bots learn from.")

    @cached_property
    def outcomes(self) -> Outcomes:
        return outcomes_of(self.dataset)

    @property
    def _labels(self) -> Any:
        """Of two options, bots learn the second as yes."""
        return self.dataset.answers if self.outcomes.count == 2 else self.dataset.targets

    @cached_property
    def rows(self) -> list[Ints]:
        """The rows that each fold holds out."""
        fold = split(self._labels, groups=self.dataset.groups, folds=self.folds, seed=self.seed)
        if any(np.ptp(self.dataset.answers[fold != number]) == 0 for number in range(self.folds)):
            both = "both yes and no" if self.outcomes == YES_NO else "two different labels"
            raise Refusal("one_class", f"Cross-validation needs {both} in at least two rows or groups each.")
        return [np.flatnonzero(fold == number) for number in range(self.folds)]

    @cached_property
    def population(self) -> Population:
        return Population.expected(
            self.preset, self.dataset, len(self.dataset) - len(self.rows[0]), self.outcomes.count
        )

    @property
    def seconds(self) -> float:
        return self.seconds_at(self.settings, self.evolution.generations)

    def seconds_at(self, settings: MarketSettings, generations: int) -> float:
        """The estimated cost of training all the folds."""
        shape = len(self.dataset) - len(self.rows[0]), self.dataset.features.shape[1]
        bred = generations if self.preset == "paper" else None
        return self.folds * training_seconds(settings, self.population, bred, *shape)

    def bots(self, rows: Ints) -> Bots:
        """What bots that never saw these rows think of them."""
        return hold_out(
            self.dataset.features_for(self.preset),
            self._labels,
            np.isin(np.arange(len(self.dataset)), rows),
            outcomes=YES_NO if self.outcomes.count == 2 else self.outcomes,
            groups=self.dataset.groups,
            seed=self.seed,
            preset=self.preset,
            settings=self.settings,
            evolution=self.evolution,
            forecasts=self.forecasts,
        ).bots

    def every_item(self, workers: Workers) -> list[Bots]:
        """Item i's bots, for every item."""
        by_row: dict[int, Bots] = {}
        for rows, batch in workers.run(Trainer.bots, self, self.rows):
            by_row |= {row: batch[place] for place, row in enumerate(rows.tolist())}
        return [by_row[row] for row in range(len(self.dataset))]


def market_seeds(seed: int, items: int) -> list[int]:
    """A seed for each item's market, so that chance is not shared between items."""
    seeds: list[int] = np.random.default_rng([seed, items]).integers(2**53, size=items).tolist()
    return seeds
