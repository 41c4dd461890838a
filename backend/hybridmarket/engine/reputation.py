"""How results in resolved markets scale a person's stake in later ones."""

MIN_REPUTATION = 0.01
MAX_STAKES = 120.0
"""No reputation is worth more stakes than this: four times the bots' offline money, where their top-up begins."""


def next_reputation(reputation: float, growth: float, base_stakes: float = 1.0) -> float:
    """The reputation after a market that ended with `growth` = final balance / stake.

    Only half of the return is carried, so that one bad market does not silence a person.
    `base_stakes` is their stake at reputation 1, counted in ordinary stakes.
    """
    return min(max(reputation * (1 + growth) / 2, MIN_REPUTATION), max(1.0, MAX_STAKES / base_stakes))
