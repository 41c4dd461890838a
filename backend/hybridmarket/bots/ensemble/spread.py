"""From bots' best guesses at a number to their beliefs about it, learned from their errors out of fold.

A bot believes that the number's score is `centre + width · error`. Its centre is its own guess, drawn part of the
way to the others'. The width is the item's, and the errors follow one curve, whose quantiles are `errors`.
"""

from dataclasses import dataclass

import numpy as np
import scipy  # It imports its slow optimisers on first use, which spares all that does not train.

from hybridmarket.bots.arrays import Floats, Shape, logit, require, require_array, sigmoid
from hybridmarket.bots.ensemble.chances import chances_between, pooled_below
from hybridmarket.bots.species.forest import grow
from hybridmarket.bots.species.growing import Grown, bin_inputs
from hybridmarket.bots.species.learner import Part, TrainingSet
from hybridmarket.bots.species.target import Target
from hybridmarket.bots.species.trees import Trees, join_trees

LEVELS = np.concatenate([[-30], np.linspace(-6, 6, 25), [30]])
"""The log odds of the levels at which the curve of errors is kept."""
INDEPENDENCE = 0.5
"""The part of its disagreement that a bot keeps. All of it would count twice, being in the width already."""
TEAMWORK = 0.94
"""Errors are measured on one bot of each species, and five together err less."""
TREES_A_PART = 16
LEAF = 8.0
FIRMNESS = 10.0


@dataclass(frozen=True, kw_only=True)
class Spread(Trees):
    """Trees that guess the size of the error, from the inputs and the bots' guess, which comes last."""

    powers: Floats
    """log width = powers · (1, log of the trees' guess, log of the species' disagreement)."""
    errors: Floats

    def widths(self, inputs: Floats, guess: Floats, disagreement: Floats) -> Floats:
        sizes = self.logits(np.column_stack([inputs, guess]))
        widths: Floats = np.exp((_signs(sizes, disagreement) @ self.powers).clip(-20, 20))
        return widths

    def beliefs(self, cuts: Floats, offsets: Floats) -> Floats:
        """Shape (items, bots, bins), of bots at `offsets` (items, bots). Those and the `cuts` are in widths."""
        return chances_between(np.ascontiguousarray(cuts), np.ascontiguousarray(offsets), self.errors, LEVELS)

    def quantiles(self, offsets: Floats, money: Floats, levels: Floats) -> Floats:
        """Shape (items, levels), in widths: of the money-weighted belief of bots at `offsets` (items, bots)."""
        # The pooled quantile lies among the bots' own, so the grid is stretched to reach the outermost.
        grid = self.errors + np.linspace(offsets.min(axis=1), offsets.max(axis=1), len(LEVELS), axis=1)
        below = pooled_below(np.ascontiguousarray(grid), np.ascontiguousarray(offsets), self.errors, LEVELS, money)
        pooled = logit(below, margin=1e-14)
        wanted = logit(levels, margin=1e-9)
        upper = (pooled.T[:, :, None] < wanted).sum(axis=0, dtype=np.int8).clip(1, len(LEVELS) - 1)
        (x0, x1), (y0, y1) = ([np.take_along_axis(own, upper - n, 1) for n in (1, 0)] for own in (pooled, grid))
        quantiles: Floats = y0 + (y1 - y0) * ((wanted - x0) / (x1 - x0 + 1e-12)).clip(0, 1)
        return quantiles

    def check(self, width: int, shape: Shape) -> None:
        super().check(width + 1, shape)
        require_array(self.powers, np.float64, 3)
        require_array(self.errors, np.float64, len(LEVELS))
        require((np.diff(self.errors) > 0).all(), "the curve of errors falls")


def pool_guesses(guesses: Floats, money: Floats) -> tuple[Floats, Floats]:
    """The money-weighted guess and the disagreement about it, of guesses of shape (species, items)."""
    guess = money @ guesses
    return guess, np.sqrt(money @ (guesses - guess) ** 2)


def learn_spread(training: TrainingSet, guesses: Floats, money: Floats) -> Spread:
    """`guesses` are calibrated and out of fold, of shape (species, rows)."""
    guess, disagreement = pool_guesses(guesses, money)
    errors, counts = training.target.labels - guess, training.target.weights
    least = 0.03 * np.abs(errors).mean() + 1e-9
    target, inputs = Target(np.abs(errors) + least, counts, is_number=True), np.column_stack([training.inputs, guess])
    own_bins, own_edges = bin_inputs(guess[:, None])
    bins, edges = np.vstack([training.bins, own_bins]), np.vstack([training.edges, own_edges])
    leaf, sizes = max(LEAF, len(errors) / 500), np.empty(len(errors))

    def learn(part: Part) -> Grown:
        grown = grow(bins, target, part.rows, TREES_A_PART, 2 * training.tries, leaf, part.random)
        sizes[part.held_out] = Trees(*join_trees([grown], edges, 1 / TREES_A_PART)).logits(inputs[part.held_out])
        return grown

    forests = list(training.pool.map(learn, training.parts))
    signs = _signs(sizes, disagreement)
    powers = _fit_powers(signs, target)
    curve = TEAMWORK * _curve(errors / np.exp(signs @ powers), counts)
    return Spread(*join_trees(forests, edges, 1 / (TREES_A_PART * len(forests))), powers=powers, errors=curve)


def _signs(sizes: Floats, disagreement: Floats) -> Floats:
    sizes = sizes.clip(min=1e-12)
    return np.column_stack([np.ones(len(sizes)), np.log(sizes), np.log(disagreement + 0.3 * sizes)])


def _fit_powers(signs: Floats, sizes: Target) -> Floats:
    """The likeliest under Laplace's law of errors, with a prior that trusts the trees in part."""
    centre = np.append(0, signs[:, 1:].mean(axis=0))
    centred, start = signs - centre, np.array([np.log(sizes.base()), 0.5, 0.2])
    firmness = np.array([0, FIRMNESS, FIRMNESS])

    def cost(powers: Floats) -> tuple[float, Floats]:
        logs, pull = centred @ powers, firmness * (powers - start)
        ratios = sizes.labels * np.exp(-logs)
        loss = sizes.weights @ (logs + ratios) + pull @ (powers - start) / 2
        return loss, (sizes.weights * (1 - ratios)) @ centred + pull

    powers: Floats = scipy.optimize.minimize(
        cost, start, jac=True, method="L-BFGS-B", bounds=[(-25, 5), (0, 2), (0, 1)]
    ).x
    powers[0] -= centre @ powers
    return powers


def _curve(errors: Floats, counts: Floats) -> Floats:
    """The errors' own quantiles where there are many, and a logistic curve's where there are few."""
    levels = sigmoid(LEVELS)
    seen = np.quantile(errors, levels, weights=counts, method="inverted_cdf")
    evidence = len(errors) * np.minimum(levels, 1 - levels)
    curve = (evidence * seen + 5 * LEVELS / (2 * np.log(2))) / (evidence + 5)
    rising: Floats = np.sort(curve) + 1e-6 * LEVELS
    return rising
