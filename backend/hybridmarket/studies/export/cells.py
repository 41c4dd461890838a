"""How times, beliefs and names are spelt in an export."""

from datetime import datetime
from functools import lru_cache

from hybridmarket.data import csv_text
from hybridmarket.engine import Belief
from hybridmarket.live.ledger.specs import instant


def time_cell(moment: datetime | int | None) -> str | None:
    if isinstance(moment, int):
        return f"{_minute(moment // 60_000_000)}:{moment // 1_000_000 % 60:02}.{moment % 1_000_000:06}+00:00"
    return None if moment is None else moment.isoformat(timespec="microseconds")


@lru_cache(4096)
def _minute(number: int) -> str:
    """Making and writing a datetime for each of a million answers would take longer than reading them."""
    return instant(number * 60_000_000).strftime("%Y-%m-%dT%H:%M")


@lru_cache(2**16)
def text_cell(text: str) -> str:
    """As it stands in a line of CSV: quoted if need be, and safe in a spreadsheet."""
    return csv_text([], [[text]]).removesuffix("\r\n")


def belief_cell(belief: Belief | None) -> float | str | None:
    return " ".join(map(str, belief)) if isinstance(belief, tuple) else belief
