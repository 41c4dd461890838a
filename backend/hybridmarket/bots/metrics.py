"""Scores of forecasts, and how sure they are. A probability of NaN marks an unscored item."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, computed_field

from hybridmarket.bots.arrays import Floats, logistic_loss, logit

Metric = Literal["accuracy", "f1", "brier", "log_loss", "auc"]
RESAMPLES = 2000


class Metrics(BaseModel, frozen=True):
    """Scores on the scored items, which are the share `scored` of `items`. None where undefined."""

    accuracy: float | None
    f1: float | None
    brier: float | None
    auc: float | None
    log_loss: float | None
    scored: float
    items: int


class CalibrationBin(BaseModel, frozen=True):
    forecast: float
    observed: float
    items: int


class Interval(BaseModel, frozen=True):
    """An estimate with its 95% interval."""

    mean: float
    low: float
    high: float

    @computed_field  # type: ignore[prop-decorator]
    @property
    def within_noise(self) -> bool:
        return self.low <= 0 <= self.high


def says_yes(probabilities: Floats) -> np.ndarray:
    return probabilities > 0.5


def score(labels: ArrayLike, probabilities: ArrayLike) -> Metrics:
    """All the metrics. Log loss takes forecasts no nearer to 0 or 1 than a price can get, 0.1%."""
    truth, forecast = np.asarray(labels, float), np.asarray(probabilities, float)
    scored = ~np.isnan(forecast)
    once = np.ones(scored.sum())

    def value(metric: Metric) -> float | None:
        result = float(_weighted(metric, truth[scored], forecast[scored])(once))
        return None if np.isnan(result) else result

    return Metrics(
        accuracy=value("accuracy"),
        f1=value("f1"),
        brier=value("brier"),
        auc=value("auc"),
        log_loss=value("log_loss"),
        scored=len(once) / max(len(truth), 1),
        items=len(truth),
    )


def calibration(labels: ArrayLike, probabilities: ArrayLike, bins: int = 10) -> list[CalibrationBin]:
    """How often yes came true, by bands of the forecast. Empty bands are left out."""
    truth, forecast = np.asarray(labels, float), np.asarray(probabilities, float)
    band = np.minimum(np.floor(forecast * bins), bins - 1)
    return [
        CalibrationBin(forecast=forecast[rows].mean(), observed=truth[rows].mean(), items=rows.sum())
        for rows in (band == number for number in range(bins))
        if rows.any()
    ]


def interval(values: ArrayLike, groups: ArrayLike | None = None) -> Interval:
    """The mean of one or more values, with a bootstrap over items, or over whole groups."""
    numbers = np.asarray(values, float)
    units = np.arange(len(numbers)) if groups is None else np.asarray(groups)
    return _around(_bootstrap(_mean_of(numbers), units), units)


def metric_interval(
    labels: ArrayLike, probabilities: ArrayLike, metric: Metric = "brier", groups: ArrayLike | None = None
) -> Interval | None:
    """One metric on the scored items; None if those are too few."""
    return _intervals(labels, [probabilities], [{0: 1}], metric, groups)[0]


def paired_interval(
    labels: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    metric: Metric = "brier",
    groups: ArrayLike | None = None,
) -> Interval | None:
    """metric(first) - metric(second), on the items that both scored; None if those are too few."""
    return paired_intervals(labels, [first, second], [(0, 1)], metric, groups)[0]


def paired_intervals(
    labels: ArrayLike,
    forecasts: Sequence[ArrayLike],
    pairs: Sequence[tuple[int, int]],
    metric: Metric = "brier",
    groups: ArrayLike | None = None,
) -> list[Interval | None]:
    """`paired_interval` for each pair of places in `forecasts`. Pairs on the same items share their resamples."""
    return _intervals(labels, forecasts, [{first: 1, second: -1} for first, second in pairs], metric, groups)


def _intervals(
    labels: ArrayLike,
    forecasts: Sequence[ArrayLike],
    contrasts: list[dict[int, int]],
    metric: Metric,
    groups: ArrayLike | None,
) -> list[Interval | None]:
    """A contrast gives some places in `forecasts` each a sign."""
    truth, table = np.asarray(labels, float), np.array(forecasts, float)
    units = np.arange(len(truth)) if groups is None else np.asarray(groups)

    @cache
    def draws(place: int, mask: bytes) -> Floats:
        scored = np.frombuffer(mask, bool)
        return _bootstrap(_weighted(metric, truth[scored], table[place, scored]), units[scored])

    def of(contrast: dict[int, int]) -> Interval | None:
        scored = ~np.isnan(table[list(contrast)]).any(axis=0)
        if len(np.unique(units[scored])) < 2:
            return None
        total = np.sum([sign * draws(place, scored.tobytes()) for place, sign in contrast.items()], axis=0)
        return None if np.isnan(total[0]) else _around(total, units[scored])

    return [of(contrast) for contrast in contrasts]


# A statistic takes the items' weights, of shape (..., items), so that many resamples are one matrix product.
_Statistic = Callable[[Floats], Floats]


def _bootstrap(statistic: _Statistic, groups: np.ndarray) -> Floats:
    """The statistic on the items as they are, and then on each resample of their groups."""
    names, unit = np.unique(groups, return_inverse=True)
    columns = slice(None) if np.array_equal(names, groups) else unit  # A slice copies nothing.
    block = max(1, min(RESAMPLES, 2**19 // len(unit)))
    draws = [statistic(_resamples(len(names), block, first)[:, columns]) for first in range(0, RESAMPLES, block)]
    return np.hstack([statistic(np.ones(len(unit))), *draws])


def _around(draws: Floats, groups: np.ndarray) -> Interval:
    mean, units = draws[0], len(np.unique(groups))
    if units < 2:
        return Interval(mean=mean, low=mean, high=mean)
    # The plain percentile interval is too narrow on few items: widen it by about Student's t over z.
    widen = (1 + 1.21 / (units - 1) + 4.3 / (units - 1) ** 3) / np.sqrt(1 - 1 / units)
    low, high = mean + (np.nanquantile(draws[1:], [0.025, 0.975]) - mean) * widen
    return Interval(mean=mean, low=low, high=high)


@lru_cache(maxsize=4)
def _resamples(units: int, count: int, seed: int) -> Floats:
    """Shape (count, units): how often each resample draws each unit. A report asks for the same many times."""
    drawn = np.random.default_rng(seed).integers(units, size=(count, units)) + units * np.arange(count)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float, order="F")


def _weighted(metric: Metric, truth: Floats, forecast: Floats) -> _Statistic:
    yes = says_yes(forecast)
    match metric:
        case "accuracy":
            return _mean_of((yes == truth).astype(float))
        case "brier":
            return _mean_of((forecast - truth) ** 2)
        case "log_loss":
            return _mean_of(logistic_loss(truth, logit(forecast)))
        case "f1":
            return lambda weights: _ratio(weights @ (2 * yes * truth), weights @ (yes + truth))
        case "auc":
            return _auc_of(truth, forecast)


def _auc_of(truth: Floats, forecast: Floats) -> _Statistic:
    """The chance that a true item has a higher forecast than a false one, with ties as halves."""
    true, false = np.flatnonzero(truth > 0.5), np.flatnonzero(truth <= 0.5)
    false = false[np.argsort(forecast[false])]
    below, up_to = (forecast[false].searchsorted(forecast[true], side) for side in ("left", "right"))

    def auc(weights: Floats) -> Floats:
        passed = np.insert(weights[..., false].cumsum(axis=-1), 0, 0, axis=-1)
        beaten = (weights[..., true] * (passed[..., below] + passed[..., up_to])).sum(axis=-1) / 2
        return _ratio(beaten, weights[..., true].sum(axis=-1) * passed[..., -1])

    return auc


def _mean_of(values: Floats) -> _Statistic:
    return lambda weights: _ratio(weights @ values, weights.sum(axis=-1))


def _ratio(above: Floats, below: Floats) -> Floats:
    return above / np.where(below > 0, below, np.nan)
