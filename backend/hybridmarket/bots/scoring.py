"""Scores of forecasts of options and of numbers. Those of yes or no are in `metrics`."""

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from hybridmarket.bots.arrays import Floats

LEVELS = np.arange(1, 20) / 20
"""The quantiles by which a forecast of a number is scored."""


class OptionMetrics(BaseModel, frozen=True):
    accuracy: float
    brier: float
    """Summed over the options, so from 0 to 2."""
    log_loss: float
    items: int


class NumberMetrics(BaseModel, frozen=True):
    crps: float
    """In the number's unit. For a forecast that is sure of one value, it is the absolute error."""
    crps_ratio: float | None
    """Over the score of always giving the labels' own distribution. None if they are all the same."""
    coverage: float
    """The share of the labels within their 90% intervals."""
    absolute_error: float
    """The mean, of the medians."""
    items: int


def summed_brier(outcomes: ArrayLike, probabilities: ArrayLike) -> Floats:
    """Each item's score, from the place of its true option and probabilities of shape (items, options)."""
    forecast = np.asarray(probabilities, float)
    scores: Floats = np.square(forecast).sum(axis=1) - 2 * _given_to(outcomes, forecast) + 1
    return scores


def log_losses(outcomes: ArrayLike, probabilities: ArrayLike) -> Floats:
    """Each item's. The true option's probability is taken to be at least 0.1%, as for yes or no."""
    losses: Floats = -np.log(_given_to(outcomes, np.asarray(probabilities, float)).clip(min=1e-3))
    return losses


def score_options(outcomes: ArrayLike, probabilities: ArrayLike) -> OptionMetrics:
    forecast = np.asarray(probabilities, float)
    return OptionMetrics(
        accuracy=np.mean(forecast.argmax(axis=1) == outcomes),
        brier=summed_brier(outcomes, forecast).mean(),
        log_loss=log_losses(outcomes, forecast).mean(),
        items=len(forecast),
    )


def crps(numbers: ArrayLike, quantiles: ArrayLike) -> Floats:
    """Each item's continuous ranked probability score: twice the mean pinball loss of its quantiles at `LEVELS`."""
    errors = np.asarray(numbers, float)[:, None] - np.asarray(quantiles, float)
    scores: Floats = 2 * np.maximum(LEVELS * errors, (LEVELS - 1) * errors).mean(axis=1)
    return scores


def covered(numbers: Floats, quantiles: Floats) -> Floats:
    """1 for each item that lies within its 90% interval, and otherwise 0."""
    return ((quantiles[:, 0] <= numbers) & (numbers <= quantiles[:, -1])).astype(float)


def absolute_errors(numbers: Floats, quantiles: Floats) -> Floats:
    """Of each item's median."""
    errors: Floats = np.abs(quantiles[:, len(LEVELS) // 2] - numbers)
    return errors


def score_numbers(numbers: ArrayLike, quantiles: ArrayLike) -> NumberMetrics:
    """`quantiles` has shape (items, 19), at `LEVELS`."""
    truth, forecast = np.asarray(numbers, float), np.asarray(quantiles, float)
    score, blind = crps(truth, forecast).mean(), crps(truth, np.quantile(truth, LEVELS)).mean()
    return NumberMetrics(
        crps=score,
        crps_ratio=score / blind if blind else None,
        coverage=covered(truth, forecast).mean(),
        absolute_error=absolute_errors(truth, forecast).mean(),
        items=len(truth),
    )


def _given_to(outcomes: ArrayLike, forecast: Floats) -> Floats:
    return np.take_along_axis(forecast, np.asarray(outcomes, int)[:, None], axis=1)[:, 0]
