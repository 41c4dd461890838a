"""How many items of yes or no the report needs to tell two arms apart."""

import math
from statistics import NormalDist

from hybridmarket.studies.design.requests import ItemsNeeded
from hybridmarket.studies.design.schemas import Arm, Design
from hybridmarket.studies.results.compared import FEWEST_ITEMS

POWER = 0.8
_STANDARD_ERRORS = NormalDist().inv_cdf(0.975) + NormalDist().inv_cdf(POWER)
# Arms disagree on the doubtful items, so this is about the same for easy and hard tables.
_BRIER_WHERE_ARMS_DIFFER = 0.2
_PERSONS_VARIANCE = 0.2**2
_SIDES_VARIANCE = 0.12**2


def items_needed(difference: float, people: tuple[float, float], *, nested: bool = True) -> int:
    """For a difference in Brier score to be called more than noise four times in five.

    `people` answer each item in either arm. Arms are `nested` unless one has only bots and the other only people.
    Between forecasts p and q, an item's difference is (p - q)(p + q - 2y), whose variance is about
    4 · Brier · E(p - q)². The better arm's extra knowledge adds `difference` to E(p - q)², each arm's draw of people
    adds its variance, and so does what either side alone knows.
    """
    gap = difference + sum(_PERSONS_VARIANCE / count for count in people if count)
    gap += 0 if nested else 2 * _SIDES_VARIANCE
    return max(FEWEST_ITEMS, math.ceil(4 * _BRIER_WHERE_ARMS_DIFFER * gap * (_STANDARD_ERRORS / difference) ** 2))


def items_for_arms(design: Design, difference: float) -> list[ItemsNeeded]:
    """The first arm against each of the others."""

    def answering(arm: Arm, items: int) -> float:
        share = min(1, (design.items_per_person or items) / items)
        return max(1, min(design.people_per_market * share, design.quorum or math.inf)) if arm.people else 0

    def between(first: Arm, second: Arm) -> ItemsNeeded:
        nested = (first.people and second.people) or (first.bots and second.bots)
        items, needed = 0, FEWEST_ITEMS
        while needed > items:  # With a set number for each person, more items leave fewer people for each.
            items = needed
            needed = items_needed(difference, (answering(first, items), answering(second, items)), nested=nested)
        return ItemsNeeded(first=first.name, second=second.name, items=items)

    return [between(design.arms[0], arm) for arm in design.arms[1:]]
