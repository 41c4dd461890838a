"""One item's markets in a backtest."""

from dataclasses import dataclass

import numpy as np

from hybridmarket.bots.arrays import Floats
from hybridmarket.engine import (
    Belief,
    Bots,
    MarketSettings,
    Open,
    Pilot,
    Run,
    SetAutopilot,
    Simulated,
    run_market,
    suggest,
)
from hybridmarket.lab.backtesting.comparison import Arm
from hybridmarket.lab.questions import closing_belief


@dataclass(frozen=True, eq=False)
class Traders:
    bots: Bots | None
    beliefs: list[Belief]
    seed: int
    outcomes: int = 2


def market(settings: MarketSettings, item: Traders, arm: Arm) -> Run:
    if arm == "bots":
        return run_market(Open(settings.offline(), item.seed, item.bots, outcomes=item.outcomes))
    bots = item.bots if arm == "hybrid" else None
    people = {f"person-{number}": belief for number, belief in enumerate(item.beliefs, start=1)}
    if not settings.autopilot:
        simulated = tuple(Simulated(name, probability=belief) for name, belief in people.items())
        return run_market(Open(settings, item.seed, bots, simulated, outcomes=item.outcomes))
    apart_us = settings.duration_us // (len(people) + 1)
    arrivals = np.random.default_rng(item.seed).permutation(list(people)).tolist()
    run = Run(Open(settings, item.seed, bots, outcomes=item.outcomes))
    for turn, name in enumerate(arrivals, 1):
        run.advance(turn * apart_us)
        # As people answer by default: with one order, or in version 1 through their autopilot.
        given = (
            SetAutopilot(name, Pilot(people[name])) if settings.stepwise else suggest(run.market, name, people[name])
        )
        if given:
            run.apply(given)
    run.finish()
    return run


def closing_price(shared: tuple[MarketSettings, list[Traders]], task: tuple[int, Arm]) -> Floats:
    """Of one item, by its place, in one arm. NaN if unscored."""
    (settings, items), (place, arm) = shared, task
    return closing_belief(market(settings, items[place], arm).market)
