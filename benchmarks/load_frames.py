"""The frames that the trading screen sends for a market of yes or no, as in `frontend/src/trading/ticket/`."""

import math
import random
from collections.abc import Callable
from typing import Any

from hybridmarket.engine import MICROS

Fields = dict[str, Any]
Answer = tuple[Fields, Callable[[Fields], Fields]]
"""What a person asks a quote for, and the order that they then make of the quote."""

_STAKE_MICROS = 1000 * MICROS
_LEEWAY_MICROS = MICROS // 10


def by_side(chance: random.Random) -> Answer:
    """The usual tenth of the stake, on either side."""

    def order(quote: Fields) -> Fields:
        return purchase(quote["side"], quote["shares"], quote["cost_micros"], quote["worst_loss_micros"])

    return {"side": chance.choice(("yes", "no")), "budget_micros": _STAKE_MICROS // 10, "switch": True}, order


def by_probability(chance: random.Random, autopilot: bool = False) -> Answer:
    """Anything from 5% to 95%. An autopilot has its usual limit of half the stake."""
    stated: Fields = {"probability": chance.randint(5, 95) / 100}
    terms: Fields = {"switch": True}
    if autopilot:
        stated["autopilot"] = stated | {"cap_micros": _STAKE_MICROS // 2}
        terms["max_loss_micros"] = _STAKE_MICROS // 2

    def order(quote: Fields) -> Fields:
        if quote["type"] == "refusal":  # The answer still counts.
            return stated | {"type": "forecast"}
        limits = {"max_loss_micros": quote["worst_loss_micros"], "max_cost_micros": quote["cost_micros"]}
        return stated | limits | {"must_buy": quote["side"]}

    return stated | terms, order


def purchase(side: str, shares: int, cost_micros: int, loss_micros: int) -> Fields:
    fewest = min(shares, math.ceil(cost_micros / (cost_micros / shares + _LEEWAY_MICROS)))
    limits = {"max_cost_micros": cost_micros, "max_loss_micros": loss_micros, "min_shares": fewest}
    return {"side": side, "shares": shares, "switch": False} | limits


def round_trip(chance: random.Random) -> tuple[Fields, Fields]:
    """A purchase of up to about a tenth of the stake, and its sale. With no quote, their limits suit any price."""
    side, shares = chance.choice(("yes", "no")), chance.randint(20, 200)
    sale = {"side": side, "shares": shares, "action": "sell", "min_proceeds_micros": 1}
    return purchase(side, shares, shares * MICROS, _STAKE_MICROS), sale | {"max_loss_micros": _STAKE_MICROS}
