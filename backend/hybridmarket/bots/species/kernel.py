"""A Gaussian process on a few hundred landmark rows: smooth, curved boundaries."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cholesky, lapack

from hybridmarket.bots.arrays import Floats, Ints, Shape, by_input, require_array, require_indices
from hybridmarket.bots.species.compiled import compiled
from hybridmarket.bots.species.learner import Bot, Part, TrainingSet
from hybridmarket.bots.species.linear import regress
from hybridmarket.bots.species.products import add_product

MAX_LANDMARKS = 350
MAX_INPUTS = 300
TYPICAL_SQUARED_DISTANCE = 1 / 3
"""For yes or no. Options and numbers tell more in each row, and so bear twice that, which is a narrower kernel."""
_BLOCK, _STRIP, _ITEMS_AT_ONCE = 512, 88, 96


@dataclass(frozen=True)
class Kernel:
    """Score = intercept + Σ weight / (1 + |inputs[used] · scales - landmark|²)."""

    used: Ints
    scales: Floats
    landmarks: Floats
    weights: Floats
    intercept: Floats

    def logits(self, inputs: Floats) -> Floats:
        scores = _scores(by_input(inputs), self.used, self.scales, *self._terms)
        return scores if self.intercept.ndim else scores[:, 0]

    @cached_property
    def _terms(self) -> tuple[Floats, Floats, Floats]:
        weights = self.weights.reshape(len(self.landmarks), self.intercept.size)
        return _as_marks(self.landmarks.astype(float)), weights.copy(), self.intercept.flatten()

    def check(self, width: int, shape: Shape) -> None:
        require_indices(self.used, width)
        require_array(self.scales, np.float64, len(self.used))
        require_array(self.landmarks, np.float32, None, len(self.used))
        require_array(self.weights, np.float64, len(self.landmarks), *shape)
        require_array(self.intercept, np.float64, *shape)


def learn_kernel(training: TrainingSet) -> list[Bot]:
    distance = TYPICAL_SQUARED_DISTANCE * (1 if training.target.is_yes_no else 2)
    bases = list(training.pool.map(lambda part: _Basis(training.inputs, part, distance), training.parts))
    return [
        Kernel(basis.used, basis.scales, basis.landmarks, basis.whiten @ line.weights, line.intercept)
        for basis, line in zip(bases, regress(training, bases), strict=True)
    ]


class _Basis:
    """Nyström's method: in terms whitened by the landmarks' own kernel, the prior is a plain ridge."""

    def __init__(self, inputs: Floats, part: Part, squared_distance: float) -> None:
        self._inputs, self.used = inputs, part.most_relevant(MAX_INPUTS)
        points, scales = inputs[np.ix_(part.random.permutation(part.rows), self.used)], part.emphasis(0.5)[self.used]
        self.scales = scales / np.sqrt(2 * points.var(axis=0) @ scales**2 / squared_distance + 0.01)
        self.landmarks = (points[:MAX_LANDMARKS] * self.scales).astype(np.float32)
        exact = self.landmarks.astype(float)
        among = _closeness(exact, _as_marks(exact)) + 1e-4 * np.eye(len(exact))
        self.whiten = lapack.dtrtri(cholesky(among, lower=True), lower=True)[0].T

    def __call__(self, rows: Ints) -> Floats:
        points = (self._inputs[rows][:, self.used] * self.scales).astype(np.float32, "C")
        marks, whiten = _as_marks(self.landmarks), self.whiten.astype(np.float32)
        terms = np.empty((len(rows), len(whiten)), np.float32)
        for first in range(0, len(rows), _BLOCK):
            block = slice(first, first + _BLOCK)
            closeness = _closeness(points[block], marks)
            # `whiten` is a triangle, and strips of it leave out most of its zeros.
            for stop in range(_STRIP, len(whiten) + _STRIP, _STRIP):
                strip = slice(stop - _STRIP, stop)
                np.matmul(closeness[:, :stop], whiten[:stop, strip], out=terms[block, strip])
        return terms


def _as_marks(landmarks: Floats) -> Floats:
    """Each landmark m as a column (-2m, 1, 1 + |m|²), whose product with a row (p, |p|², 1) is 1 + |p - m|²."""
    squares = np.square(landmarks).sum(axis=1)
    return np.ascontiguousarray(np.vstack([-2 * landmarks.T, np.ones_like(squares), 1 + squares]))


@compiled
def _closeness(points: Floats, marks: Floats) -> Floats:
    """1 / (1 + squared distance): a blend of Gaussian kernels of many widths, so no width needs tuning."""
    items, width = points.shape
    lifted = np.empty((items, width + 2), points.dtype)
    for item in range(items):
        square = 0.0
        for place in range(width):
            lifted[item, place] = points[item, place]
            square += points[item, place] * points[item, place]
        lifted[item, width], lifted[item, width + 1] = square, 1
    closeness: Floats = lifted @ marks
    for item in range(items):
        for mark in range(closeness.shape[1]):
            closeness[item, mark] = np.float32(1) / closeness[item, mark]
    return closeness


@compiled
def _scores(columns: Floats, used: Ints, scales: Floats, marks: Floats, weights: Floats, intercept: Floats) -> Floats:
    """Shape (items, scores), a few items at a time, so that their closeness stays in the processor's cache."""
    scores = np.empty((columns.shape[1], len(intercept)))
    for first in range(0, len(scores), _ITEMS_AT_ONCE):
        points = np.empty((min(_ITEMS_AT_ONCE, len(scores) - first), len(used)))
        for place in range(len(used)):
            column = columns[used[place]][first:]
            for item in range(len(points)):
                points[item, place] = column[item] * scales[place]
        add_product(_closeness(points, marks), weights, intercept, scores[first:])
    return scores
