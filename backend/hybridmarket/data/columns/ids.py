"""Columns that say which row is which, and which rows belong together."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hybridmarket.data.reading.cells import Cells, cell_refusal
from hybridmarket.data.words import value_key


def read_ids(column: pd.Series) -> list[str]:
    """A column's values as text, each present and different."""
    ids = column.astype(str) if column.dtype.kind == "i" else Cells(column, places=True).text()
    if ids.isna().any():
        raise cell_refusal(column, int(ids.isna().argmax()), "missing_id", "needs an id")
    if not ids.is_unique:
        problem = "is the id of an earlier row too; for rows that belong together, use a group column"
        raise cell_refusal(column, int(ids.duplicated().argmax()), "repeated_id", problem)
    return list(ids.tolist())


def group_numbers(column: pd.Series) -> NDArray[np.intp]:
    """A row with an empty group is a group of its own."""
    numbers, names = pd.factorize(Cells(column, places=True).text(value_key))
    alone = numbers < 0
    numbers[alone] = len(names) + np.arange(alone.sum())
    return numbers
