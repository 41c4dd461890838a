"""Extra trees: good with interactions and on little data, and a first look at which inputs matter."""

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints
from hybridmarket.bots.species.growing import grow_forest
from hybridmarket.bots.species.lesson import Bot, Lesson, Part
from hybridmarket.bots.species.trees import Forest


def learn_forest(lesson: Lesson, shrink=0.0, frac=0.33, leaf=1.0) -> list[Bot]:
    rows, width = lesson.inputs.shape
    trees = int(np.clip(300_000 / rows, 40, 100))

    def learn(part: Part) -> Bot:
        tries = int(max(np.sqrt(width), min(width * frac, 100)) + 0.5)
        seed = part.random.integers(2**32)
        grown = grow_forest(lesson.bins, lesson.labels, part.rows, trees, tries, max(leaf, rows / 4000), shrink, seed)
        return Forest.of([grown], lesson.edges, scale=1 / trees, start=0)

    return lesson.each(learn)


def relevance(bins: Ints, labels: Floats, rows: Ints, random: np.random.Generator) -> Floats:
    """Each input's share of the gain in a few coarse trees, times the number of inputs."""
    trees = int(np.clip(30_000 / len(rows), 8, 100))
    leaf = max(2.0, np.sqrt(len(rows)) / 3)
    nodes, _ = grow_forest(bins, labels, rows, trees, len(bins) // 2 + 1, leaf, 0.0, random.integers(2**32))
    gains = np.bincount(nodes["input"], nodes["gain"], minlength=len(bins)) + 1e-12
    shares: Floats = gains / gains.mean()
    return shares
