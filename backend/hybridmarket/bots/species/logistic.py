"""Logistic regression with a Gaussian prior whose strength the data choose."""

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack

from hybridmarket.bots.arrays import Floats, in_cache, sigmoid
from hybridmarket.bots.species.target import Target

MAX_STEPS = 20
CURVATURE_ROWS = 4000
"""The curvature only aims the steps, so on a longer table it is taken from a sample of this many."""


def fit_logistic(design: Floats, target: Target) -> tuple[Floats, Floats]:
    """The weights and the intercept. `design` has shape (rows, terms).

    Newton steps on the weights alternate with MacKay's (1992) update of the prior's precision,
    `effective terms / |weights|²`, which maximises the evidence and needs no held-out rows.
    """
    if design.shape[1] > len(design):
        # The best weights lie in the span of the rows, which is the smaller space.
        basis, triangle = np.linalg.qr(design.T)
        in_basis, intercept = fit_logistic(triangle.T, target)
        return basis @ in_basis, intercept
    labels, counts = target.labels, target.weights
    centre = design.mean(axis=0)
    terms = np.empty((len(design), design.shape[1] + 1), np.float32)
    terms[:, -1] = 1
    np.subtract(design, centre, out=terms[:, :-1])
    squares = np.einsum("ij,ij->j", terms, terms)
    # This precision gives the log odds a prior spread of 1.
    unit = float(squares[:-1].sum() / len(terms)) + 1e-9
    precision = np.append(np.full(design.shape[1], unit / 4), 1e-2)
    weights = np.append(np.zeros(design.shape[1]), target.base())
    logits = np.full(len(labels), weights[-1])
    inverses = (1 / (squares + precision)).astype(np.float32)
    leverage = in_cache(lambda rows: np.square(rows) @ inverses, terms, 512)

    for _ in range(MAX_STEPS):
        beliefs = sigmoid(logits)
        curvature = _curvature(terms, counts * beliefs * (1 - beliefs) + 1e-6, leverage)
        # Single precision leaves rounding errors in the product, which the small excess outweighs.
        curvature[np.diag_indices(len(weights))] = curvature.diagonal() * (1 + 1e-5) + precision
        factor = cholesky(curvature, lower=True, check_finite=False)
        slope = (counts * (labels - beliefs)).astype(np.float32) @ terms - precision * weights
        step = cho_solve((factor, True), slope, check_finite=False)
        change = terms @ step.astype(np.float32)
        size, before = 1.0, target.losses(logits).sum() + precision @ weights**2 / 2
        while size > 1e-3 and before < (
            target.losses(logits + size * change).sum() + precision @ (weights + size * step) ** 2 / 2
        ):
            size /= 2
        weights, logits = weights + size * step, logits + size * change

        variances = np.square(lapack.dtrtri(factor, lower=True)[0]).sum(axis=0)
        effective = (1 - precision * variances)[:-1].sum()
        # One imagined term at the starting spread keeps the precision finite on pure noise.
        wanted = max((effective + 1) / (weights[:-1] @ weights[:-1] + 1 / unit), unit / 1000)
        if abs(np.log(wanted / precision[0])) < 0.1 and slope @ step < 0.01 * before:
            break
        precision[:-1] = wanted
    return weights[:-1], np.array(weights[-1] - centre @ weights[:-1])


def _curvature(terms: Floats, bends: Floats, leverage: Floats) -> Floats:
    """Σ bend · row · rowᵀ. A sample favours the rows that add most, such as the few that have a rare flag."""
    if len(terms) > CURVATURE_ROWS:
        chances = bends * leverage * (CURVATURE_ROWS / (bends @ leverage))
        draws = np.diff(chances.cumsum().round(), prepend=0)
        drawn = np.flatnonzero(draws)
        terms, bends = terms[drawn], bends[drawn] / chances[drawn].clip(max=1)
    scaled = terms * np.sqrt(bends).astype(np.float32)[:, None]
    curvature: Floats = (scaled.T @ scaled).astype(float)
    return curvature
