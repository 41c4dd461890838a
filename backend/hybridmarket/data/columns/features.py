"""Columns as bots see them, and matching other tables and items to those columns."""

import difflib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype, is_numeric_dtype

from hybridmarket.data.reading.cells import Cells, cell_refusal
from hybridmarket.data.reading.dates import read_dates
from hybridmarket.data.words import listing, name_key, value_key
from hybridmarket.errors import Refusal

FeatureKind = Literal["number", "date", "category", "text"]
Items = pd.DataFrame | Sequence[Mapping[str, object]]


def as_feature(column: pd.Series, kind: FeatureKind) -> pd.Series:
    """Floats for a number or duration, moments for a date, and text with case and spacing evened for a category.

    Free text stays as it was written, so that its words keep their places.
    """
    if kind == "text":
        written = column.astype("str")
        return written.where(Cells(column).codes >= 0)
    if kind == "category":
        return Cells(column).text(value_key)
    if kind == "date":
        return read_dates(column)
    if column.dtype.kind == "m":
        return pd.Series(column.dt.total_seconds())
    if not is_numeric_dtype(column):
        return Cells(column).numbers(column.attrs.get("decimal_mark", "."))
    numbers = column.astype(np.float64)
    infinite = np.isinf(numbers.to_numpy())
    if infinite.any():
        raise cell_refusal(column, int(infinite.argmax()), "not_a_number", "is not a finite number")
    return numbers


def schema_of(features: pd.DataFrame) -> dict[str, FeatureKind]:
    return {str(name): stored_kind(column) or "category" for name, column in features.items()}


def stored_kind(column: pd.Series) -> FeatureKind | None:
    """The kind of a column whose type settles it."""
    if is_numeric_dtype(column) or column.dtype.kind == "m":
        return "number"
    return "date" if column.dtype.kind == "M" else None


def conform(items: Items, schema: Mapping[str, FeatureKind]) -> pd.DataFrame:
    """The schema's columns of `items`, in its order."""
    frame, found = match_columns(items, list(schema))
    columns = {
        name: as_feature(frame[own], kind).array for (name, kind), own in zip(schema.items(), found, strict=True)
    }
    return pd.DataFrame(columns, index=frame.index)


def with_columns(frame: pd.DataFrame, columns: Mapping[Any, Any]) -> pd.DataFrame:
    """As `assign`, which cannot take a column called self."""
    changed = frame.copy(deep=False)
    for name, column in columns.items():
        changed[name] = column
    return changed


def match_columns(items: Items, names: list[str]) -> tuple[pd.DataFrame, list[str]]:
    """`items` as a table, and what it calls each of these columns, whatever their order, case and padding.

    A table must have every column. An item given as a mapping may leave some out, as empty.
    """
    frame = items if isinstance(items, pd.DataFrame) else _frame_of(items, names)
    given = dict.fromkeys(frame.columns.tolist())
    if all(name in given for name in names):
        return frame, names
    by_key = {name_key(name): name for name in given}
    if lacking := [name for name in names if name not in given and name_key(name) not in by_key]:
        raise Refusal("missing_column", f"The table lacks columns that the model needs: {listing(lacking)}.")
    return frame, [name if name in given else by_key[name_key(name)] for name in names]


def number_columns(frame: pd.DataFrame, names: list[str]) -> NDArray[np.float64]:
    """These columns as `as_feature` reads numbers, of shape (columns, rows).

    Those that hold nothing but numbers are taken together, since pandas spends longer on a column than on its cells.
    """
    places = {name: place for place, name in enumerate(frame.columns.tolist())}
    kinds = [each.kind if isinstance(each, np.dtype) else "" for each in frame.dtypes.tolist()]

    def block(wanted: tuple[str, ...], dtype: type) -> tuple[list[int], NDArray[Any]]:
        ours = [number for number, name in enumerate(names) if kinds[places[name]] in wanted]
        theirs = [places[names[number]] for number in ours]
        if not ours:
            return ours, np.empty((0, len(frame)))
        return ours, (frame if theirs == [*range(len(kinds))] else frame.take(theirs, axis=1)).to_numpy(dtype).T

    # A column that is unread is as good as one with an infinity, which `as_feature` refuses.
    numbers = np.full((len(names), len(frame)), np.inf)
    stored, values = block(("f", "i", "u", "b"), float)
    numbers[stored] = values
    for number, cells in zip(*block(("O",), object), strict=True):
        if infer_dtype(cells) in ("floating", "integer", "mixed-integer-float", "empty"):
            with suppress(OverflowError, TypeError):
                numbers[number] = cells.astype(float)
    for number in np.flatnonzero(np.isinf(numbers).any(axis=1)).tolist():
        numbers[number] = as_feature(frame[names[number]], "number")
    return numbers


def _frame_of(items: Sequence[Mapping[str, object]], names: list[str]) -> pd.DataFrame:
    values: list[object] = []
    spellings: dict[tuple[str, ...], list[Any]] = {}
    for number, item in enumerate(items, 1):
        given = tuple(item)
        if given not in spellings:
            spellings[given] = _match(given, names, number)
        values += map(item.get, spellings[given])
    try:
        hash(tuple(values))
    except TypeError:
        raise Refusal("bad_value", "An item's values must be numbers, text, true, false or null.") from None
    rows = np.fromiter(values, object, len(values)).reshape(len(items), len(names))
    index = pd.RangeIndex(1, len(rows) + 1, name="item")
    return pd.DataFrame(rows, index=index, columns=names, dtype=object)


def _match(given: tuple[str, ...], names: list[str], number: int) -> list[str | None]:
    """Which of an item's keys holds each column. A misspelt key must not pass as an empty value."""
    exact = set(given) & set(names)
    spare = {name_key(key): key for key in given if key not in exact}
    keys = [name if name in exact else spare.pop(name_key(name), None) for name in names]
    if given and all(key is None for key in keys):
        raise Refusal("missing_column", f"Item {number} has none of the model's columns: {listing(names)}.")
    for name, key in zip(names, keys, strict=True):
        if key is None and (near := difflib.get_close_matches(name_key(name), spare, 1, 0.75)):
            raise Refusal(
                "missing_column",
                f"Item {number} has {listing([spare[near[0]]])} but not {listing([name])}; "
                "correct the name, or give it as null.",
            )
    return keys


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows as JSON would hold them: plain Python values, with None for an empty cell."""
    present = frame.notna() & ~frame.isin([np.inf, -np.inf])
    names = [str(name) for name in frame.columns]
    rows = frame.astype(object).where(present, None).to_numpy().tolist()
    return [dict(zip(names, row, strict=True)) for row in rows]
