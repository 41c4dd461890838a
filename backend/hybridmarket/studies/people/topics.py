"""Matching people with items, by a column of the roster and the items' topics."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hybridmarket.data.words import name_key, spell

_BETWEEN = re.compile(r"[;,|\n；，、]")  # noqa: RUF001
_key = lru_cache(4096)(name_key)  # Every person and item repeats the same few names.


def topics_in(*cells: object) -> list[str]:
    """A cell may name several."""
    parts = (part.strip() for cell in cells if cell is not None for part in _BETWEEN.split(spell(cell)))
    return [part for part in dict.fromkeys(parts) if part]


def topics_under(column: str, row: Mapping[str, object] | None) -> list[str]:
    return topics_in(*(cell for name, cell in (row or {}).items() if _key(name) == _key(column)))


def matches(people: Sequence[Iterable[str]], items: Sequence[Iterable[str]]) -> NDArray[np.bool_]:
    """Of shape (people, items): whether they have a topic in common, whatever its case and spaces."""
    places: dict[str, list[int]] = {}
    for place, topics in enumerate(items):
        for topic in topics:
            places.setdefault(topic, []).append(place)
    about: dict[str, NDArray[np.bool_]] = {}
    for topic, found in places.items():
        about.setdefault(_key(topic), np.zeros(len(items), bool))[found] = True
    table = np.zeros((len(people), len(items)), bool)
    for row, topics in zip(table, people, strict=True):
        for key in about.keys() & set(map(_key, topics)):
            row |= about[key]
    return table
