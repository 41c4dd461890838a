"""Logistic regression: hard to beat on little data, and where effects simply add up."""

from dataclasses import dataclass

import numpy as np

from hybridmarket.bots.arrays import Floats, require_array
from hybridmarket.bots.species.lesson import Bot, Lesson, Part
from hybridmarket.bots.species.logistic import fit_logistic

MAX_TERMS = 1000


@dataclass(frozen=True)
class Linear:
    weights: Floats
    intercept: Floats

    def logits(self, inputs: Floats) -> Floats:
        return inputs @ self.weights + self.intercept

    def check(self, width: int) -> None:
        require_array(self.weights, np.float64, width)
        require_array(self.intercept, np.float64)


def learn_linear(lesson: Lesson, power=0.25, floor=0.2) -> list[Bot]:
    def learn(part: Part) -> Bot:
        # Inputs that the trees found relevant get a wider prior.
        scales = (part.relevance + floor) ** power
        if min(len(part.rows), len(scales)) > MAX_TERMS:
            scales[np.argsort(scales)[:-MAX_TERMS]] = 0
        used = np.flatnonzero(scales)
        design, labels = lesson.inputs[np.ix_(part.rows, used)] * scales[used], lesson.labels[part.rows]
        if len(used) > len(design):
            # The best weights lie in the span of the rows, which is the smaller space.
            basis, triangle = np.linalg.qr(design.T)
            weights, intercept = fit_logistic(triangle.T, labels)
            weights = basis @ weights
        else:
            weights, intercept = fit_logistic(design, labels)
        scales[used] *= weights
        return Linear(scales, np.array(intercept))

    return lesson.each(learn)
