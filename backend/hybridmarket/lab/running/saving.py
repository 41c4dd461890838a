"""Result tables as files."""

from pathlib import Path

import pandas as pd

from hybridmarket.data import csv_chunks


def write_csv(path: Path, table: pd.DataFrame) -> None:
    path.write_bytes(b"".join(csv_chunks(list(table.columns), table.itertuples(index=False))))
