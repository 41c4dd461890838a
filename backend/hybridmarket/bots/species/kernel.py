"""A Gaussian process on a few hundred landmark rows: smooth, curved boundaries."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cholesky, lapack

from hybridmarket.bots.arrays import Floats, Ints, Shape, in_cache, require_array, require_indices
from hybridmarket.bots.species.learner import Bot, Part, TrainingSet
from hybridmarket.bots.species.linear import regress

MAX_LANDMARKS = 350
MAX_INPUTS = 300
TYPICAL_SQUARED_DISTANCE = 1 / 3
"""For yes or no. Options and numbers tell more in each row, and so bear twice that, which is a narrower kernel."""
_BLOCK, _STRIP = 512, 88


@dataclass(frozen=True)
class Kernel:
    """Score = intercept + Σ weight / (1 + |inputs[used] · scales - landmark|²)."""

    used: Ints
    scales: Floats
    landmarks: Floats
    weights: Floats
    intercept: Floats

    def logits(self, inputs: Floats) -> Floats:
        points = _lifted(inputs[:, self.used] * self.scales)
        return in_cache(lambda block: _closeness(block, self._marks) @ self.weights, points) + self.intercept

    @cached_property
    def _marks(self) -> Floats:
        return _as_marks(self.landmarks.astype(float))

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
        among = _closeness(_lifted(exact), _as_marks(exact)) + 1e-4 * np.eye(len(exact))
        self.whiten = lapack.dtrtri(cholesky(among, lower=True), lower=True)[0].T

    def __call__(self, rows: Ints) -> Floats:
        points = _lifted((self._inputs[rows][:, self.used] * self.scales).astype(np.float32))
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


def _lifted(points: Floats) -> Floats:
    """Each point p as (p, |p|², 1)."""
    lifted = np.empty((points.shape[1] + 2, len(points)), points.dtype).T
    lifted[:, :-2], lifted[:, -2], lifted[:, -1] = points, np.einsum("ij,ij->i", points, points), 1
    return lifted


def _as_marks(landmarks: Floats) -> Floats:
    """Each landmark m as a column (-2m, 1, 1 + |m|²), whose product with a lifted point is 1 + |p - m|²."""
    squares = np.square(landmarks).sum(axis=1)
    return np.vstack([-2 * landmarks.T, np.ones_like(squares), 1 + squares])


def _closeness(lifted: Floats, marks: Floats) -> Floats:
    """1 / (1 + squared distance): a blend of Gaussian kernels of many widths, so no width needs tuning."""
    squares = lifted @ marks
    closeness: Floats = np.divide(1, squares, out=squares)
    return closeness
