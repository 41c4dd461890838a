"""The paper's bots: each values its own side by how far an item lies inside its ellipsoid."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hybridmarket.engine import Bots
from hybridmarket.engine.compiled import kernel

Floats = NDArray[np.float32]

_LINE = 16
_MAX_DEVIATIONS = 1e6
"""An item further out than this is as far outside every ellipsoid, and its square still fits a float."""


@dataclass(frozen=True, eq=False)
class Ellipsoids:
    """A population of bots. Bot k sits on training row k % rows, and takes that row's class as its side.

    It values that side at sigmoid(sharpness·(1 - Σ_j (x_j - centre_j)² / radius_j²) + slope·(price - 0.5)).
    """

    centres: Floats
    """Shape (rows, features), z-scored."""
    labels: Floats
    """Shape (rows,): 1 or 0."""
    radii: Floats
    """Shape (bots per row, features, rows)."""
    sharpness: Floats
    """Shape (bots per row, rows)."""
    slopes: Floats
    """Shape (bots per row, rows)."""

    def __post_init__(self) -> None:
        # The kernel indexes these without bounds checks, and they may come from a file.
        per_row, (rows, features) = len(self.radii), self.centres.shape
        shapes = (self.labels.shape, self.radii.shape, self.sharpness.shape, self.slopes.shape)
        if shapes != ((rows,), (per_row, features, rows), (per_row, rows), (per_row, rows)):
            raise ValueError("The ellipsoids' arrays do not agree in shape.")

    @property
    def count(self) -> int:
        return self.sharpness.size

    @property
    def rows(self) -> NDArray[np.intp]:
        """Shape (bots,): the training row that each bot sits on."""
        return np.arange(self.count) % len(self.centres)

    def bots(self, x: NDArray[np.floating]) -> Bots:
        """The bots' opinions of items `x`, shape (items, features). The result holds items × bots floats."""
        if x.shape[1:] != self.centres.shape[1:]:
            raise ValueError("The items do not have the ellipsoids' features.")
        items = np.clip(x, -_MAX_DEVIATIONS, _MAX_DEVIATIONS).astype(np.float32, order="C")
        values = np.empty((len(x), self.count), np.float32)
        _value_all(items, *self._shapes, values)
        return Bots.ellipsoid(values, np.tile(self.labels, len(self.radii)), self.slopes.ravel())

    @cached_property
    def _shapes(self) -> "Shapes":
        shapes = Shapes.on(self.centres, len(self.radii))
        shapes.fill(self.sharpness, self.radii)
        return shapes


class Shapes(NamedTuple):
    """Ellipsoids as `value_item` takes them. Rows come last, so that its inner loop runs in vector registers."""

    centres: Floats
    """Shape (features, padded rows)."""
    sharpness: Floats
    """Shape (bots per row, rows)."""
    steepness: Floats
    """Sharpness / radius², of shape (bots per row, features, padded rows)."""

    @classmethod
    def on(cls, centres: Floats, per_row: int) -> Self:
        rows, features = centres.shape
        # Each run of rows starts on a line of the processor's cache, or half the loads would take two.
        padded = -(-rows // _LINE) * _LINE
        room = np.empty((1 + per_row) * features * padded + _LINE, np.float32)
        start = -(room.ctypes.data // room.itemsize) % _LINE
        runs = room[start : start - _LINE].reshape(1 + per_row, features, padded)
        runs[0, :, :rows] = centres.T
        return cls(runs[0], np.empty((per_row, rows), np.float32), runs[1:])

    def fill(self, sharpness: Floats, radii: Floats) -> None:
        self.sharpness[:] = sharpness
        np.divide(sharpness[:, None], np.square(radii), out=self.steepness[:, :, : radii.shape[2]])


@kernel
def value_item(item: Floats, centres: Floats, sharpness: Floats, steepness: Floats, values: Floats) -> None:
    """Each bot's log-odds for its own side at a price of 50%, into `values` of shape (bots,). See `Shapes`."""
    (per_row, rows), features = sharpness.shape, len(item)
    for nest in range(per_row):
        out = values[nest * rows : (nest + 1) * rows]
        for row in range(rows):
            out[row] = sharpness[nest, row]
        # Four features at a time, since fetching and storing the sum costs as much as adding to it.
        for feature in range(0, features - 3, 4):
            x, c, s = (
                item[feature : feature + 4],
                centres[feature : feature + 4],
                steepness[nest, feature : feature + 4],
            )
            x0, x1, x2, x3 = x[0], x[1], x[2], x[3]
            for row in range(rows):
                half = out[row] - s[0, row] * (x0 - c[0, row]) ** 2 - s[1, row] * (x1 - c[1, row]) ** 2
                out[row] = half - s[2, row] * (x2 - c[2, row]) ** 2 - s[3, row] * (x3 - c[3, row]) ** 2
        for feature in range(features & -4, features):
            for row in range(rows):
                out[row] -= steepness[nest, feature, row] * (item[feature] - centres[feature, row]) ** 2


@kernel
def _value_all(items: Floats, centres: Floats, sharpness: Floats, steepness: Floats, values: Floats) -> None:
    for item in range(len(items)):
        value_item(items[item], centres, sharpness, steepness, values[item])
