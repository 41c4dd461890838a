"""What the bots learn, and the loss that they learn it by.

A bot gives each item a *score*: the log odds of yes, a logit for each option, or a number on a standard scale.
"""

from dataclasses import dataclass

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints, Shape, logistic_loss, logit, sigmoid, softmax
from hybridmarket.bots.species.compiled import compiled


@dataclass(frozen=True)
class Target:
    labels: Floats
    """Shape (rows,): the probability of yes, or a number with a spread of 1. Or (rows, options), adding up to 1."""
    weights: Floats
    """How much each row counts; the mean is 1."""
    is_number: bool = False

    @property
    def shape(self) -> Shape:
        return self.labels.shape[1:]

    @property
    def is_yes_no(self) -> bool:
        return not (self.shape or self.is_number)

    @property
    def columns(self) -> Floats:
        """The labels, of shape (rows, scores)."""
        return self.labels.reshape(len(self.labels), -1)

    @property
    def leanings(self) -> Floats:
        """Like `columns`, but always from 0 to 1."""
        return sigmoid(self.columns) if self.is_number else self.columns

    def __getitem__(self, rows: Ints) -> "Target":
        return Target(self.labels[rows], self.weights[rows], self.is_number)

    def base(self) -> Floats:
        """The best score that ignores the inputs."""
        mean = np.asarray(np.average(self.labels, axis=0, weights=self.weights))
        if self.shape:
            logs: Floats = np.log(mean + 1e-3)
            logs -= logs.mean()
            return logs
        return mean if self.is_number else logit(mean)

    def expected(self, scores: Floats) -> Floats:
        """The labels that these scores expect."""
        return scores if self.is_number else softmax(scores) if self.shape else sigmoid(scores)

    def losses(self, scores: Floats) -> Floats:
        """Each row's weighted negative log likelihood."""
        if self.shape:
            losses = -(self.labels * np.log(softmax(scores) + 1e-12)).sum(axis=1)
        else:
            losses = (scores - self.labels) ** 2 / 2 if self.is_number else logistic_loss(self.labels, scores)
        weighted: Floats = self.weights * losses
        return weighted


@compiled
def expect(scores: Floats, is_number: bool, out: Floats) -> None:
    """`Target.expected` for compiled code, on shape (rows, scores)."""
    rows, width = scores.shape
    for row in range(rows):
        if width == 1:
            out[row, 0] = scores[row, 0] if is_number else 1 / (1 + np.exp(np.float32(-scores[row, 0])))
            continue
        top, total = scores[row, 0], 0.0
        for option in range(width):
            top = max(top, scores[row, option])
        for option in range(width):
            out[row, option] = np.exp(np.float32(max(scores[row, option] - top, -30)))
            total += out[row, option]
        for option in range(width):
            out[row, option] /= total
