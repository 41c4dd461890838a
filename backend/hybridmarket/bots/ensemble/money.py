"""Calibrating each species and sharing out the money, from scores of rows that the bots never saw."""

import numpy as np
import scipy  # It imports its slow optimisers on first use, which spares all that does not train.

from hybridmarket.bots.arrays import Floats, sigmoid, softmax
from hybridmarket.bots.species.target import Target

IMAGINED_WINS = 0.7
"""Each species starts as if it alone had called this many rows right, which keeps money even on little data."""
FIRMNESS = 10.0
"""The prior precision of each shift, and of the species' mean log slope. A slope may stray twice as freely."""
NUMBER_FIRMNESS = 10.0
"""How many times firmer for a number, whose scores need less correcting than log odds do."""


def share_money(scores: Floats, target: Target) -> tuple[Floats, Floats, Floats]:
    """Each species' money, slope and shift, given out-of-fold `scores` of shape (species, rows, *target.shape).

    Kelly traders settle at `Σ money · expected(slope · score + shift)`. This maximises that price's
    likelihood, under priors that keep money even and calibration unchanged until there is evidence.
    A species without an opinion (NaN) goes along with the others.
    """
    species = len(scores)
    scores = np.where(np.isnan(scores), np.nanmean(scores, axis=0), scores)
    # Rows come last, so that NumPy's inner loops are long.
    scores = np.ascontiguousarray(scores.reshape(species, len(target.labels), -1).transpose(2, 0, 1))
    labels, counts = np.ascontiguousarray(target.columns.T), target.weights
    centre = scores.mean(axis=2, keepdims=True)
    centred = scores - centre
    firmness = FIRMNESS * (NUMBER_FIRMNESS if target.is_number else 1)

    def cost(parameters: Floats) -> tuple[float, Floats]:
        money, log_slopes = softmax(parameters[:species]), parameters[species : 2 * species]
        shifts = parameters[2 * species :].reshape(centre.shape)
        stretched = centred * np.exp(log_slopes)[:, None]
        moved = stretched + (centre + shifts)
        beliefs = moved if target.is_number else softmax(moved, axis=0) if target.shape else sigmoid(moved)
        price = money @ beliefs
        if target.is_number:
            # Squared for small errors and straight for large: one wild label must not decide who is paid.
            errors = (price - labels) / scale
            roots = np.sqrt(1 + errors**2)
            loss, by_price = 2 * (roots @ counts).sum(), 2 * counts * errors / (roots * scale)
            by_score = by_price[:, None] * money[:, None]
        elif target.shape:
            price += 1e-6
            loss, by_price = -((labels * np.log(price)) @ counts).sum(), -counts * labels / price
            pulls = by_price[:, None] * beliefs
            by_score = money[:, None] * (pulls - beliefs * pulls.sum(axis=0))
        else:
            price = price.clip(1e-6, 1 - 1e-6)
            loss = -((labels * np.log(price) + (1 - labels) * np.log1p(-price)) @ counts).sum()
            by_price = counts * (price - labels) / (price * (1 - price))
            by_score = by_price[:, None] * money[:, None] * beliefs * (1 - beliefs)
        slope_pull = firmness * ((log_slopes - log_slopes.mean()) / 2 + log_slopes.mean() / species)
        prior = (slope_pull @ log_slopes + firmness * np.square(shifts).sum()) / 2 - IMAGINED_WINS * np.log(money).sum()

        earned = np.einsum("kr,ksr->s", by_price, beliefs)
        by_money = money * (earned - money @ earned) + IMAGINED_WINS * (species * money - 1)
        by_slope = (by_score * stretched).sum(axis=(0, 2)) + slope_pull
        by_shift = by_score.sum(axis=2, keepdims=True) + firmness * shifts
        return loss + prior, np.concatenate([by_money, by_slope, by_shift.ravel()])

    scale = np.abs(scores.mean(axis=1) - labels).mean() + 1e-6
    count = 2 * species + centre.size
    limits = {"maxiter": 200, "ftol": 1e-7} if target.is_yes_no else {"maxiter": 60, "ftol": 1e-6}
    best = scipy.optimize.minimize(
        cost, np.zeros(count), jac=True, method="L-BFGS-B", bounds=[(-8, 8)] * count, options=limits
    ).x
    slopes = np.exp(best[species : 2 * species])
    shifts = best[2 * species :].reshape(-1, species) + centre[..., 0] * (1 - slopes)
    return softmax(best[:species]), slopes, shifts.T.reshape(species, *target.shape)
