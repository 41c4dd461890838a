"""Fitting an encoder to the training rows: the paper's way, or the ensemble's."""

from collections.abc import Collection
from typing import Any, Literal

import numpy as np
import pandas as pd

from hybridmarket.bots.arrays import Floats, Ints, logit
from hybridmarket.bots.encoding.encoder import Category, Column, Encoder, Forecast, Number, as_numbers
from hybridmarket.data import schema_of
from hybridmarket.errors import Refusal, TooLarge

KNOTS = 64
FLAGGED_LEVELS = 24
MAX_LEANS = 30
MAX_INPUT_CELLS = 100_000_000


def fit_standard(features: pd.DataFrame) -> Encoder:
    """The paper's encoding: z-scores of numbers and of each common level's flag. Empty cells are average."""
    if features.columns.empty:
        raise Refusal("no_features", "The paper's bots cannot read, and there is no other column to learn from.")
    columns: list[Column] = []
    for name, kind in schema_of(features).items():
        if kind in ("number", "date"):
            known = _known(features[name])
            unit = max(np.abs(known).max(), 1e-100)  # Squares of the numbers themselves could overflow.
            mean, spread = (known / unit).mean() * unit, (known / unit).std() * unit
            varies = known[0] < known[-1] and spread > 0
            columns.append(Number(name=name, kind=kind, knots=[mean], heights=[0], slope=1 / spread if varies else 0))
        else:
            levels, counts = _levels(features[name])
            shares = counts[:FLAGGED_LEVELS] / len(features)
            spreads = np.where(shares < 1, np.sqrt(shares * (1 - shares)), np.inf)
            flags = list(zip(-shares / spreads, (1 - shares) / spreads, strict=True))
            columns.append(Category(name=name, levels=levels, flags=flags or [(0, 0)]))
    return _bounded(columns, len(features))


def fit_robust(features: pd.DataFrame, leanings: Floats, forecasts: Collection[str] = ()) -> Encoder:
    """The ensemble's encoding. `forecasts` names the columns that hold outside probabilities.

    `leanings` are the labels, from 0 to 1, of shape (rows,) or (rows, options).
    """
    columns: list[Column] = []
    for name, kind in schema_of(features).items():
        if name in forecasts:
            columns.append(Forecast(name=name))
        elif kind in ("number", "date"):
            columns.append(_robust_number(name, kind, features[name]))
        else:
            columns.append(_robust_category(name, features[name], leanings))
    return _bounded(columns, len(features))


def training_inputs(encoder: Encoder, cells: Floats, leanings: Floats, fold: Ints) -> Floats:
    """The training rows' inputs. Levels are summarised from the other folds, so no row sees its own label."""
    inputs = np.ascontiguousarray(encoder.inputs(cells))
    ends = np.cumsum([column.width for column in encoder.columns])
    for column, own, end in zip(encoder.columns, cells.T, ends, strict=True):
        if isinstance(column, Category) and column.summaries:
            level = np.nan_to_num(own, nan=-1).astype(int)
            for rows in (fold == number for number in np.unique(fold)):
                summaries = _summaries(level[~rows], leanings[~rows], len(column.levels), len(level))
                inputs[rows, end - len(summaries) : end] = np.pad(summaries, [(0, 0), (0, 1)]).T[level[rows]]
    return inputs


def _bounded(columns: list[Column], rows: int) -> Encoder:
    width = sum(column.width for column in columns)
    if rows * width > MAX_INPUT_CELLS:
        raise TooLarge(
            "table_too_large",
            f"The table's {rows:,} rows have {width:,} inputs each once categories are spread out; "
            f"the limit is {MAX_INPUT_CELLS:,} in all.",
        )
    return Encoder(columns=columns)


def _robust_number(name: str, kind: Literal["number", "date"], values: "pd.Series[Any]") -> Number:
    """Halfway between a z-score, which keeps distances, and a rank's score, which tames skew and outliers."""
    known = _known(values)
    knots = np.unique(known[np.linspace(0, len(known) - 1, KNOTS).round().astype(int)])
    ranks = (np.searchsorted(known, knots) + np.searchsorted(known, knots, "right")) / (2 * len(known))
    heights = logit(ranks, margin=0.002) / 1.7
    if len(knots) > 2:
        tail = len(known) // 100
        tamed = known.clip(known[tail], known[-1 - tail]) / np.abs(knots).max()
        if tamed[0] < tamed[-1]:
            scores = (knots / np.abs(knots).max() - tamed.mean()) / tamed.std()
            heights = (heights + scores.clip(-4, 4)) / 2
    heights -= np.interp(known, knots, heights).mean()
    return Number(
        name=name, kind=kind, knots=knots.tolist(), heights=heights.tolist(), flags_empty=_often_empty(values)
    )


def _robust_category(name: str, values: "pd.Series[Any]", leanings: Floats) -> Category:
    levels, counts = _levels(values)
    flagged = int(np.clip((counts >= 3).sum(), 1, FLAGGED_LEVELS))
    summaries = []
    if len(levels) > FLAGGED_LEVELS // 2:
        summaries = _summaries(
            pd.Index(levels).get_indexer(pd.Index(values)), leanings, len(levels), len(leanings)
        ).tolist()
    return Category(
        name=name, levels=levels, flags=[(0, 1)] * flagged, flags_empty=_often_empty(values), summaries=summaries
    )


def _summaries(level: Ints, leanings: Floats, levels: int, table_rows: int) -> Floats:
    """Shape (leans + 1, levels): each level's lean towards each label, and how common it is."""
    counts = np.bincount(level[level >= 0], minlength=levels)
    leans = [_lean(level, labels, counts) for labels in leanings.reshape(len(level), -1).T[:MAX_LEANS]]
    return np.array([*leans, np.log1p(counts * table_rows / len(level)) / 3])


def _lean(level: Ints, labels: Floats, counts: Ints) -> Floats:
    """Each level's log odds against the whole table's, shrunk by empirical Bayes."""
    known = level >= 0
    rate = np.clip(labels.mean(), 1e-3, 1 - 1e-3)
    excess = np.bincount(level[known], labels[known] - rate, minlength=len(counts))
    # The correlation between two labels of one level, by moments, says how many rows the prior is worth.
    pairs = (counts * (counts - 1.0)).sum()
    together = (excess**2).sum() - ((labels[known] - rate) ** 2).sum()
    variance = max(labels.var(), 1e-3)
    correlation = np.clip(together / (max(pairs, 1) * variance), 0.005, 0.5)
    rates = rate + excess / (counts + 1 / correlation - 1)
    # Labels between 0 and 1 vary less than outcomes do, and their leans are stretched to match.
    lean: Floats = (logit(rates) - np.log(rate / (1 - rate))) * np.sqrt(rate * (1 - rate) / variance)
    return lean


def _known(values: "pd.Series[Any]") -> Floats:
    numbers = as_numbers(values)
    return np.sort(numbers[np.isfinite(numbers)]) if np.isfinite(numbers).any() else np.zeros(1)


def _levels(values: "pd.Series[Any]") -> tuple[list[str], Ints]:
    counts = values.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return [str(level) for level in counts.index], counts.to_numpy()


def _often_empty(values: "pd.Series[Any]") -> bool:
    return bool(values.isna().sum() >= 5)
