"""The one reader of users' tables."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hybridmarket.data.limits import MAX_BYTES, check_limit
from hybridmarket.data.reading.cells import Cells
from hybridmarket.data.reading.dates import have_year_last, with_year_first
from hybridmarket.data.reading.delimited import read_delimited
from hybridmarket.data.reading.grid import Grid, too_many_cells
from hybridmarket.data.reading.header import SAMPLE_ROWS, column_names
from hybridmarket.data.reading.lists import longest_list
from hybridmarket.data.reading.markers import notes_on_day_counts, notes_on_numbers, without_markers, without_sentinels
from hybridmarket.data.reading.numerals import Mark, is_number
from hybridmarket.data.reading.subheaders import count_subheaders
from hybridmarket.data.reading.versions import READER_VERSION
from hybridmarket.data.reading.workbook import OLD_EXCEL_START, ZIP_START, read_workbook
from hybridmarket.data.words import AVERAGES, EMPTY, TOTALS, listing, name_key, spell, value_key
from hybridmarket.errors import Refusal

_MOST_FOOTER_ROWS = 10


def read_table(
    source: bytes | Path,
    text: Collection[str] = (),
    *,
    verbatim: bool = False,
    mixed: bool = False,
    values: Collection[str] = (),
    encoding: str | None = None,
    version: int = READER_VERSION,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file, told apart by its content.

    Columns come back as numbers or as text, with NaN where a cell is empty and with the year first
    in dates; those named in `text` stay as written. The index is each row's number in the file, and
    `attrs["notes"]` lists anything that was passed over or changed. With `verbatim`, for lists of people, every
    column is text, only a blank cell is empty ("Na" is a name), and no row is taken for totals. With `mixed`, a
    column may rightly hold both words and numbers, so words above numbers are not taken for a second header.
    A last row that starts with one of `values` is data, even if that is a word like Total.
    """
    data = source if isinstance(source, bytes) else _read_bytes(source)
    check_limit(len(data), MAX_BYTES, "bytes")
    as_text = {name_key(name) for name in text}
    is_workbook = data.startswith((ZIP_START, OLD_EXCEL_START))
    grid = read_workbook(data) if is_workbook else read_delimited(data, as_text, verbatim, encoding, version)
    cells, emptied, notes = _data_cells(grid, not verbatim, version > 1 and not mixed, values)
    if verbatim:
        frame = cells.map(spell, na_action="ignore").replace("", np.nan).astype("str")
    else:
        frame, changes = _typed(cells, grid, as_text, version)
        notes += changes + (_notes_on_empty_words(frame, cells, emptied) if version > 1 else [])
    frame = frame.rename_axis("row")
    if notes:
        frame.attrs["notes"] = notes
    return frame


def read_again(column: pd.Series) -> pd.Series:
    """A column that any version has read, as this one would read it."""
    cells = column.to_frame()
    return _typed(cells, Grid(list(cells.columns), cells, usual_mark="."), set(), READER_VERSION)[0].iloc[:, 0]


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            check_limit(path.stat().st_size, MAX_BYTES, "bytes")
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Refusal("unreadable_file", f"Cannot read {path}: {error.strerror}.") from error


def _data_cells(
    grid: Grid, has_extras: bool, subheaders: bool, values: Collection[str]
) -> tuple[pd.DataFrame, dict[str, list[str]], list[str]]:
    """The grid under its column names, without empty rows and columns, further headers, totals or footnotes.

    With it come `grid.emptied` by name, and notes.
    """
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
    if has_extras and len(named) > 1 and len(rows) and _are_dashes(cells.iloc[rows[0]][filled[rows[0]]]):
        notes.append(f"Row {cells.index[rows[0]]} holds only dashes and is left out.")
        filled[rows[0]] = False
        rows = rows[1:]
    if has_extras and subheaders and len(named) > 1 and (extra := count_subheaders(cells.iloc[rows[:SAMPLE_ROWS]])):
        numbers = " and ".join(map(str, cells.index[rows[:extra]]))
        notes.append(f"Rows that describe the columns are left out: {numbers}.")
        rows = rows[extra:]
    if has_extras and len(named) > 2 and (footnotes := _count_footnotes(cells, filled, rows)):
        notes.append(f"The text from row {cells.index[rows[-footnotes]]} on is below the table and is left out.")
        rows = rows[:-footnotes]
    while has_extras and len(rows) > 1 and _holds_totals(cells, cells.iloc[rows[-1]][filled[rows[-1]]], values):
        notes.append(f"Row {cells.index[rows[-1]]} holds totals and is left out.")
        rows = rows[:-1]
    if not len(rows):
        raise Refusal("empty_table", "The table has a header but no rows.")
    places = [place for place in range(len(header)) if place in named or filled[:, place].any()]
    names, renamings = column_names(header, places)
    emptied = {name: grid.emptied.get(place, []) for name, place in zip(names, places, strict=True)}
    return cells.iloc[rows, places].set_axis(names, axis=1), emptied, notes + renamings


def _are_dashes(row: pd.Series) -> bool:
    """Whether a row's filled cells only rule off the header, or say that their columns have no unit."""
    return all(value_key(cell).strip("[]()").strip("-") == "" for cell in row)


def _count_footnotes(cells: pd.DataFrame, filled: NDArray[np.bool_], rows: NDArray[np.intp]) -> int:
    """How many of the last `rows` are lone phrases that an empty row sets off from a fuller table."""
    for count in range(1, min(len(rows), _MOST_FOOTER_ROWS + 1)):
        row, above = rows[-count], rows[-count - 1]
        own = cells.iloc[row][filled[row]]
        if len(own) > 1 or " " not in spell(own.iloc[0]):
            break
        if row - above > 1 and filled[above].sum() > 1:
            return count
    return 0


def _holds_totals(cells: pd.DataFrame, row: pd.Series, values: Collection[str]) -> bool:
    """Whether a row's filled cells start with a word like Total, which is not a value of its column."""
    word, column = name_key(row.iloc[0]).removesuffix(":"), cells[row.index[0]]
    if word not in TOTALS or (column == row.iloc[0]).sum() > 1 or value_key(row.iloc[0]) in map(value_key, values):
        return False
    # "Average" is also a rating, in a row that goes on to other words.
    return word not in AVERAGES or all(map(is_number, row.iloc[1:]))


def _notes_on_empty_words(frame: pd.DataFrame, cells: pd.DataFrame, emptied: dict[str, list[str]]) -> list[str]:
    """Among numbers NA can only be empty. Among words it might be Namibia, and Nan a name."""
    names, words = [], dict[str, None]()
    for name in (name for name in frame.columns if frame[name].dtype.kind == "O" and frame[name].notna().any()):
        found = [*emptied[name], *map(spell, cells[name][frame[name].isna()].dropna().unique())]
        if found := [word for word in found if word.isalpha() and word.lower() in EMPTY]:
            names.append(name)
            words |= dict.fromkeys(found)
    return [f"In {listing(names)}, these are read as empty: {listing(words)}."] if names else []


def _as_text(cells: Cells, version: int) -> pd.Series:
    """Only the whole column shows whether 01/02/2024 starts with the day, so that is settled before rows part."""
    if have_year_last(cells, version):
        with suppress(Refusal):
            return with_year_first(cells, version)
    return cells.text()


def _typed(cells: pd.DataFrame, grid: Grid, as_text: set[str], version: int) -> tuple[pd.DataFrame, list[str]]:
    raw = {name: Cells(cells[name], places=version > 1) for name in cells.columns if cells[name].dtype.kind not in "if"}
    free = [name for name in raw if name_key(name) not in as_text]
    notes: list[str] = []
    lengths: dict[str, int] = {}
    if places := [name for name in raw if "NA" in raw[name].values]:
        notes.append(f"In {listing(places)}, NA stands among the codes of places, and is read as one.")
    for name in free if version > 1 else ():
        if length := longest_list(raw[name].values):
            lengths[name] = length
            continue
        raw[name], changes = without_markers(raw[name])
        notes += changes + (notes_on_numbers(raw[name]) if raw[name].are_numbers() or raw[name].are_yes_no() else [])

    def marks_shown(names: Collection[str]) -> set[Mark]:
        shown = {marks[0] for name in names if len(marks := raw[name].marks()) == 1}
        return shown | {grid.shown_mark} if grid.shown_mark else shown

    numeric = {name for name in free if raw[name].are_numbers()}
    others = marks_shown(numeric - set(lengths))
    has_points = others == {"."} or (not others and grid.usual_mark == ".")
    lists = [name for name, length in lengths.items() if length > 2 or has_points]
    numeric -= set(lists)
    shown = marks_shown(numeric)
    likely_mark = shown.pop() if len(shown) == 1 else None if shown else grid.usual_mark

    def typed(name: str) -> pd.Series:
        if name in raw and name not in numeric:
            return _as_text(raw[name], version) if name in free else raw[name].text()
        numbers = raw[name].numbers(likely_mark) if name in raw else cells[name]
        if version > 1:
            numbers, changes = without_sentinels(numbers)
            notes.extend(changes + notes_on_day_counts(numbers))
        values = numbers.to_numpy()
        is_whole = (np.abs(values) < 2**53).all() and (values == np.round(values)).all()
        return numbers.astype(np.int64) if is_whole else numbers

    frame = pd.DataFrame({name: typed(name) for name in cells.columns}, index=cells.index)
    if likely_mark != ".":  # A column that is kept as text may be read as numbers later.
        frame.attrs["decimal_mark"] = likely_mark
    if lists:
        frame.attrs["lists"] = lists
        notes.append(f"In {listing(lists)}, answers such as 1,3 are read as lists of choices, and not as decimals.")
    return frame, notes
