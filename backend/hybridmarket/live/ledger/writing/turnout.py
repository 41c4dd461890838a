"""Sizing a market's maker and bots for the crowd that really comes."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from hybridmarket.engine import Open

RECENT_MARKETS = 5
SMALLEST_CROWD = 5
"""A maker sized for fewer would charge the one person who does come a poor price."""


def usual_turnout(recent: Sequence[tuple[int, float | None]]) -> float | None:
    """From the people who came, and those who were asked, in an arm's markets that closed last with anyone in them.

    It is the usual number. Where people have shares, markets differ in how many are asked, so it is the usual part.
    """
    return median(people / (asked or 1) for people, asked in recent) if recent else None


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
