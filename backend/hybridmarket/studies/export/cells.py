"""How times and beliefs are spelt in an export."""

from datetime import datetime

from hybridmarket.engine import Belief
from hybridmarket.live.ledger.specs import instant


def time_cell(moment: datetime | int | None) -> str | None:
    if moment is None:
        return None
    return (instant(moment) if isinstance(moment, int) else moment).isoformat(timespec="microseconds")


def belief_cell(belief: Belief | None) -> float | str | None:
    return " ".join(map(str, belief)) if isinstance(belief, tuple) else belief
