"""CSV that is safe to open in a spreadsheet: text stays text, and numbers stay numbers."""

import codecs
import csv
import io
import operator
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from types import NoneType

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def as_cell(value: object) -> object:
    """Text that a spreadsheet would run gets a leading apostrophe, as does text that has one already."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    return None if value != value else value


def from_cell(text: str) -> str:
    """The text that `as_cell` was given."""
    return text.removeprefix("'")


def csv_chunks(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """UTF-8 CSV, a few thousand rows of one length at a time. None and NaN are empty, as may be the header."""
    remaining = iter(rows)
    batches: Iterator[Sequence[Iterable[object]]] = iter(lambda: list(islice(remaining, 2_000)), [])
    for batch in chain([[header]] if header else [], batches):
        chunk = io.StringIO()
        csv.writer(chunk).writerows(zip(*map(_as_cells, zip(*batch, strict=True)), strict=True))
        yield chunk.getvalue().encode()


def _as_cells(column: Sequence[object]) -> Iterable[object]:
    """Most columns need no change, and finding that out takes a tenth of the time of changing each cell."""
    kinds = set(map(type, column)) - {NoneType}
    if kinds <= {int, float} and not any(map(operator.ne, column, column)):
        return column
    if kinds == {str} and all(as_cell(text) is text for text in set(column)):
        return column
    return map(as_cell, column)


def spreadsheet_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """A file for people. Excel reads UTF-8 only after a byte order mark, which some programs take for text."""
    return codecs.BOM_UTF8 + b"".join(csv_chunks(header, rows))


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    return b"".join(csv_chunks(header, rows)).decode()
