"""Every input is a curve of one cell, so one compiled loop encodes any table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints
from hybridmarket.bots.species.compiled import compiled

FARTHEST = 1e6
"""No input lies further from 0, so that nothing overflows on a wild value."""
_ITEMS_AT_ONCE = 256


class Curve(NamedTuple):
    """Straight between the points (knots, heights), and with `slope` beyond the outer ones."""

    knots: Sequence[float] = (0,)
    heights: Sequence[float] = (0,)
    slope: float = 0
    if_empty: float = 0


EMPTY_FLAG = Curve(if_empty=1)


class Curves:
    def __init__(self, curves: Sequence[Curve], owners: Ints) -> None:
        """Each curve reads the column of cells that `owners` gives it."""
        self._arrays = (
            owners,
            np.cumsum([0, *(len(curve.knots) for curve in curves)]),
            np.array([knot for curve in curves for knot in curve.knots], float),
            np.array([height for curve in curves for height in curve.heights], float),
            np.array([curve.slope for curve in curves], float),
            np.array([curve.if_empty for curve in curves], float),
        )

    def heights(self, cells: Floats) -> Floats:
        """Shape (items, curves), of cells of shape (items, columns). Each curve's heights lie together in memory."""
        found = np.empty((len(self._arrays[0]), len(cells)))
        _follow(np.require(cells.T, float, ["C", "W"]), *self._arrays, found)
        return found.T


@compiled
def _follow(
    cells: Floats,
    owners: Ints,
    starts: Ints,
    knots: Floats,
    heights: Floats,
    slopes: Floats,
    if_empty: Floats,
    found: Floats,
) -> None:
    places = np.empty(_ITEMS_AT_ONCE, np.uint64)
    for curve in range(len(owners)):
        first, end, slope = starts[curve], starts[curve + 1], slopes[curve]
        for start in range(0, cells.shape[1], _ITEMS_AT_ONCE):
            column, own = cells[owners[curve]][start : start + _ITEMS_AT_ONCE], found[curve][start:]
            for item in range(len(column)):
                places[item] = first
            # The items take each step of a binary search together, so that none waits for its last.
            left = end - first
            while left > 1:
                half = np.uint64(left >> 1)
                for item in range(len(column)):
                    places[item] += half * np.uint64(knots[places[item] + half] <= column[item])
                left -= left >> 1
            for item in range(len(column)):
                cell, below = column[item], places[item]
                height, beyond, above = heights[below], cell - knots[below], below + np.uint64(1)
                if beyond >= 0 and above < np.uint64(end):
                    part = beyond / (knots[above] - knots[below])
                    height += (heights[above] - height) * (part if part < 1 else 1.0)
                elif slope:
                    height += slope * beyond
                own[item] = if_empty[curve] if cell != cell else min(max(height, -FARTHEST), FARTHEST)
