"""Boosted trees that start from a logistic regression, and so spend themselves on what that misses."""

from dataclasses import dataclass

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints, logistic_loss, logit
from hybridmarket.bots.species.growing import boost
from hybridmarket.bots.species.lesson import Bot, Lesson, Part
from hybridmarket.bots.species.linear import Linear
from hybridmarket.bots.species.trees import Trees, join_trees

TREES_A_BATCH = 20
MAX_BATCHES = 50
HEAD_START = 0.7
"""The part of the regression's log odds to start from. It flatters its own rows, so not all."""


@dataclass(frozen=True)
class Boosted(Trees, Linear):
    """The sum of a line and some trees."""

    def logits(self, inputs: Floats) -> Floats:
        return Linear.logits(self, inputs) + Trees.logits(self, inputs)

    def check(self, width: int) -> None:
        Linear.check(self, width)
        Trees.check(self, width)


def learn_boosting(lesson: Lesson) -> list[Bot]:
    """The bots grow side by side and stop together, since one fold alone is too noisy to stop by."""
    rate = float(0.05 * np.clip((len(lesson.labels) / 1000) ** 0.3, 0.6, 2.5))

    def start(part: Part) -> Linear:
        line, base_rate = Linear.fit(lesson, part), logit(lesson.labels[part.rows].mean())
        return Linear(HEAD_START * line.weights, np.array(base_rate + HEAD_START * (line.intercept - base_rate)))

    def grow(part: Part, own: Floats) -> tuple[np.ndarray, Ints]:
        seed = int(part.random.integers(2**32))
        return boost(lesson.bins, lesson.labels, own, part.rows, TREES_A_BATCH, lesson.tries, rate, seed)

    lines = list(lesson.pool.map(start, lesson.parts))
    logits = [line.logits(lesson.inputs) for line in lines]
    batches: list[list[tuple[np.ndarray, Ints]]] = []
    best, lowest = 0, np.inf
    while len(batches) < min(MAX_BATCHES, 1.25 * best + 3):
        batches.append(list(lesson.pool.map(grow, lesson.parts, logits)))
        loss = sum(
            logistic_loss(lesson.labels[part.held_out], own[part.held_out]).sum()
            for part, own in zip(lesson.parts, logits, strict=True)
        )
        if loss < lowest * 0.9995:
            best, lowest = len(batches), loss
        lesson.progress(len(batches) / MAX_BATCHES)
    # The mean of several bots overfits later than each does alone.
    kept = zip(*batches[: round(1.2 * best)], strict=True)
    return [
        Boosted(line.weights, line.intercept, *join_trees(own, lesson.edges))
        for line, own in zip(lines, kept, strict=True)
    ]
