"""What moved the bots: an item's values against typical ones, and the words in its text."""

from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from hybridmarket.bots.arrays import Floats, Ints
from hybridmarket.bots.ensemble.population import Ensemble, NumberEnsemble
from hybridmarket.bots.explaining.profile import TYPICAL_VALUES
from hybridmarket.bots.model import Model
from hybridmarket.bots.text.words import WordReader

REASONS = 5
WORDS = 10
_COLUMNS_TRIED = 16
_LONGEST_VALUE = 80


class Reason(BaseModel, frozen=True):
    feature: str
    value: str | None
    effect: float
    """How far this value moves the forecast, against typical values.

    It is in percentage points towards yes or the leading option or, for a number, in its own unit.
    """


class WordPlace(BaseModel, frozen=True):
    """`text[start:end]` of the item's text as given, counted in Unicode code points."""

    start: int
    end: int


class Word(BaseModel, frozen=True):
    feature: str
    word: str
    weight: float
    """What it adds to its reader's log odds of yes or of the leading option, or to a number's standard score."""
    places: list[WordPlace]


def trial_count(model: Model) -> int:
    return len(_columns_tried(model)) * TYPICAL_VALUES + len(model.texts)


def effects(model: Model, cells: Floats, leading: Ints) -> Floats:
    """Shape (items, features): the forecast, less its mean with that feature set to values typical of training.

    A typical text says nothing either way. `leading` is each item's likeliest option, or 0.
    """
    trials: list[tuple[int, Any, float, float]] = [
        (column, column, value, count / TYPICAL_VALUES)
        for column in _columns_tried(model)
        for value, count in zip(*np.unique(model.profile.typical[:, column], return_counts=True), strict=True)
    ]
    own = len(model.encoder.columns)
    read_from = np.repeat(
        [each.column for each in model.readings], np.array([each.width for each in model.readings], int)
    )
    trials += [(own + n, own + np.flatnonzero(read_from == name), 0, 1) for n, name in enumerate(model.texts)]
    altered = np.repeat(cells[:, None], 1 + len(trials), axis=1)
    for number, (_, places, value, _) in enumerate(trials, 1):
        altered[:, number, places] = value
    leans = model.in_blocks(lambda inputs: _leans(model, inputs), altered.reshape(-1, cells.shape[1]))
    leans = leans.reshape(*altered.shape[:2], -1)[np.arange(len(cells)), :, leading]
    moved = np.zeros((len(cells), len(model.features)))
    for number, (feature, _, _, weight) in enumerate(trials, 1):
        moved[:, feature] += weight * (leans[:, 0] - leans[:, number])
    return moved


def reasons(model: Model, values: np.ndarray, moved: Floats) -> list[Reason]:
    """Of one item. Effects are rounded to about a thousandth of what a forecast can span."""
    population = model.population
    span = population.scale.usual_width if isinstance(population, NumberEnsemble) else 100
    rounded = moved.round(3 - int(np.ceil(np.log10(span))))
    return [
        Reason(feature=model.features[column], value=shown(values[column]), effect=rounded[column])
        for column in np.argsort(-np.abs(moved), kind="stable")[:REASONS]
        if rounded[column]
    ]


def words(model: Model, values: np.ndarray, leading: int) -> list[Word]:
    """The words of one item that weigh most, either way."""
    found = []
    for reading in model.readings:
        text = values[model.features.index(reading.column)]
        if isinstance(reading.reader, WordReader) and isinstance(text, str):
            for word, (scores, places) in reading.reader.by_word(text).items():
                weight = scores[leading] - (np.delete(scores, leading).mean() if len(scores) > 1 else 0)
                found.append((round(weight, 2), reading.column, word, places))
    found.sort(key=lambda each: -abs(each[0]))
    return [
        Word(feature=column, word=word, weight=weight, places=[WordPlace(start=start, end=end) for start, end in spans])
        for weight, column, word, spans in found[:WORDS]
        if weight
    ]


def shown(value: str | float | pd.Timestamp) -> str | None:
    if isinstance(value, pd.Timestamp):
        return str(value.round("s")).removesuffix(" 00:00:00")
    if isinstance(value, str):
        return value if len(value) <= _LONGEST_VALUE else value[: _LONGEST_VALUE - 1] + "…"
    return None if pd.isna(value) else f"{value:.10g}"


def _leans(model: Model, inputs: Floats) -> Floats:
    population = model.population
    if isinstance(population, NumberEnsemble):
        return population.quantiles(inputs, np.array([0.5]))
    if isinstance(population, Ensemble):
        # Kelly bots settle at their weighted belief, which spares the markets and their rounding to whole shares.
        return np.tensordot(population.beliefs(inputs), 100 * population.money, (1, 0))
    return 100 * np.nan_to_num(model.prices(population.bots(inputs)), nan=0.5)


def _columns_tried(model: Model) -> Ints:
    """An ensemble's most relevant columns. Ellipsoids start out heeding all alike."""
    return np.argsort(-model.profile.relevance, kind="stable")[: _COLUMNS_TRIED if model.preset == "balanced" else None]
