"""Scores of prices and forecasts against the answers, for every kind of question."""

from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints
from hybridmarket.bots.metrics import Interval, Metric, Metrics, interval, metric_interval, paired_interval, score
from hybridmarket.bots.outcomes import Kind, Outcomes, Range
from hybridmarket.bots.scoring import LEVELS, absolute_errors, covered, crps, log_losses, summed_brier
from hybridmarket.forecasting import YES

AnyMetric = Literal[Metric, "crps", "coverage", "absolute_error"]
SCORED_BY: dict[Kind, tuple[AnyMetric, ...]] = {
    "yes_no": ("accuracy", "f1", "brier"),
    "options": ("accuracy", "log_loss", "brier"),
    "number": ("coverage", "absolute_error", "crps"),
}
"""The last of each is the proper score by which changes are judged."""


class NumberScores(Metrics, frozen=True):
    """Those of yes or no are all None."""

    crps: float | None
    """In the number's unit."""
    coverage: float | None
    """The share of the numbers within their 90% intervals."""
    absolute_error: float | None
    """The mean, of the medians."""


@dataclass(frozen=True, eq=False)
class Judge:
    """Probabilities have shape (items, outcomes), with NaN where unscored. Intervals resample `groups`, or items."""

    outcomes: Outcomes
    answers: Floats
    """As a `Dataset` has them."""
    groups: Ints | None = None

    @property
    def places(self) -> Ints:
        """Of the outcomes that came true."""
        return self.outcomes.bin_of(self.answers) if isinstance(self.outcomes, Range) else self.answers.astype(np.int64)

    def scores(self, probabilities: Floats) -> Metrics:
        if self.outcomes.kind == "yes_no":
            return score(self.answers, probabilities[:, YES])
        scored = ~np.isnan(probabilities[:, 0])
        means = {
            name: own[scored].mean() if scored.any() else None for name, own in self._by_item(probabilities).items()
        }
        values = dict.fromkeys(Metrics.model_fields) | means | {"scored": scored.mean(), "items": len(scored)}
        return (NumberScores if self.outcomes.kind == "number" else Metrics).model_validate(values)

    def interval(self, probabilities: Floats, metric: AnyMetric) -> Interval | None:
        if self.outcomes.kind == "yes_no":
            return metric_interval(self.answers, probabilities[:, YES], cast(Metric, metric), self.groups)
        return self._interval_of(self._by_item(probabilities)[metric])

    def gap(self, first: Floats, second: Floats, metric: AnyMetric) -> Interval | None:
        """The first's score less the second's, on the items that both scored."""
        if self.outcomes.kind == "yes_no":
            return paired_interval(self.answers, first[:, YES], second[:, YES], cast(Metric, metric), self.groups)
        return self._interval_of(self._by_item(first)[metric] - self._by_item(second)[metric])

    def _interval_of(self, values: Floats) -> Interval | None:
        scored = ~np.isnan(values)
        if scored.sum() < 2:
            return None
        return interval(values[scored], None if self.groups is None else self.groups[scored])

    def _by_item(self, probabilities: Floats) -> dict[AnyMetric, Floats]:
        unscored = np.isnan(probabilities[:, 0])
        filled = np.where(unscored[:, None], 1 / self.outcomes.count, probabilities)
        if isinstance(self.outcomes, Range):
            values = _of_numbers(self.answers, self.outcomes.quantiles(filled, LEVELS))
        else:
            values = _of_options(self.places, filled)
        return {metric: np.where(unscored, np.nan, own) for metric, own in values.items()}


def _of_options(places: Ints, probabilities: Floats) -> dict[AnyMetric, Floats]:
    """A tie for the likeliest shares the credit."""
    given, highest = probabilities[np.arange(len(places)), places], probabilities.max(axis=1)
    return {
        "accuracy": (given == highest) / (probabilities == highest[:, None]).sum(axis=1),
        "brier": summed_brier(places, probabilities),
        "log_loss": log_losses(places, probabilities),
    }


def _of_numbers(numbers: Floats, quantiles: Floats) -> dict[AnyMetric, Floats]:
    return {
        "crps": crps(numbers, quantiles),
        "coverage": covered(numbers, quantiles),
        "absolute_error": absolute_errors(numbers, quantiles),
    }
