"""What stands among numbers and is none: bounds such as <.05, and markers such as ND or -999."""

import re

import numpy as np
import pandas as pd

from hybridmarket.data.reading.cells import Cells
from hybridmarket.data.reading.numerals import NO_NUMBER, is_code, is_number
from hybridmarket.data.words import listing, spell, value_key, yes_no

_MOST_MARKERS = 3
_DATE_NAME = re.compile(r"(?<![a-z])(date|datum|day|timestamp)(?![a-z])", re.IGNORECASE)
_SENTINELS = (-99, -999, -9999, -99999)


def without_markers(cells: Cells) -> tuple[Cells, list[str]]:
    """A column of numbers with each bound at its value and its markers empty, and notes. Any other is left alone."""
    if not cells.may_be_numbers() or any(isinstance(value, str) and is_code(value) for value in cells.values):
        return cells, []
    rows = np.bincount(cells.codes + 1, minlength=len(cells.values) + 1)[1:]
    words = [int(place) for place in cells.words if place not in cells.bounds]
    # A word that stands once is more likely a slip, which is refused, and one with digits is a range or a code.
    markers = [place for place in words if rows[place] > 1 and _is_marker(cells.values[place])]
    are_numbers = cells.n_numbers > 20 or (cells.n_numbers > 5 and 2 * rows[words].sum() < rows.sum())
    if words and not (are_numbers and len(words) <= _MOST_MARKERS):
        return cells, []
    if not markers and not cells.bounds:
        return cells, []
    values = np.array([*cells.values, np.nan], dtype=object)
    name, notes = listing([cells.column.name]), []
    if cells.bounds:
        notes.append(f"In {name}, each bound is read as its number: {listing(values[list(cells.bounds)], 5)}.")
    if markers:
        notes.append(f"In {name}, these mark a missing number and are read as empty: {listing(values[markers])}.")
    values[markers] = np.nan
    values[list(cells.bounds)] = list(cells.bounds.values())
    return Cells(pd.Series(values[cells.codes], index=cells.column.index, name=cells.column.name, dtype=object)), notes


def without_sentinels(numbers: pd.Series) -> tuple[pd.Series, list[str]]:
    """Statistics packages write -999 or the like for a missing number, in a column that is never negative."""
    negative = numbers.to_numpy() < 0
    found = numbers.to_numpy()[negative]
    if len(found) < 2 or found[0] not in _SENTINELS or (found != found[0]).any():
        return numbers, []
    note = f"In {listing([numbers.name])}, {spell(found[0])} marks a missing number and is read as empty."
    return numbers.mask(negative), [note]


def notes_on_numbers(cells: Cells) -> list[str]:
    """What a column loses by being read as numbers, or as yes and no."""
    name, notes = listing([cells.column.name]), []
    texts = [value for value in cells.values if isinstance(value, str)]
    if emptied := [text for text in texts if not text[-1].isdigit() and value_key(text) in NO_NUMBER]:
        notes.append(f"In {name}, these are read as empty: {listing(emptied)}.")
    percents = [text for text in texts if text.endswith("%")]
    if percents and len(percents) < cells.n_numbers:
        notes.append(
            f"In {name}, only the numbers with a percent sign, like {listing(percents[:1])}, are divided by 100."
        )
    if len(signs := sorted(set(re.findall("[$€£¥₹]", "".join(texts))))) > 1:
        notes.append(f"In {name}, amounts in {listing(signs)} are read as if they were in one currency.")
    return notes


def are_day_counts(numbers: pd.Series) -> bool:
    """A spreadsheet saves a date that has lost its format as the days since 1900. These are from 1970 to 2064."""
    return bool(25_569 <= numbers.min() <= numbers.max() <= 60_000)


def notes_on_day_counts(numbers: pd.Series) -> list[str]:
    if not _DATE_NAME.search(str(numbers.name)) or not are_day_counts(numbers):
        return []
    return [
        f"{listing([numbers.name])} seems to hold a spreadsheet's dates as numbers of days, and is read as numbers."
    ]


def _is_marker(value: object) -> bool:
    return isinstance(value, str) and not re.search(r"\d", value) and yes_no(value) is None and not is_number(value)
