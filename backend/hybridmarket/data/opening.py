"""A table from wherever a caller has it: a file, its bytes, a frame or the catalogue."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from hybridmarket.data import catalogue
from hybridmarket.data.reading.reader import read_table
from hybridmarket.data.words import listing
from hybridmarket.errors import Refusal

Source = str | Path | bytes | pd.DataFrame
"""A file's path or content, a frame, or a `str` that is a catalogue name or a path."""


def open_table(source: Source, text: Collection[str] = (), encoding: str | None = None) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        frame = source.set_axis([str(name) for name in source.columns], axis=1)
        if len(repeated := frame.columns[frame.columns.duplicated()]):
            raise Refusal("repeated_column", f"Two columns are named {listing(repeated[:1])}; rename one.")
        return frame
    if not isinstance(source, str | bytes | Path):
        raise Refusal(
            "bad_table", f"A table is a DataFrame, a file's path or a catalogue name, not {type(source).__name__}."
        )
    if isinstance(source, str) and not Path(source).is_file():
        if source in catalogue.NAMES:
            return catalogue.table(source)
        raise Refusal(
            "unreadable_file",
            f"There is no file {source!r}, and the catalogue has only {listing(catalogue.NAMES)}.",
        )
    return read_table(Path(source) if isinstance(source, str) else source, text, encoding=encoding)
