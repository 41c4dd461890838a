"""Labels that are one of several options or a number, and telling those from yes or no."""

import difflib

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hybridmarket.data.columns.features import as_feature
from hybridmarket.data.columns.labels import LabelKind, count_classes, is_undecided, label_candidates, label_choices
from hybridmarket.data.columns.roles import is_id_name, kind_of
from hybridmarket.data.reading.cells import Cells
from hybridmarket.data.words import listing, value_key, yes_no
from hybridmarket.errors import Refusal

_FEW_CLASSES = 10
_MANY_CLASSES = 30
_FEWEST_ROWS = 20  # Among fewer, a true option may well occur once.
_MOST_TYPOS = 5


def guess_any_label(frame: pd.DataFrame) -> str:
    """The first of `label_candidates` that holds answers. Yes or no comes first."""
    likely = label_candidates(frame)
    classes = {name: count_classes(frame[name]) for name in likely}
    for name in sorted(classes, key=lambda name: classes[name] != 2):
        if classes[name] > 1 and not is_id_name(name) and kind_of(frame[name]) in ("number", "category"):
            return name
    raise Refusal("no_label", f"Name the label column: the last one, {likely[-1]!r}, holds no answers.")


def require_one_kind(kind: LabelKind | None) -> None:
    """For a label that has a value named as yes or as no."""
    if kind not in (None, "yes_no"):
        raise Refusal("two_kinds", f"A positive value makes the label yes or no, so its kind cannot be {kind!r}.")


def guess_kind(column: pd.Series) -> LabelKind:
    """Whole numbers are classes if they are few, or if they count from 0 or 1 and are about equally common."""
    if count_classes(column) <= 2 or _has_slips(_keys(column).value_counts()):
        return "yes_no"
    if kind_of(column) != "number":
        return "options"
    values, rows = np.unique(pd.Series(read_numbers(column)).dropna(), return_counts=True)
    if (values != values.round()).any() or len(values) > min(_MANY_CLASSES, rows.sum() / 3):
        return "number"
    are_codes = values[0] in (0, 1) and np.ptp(values) < len(values) and rows.max() <= 3 * rows.min()
    return "options" if len(values) <= _FEW_CLASSES or are_codes else "number"


def _has_slips(counts: pd.Series) -> bool:
    """Whether it is yes or no but for a few cells, which reading it as such points out."""
    rows, answers = counts.sum(), {key: yes_no(key) for key in counts.index[:_FEW_CLASSES]}
    usual = list(counts.index[:2])
    are_answers = all(answers[key] is not None for key in usual)
    if are_answers and not "".join(usual).isdigit():
        usual = [key for key, answer in answers.items() if answer is not None]
        return bool(counts.drop(usual).sum() <= max(1, rows // 20))
    others = counts.iloc[2:]
    if others.sum() <= max(rows // 100, are_answers and rows >= _FEWEST_ROWS):
        return True
    few = rows >= _FEWEST_ROWS and others.sum() <= min(rows // 20, _MOST_TYPOS)
    return bool(few) and all(key.isalpha() and difflib.get_close_matches(key, usual, 1, 0.74) for key in others.index)


def describe_kind(column: pd.Series, kind: LabelKind, options: list[str]) -> str:
    read_as = "a quantity" if kind == "number" else f"{len(options)} options: {listing(options)}"
    other = "'options'" if kind == "number" else "'number'"
    choice = f" To change that, give {other} as its kind." if _are_whole(column) else ""
    return f"The label {listing([column.name])} is read as {read_as}.{choice}"


def choose_options(column: pd.Series) -> list[str]:
    """Each as it is first written, in the order of the alphabet or, if they are numbers, of size."""
    options = [value for value in label_choices(column) if not is_undecided(value_key(value))]
    name = listing([column.name])
    if len(options) < 3:
        raise Refusal("few_options", f"The label {name} has only {listing(options)}; options come in three or more.")
    if kind_of(column) == "date" or len(options) > max(_FEW_CLASSES, column.count() / 2):
        raise Refusal("many_classes", f"The label {name} hardly repeats a value, so bots cannot learn it as options.")
    if kind_of(column) == "number" and Cells(written := pd.Series(options)).are_numbers():
        return [options[place] for place in Cells(written).numbers(".").argsort()]
    return sorted(options, key=value_key)


def read_options(column: pd.Series, options: list[str]) -> NDArray[np.float64]:
    """Each row's place among the options; NaN where it has none."""
    places = {value_key(option): float(place) for place, option in enumerate(options)}
    return np.asarray(_keys(column).map(places), np.float64)


def read_numbers(column: pd.Series) -> NDArray[np.float64]:
    """NaN where the cell is empty, or says that the number is not known yet."""
    known = column if column.dtype.kind in "biuf" else column.where(_keys(column).notna())
    return as_feature(known, "number").to_numpy(np.float64)


def _keys(column: pd.Series) -> pd.Series:
    keys = Cells(column, places=True).text(value_key)
    return keys.mask(keys.isin([key for key in keys.dropna().unique() if is_undecided(key)]))


def _are_whole(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" and bool((column.dropna() % 1 == 0).all())
