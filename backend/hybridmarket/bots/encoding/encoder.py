"""From a table's columns to the matrix that bots read.

A table first becomes *cells*, one float a column: the number itself, a date's day, a category's position, or
NaN. Each column then spreads its cells over one or more *inputs*, which are finite and on a common scale.
"""

from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field, model_validator

from hybridmarket.bots.arrays import Floats, Ints, logit, require, require_array
from hybridmarket.bots.encoding.curves import EMPTY_FLAG, Curve, Curves
from hybridmarket.data import FeatureKind
from hybridmarket.data.columns.features import as_feature, match_columns, number_columns
from hybridmarket.data.reading.cells import Cells, cell_refusal
from hybridmarket.data.words import value_key

Items = pd.DataFrame | list[dict[str, Any]]
"""Columns are matched by name, whatever their order, case and padding. Other columns are ignored."""


class Encoded(NamedTuple):
    """Items that are a model's cells already. pandas would spend longer on one of them than the bots do."""

    cells: Floats


EPOCH = pd.Timestamp("1970-01-01")


def names_by_place(count: int) -> list[str]:
    """For the columns of an array."""
    return [f"x{number}" for number in range(count)]


def as_numbers(values: "pd.Series[Any]") -> Floats:
    """Numbers as they are, and dates as days since `EPOCH`."""
    return ((values - EPOCH) / pd.Timedelta(days=1) if values.dtype.kind == "M" else values).to_numpy(float)


class _Stored(BaseModel, frozen=True, allow_inf_nan=False, extra="forbid"):
    name: str


class Number(_Stored, frozen=True):
    """A rising curve through (knots, heights), with empty cells at 0 and perhaps flagged."""

    kind: Literal["number", "date"] = "number"
    knots: list[float] = Field(min_length=1)
    heights: list[float]
    slope: float = 0.0
    """Of the curve beyond its outer knots."""
    flags_empty: bool = False

    @model_validator(mode="after")
    def _check(self) -> Self:
        require(len(self.knots) == len(self.heights), "a column's curve is broken")
        return self

    @property
    def width(self) -> int:
        return 1 + self.flags_empty

    def cells(self, values: "pd.Series[Any]") -> Floats:
        return as_numbers(as_feature(values, self.kind))

    def curves(self) -> list[Curve]:
        return [Curve(self.knots, self.heights, self.slope), *[EMPTY_FLAG] * self.flags_empty]


class Forecast(_Stored, frozen=True):
    """Someone else's probability of yes, as half its log odds and a flag for where it is empty."""

    kind: Literal["forecast"] = "forecast"

    @property
    def width(self) -> int:
        return 2

    def cells(self, values: "pd.Series[Any]") -> Floats:
        values = as_feature(values, "number")
        numbers = values.to_numpy(float)
        if (outside := (numbers < 0) | (numbers > 1)).any():
            raise cell_refusal(values, int(outside.argmax()), "not_a_probability", "is not a probability from 0 to 1")
        return numbers

    def curves(self) -> list[Curve]:
        """Of the cell's log odds."""
        return [Curve(slope=0.5), EMPTY_FLAG]


class Category(_Stored, frozen=True):
    """Levels, commonest first. The first few have a flag each; `summaries` speak for all of them."""

    kind: Literal["category"] = "category"
    levels: list[str]
    flags: list[tuple[float, float]]
    """The input's value for other levels, and for the flagged one."""
    flags_empty: bool = False
    summaries: list[list[float]] = []
    """Inputs that give each level a number; any other level gets 0."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        require(len(set(self.levels)) == len(self.levels), "a column repeats a level")
        require(all(len(values) == len(self.levels) for values in self.summaries), "a column is broken")
        return self

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {level: position for position, level in enumerate(self.levels)}

    @property
    def width(self) -> int:
        return len(self.flags) + self.flags_empty + len(self.summaries)

    def cells(self, values: "pd.Series[Any]") -> Floats:
        """Positions among the levels: -1 for one that training never saw."""
        seen = Cells(values)
        return np.array([*(self._positions.get(value_key(each), -1) for each in seen.values), np.nan])[seen.codes]

    def curves(self) -> list[Curve]:
        return [
            *(Curve((n - 1, n, n + 1), (off, on, off), if_empty=off) for n, (off, on) in enumerate(self.flags)),
            *[EMPTY_FLAG] * self.flags_empty,
            *(Curve(range(-1, len(values)), [0, *values]) for values in self.summaries),
        ]


Column = Annotated[Number | Forecast | Category, Field(discriminator="kind")]


class Encoder(BaseModel, frozen=True):
    columns: list[Column]

    @cached_property
    def owners(self) -> Ints:
        """The column that each input comes from."""
        return np.repeat(np.arange(len(self.columns)), np.array([each.width for each in self.columns], int))

    @property
    def kinds(self) -> dict[str, FeatureKind]:
        return {each.name: "number" if each.kind == "forecast" else each.kind for each in self.columns}

    def cells(self, items: Items) -> Floats:
        """Shape (items, columns)."""
        frame, names = match_columns(items, [column.name for column in self.columns])
        cells, numbers = np.empty((len(names), len(frame))), self._places["number"]
        cells[numbers] = number_columns(frame, [names[place] for place in numbers])
        for place, column in enumerate(self.columns):
            if column.kind != "number":
                cells[place] = column.cells(frame[names[place]])
        return cells.T

    def inputs(self, cells: Floats) -> Floats:
        """Shape (items, inputs)."""
        if forecasts := self._places["forecast"]:
            cells = cells.copy("K")
            cells[:, forecasts] = logit(cells[:, forecasts], margin=0.01)
        return self._curves.heights(cells)

    def transform(self, items: Items) -> Floats:
        return self.inputs(self.cells(items))

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        return {
            kind: [n for n, each in enumerate(self.columns) if each.kind == kind] for kind in ("number", "forecast")
        }

    @cached_property
    def _curves(self) -> Curves:
        return Curves([curve for column in self.columns for curve in column.curves()], self.owners)

    def check_cells(self, cells: Floats, rows: int) -> None:
        """Require that cells from a model file are ones that these columns could have given."""
        require_array(np.where(np.isnan(cells), 0, cells), np.float64, rows, len(self.columns))
        for column, own in zip(self.columns, cells.T, strict=True):
            if isinstance(column, Category):
                require(not ((own < 0) | (own >= len(column.levels))).any(), "a case has an unknown level")
