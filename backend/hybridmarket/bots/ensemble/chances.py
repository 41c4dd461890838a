"""The chance that each bot gives a number of lying below a point. It is asked some 1,400 times for each item.

`points` (items, points) and the bots' `offsets` (items, bots) are in widths. The log odds of an error below
`point - offset` run straight between the knots (`errors`, `levels`), and are level beyond the outer ones.
"""

import math

import numpy as np

from hybridmarket.bots.arrays import Floats
from hybridmarket.bots.species.compiled import compiled

_SQUARINGS = 5
_SERIES = tuple(1 / math.factorial(power) for power in range(10, -1, -1))


@compiled
def chances_between(points: Floats, offsets: Floats, errors: Floats, levels: Floats) -> Floats:
    """Shape (items, bots, points + 1): of each bin that the rising points mark off."""
    count, bots = points.shape[1], offsets.shape[1]
    chances, below = np.empty((len(points), bots, count + 1)), np.empty((count, bots))
    for item in range(len(points)):
        _write_below(points[item], offsets[item], errors, levels, below)
        for bot in range(bots):
            last = 0.0
            for point in range(count):
                chances[item, bot, point] = max(below[point, bot] - last, 0.0)
                last = below[point, bot]
            chances[item, bot, count] = 1 - last
    return chances


@compiled
def pooled_below(points: Floats, offsets: Floats, errors: Floats, levels: Floats, money: Floats) -> Floats:
    """Shape (items, points): the money-weighted chance."""
    pooled, below = np.empty(points.shape), np.empty((points.shape[1], len(money)))
    for item in range(len(points)):
        _write_below(points[item], offsets[item], errors, levels, below)
        for point in range(len(below)):
            total = 0.0
            for bot in range(len(money)):
                total += money[bot] * below[point, bot]
            pooled[item, point] = total
    return pooled


@compiled
def _write_below(points: Floats, offsets: Floats, errors: Floats, levels: Floats, below: Floats) -> None:
    """For one item and its rising points. No loop over the bots has a branch, so each runs in vector registers."""
    least = most = offsets[0]
    for offset in offsets:
        least, most = min(least, offset), max(most, offset)
    first, end = 0, len(errors) - 1
    for place in range(len(points)):
        point = points[place]
        while first < end and errors[first + 1] <= point - most:
            first += 1
        for bot in range(len(offsets)):
            below[place, bot] = levels[first]
        # The bots lie close together, so only a few of the curve's pieces matter to any of them.
        piece = first
        while piece < end and errors[piece] < point - least:
            start, length = errors[piece], errors[piece + 1] - errors[piece]
            slope = (levels[piece + 1] - levels[piece]) / length
            for bot in range(len(offsets)):
                along = point - offsets[bot] - start
                along = along if along > 0 else 0.0
                below[place, bot] += slope * (along if along < length else length)
            piece += 1
    _to_chances(below.reshape(-1))


@compiled
def _to_chances(log_odds: Floats) -> None:
    """The sigmoid, in place, of log odds within ±30. Calls of the library's `exp` could not be vectorised."""
    for place in range(len(log_odds)):
        small, against = -log_odds[place] / 2**_SQUARINGS, 0.0
        for term in _SERIES:
            against = against * small + term
        for _ in range(_SQUARINGS):
            against *= against
        log_odds[place] = 1 / (1 + against)
