"""Simulated people who go from market to market, and the reputation that they earn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from hybridmarket.bots.outcomes import Outcomes
from hybridmarket.engine import SIDES, Bots, Market, MarketSettings, Open, Run, Side, Simulated, next_reputation
from hybridmarket.errors import Refusal, TooLarge
from hybridmarket.lab.questions import YES_NO, Truth, place_of
from hybridmarket.lab.simulated.strategies import play
from hybridmarket.lab.simulated.traders import Traders

MAX_PEOPLE = 50_000


@dataclass(slots=True)
class _Person:
    name: str
    group: Traders
    stakes: float
    """Their money at reputation 1, in ordinary stakes."""
    reputation: float = 1.0


def house_stakes(settings: MarketSettings) -> float:
    """The money that simulated people are weighed against: the bots', and that of a deep maker."""
    return settings.offline().bots_stakes + (0 if settings.stepwise else settings.depth() / settings.cash)


def head_count(groups: Sequence[Traders], settings: MarketSettings, bots: int) -> list[tuple[int, float]]:
    """How many people each group has, and how many stakes each of them holds."""
    bots_share = 1 - sum(group.share for group in groups)
    if bots_share <= 0:
        raise Refusal("bad_traders", "The traders' shares must add up to less than 1, to leave some for the bots.")
    by_heads = settings.people_share is None
    whole = (bots if by_heads else house_stakes(settings)) / bots_share
    sizes = [(max(1, round(group.share * whole)), group.share * whole) for group in groups]
    if (people := sum(heads for heads, _ in sizes)) > MAX_PEOPLE:
        raise TooLarge(
            "too_many_traders", f"Those shares make {people:,} simulated people; the limit is {MAX_PEOPLE:,}."
        )
    return [(heads, 1.0 if by_heads else stakes / heads) for heads, stakes in sizes]


class Crowd:
    """The simulated people of some groups, sized against a population of `bots` bots."""

    def __init__(
        self, groups: Sequence[Traders], settings: MarketSettings, bots: int, outcomes: Outcomes = YES_NO
    ) -> None:
        self.settings, self.outcomes = settings.offline(), outcomes
        self.people: list[_Person] = []
        for group, (heads, stakes) in zip(groups, head_count(groups, settings, bots), strict=True):
            name, first = group.name, len(self.people) + 1
            self.people += [_Person(f"{name}-{first + head}", group, stakes) for head in range(heads)]
        self._strategies = {p.name: p.group.kind for p in self.people if callable(p.group.kind)}
        self._noisy = any(group.kind == "noisy" for group in groups)
        self._seated: dict[tuple[int | None, int | None, bool], tuple[Simulated, ...]] = {}

    def simulated(
        self, truth: int | None, generator: np.random.Generator, turned: bool = False
    ) -> tuple[Simulated, ...]:
        """The people as one market opens with them.

        `truth` is the true outcome's place, and `turned` says whether turncoats have changed sides yet.
        """
        lie = None if truth is None else self._lie(truth, generator)
        # Seating hundreds of people costs more than their market, and most crowds sit the same way each time.
        if self._noisy or (truth, lie, turned) not in self._seated:
            stake = self.settings.stake_micros
            self._seated[truth, lie, turned] = tuple(
                Simulated(
                    person.name,
                    self._buys(person.group, truth, lie, turned, generator),
                    stake_micros=max(1, round(stake * person.stakes * person.reputation)),
                )
                for person in self.people
            )
        return self._seated[truth, lie, turned]

    def opening(
        self, bots: Bots, truth: Truth | None, seed: int, generator: np.random.Generator, turned: bool = False
    ) -> Open:
        place = None if truth is None else place_of(truth, self.outcomes)
        return Open(self.settings, seed, bots, self.simulated(place, generator, turned), outcomes=self.outcomes.count)

    def trade(self, bots: Bots, item: Mapping[str, Any], truth: Truth | None, seed: int, turned: bool = False) -> Run:
        """One whole market."""
        generator = np.random.default_rng(seed)
        run = Run(self.opening(bots, truth, seed, generator, turned))
        if self._strategies:
            play(run, self._strategies, self.outcomes, item, truth, generator)
        run.finish()
        return run

    def resolve(self, market: Market, truth: Truth) -> None:
        """Let a closed market's outcome scale everyone's stake in the next."""
        if not self.settings.reputation:
            return
        self._seated.clear()
        place = place_of(truth, self.outcomes)
        for person in self.people:
            position = market.position(person.name)
            growth = position.balance_micros(place) / position.stake_micros
            person.reputation = next_reputation(person.reputation, growth, person.stakes, self.settings.engine_version)

    def _lie(self, truth: int, generator: np.random.Generator) -> int:
        """What all who mean to mislead buy together: one false option, or the end of the range that is further off."""
        if self.outcomes.kind == "number":
            return 0 if 2 * truth >= self.outcomes.count else self.outcomes.count - 1
        return self._mistake(truth, generator)

    def _mistake(self, truth: int, generator: np.random.Generator) -> int:
        count = self.outcomes.count
        return (truth + (1 if count == 2 else int(generator.integers(1, count)))) % count

    def _buys(
        self, group: Traders, truth: int | None, lie: int | None, turned: bool, generator: np.random.Generator
    ) -> Side | Literal["either"] | int | None:
        if callable(group.kind):
            return None
        if group.kind == "random":
            return "either"
        if truth is None or lie is None:
            raise Refusal("no_truth", f"{group.kind} traders need the item's true outcome: give truth.")
        if group.kind == "noisy":
            place = truth if generator.random() < group.accuracy else self._mistake(truth, generator)
        else:
            place = truth if group.kind == "gt" or (group.kind == "turncoat" and not turned) else lie
        return SIDES[place] if self.outcomes.count == 2 else place
