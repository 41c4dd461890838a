"""What every species learns from, and what it hands back."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints

T = TypeVar("T")


class Bot(Protocol):
    def logits(self, inputs: Floats) -> Floats:
        """The log odds of yes for each row of `inputs`, before calibration."""


@dataclass(frozen=True)
class Part:
    """One bot's share of the work: the rows that it learns from, and those kept back to judge it."""

    rows: Ints
    held_out: Ints
    random: np.random.Generator
    relevance: Floats
    """How much each input matters in `rows`; the mean is 1."""


@dataclass(frozen=True)
class Lesson:
    inputs: Floats
    labels: Floats
    bins: Ints
    """Shape (inputs, rows): how many of an input's edges lie below the row's value."""
    edges: Floats
    parts: list[Part]
    pool: Executor
    progress: Callable[[float], None]

    def each(self, work: Callable[[Part], T]) -> list[T]:
        """Do the work for every part, on all cores."""
        results = []
        for result in self.pool.map(work, self.parts):
            results.append(result)
            self.progress(len(results) / len(self.parts))
        return results


Learner = Callable[[Lesson], list[Bot]]
"""Returns one bot for each of the lesson's parts, or one for all if it learns nothing from them."""
