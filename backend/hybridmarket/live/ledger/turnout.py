"""Sizing a market's maker and bots for the crowd that really comes."""

from collections.abc import Iterable
from dataclasses import replace
from statistics import median

from hybridmarket.engine import Open
from hybridmarket.live.ledger.specs import UNFINISHED, MarketState

RECENT_MARKETS = 5
SMALLEST_CROWD = 5
"""A maker sized for fewer would charge the one person who does come a poor price."""


def turnouts(markets: Iterable[MarketState]) -> dict[str, float]:
    """For each arm, the usual number of people in the markets that closed last, of those that anyone came to.

    Where people have shares, markets differ in how many are asked, so it is the usual part of those.
    """
    came: dict[str, list[float]] = {}
    closed = (state for state in markets if state.status not in UNFINISHED and state.people)
    for state in sorted(closed, key=lambda state: (state.closes_at_us, state.number)):
        came.setdefault(state.arm, []).append(state.people / (state.people_asked or 1))
    return {arm: median(people[-RECENT_MARKETS:]) for arm, people in came.items()}


def sized_for(opening: Open, turnout: float | None, people_asked: float | None) -> Open:
    settings = opening.settings
    if settings.stepwise or not (turnout or people_asked):
        return opening
    simulated = (
        sum(person.stake_micros or settings.stake_micros for person in opening.simulated) / settings.stake_micros
    )
    planned = people_asked + simulated if people_asked else settings.expected_participants
    crowd = max((turnout or 1) * (people_asked or 1) + simulated, min(planned, SMALLEST_CROWD))
    return replace(opening, settings=settings.replaced(expected_participants=crowd))
