"""Which markets a person is asked, where not everyone is asked everything: one bit for each, by its number.

A person in a study of 30,000 markets takes under 4 kB, and checking an order reads one byte.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def is_asked(asked: bytes | None, market_number: int) -> bool:
    """None stands for all the markets."""
    if asked is None:
        return True
    place, bit = divmod(market_number, 8)
    return place < len(asked) and bool(asked[place] >> bit & 1)


def side_by_side(shares: Sequence[bytes | None], market_count: int) -> NDArray[np.uint8]:
    """Many people's, a row each, for `are_asked`."""
    size = -(-market_count // 8)
    rows = (b"\xff" * size if asked is None else asked[:size].ljust(size, b"\0") for asked in shares)
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(shares), size)


def are_asked(shares: NDArray[np.uint8], market_number: int) -> NDArray[np.bool_]:
    place, bit = divmod(market_number, 8)
    return (shares[:, place] >> bit & 1).astype(bool)


def as_flags(asked: bytes, at_least: int = 0) -> NDArray[np.bool_]:
    return np.unpackbits(np.frombuffer(asked.ljust(-(-at_least // 8), b"\0"), np.uint8), bitorder="little").view(bool)


def from_flags(flags: NDArray[np.bool_]) -> bytes:
    """The same markets always give the same bytes."""
    return np.packbits(flags, bitorder="little").tobytes().rstrip(b"\0")


def gained_only(before: bytes | None, after: bytes | None) -> set[int] | None:
    """The numbers of the markets that a share has gained, or None if it has changed in any other way."""
    if before is None or after is None:
        return None
    size = 8 * max(len(before), len(after))
    had, has = as_flags(before, size), as_flags(after, size)
    return None if (had & ~has).any() else set(np.flatnonzero(has & ~had).tolist())


def count_asked(asked: bytes) -> int:
    return int.from_bytes(asked).bit_count()
