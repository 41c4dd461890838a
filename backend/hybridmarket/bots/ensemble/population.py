"""The default population: species of trained bots, each with the money that it earned out of fold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hybridmarket.bots.arrays import Floats, sigmoid, softmax
from hybridmarket.bots.ensemble.scale import Scale
from hybridmarket.bots.ensemble.spread import INDEPENDENCE, Spread, pool_guesses
from hybridmarket.bots.species.learner import Bot
from hybridmarket.engine import Bots


@dataclass(frozen=True)
class Species:
    """Its bots share `money` evenly, and each acts on `slope · its score + shift`."""

    name: str
    bots: list[Bot]
    money: float
    slope: float
    shift: float | list[float]


@dataclass(frozen=True)
class Ensemble:
    species: list[Species]

    @property
    def count(self) -> int:
        return len(self.money)

    @cached_property
    def money(self) -> Floats:
        """Each bot's share."""
        shares: Floats = np.array([each.money / len(each.bots) for each in self.species for _ in each.bots])
        shares /= shares.sum()
        return shares

    def scores(self, inputs: Floats) -> Floats:
        """Shape (bots, items) or (bots, items, options), calibrated."""
        scores = np.array([bot.logits(inputs) for each in self.species for bot in each.bots], float)
        slopes, shifts = self._calibration
        scores *= slopes
        scores += shifts
        return scores

    @cached_property
    def _calibration(self) -> tuple[Floats, Floats]:
        """Each bot's slope and shift, shaped to meet its scores."""
        owners = [each for each in self.species for _ in each.bots]
        shifts = np.array([each.shift for each in owners], float)[:, None]
        return np.reshape([each.slope for each in owners], (-1, *[1] * (shifts.ndim - 1))), shifts

    def beliefs(self, inputs: Floats) -> Floats:
        """Shape (items, bots) or (items, bots, options). A bot without an opinion goes along with the rest."""
        scores = self.scores(inputs)
        beliefs = sigmoid(scores) if scores.ndim == 2 else softmax(scores)
        silent = np.isnan(beliefs)
        if silent.any():
            even = 1 / 2 if scores.ndim == 2 else 1 / scores.shape[2]
            said, heard = (np.tensordot(self.money, each, 1) for each in (np.nan_to_num(beliefs), ~silent))
            beliefs = np.where(silent, (said + 1e-9 * even) / (heard + 1e-9), beliefs)
        return beliefs.swapaxes(0, 1)

    def bots(self, inputs: Floats) -> Bots:
        return self.holding(self.beliefs(inputs))

    def holding(self, beliefs: Floats) -> Bots:
        return (Bots.kelly if beliefs.ndim == 2 else Bots.over_outcomes)(beliefs, self.money)


@dataclass(frozen=True)
class NumberEnsemble(Ensemble):
    """Each bot believes in a whole curve over the number, so it can trade on bins with any edges."""

    scale: Scale
    spread: Spread
    edges: Floats
    """Between the bins that `beliefs` is about. The first and last bins are open."""

    def beliefs(self, inputs: Floats) -> Floats:
        """Shape (items, bots, bins)."""
        return self.beliefs_of(*self.curves(inputs))

    def beliefs_of(self, guess: Floats, widths: Floats, offsets: Floats) -> Floats:
        distances = (self.scale.cuts(self.edges) - guess[:, None]) / widths[:, None]
        return self.spread.beliefs(distances, offsets)

    def quantiles(self, inputs: Floats, levels: Floats) -> Floats:
        """Shape (items, levels): of the money-weighted belief, which is where a market with fine bins settles."""
        return self.quantiles_of(*self.curves(inputs), levels)

    def quantiles_of(self, guess: Floats, widths: Floats, offsets: Floats, levels: Floats) -> Floats:
        return self.scale.numbers(guess[:, None] + widths[:, None] * self.spread.quantiles(offsets, self.money, levels))

    def medians(self, inputs: Floats) -> Floats:
        """Shape (items, bots): each bot's own."""
        guess, widths, offsets = self.curves(inputs)
        return self.scale.numbers(guess[:, None] + widths[:, None] * (offsets + np.median(self.spread.errors)))

    def curves(self, inputs: Floats) -> tuple[Floats, Floats, Floats]:
        """Each item's pooled score and width, and how many widths from that score each bot's curve is centred."""
        scores = self.scores(inputs)
        # The width was learned from the disagreement among one bot of each species.
        ends = np.cumsum([len(each.bots) for each in self.species])
        by_species = np.split(scores, ends[:-1])
        money = np.array([each.money for each in self.species])
        teams = [
            pool_guesses(np.array([own[team % len(own)] for own in by_species]), money / money.sum())
            for team in range(max(map(len, by_species)))
        ]
        guess, disagreement = np.mean(teams, axis=0)
        widths = self.spread.widths(inputs, guess, disagreement)
        return guess, widths, (INDEPENDENCE * (scores - guess) / widths).T
