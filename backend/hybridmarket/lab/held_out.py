"""Each item's bots, trained on the other folds."""

from dataclasses import dataclass

import numpy as np

from hybridmarket.bots.arrays import Ints
from hybridmarket.bots.evolution import Evolution
from hybridmarket.bots.folds import FOLDS, split
from hybridmarket.data import Dataset, Source, load_dataset
from hybridmarket.engine import Bots, MarketSettings
from hybridmarket.errors import Refusal
from hybridmarket.lab.cost import bot_count, training_seconds
from hybridmarket.lab.workers import Workers


def as_dataset(data: Dataset | Source, label: str | None) -> Dataset:
    return data if isinstance(data, Dataset) else load_dataset(data, label=label)


def fold_rows(dataset: Dataset, seed: int, folds: int = FOLDS) -> list[Ints]:
    """The rows that each fold holds out."""
    fold = split(dataset.labels, groups=dataset.groups, folds=folds, seed=seed)
    for number in range(folds):
        if np.ptp(dataset.labels[fold != number]) == 0:
            raise Refusal("too_few_rows", "Both outcomes need at least two rows, in different groups.")
    return [np.flatnonzero(fold == number) for number in range(folds)]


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

    @property
    def training_rows(self) -> int:
        return len(self.dataset) * (FOLDS - 1) // FOLDS

    @property
    def bot_count(self) -> int:
        return bot_count(self.preset, self.training_rows)

    @property
    def seconds(self) -> float:
        """The estimated cost of all the folds."""
        shape = self.training_rows, self.dataset.features.shape[1]
        return FOLDS * training_seconds(self.preset, self.settings, self.evolution.generations, *shape)

    def bots(self, rows: Ints) -> Bots:
        """What bots that never saw these rows think of them."""
        from hybridmarket.bots.training import train  # The server only costs a job, and need not load the learners.

        training = others(self.dataset, rows)
        model = train(
            training.features,
            training.labels,
            groups=training.groups,
            preset=self.preset,
            settings=self.settings,
            evolution=self.evolution if self.preset == "paper" else None,
            seed=self.seed,
        )
        return model.bots(self.dataset.features.iloc[rows])

    def every_item(self, workers: Workers) -> list[Bots]:
        """Item i's bots, for every item."""
        by_row = {}
        for rows, batch in workers.run(Trainer.bots, self, fold_rows(self.dataset, self.seed)):
            by_row |= {row: batch[place] for place, row in enumerate(rows.tolist())}
        return [by_row[row] for row in range(len(self.dataset))]


def market_seeds(seed: int, items: int) -> list[int]:
    """A seed for each item's market, so that chance is not shared between items."""
    seeds: list[int] = np.random.default_rng([seed, items]).integers(2**53, size=items).tolist()
    return seeds
