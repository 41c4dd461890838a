"""The finished rows of an unfinished run, kept so that an interruption loses nothing."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

Row = dict[str, Any]


@contextmanager
def checkpoint(path: Path | None, run: str) -> Iterator[tuple[list[Row], Callable[[Row], None]]]:
    """Yields the rows that earlier attempts at `run` finished, and a function that saves another.

    `run` stands for everything that a row depends on, the version included. Other runs' rows are passed over.
    """
    if path is None:
        yield [], lambda row: None
        return
    with path.open("a+", encoding="utf-8", errors="replace") as file:
        file.seek(0)
        finished = []
        for line in file:
            with suppress(ValueError, TypeError, KeyError):  # A kill can cut the last line short.
                finished.append(json.loads(line)[run])

        def save(row: Row) -> None:
            file.write("\n" + json.dumps({run: row}))
            file.flush()

        yield finished, save
