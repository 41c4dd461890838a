"""Recognising the rows that a model was trained on, without holding them."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Self

import numpy as np
import pandas as pd

from hybridmarket.bots.arrays import Floats, Ints, require, require_array
from hybridmarket.data.identity import are_distinctive

_EMPTY = np.float32(np.inf)


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """A hash of each row's features, without its label. Model files store them, so the hash must never change."""

    hashes: Ints
    """Sorted, so that they tell nothing of the rows' order."""

    @classmethod
    def of(cls, cells: Floats, texts: pd.DataFrame) -> Self | None:
        """Of the encoder's cells, and of the free text too if those are not enough to tell most rows apart.

        None if nothing is: a new row would then pass for an old one.
        """
        hashes = _of_cells(cells)
        if not are_distinctive(hashes):
            hashes = _with_texts(hashes, texts)
        return cls(np.sort(hashes.view(np.int64))) if are_distinctive(hashes) else None

    def match(self, cells: Floats, texts: pd.DataFrame) -> np.ndarray:
        """Whether each of these rows is one of them."""
        hashes = _of_cells(cells)
        return np.asarray(np.isin([hashes, _with_texts(hashes, texts)], self.hashes.view(np.uint64)).any(axis=0))

    def check(self, rows: int) -> None:
        require_array(self.hashes, np.int64, None)
        require(len(self.hashes) <= rows, "it has more fingerprints than rows")


def _of_cells(cells: Floats) -> np.ndarray:
    hashes = np.zeros(len(cells), np.uint64)
    for column in cells.T:
        # A spreadsheet that saves a file again drops the last digits. Adding 0 makes -0 plain.
        short = column.clip(-1e38, 1e38).astype(np.float32) + np.float32(0)
        hashes = _mixed(hashes, np.where(np.isnan(short), _EMPTY, short).view(np.uint32))
    return hashes


def _with_texts(hashes: np.ndarray, texts: pd.DataFrame) -> np.ndarray:
    for _, column in texts.items():
        evened = (" ".join(text.casefold().split()).encode(errors="replace") for text in column.fillna("").tolist())
        digests = b"".join(blake2b(text, digest_size=8).digest() for text in evened)
        hashes = _mixed(hashes, np.frombuffer(digests, "<u8"))
    return hashes


def _mixed(hashes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A step of SplitMix64."""
    mixed: np.ndarray = hashes + values + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return mixed
