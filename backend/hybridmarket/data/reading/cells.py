"""One column's cells, and the numbers or text that they hold."""

from collections.abc import Callable
from decimal import Decimal
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hybridmarket.data.reading.numerals import MARKS, NO_NUMBER, Mark, is_code, read_bound, read_clock, read_number
from hybridmarket.data.reading.places import na_is_a_place
from hybridmarket.data.words import EMPTY, listing, spell, value_key, yes_no
from hybridmarket.errors import Refusal


class Cells:
    """A column as its distinct values, so that each is looked at once however often it occurs.

    With `places`, NA is a value where it stands among the codes of places. Bots go without: an item that comes alone
    has no column to tell by, and must look to them as it did in training.
    """

    def __init__(self, column: pd.Series, *, places: bool = False) -> None:
        self.column = column
        try:
            codes, distinct = pd.factorize(column.to_numpy(dtype=object))
        except TypeError:  # Lists and dicts cannot be hashed.
            raise TypeError(
                f"Each argument must be a string or a number, but column {column.name!r} holds others."
            ) from None
        cells = [spell(cell) if isinstance(cell, str) else cell for cell in distinct]
        kept = [not (isinstance(cell, str) and len(cell) < 5 and cell.lower() in EMPTY) for cell in cells]
        if places and "NA" in cells and na_is_a_place(cells):
            kept = [keep or cell == "NA" for cell, keep in zip(cells, kept, strict=True)]
        self.values: list[object] = [cell for cell, keep in zip(cells, kept, strict=True) if keep]
        self.codes: NDArray[np.intp] = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1).astype(np.intp)[codes]
        """Each row's place in `values`; -1 where it is empty."""

    def text(self, convert: Callable[[object], str] = spell) -> pd.Series:
        values = np.array([*map(convert, self.values), np.nan], dtype=object)
        return pd.Series(values[self.codes], index=self.column.index, name=self.column.name, dtype="str")

    def reading(self, mark: Mark) -> NDArray[np.float64]:
        """Each distinct value as a number with this decimal mark; NaN where it is none."""
        return self._readings[MARKS.index(mark), :]

    @cached_property
    def _readings(self) -> NDArray[np.float64]:
        readings = np.full((2, len(self.values)), np.nan)
        for place, value in enumerate(self.values):
            if isinstance(value, str):
                point = read_number(value, ".")
                marked = "." in value or "," in value or not value.isascii()
                readings[:, place] = point, read_number(value, ",") if marked else point
            elif isinstance(value, Real | Decimal | np.bool_) and not _is_huge(value):
                readings[:, place] = float(value)
        return np.where(np.isfinite(readings), readings, np.nan)

    @cached_property
    def words(self) -> NDArray[np.intp]:
        """The places of the values that are neither numbers nor a way of saying that there is none."""
        places = np.flatnonzero(np.isnan(self._readings).all(axis=0))
        return places[[value_key(self.values[place]) not in NO_NUMBER for place in places]]

    @cached_property
    def bounds(self) -> dict[int, str]:
        """The number in each bound, by its place. There are none where <5 and >5 would become one value."""
        found = {int(place): bound for place in self.words if (bound := read_bound(spell(self.values[place])))}
        if len(set(found.values())) > len({number for _, number in found.values()}):
            return {}
        return {place: number for place, (_, number) in found.items()}

    @property
    def n_numbers(self) -> int:
        return int((~np.isnan(self._readings)).any(axis=0).sum())

    def are_numbers(self) -> bool:
        """Whether numbers would keep all that the cells say."""
        first = self.values[:50]  # Most text gives itself away at once.
        if len(first) < len(self.values) and len(Cells(pd.Series(first, dtype=object)).words):
            return False
        if any(isinstance(value, bool) or (isinstance(value, str) and is_code(value)) for value in self.values):
            return False
        return not len(self.words) and self.n_numbers > 0

    def may_be_numbers(self) -> bool:
        """Whether there are numbers, and not too many words among them to be worth a closer look."""
        if len(self.values) > 1_000 and len(Cells(pd.Series(self.values[:100], dtype=object)).words) > 50:
            return False
        return self.n_numbers > 0

    def are_clock_times(self) -> bool:
        return bool(self.values) and all(read_clock(spell(value)) is not None for value in self.values)

    def are_yes_no(self) -> bool:
        answers = (value for value in self.values if value_key(value) not in NO_NUMBER)
        return all(yes_no(value) is not None for value in answers)

    def marks(self) -> list[Mark]:
        """The decimal marks with which every number in the column can be read."""
        readable = ~np.isnan(self._readings)
        return [mark for mark, fits in zip(MARKS, readable, strict=True) if (fits == readable.any(axis=0)).all()]

    def numbers(self, likely_mark: Mark | None) -> pd.Series:
        """The column as floats, with yes as 1, no as 0, a bound at its number and a time in seconds.

        `likely_mark` decides what 1,234 means.
        """
        marks = self.marks()
        point, comma = self._readings
        numbers = np.fmax(point, comma)
        if len(marks) == 1 or (marks and likely_mark):
            numbers = self.reading(marks[0] if len(marks) == 1 else likely_mark or ".").copy()
        elif len(twofold := np.flatnonzero(np.abs(point - comma) > 0)):
            place = twofold[0]
            raise self.refusal(
                place,
                "ambiguous_number",
                f"could be {spell(point[place])} or {spell(comma[place])}; save the table as xlsx, "
                "or without thousands separators and with another number of decimals",
            )
        for place in self.words:
            text = spell(self.values[place])
            answer = read_clock(text) if ":" in text else yes_no(text)
            if place in self.bounds:
                answer = Cells(pd.Series([self.bounds[int(place)]])).numbers(likely_mark or ".").iloc[0]
            if answer is None:
                raise self.refusal(place, "not_a_number", "is not a number; correct it or leave it empty")
            numbers[place] = answer
        return pd.Series(np.append(numbers, np.nan)[self.codes], index=self.column.index, name=self.column.name)

    def refusal(self, place: int | np.intp, code: str, problem: str) -> Refusal:
        """A refusal that points at the first cell with the value at `place`."""
        return cell_refusal(self.column, int(np.argmax(self.codes == place)), code, problem)


def _is_huge(value: object) -> bool:
    return isinstance(value, int) and value.bit_length() > 1000


def cell_refusal(column: pd.Series, position: int, code: str, problem: str) -> Refusal:
    row = f"{str(column.index.name or 'row').capitalize()} {column.index[position]}"
    value = "the empty cell" if pd.isna(column.iloc[position]) else listing([column.iloc[position]])
    return Refusal(code, f"{row}, column {listing([column.name])}: {value} {problem}.")
