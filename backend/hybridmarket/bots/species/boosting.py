"""Boosted trees. A species' bots grow side by side, and stop when together they no longer improve."""

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints, logistic_loss, logit
from hybridmarket.bots.species.growing import boost
from hybridmarket.bots.species.lesson import Bot, Lesson, Part
from hybridmarket.bots.species.trees import Trees

TREES_A_BATCH = 20
MAX_BATCHES = 50


def learn_boosting(lesson: Lesson, depth: int, rate=0.05, cuts=8, frac=0.33, ridge=3.0, sample=0.7) -> list[Bot]:
    rows, width = lesson.inputs.shape
    tries = int(max(np.sqrt(width), min(width * frac, 100)) + 0.5)
    rate = float(rate * np.clip((rows / 1000) ** 0.3, 0.6, 2.5))
    starts = logit(np.array([lesson.labels[part.rows].mean() for part in lesson.parts]))
    logits = [np.full(rows, start) for start in starts]

    def grow(part: Part, own: Floats) -> tuple[np.ndarray, Ints]:
        seed = part.random.integers(2**32)
        return boost(
            lesson.bins, lesson.labels, own, part.rows, TREES_A_BATCH, tries, cuts, depth, rate, ridge, sample, seed
        )

    batches, losses = [], []
    best = 0
    while len(batches) < min(MAX_BATCHES, 1.25 * best + 4):
        batches.append(list(lesson.pool.map(grow, lesson.parts, logits)))
        losses.append(
            sum(
                logistic_loss(lesson.labels[part.held_out], own[part.held_out]).sum()
                for part, own in zip(lesson.parts, logits, strict=True)
            )
        )
        if losses[-1] < losses[best] * 0.9995:
            best = len(losses) - 1
        lesson.progress(len(batches) / MAX_BATCHES)
    # The mean of several bots overfits later than each does alone.
    kept = batches[: int(1.2 * (best + 1) + 0.5)]
    return [
        Trees.of(list(own), lesson.edges, scale=1, start=start)
        for own, start in zip(zip(*kept, strict=True), starts, strict=True)
    ]
