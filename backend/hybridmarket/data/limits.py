"""How large a table may be. Each limit is checked before the work that it bounds."""

from hybridmarket.errors import TooLarge

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000


def check_limit(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise TooLarge("table_too_large", f"The table has more than the limit of {limit:,} {unit}.")


def check_shape(rows: int, columns: int) -> None:
    check_limit(columns, MAX_COLUMNS, "columns")
    check_limit(rows, MAX_ROWS, "rows")
    check_limit(rows * columns, MAX_CELLS, "cells")
