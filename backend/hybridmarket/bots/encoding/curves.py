"""Every input is a curve of one cell, so one compiled loop encodes any table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints
from hybridmarket.bots.species.compiled import compiled

FARTHEST = 1e6
"""No input lies further from 0, so that nothing overflows on a wild value."""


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
    for curve in range(len(owners)):
        first, count, column = starts[curve], starts[curve + 1] - starts[curve], cells[owners[curve]]
        for item in range(len(column)):
            cell, below, left = column[item], np.uint64(first), count
            while left > 1:
                half = np.uint64(left >> 1)
                below += half * np.uint64(knots[below + half] <= cell)
                left -= left >> 1
            height, beyond, above = heights[below], cell - knots[below], below + np.uint64(1)
            if beyond >= 0 and above < np.uint64(first + count):
                part = beyond / (knots[above] - knots[below])
                height += (heights[above] - height) * (part if part < 1 else 1.0)
            elif slopes[curve]:
                height += slopes[curve] * beyond
            found[curve, item] = if_empty[curve] if cell != cell else min(max(height, -FARTHEST), FARTHEST)
