"""The one reader of users' tables."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from hybridmarket.data.cells import Cells
from hybridmarket.data.delimited import read_delimited
from hybridmarket.data.grid import Grid, too_many_cells
from hybridmarket.data.header import column_names
from hybridmarket.data.limits import MAX_BYTES, check_limit
from hybridmarket.data.numerals import Mark
from hybridmarket.data.words import name_key, spell
from hybridmarket.data.workbook import OLD_EXCEL_START, ZIP_START, read_workbook
from hybridmarket.errors import Refusal

_TOTALS = frozenset({"total", "totals", "grandtotal", "sum", "summe", "gesamt"})


def read_table(source: bytes | Path, text: Collection[str] = ()) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file, told apart by its content.

    Columns come back as numbers or as text, with NaN where a cell is empty; those named in `text`
    stay as written. The index is each row's number in the file, and `attrs["notes"]` lists
    anything that was passed over.
    """
    data = source if isinstance(source, bytes) else _read_bytes(source)
    check_limit(len(data), MAX_BYTES, "bytes")
    as_text = {name_key(name) for name in text}
    is_workbook = data.startswith((ZIP_START, OLD_EXCEL_START))
    grid = read_workbook(data) if is_workbook else read_delimited(data, as_text)
    cells, notes = _data_cells(grid)
    frame = _typed(cells, grid, as_text).rename_axis("row")
    if notes:
        frame.attrs["notes"] = notes
    return frame


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            check_limit(path.stat().st_size, MAX_BYTES, "bytes")
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refusal("unreadable_file", f"Cannot read {path}: {error.strerror}.") from error


def _data_cells(grid: Grid) -> tuple[pd.DataFrame, list[str]]:
    """The grid under its column names, without empty rows and columns, repeated headers or totals."""
    cells, header = grid.cells, grid.header
    notes = [grid.note] if grid.note else []
    filled = cells.notna().to_numpy(copy=True)
    raw = [place for place, dtype in enumerate(cells.dtypes) if dtype.kind == "O"]
    for place in raw:
        filled[:, place] &= cells[place].to_numpy() != ""
    overflow = filled[:, len(header) :].any(axis=1)
    if overflow.any():
        raise too_many_cells(cells.index[int(overflow.argmax())])

    named = [place for place, name in enumerate(header) if spell(name)]
    is_data = np.count_nonzero(filled, axis=1) > 0
    if set(named) <= set(raw):
        repeats = np.flatnonzero(cells[named[0]].to_numpy() == header[named[0]])
        is_data[repeats] = (cells.iloc[repeats, named] != [header[place] for place in named]).any(axis=1)
    rows = np.flatnonzero(is_data)
    if len(rows) > 1:
        last = cells.iloc[rows[-1]][filled[rows[-1]]]
        first_cell = name_key(last.iloc[0]).removesuffix(":")
        if first_cell in _TOTALS and (cells[last.index[0]] == last.iloc[0]).sum() == 1:
            notes.append(f"Row {cells.index[rows[-1]]} holds totals and is left out.")
            rows = rows[:-1]
    if not len(rows):
        raise Refusal("empty_table", "The table has a header but no rows.")
    places = [place for place in range(len(header)) if place in named or filled[:, place].any()]
    return cells.iloc[rows, places].set_axis(column_names(header, places), axis=1), notes


def _typed(cells: pd.DataFrame, grid: Grid, as_text: set[str]) -> pd.DataFrame:
    raw = {name: Cells(cells[name]) for name in cells.columns if cells[name].dtype.kind not in "if"}
    numeric = {name for name, column in raw.items() if name_key(name) not in as_text and column.are_numbers()}
    shown: set[Mark] = {marks[0] for name in numeric if len(marks := raw[name].marks()) == 1}
    shown.update([grid.shown_mark] if grid.shown_mark else [])
    likely_mark = shown.pop() if len(shown) == 1 else None if shown else grid.usual_mark

    def typed(name: str) -> pd.Series:
        if name in raw and name not in numeric:
            return raw[name].text()
        numbers = raw[name].numbers(likely_mark) if name in raw else cells[name]
        values = numbers.to_numpy()
        is_whole = (np.abs(values) < 2**53).all() and (values == np.round(values)).all()
        return numbers.astype(np.int64) if is_whole else numbers

    return pd.DataFrame({name: typed(name) for name in cells.columns}, index=cells.index)
