"""CSV and TSV: from bytes to a header and a grid of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from itertools import islice

import pandas as pd

from hybridmarket.data.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_limit, check_shape
from hybridmarket.data.reading.decoding import decode
from hybridmarket.data.reading.grid import Grid, too_many_cells
from hybridmarket.data.reading.header import SAMPLE_ROWS, find_header
from hybridmarket.data.reading.lists import longest_list
from hybridmarket.data.reading.numerals import MARKS, Mark
from hybridmarket.data.reading.places import na_is_a_place
from hybridmarket.data.words import name_key
from hybridmarket.errors import Refusal

_SEPARATORS = "\t;,|"  # On a tie the earlier wins: "1,5;2,5" has semicolons.
_NO_SEPARATOR = "\x1f"
_FENCE = re.compile(r"\s*(`{3,}|~{3,}) ?\w* *\n")
_SAMPLE_CHARACTERS = 1_000_000
_COMMON_EMPTY = ["", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A"]
_PLAIN = {mark: re.compile(rf"-?(0|[1-9]\d{{0,14}})(\{mark}\d+)?([eE][-+]?\d+)?") for mark in MARKS}
_UNMISTAKABLE = {mark: re.compile(rf"-?(0\{mark}\d+|\d+\{mark}(\d\d?|\d{{4,}}))") for mark in MARKS}


def read_delimited(data: bytes, as_text: Collection[str], verbatim: bool, encoding: str | None, version: int) -> Grid:
    text, note = decode(data, encoding)
    text = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    text = _unfenced(text) if version > 1 else text
    if re.match(r'\s*(\[\s*[\[{]|\{\s*"|<[!?a-zA-Z]+[ >]|%PDF)', text):
        raise Refusal("unreadable_file", "The file is JSON, HTML or PDF, not a table; save it as CSV or xlsx.")

    samples = {separator: _first_rows(text, separator) for separator in _SEPARATORS}
    separator = max(samples, key=lambda separator: _regularity(samples[separator]))
    sample = samples[separator]
    if _is_one_column(sample):
        separator = _NO_SEPARATOR
        sample = _first_rows(text, separator)
    width = max(map(len, sample), default=0)
    check_limit(width, MAX_COLUMNS, "columns")
    position = find_header(sample)
    header, below = sample[position], sample[position + 1 :]
    text = text.rstrip(separator + " \n")
    check_limit(text.count(separator), MAX_CELLS, "cells")

    # pandas converts plainly written numbers far faster than we can; the rest stays text for a closer look.
    values = [{row[place].strip() for row in below if place < len(row)} for place in range(len(header))]
    if version > 1:  # Whether 1,3 is a list is settled later, and says nothing about decimals till then.
        values = [set() if longest_list(column) else column for column in values]
    shown = [mark for mark in MARKS if any(_shows(mark, column) for column in values)]
    mark: Mark = "," if shown == [","] else "."
    trusted = shown == [mark] or (not shown and (separator == "," or not re.search(r"\.\d{3}", text)))
    plain = [
        place
        for place, column in enumerate(values)
        if trusted and not verbatim and name_key(header[place]) not in as_text and _is_plain(mark, column)
    ]
    cells = _parse(text, separator, position, max(width, len(header)), plain, mark)
    check_shape(len(cells), len(header))
    emptied: dict[int, list[str]] = {}
    for place in () if verbatim else sorted(set(range(cells.shape[1])) - set(plain)):
        if (empty := cells[place].isin(_COMMON_EMPTY)).any():
            if version > 1 and na_is_a_place(cells[place].dropna().unique()):
                empty &= cells[place] != "NA"
            emptied[place] = cells[place][empty].unique().tolist()
            cells[place] = cells[place].mask(empty)
    usual: Mark | None = "." if separator == "," else None
    return Grid(header, cells, shown[0] if len(shown) == 1 else None, usual, note, emptied)


def _unfenced(text: str) -> str:
    """A table copied from a chat or a README stands in a Markdown fence. Its rows keep their numbers."""
    opening = _FENCE.match(text)
    if not opening:
        return text
    table, fence, rest = text[opening.end() :].rpartition(f"\n{opening[1]}")
    return "\n" * opening[0].count("\n") + table if fence and not rest.strip() else text


def _first_rows(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text[:_SAMPLE_CHARACTERS])
    rows: list[list[str]] = []
    with suppress(csv.Error):  # A huge cell ends the sample; the full parse deals with it.
        rows.extend(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), SAMPLE_ROWS))
    return rows or [[text[:100]]]


def _regularity(rows: list[list[str]]) -> tuple[int, int]:
    """How many rows split into the same number of cells, and whether quotes came off cleanly."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    stray_quotes = sum(cell.endswith('"') for row in rows for cell in row)
    return max(widths.values(), default=0), -stray_quotes


def _is_one_column(rows: list[list[str]]) -> bool:
    """Whether the separator is only punctuation, as in a list of questions of which some have commas."""
    splits = [len(row) > 1 for row in rows if any(row)]
    if not any(splits) or splits[0]:
        return False
    return sum(splits) < 2 or sum(splits) < 0.7 * len(splits[splits.index(True) :])


def _is_plain(mark: Mark, column: set[str]) -> bool:
    numbers = column.difference(_COMMON_EMPTY)
    return bool(numbers) and all(map(_PLAIN[mark].fullmatch, numbers))


def _shows(mark: Mark, column: set[str]) -> bool:
    return any(map(_UNMISTAKABLE[mark].fullmatch, column)) and _is_plain(mark, column)


def _parse(text: str, separator: str, position: int, width: int, plain: list[int], mark: Mark) -> pd.DataFrame:
    """The rows below the header, indexed by their number in the file."""
    # A first row of our own fixes the width, so that pandas refuses longer rows and pads shorter ones.
    source = io.BytesIO(f"{separator * width}\n{text}".encode())
    try:
        cells = pd.read_csv(
            source,
            sep=separator,
            header=None,
            names=range(width + 1),
            skiprows=range(1, position + 2),
            nrows=min(MAX_ROWS, MAX_CELLS // width) + 2,
            dtype={place: object for place in range(width + 1) if place not in plain},
            na_values={place: _COMMON_EMPTY if place in plain else [""] for place in range(width + 1)},  # type: ignore[misc]
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            decimal=mark,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        row = int(re.findall(r"(?:line|row) (\d+)|$", str(error))[0] or 0)
        if "EOF inside string" in str(error):
            raise Refusal("open_quote", f"Row {row} opens a quotation mark that is never closed.") from error
        raise too_many_cells(row - 1) from error
    cells.index += position + 1
    return cells.iloc[1:]
