"""Training a model again on what has happened since, and keeping the result only if it is no worse."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hybridmarket import data
from hybridmarket.bots.arrays import Floats
from hybridmarket.bots.folds import FOLDS
from hybridmarket.bots.model import Model
from hybridmarket.bots.outcomes import Options, Range
from hybridmarket.bots.progress import Progress, stage
from hybridmarket.bots.scoring import LEVELS, crps, summed_brier
from hybridmarket.bots.text.pretrained import installed_encoders
from hybridmarket.bots.validation import hold_out
from hybridmarket.errors import Refusal
from hybridmarket.models.training import fit

SHORTEST_MEMORY = 60
"""Bots that forget still learn from this many outcomes."""
FEWEST_TESTS = 10
_STANDARD_ERRORS = 2


@dataclass(frozen=True)
class History:
    """A table's rows, and then a study's outcomes in the order that they became known."""

    features: pd.DataFrame
    answers: Floats
    """1 or 0, the option's place, or the number."""
    groups: NDArray[np.intp]
    outcomes: int
    """How many of the rows are the study's."""
    is_test: NDArray[np.bool_]
    """Recent outcomes that the present model never learned from."""

    def latest(self, rows: int) -> Self:
        kept = slice(len(self.answers) - rows, None)
        outcomes = min(rows, self.outcomes)
        return type(self)(self.features[kept], self.answers[kept], self.groups[kept], outcomes, self.is_test[kept])


@dataclass(frozen=True)
class Retrained:
    values: dict[str, Any]
    """Of the model's row."""
    rows: int
    """It learned from this many of the history's last."""


def retrain(model: Model, roles: data.Roles, history: History, progress: Progress) -> Retrained:
    """Refuses, with both scores, if the new bots would do worse than `model` on the tests.

    They learn from everything, unless recent outcomes alone do better by more than noise: then the rule has changed.
    """
    tests = int(history.is_test.sum())
    if tests < FEWEST_TESTS:
        raise Refusal("too_few_rows", f"{tests} new outcomes are too few to tell a better model from a worse one.")
    recent = {max(SHORTEST_MEMORY, history.outcomes // 2), max(SHORTEST_MEMORY, tests)}
    first_test = len(history.answers) - int(history.is_test.argmax())
    shorter = {max(min(rows, history.outcomes), first_test) for rows in recent} - {len(history.answers)}
    parts = len(shorter) + 2
    best, losses = history, _out_of_fold(model, history, stage(progress, 0, parts))
    for number, rows in enumerate(sorted(shorter, reverse=True), 1):
        try:
            theirs = _out_of_fold(model, history.latest(rows), stage(progress, number, parts))
        except Refusal:  # So few may all have had one outcome.
            continue
        if (gain := losses - theirs).mean() > _STANDARD_ERRORS * gain.std(ddof=1) / np.sqrt(tests):
            best, losses = history.latest(rows), theirs

    present = _losses(model, history.features[history.is_test], history.answers[history.is_test]).mean()
    score = "CRPS" if isinstance(model.outcomes, Range) else "Brier score"
    compared = (
        f"On {tests:,} recent outcomes, the retrained bots' {score} out of fold was {losses.mean():.3g}, "
        f"against {present:.3g} for those before."
    )
    if losses.mean() > present:
        raise Refusal("not_better", compared)
    if best is not history:
        compared += f" They learned from the last {best.outcomes:,} outcomes alone, since older rows did harm."
    trained = stage(progress, parts - 1, parts)
    values = fit(
        _as_dataset(model, roles, best),
        preset=model.preset,
        seed=model.seed,
        hold_out=0,
        encoder=_encoder(model),
        progress=trained,
    )
    values["report"]["notes"].insert(0, compared)
    return Retrained(values, len(best.answers))


def _out_of_fold(model: Model, history: History, progress: Progress) -> Floats:
    """Each test's loss under bots that learned from all the other rows but a fifth of the tests."""
    labels, outcomes = history.answers, model.outcomes
    if isinstance(outcomes, Options):
        labels = np.eye(len(outcomes.names))[labels.astype(int)]
    options: dict[str, Any] = {"outcomes": outcomes, "preset": model.preset, "seed": model.seed}
    options["sentence_encoder"] = _encoder(model)
    options["groups"] = history.groups if len(set(history.groups)) < len(labels) else None
    folds, losses = np.where(history.is_test, history.is_test.cumsum() % FOLDS, -1), np.zeros(len(labels))
    for number in range(FOLDS):
        fold = hold_out(history.features, labels, folds == number, progress=stage(progress, number, FOLDS), **options)
        losses[fold.rows] = _losses(fold.model, fold.items, history.answers[fold.rows])
    return losses[history.is_test]


def _encoder(model: Model) -> str | None:
    """An uploaded file must not choose what the server downloads."""
    return model.sentence_encoder if model.sentence_encoder in installed_encoders() else None


def _losses(model: Model, features: pd.DataFrame, answers: Floats) -> Floats:
    if isinstance(model.outcomes, Range):
        return crps(answers, model.quantiles(features, LEVELS))
    said = np.nan_to_num(model.predict(features), nan=0.5)
    return (said - answers) ** 2 if said.ndim == 1 else summed_brier(answers, said)


def _as_dataset(model: Model, roles: data.Roles, history: History) -> data.Dataset:
    rows, ids = history.features, [str(number) for number in range(len(history.answers))]
    groups = np.unique(history.groups, return_inverse=True)[1] if len(set(history.groups)) < len(ids) else None
    features, texts = rows.drop(columns=model.texts), rows[model.texts]
    return data.Dataset(rows, features, texts, history.answers.astype(float), ids, groups, [], roles, [])
