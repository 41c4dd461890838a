"""The market maker: a logarithmic market scoring rule in whole shares and micro-credits.

Everything depends on one integer, `net`: YES shares sold, less NO shares sold, plus the offset that gives the
opening price. NO at `net` is YES at `-net`, so one table serves both sides.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hybridmarket.engine.compiled import inlined, kernel
from hybridmarket.engine.settings import MICROS

PRICE_LIMIT = 0.999
"""Orders stop at this price and at one minus it, so that no share is ever free."""

UNAFFORDABLE = 2**62

Curve = NDArray[np.void]
_POINT = np.dtype(
    [
        (
            "potential_micros",
            "i8",
        ),  # the cost function, rounded: an order pays the difference it makes to this
        ("price", "f8"),
        ("ask_micros", "i4"),  # what the next share costs
        ("ask_logit", "f4"),
    ]
)


def price(net: ArrayLike, liquidity: float) -> NDArray[np.float64]:
    """The price of YES: sigmoid(net / b)."""
    return np.asarray(1 / (1 + np.exp(-np.asarray(net) / liquidity)))


@lru_cache(maxsize=16)
def curve(liquidity: float) -> Curve:
    """One point for each `net` within the price limits, shared by all markets of this liquidity.

    The cost function is b·log(1 + exp(net / b)). Rounding it, rather than each order, means that splitting an
    order changes nothing and no round trip makes money.
    """
    limit = math.floor(liquidity * math.log(PRICE_LIMIT / (1 - PRICE_LIMIT)))
    net = np.arange(-limit, limit + 1)
    # Written with |net| so that the two sides mirror each other to the micro-credit.
    bend = np.rint(MICROS * liquidity * np.log1p(np.exp(-np.abs(net) / liquidity))).astype(np.int64)
    points = np.zeros(len(net), _POINT)
    points["potential_micros"] = np.maximum(net, 0) * MICROS + bend
    points["price"] = price(net, liquidity)
    ask = np.diff(points["potential_micros"])
    points["ask_micros"] = np.append(ask, np.iinfo(np.int32).max)
    points["ask_logit"] = np.append(np.log(ask / (MICROS - ask)), np.inf)
    return points


@inlined
def point(points: Curve, net: int) -> np.void:
    found: np.void = points[np.uint64(net + (len(points) >> 1))]
    return found


@kernel
def cost_micros(points: Curve, net: int, shares: int) -> int:
    """What buying `shares` of the side that stands at `net` costs; negative for a sale."""
    if abs(net + shares) > len(points) >> 1:
        return UNAFFORDABLE
    cost: int = point(points, net + shares)["potential_micros"] - point(points, net)["potential_micros"]
    return cost
