"""Pictures of dots to count, and a source that counts only some of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from hybridmarket.bots.outcomes import Range
from hybridmarket.studies.items.pictures import to_webp
from hybridmarket.studies.items.schemas import NewRange

DOTS = NewRange(min=0, max=150, unit="dots")
GRID = 18
_STRIP = GRID // 9


def dots_picture(cells: NDArray[np.int64], random: np.random.Generator) -> bytes:
    """Each is somewhere within a cell of its own, so that none hides another."""
    image = Image.new("RGB", (40 * GRID, 40 * GRID), "#fbf8f1")
    for x, y in (40 * np.column_stack(np.divmod(cells, GRID)) + random.uniform(2, 20, (len(cells), 2))).tolist():
        ImageDraw.Draw(image).ellipse((x, y, x + 18, y + 18), "#1d2440")
    return to_webp(image)


def from_a_strip(cells: NDArray[np.int64]) -> dict[str, Any]:
    """The view of a source that counts only the dots in the picture's first columns."""
    counted, edges = int((cells < _STRIP * GRID).sum()), Range(**DOTS.model_dump()).edges
    expected = (edges[:-1] + edges[1:]) / 2 * _STRIP / GRID
    likelihood = expected**counted * np.exp(-expected)
    return {
        "forecasts": {"Dot counter": (likelihood / likelihood.sum()).tolist()},
        "reasons": {"Dot counter": f"I looked only at the left ninth of the picture, and counted {counted}."},
    }
