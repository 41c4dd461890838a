"""Judging bots on rows that they never saw. Everything that is learned, is learned inside the folds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import BaseModel, Field

from hybridmarket.bots.arrays import Floats, Ints
from hybridmarket.bots.explaining.doubt import ReferralPoint, referral_curve
from hybridmarket.bots.folds import FOLDS, split
from hybridmarket.bots.labels import Labels
from hybridmarket.bots.metrics import CalibrationBin, Metrics, calibration, score
from hybridmarket.bots.model import Model
from hybridmarket.bots.outcomes import Kind, Outcomes, YesNo
from hybridmarket.bots.progress import Progress, stage
from hybridmarket.bots.scoring import LEVELS, NumberMetrics, OptionMetrics, score_numbers, score_options
from hybridmarket.bots.skill import beats_guessing
from hybridmarket.engine import Bots
from hybridmarket.errors import Refusal


@dataclass(frozen=True)
class Fold:
    """Some rows, and a model trained on all the others."""

    rows: Ints
    items: pd.DataFrame
    model: Model

    @cached_property
    def bots(self) -> Bots:
        return self.model.bots(self.items)


@dataclass(frozen=True)
class OutOfFold:
    folds: list[Fold]

    @cached_property
    def probabilities(self) -> Floats:
        """Each row's prices with only bots in the market; NaN where none traded."""
        return np.concatenate([fold.model.predict(fold.items) for fold in self.folds])[self._order]

    def quantiles(self, levels: ArrayLike) -> Floats:
        """Shape (rows, levels), for a number."""
        return np.concatenate([fold.model.quantiles(fold.items, levels) for fold in self.folds])[self._order]

    @cached_property
    def bots(self) -> list[Bots]:
        """Each row's bots."""
        by_fold = [fold.bots[item] for fold in self.folds for item in range(len(fold.rows))]
        return [by_fold[position] for position in self._order]

    @property
    def _order(self) -> Ints:
        return np.argsort(np.concatenate([fold.rows for fold in self.folds]))


class _Evaluation(BaseModel, frozen=True):
    has_skill: bool = Field(True, exclude=True)
    """Whether the bots beat guessing. A stored report has a note in its place."""


class Evaluation(_Evaluation, frozen=True):
    metrics: Metrics
    calibration: list[CalibrationBin]
    referral: list[ReferralPoint]


class OptionsEvaluation(_Evaluation, frozen=True):
    metrics: OptionMetrics
    calibration: list[CalibrationBin]
    """Of every option's probability."""
    referral: list[ReferralPoint]


class NumberEvaluation(_Evaluation, frozen=True):
    metrics: NumberMetrics
    calibration: list[CalibrationBin]
    """How often the number was at most its quantile, at each level."""


def out_of_fold(
    features: pd.DataFrame,
    labels: Any,
    *,
    outcomes: Kind | Outcomes = "yes_no",
    groups: ArrayLike | None = None,
    folds: int = FOLDS,
    seed: int = 0,
    progress: Progress | None = None,
    **options: Any,
) -> OutOfFold:
    """Train a model without each fold. All have the same options or bins. `options` go to `train`."""
    truth = Labels.read(labels, outcomes)
    fold = split(truth.values, groups=groups, folds=folds, seed=seed)
    options |= {"outcomes": truth.outcomes, "groups": groups, "seed": seed}
    return OutOfFold(
        [
            hold_out(features, truth.values, fold == number, progress=stage(progress, number, folds), **options)
            for number in range(folds)
        ]
    )


def hold_out(features: pd.DataFrame, labels: Any, held: np.ndarray, **options: Any) -> Fold:
    """Train a model on all rows but those where `held` is true. `options` go to `train`."""
    # Imported here so that reading an `Evaluation` does not load the learners.
    from hybridmarket.bots.training import train

    truth = Labels.read(labels, options.pop("outcomes", "yes_no"))
    seen = truth.values[~held]
    if truth.outcomes.kind != "number" and (seen == seen[0]).all():
        raise Refusal("one_class", "Cross-validation needs two classes, in at least two rows or groups each.")
    for name in ("groups", "weights"):
        if options.get(name) is not None:
            options[name] = np.asarray(options[name])[~held]
    return Fold(np.flatnonzero(held), features[held], train(features[~held], seen, outcomes=truth.outcomes, **options))


@overload
def cross_validate(
    features: pd.DataFrame, labels: Any, *, outcomes: Literal["yes_no"] | YesNo = ..., **options: Any
) -> Evaluation: ...
@overload
def cross_validate(
    features: pd.DataFrame, labels: Any, *, outcomes: Kind | Outcomes, **options: Any
) -> Evaluation | OptionsEvaluation | NumberEvaluation: ...
def cross_validate(
    features: pd.DataFrame, labels: Any, *, outcomes: Kind | Outcomes = "yes_no", **options: Any
) -> Evaluation | OptionsEvaluation | NumberEvaluation:
    """Score the out-of-fold forecasts, pooled over the folds. `options` go to `out_of_fold`.

    A label between 0 and 1 is learned from, but is no outcome, so its row is not scored.
    """
    read = Labels.read(labels, outcomes)
    truth, result = read.values, out_of_fold(features, read.values, outcomes=read.outcomes, **options)
    if read.outcomes.kind == "number":
        quantiles = result.quantiles(LEVELS)
        shares = zip(LEVELS, (truth[:, None] <= quantiles).mean(axis=0), strict=True)
        return NumberEvaluation(
            has_skill=beats_guessing(truth, quantiles[:, len(LEVELS) // 2]),
            metrics=score_numbers(truth, quantiles),
            calibration=[CalibrationBin(forecast=level, observed=share, items=len(truth)) for level, share in shares],
        )
    known = ((truth == 0) | (truth == 1)).reshape(len(truth), -1).all(axis=1)
    truth, forecasts = truth[known], result.probabilities[known]
    bands, has_skill = calibration(truth.ravel(), forecasts.ravel()), beats_guessing(truth, forecasts)
    if truth.ndim == 1:
        return Evaluation(
            has_skill=has_skill,
            metrics=score(truth, forecasts),
            calibration=bands,
            referral=referral_curve(truth, forecasts),
        )
    if not known.any():
        raise Refusal("no_outcomes", "Scoring needs rows whose option is known, and these have only probabilities.")
    answers = truth.argmax(axis=1)
    return OptionsEvaluation(
        has_skill=has_skill,
        metrics=score_options(answers, forecasts),
        calibration=bands,
        referral=referral_curve(answers, forecasts),
    )
