"""The paper's genetic training: bots trade on the training rows, and the profitable ones breed."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, model_validator
from scipy.spatial.distance import cdist

from hybridmarket.bots.ellipsoids.population import Ellipsoids, Floats, Shapes, value_item
from hybridmarket.engine import MICROS, Bots, Market, MarketSettings, Open, Trades
from hybridmarket.engine.compiled import kernel
from hybridmarket.engine.state import NO_RECORD, TRADER_INDEX, State
from hybridmarket.engine.stepwise.trading import run_alone

SHARPNESS_RANGE = (0.01, 5.0)
MAX_SLOPE = 2.5
"""Below this a bot's value rises more slowly than its cost, so it has one price above which it stops buying."""

_SHARPNESS, _SLOPE = -2, -1
"""The places of a bot's last two genes. Its radii come first."""
_MIN_RADIUS = 1e-6
_DISTANCES_AT_ONCE = 2**22


class Evolution(BaseModel):
    """How the bots on each training row are bred."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    generations: int = Field(5, ge=0, le=1000)
    per_row: int = Field(5, ge=1, le=100)
    """Bots on each training row."""
    keep: int = Field(3, ge=1)
    """The most profitable of them, which survive a generation."""
    parents: int = Field(2, ge=1)
    """The most profitable of those, whose children replace the rest."""

    @model_validator(mode="after")
    def _nested(self) -> Self:
        if not self.parents <= self.keep <= self.per_row:
            raise ValueError("parents may not exceed keep, nor keep per_row")
        return self


@dataclass(frozen=True, eq=False)
class Nests:
    """Training rows with the range of radii on each. They depend on no setting, so a sweep makes them once."""

    x: Floats
    y: Floats
    min_radii: Floats
    max_radii: Floats

    @classmethod
    def on(cls, x: NDArray[np.floating], y: NDArray[np.generic]) -> Self:
        """x has shape (rows, features), z-scored; y has shape (rows,), 1 or 0.

        A bot may reach as far as the nearest row of the other class, and reaches at least halfway there or to the
        nearest row of its own.
        """
        yes = np.asarray(y, dtype=np.float64) > 0.5
        own, other = np.empty(len(x)), np.empty(len(x))
        for rows in np.array_split(np.arange(len(x)), 1 + len(x) ** 2 // _DISTANCES_AT_ONCE):
            distances = cdist(x[rows], x)
            same, apart = yes[rows, None] == yes, distances > 0
            own[rows] = distances.min(axis=1, where=apart & same, initial=np.inf)
            other[rows] = distances.min(axis=1, where=apart & ~same, initial=np.inf)
        largest = np.maximum(np.where(np.isfinite(other), other, 1), _MIN_RADIUS)
        smallest = np.maximum(np.minimum(largest / 2, own), _MIN_RADIUS)
        return cls(*(np.array(array, np.float32, order="C") for array in (x, yes, smallest, largest)))

    def evolve(
        self,
        settings: MarketSettings,
        evolution: Evolution | None = None,
        seed: int = 0,
        progress: Callable[[float], None] | None = None,
    ) -> Ellipsoids:
        """Train a population. `progress` hears the share of the generations that is done."""
        evolution = evolution or Evolution()
        random = np.random.default_rng(seed)
        genes, rows = self._founders(evolution.per_row, random), len(self.x)
        blank = np.zeros(evolution.per_row * rows, np.float32)
        state = Market(Open(settings, bots=Bots.ellipsoid(blank, np.tile(self.y, evolution.per_row), blank))).state
        shapes, prices, profits = Shapes.on(self.x, evolution.per_row), np.empty(rows), np.empty(len(blank), np.int64)
        for generation in range(evolution.generations):
            state.slopes[:], profits[:] = genes[:, _SLOPE].ravel(), 0
            shapes.fill(genes[:, _SHARPNESS], genes[:, :_SHARPNESS])
            seeds = random.bit_generator.random_raw(rows)
            _trade(state, NO_RECORD, self.x, self.y, *shapes, seeds, settings.duration_us, prices, profits)
            step = min(1.0, 2 * math.sqrt(np.square(prices - self.y).sum() / rows))
            genes = self._breed(genes, profits.reshape(-1, rows), evolution, step, random)
            if progress:
                progress((generation + 1) / evolution.generations)
        return Ellipsoids(self.x, self.y, genes[:, :_SHARPNESS], genes[:, _SHARPNESS], genes[:, _SLOPE])

    @cached_property
    def _ranges(self) -> tuple[Floats, Floats]:
        """The least and the most of each gene on each row."""
        low, high = np.empty((2, self.x.shape[1] + 2, len(self.x)), np.float32)
        low[:_SHARPNESS], low[_SHARPNESS], low[_SLOPE] = self.min_radii, SHARPNESS_RANGE[0], -MAX_SLOPE
        high[:_SHARPNESS], high[_SHARPNESS], high[_SLOPE] = self.max_radii, SHARPNESS_RANGE[1], MAX_SLOPE
        return low, high

    def _founders(self, per_row: int, random: np.random.Generator) -> Floats:
        """Genes, of shape (per row, genes, rows). The first bots are spheres."""
        shape, genes = (per_row, len(self.x)), np.empty((per_row, self.x.shape[1] + 2, len(self.x)), np.float32)
        genes[:, :_SHARPNESS] = random.uniform(self.min_radii, self.max_radii, shape).astype(np.float32)[:, None]
        genes[:, _SHARPNESS] = random.uniform(*SHARPNESS_RANGE, shape)
        genes[:, _SLOPE] = random.standard_normal(shape, np.float32).clip(-MAX_SLOPE, MAX_SLOPE)
        return genes

    def _breed(
        self, genes: Floats, profits: NDArray[np.int64], evolution: Evolution, step: float, random: np.random.Generator
    ) -> Floats:
        """Each row keeps its best bots. A child takes each gene from one of that row's parents, and mutates it
        by up to half of `step` times the gene's range either way."""
        chance = random.random((evolution.per_row - evolution.keep, *genes.shape[1:]), np.float32)
        bred = np.empty_like(genes)
        _cross(genes, profits, evolution.parents, chance, step, *self._ranges, bred)
        return bred


def evolve(
    x: NDArray[np.floating],
    y: NDArray[np.generic],
    settings: MarketSettings,
    evolution: Evolution | None = None,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> Ellipsoids:
    """Train a population on z-scored rows `x` with labels `y`."""
    return Nests.on(x, y).evolve(settings, evolution, seed, progress)


@kernel
def _trade(
    state: State,
    out: Trades,
    x: Floats,
    y: Floats,
    centres: Floats,
    sharpness: Floats,
    steepness: Floats,
    seeds: NDArray[np.uint64],
    duration_us: int,
    prices: NDArray[np.float64],
    profits: NDArray[np.int64],
) -> None:
    """One market on every training row, among all bots but that row's own."""
    for row in range(len(x)):
        value_item(x[row], centres, sharpness, steepness, state.values)
        for own in range(row, len(state.values), len(x)):
            state.values[own] = -np.inf
        prices[row] = run_alone(state, out, seeds[row], duration_us, False)
        for column in range(state.header[0]["watched"]):
            index = np.uint32(state.watch[TRADER_INDEX, column])
            bot = state.traders[index]
            won = state.shares[index, int(y[row])]
            profits[index] += bot["cash_micros"] + won * MICROS - bot["stake_micros"]


@kernel
def _cross(
    genes: Floats,
    profits: NDArray[np.int64],
    parents: int,
    chance: Floats,
    step: float,
    low: Floats,
    high: Floats,
    bred: Floats,
) -> None:
    """genes and bred (per row, genes, rows); profits (per row, rows); chance (children, genes, rows), uniform."""
    per_row, gene_count, rows = genes.shape
    keep = per_row - len(chance)
    for bot in range(per_row):
        for row in range(rows):
            place = 0
            for other in range(per_row):
                place += profits[other, row] + (other < bot) > profits[bot, row]  # The earlier wins a tie.
            for gene in range(gene_count):
                bred[np.uint64(place), gene, row] = genes[bot, gene, row]
    for gene in range(gene_count):
        for child in range(len(chance)):
            for row in range(rows):
                # The whole part of one draw picks the parent, and its fraction is the mutation.
                draw = chance[child, gene, row] * parents
                parent, least, most = int(draw), low[gene, row], high[gene, row]
                value = bred[np.uint64(parent), gene, row] + step * (most - least) * (draw - parent - 0.5)
                # Reflected, not clipped: bots piled on the lowest sharpness pull every market back to 50%.
                bred[keep + child, gene, row] = min(max(value, 2 * least - value), 2 * most - value)
