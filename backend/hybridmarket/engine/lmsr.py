"""The market maker: a logarithmic market scoring rule in whole shares and micro-credits.

Everything depends on `sold`: the shares sold of each outcome, plus the offsets that give the opening prices.

    prices = softmax(sold / b)        potential = b · log Σ exp(sold / b)

A trade pays the difference that it makes to the potential. Rounding that, rather than each trade, means that splitting
an order changes nothing and no round trip makes money.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hybridmarket.engine.compiled import brief, inlined
from hybridmarket.engine.settings import MICROS

PRICE_LIMIT = 0.999
"""No price passes this, so that no share is ever free."""

UNAFFORDABLE = 2**62

Counts = NDArray[np.int64]
Reals = NDArray[np.float64]
Curve = NDArray[np.void]
_POINT = np.dtype([("potential_micros", "i8"), ("price", "f8"), ("ask_micros", "i4"), ("ask_logit", "f4")])
NO_CURVE = np.empty(0, _POINT)


def price(net: ArrayLike, liquidity: float) -> Reals:
    """The price of YES, from YES shares sold less NO shares sold: sigmoid(net / b)."""
    return np.asarray(1 / (1 + np.exp(-np.asarray(net) / liquidity)))


def widest_spread(liquidity: float, outcomes: int = 2) -> int:
    """The most by which one outcome's sales may exceed another's."""
    return math.floor(liquidity * math.log((outcomes - 1) * PRICE_LIMIT / (1 - PRICE_LIMIT)))


@lru_cache(maxsize=16)
def curve(liquidity: float) -> Curve:
    """The maker of two outcomes as a table, with one point for each `net` within the price limits.

    It is for markets that move a share at a time. NO at `net` is YES at `-net`, so it serves both sides.
    """
    limit = widest_spread(liquidity)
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


@inlined
def cost_on_curve(points: Curve, net: int, shares: int) -> int:
    """What buying `shares` of the side that stands at `net` costs; negative for a sale."""
    if abs(net + shares) > len(points) >> 1:
        return UNAFFORDABLE
    cost: int = point(points, net + shares)["potential_micros"] - point(points, net)["potential_micros"]
    return cost


@inlined
def _on_curve(points: Curve, sold: Counts) -> bool:
    return bool(2 * abs(sold[1] - sold[0]) < len(points))


@inlined
def _leader(sold: Counts) -> int:
    leader = 0
    for outcome in range(1, len(sold)):
        if sold[outcome] > sold[leader]:
            leader = outcome
    return leader


@inlined
def _odds(liquidity: float, ahead: int) -> float:
    """An outcome's price as a multiple of the leader's, from how many more shares of it are sold."""
    return math.exp(ahead / liquidity) if ahead else 1.0


@inlined
def _others(liquidity: float, sold: Counts, leader: int) -> float:
    """The other outcomes' prices together, as a multiple of the leader's."""
    total = 0.0
    for outcome in range(len(sold)):
        if outcome != leader:
            total += math.exp((sold[outcome] - sold[leader]) / liquidity)
    return total


@inlined
def spread(sold: Counts) -> int:
    least = most = sold[0]
    for shares in sold:
        least, most = min(least, shares), max(most, shares)
    return int(most - least)


@inlined
def potential_of(liquidity: float, leaders_sold: int, others: float) -> int:
    return int(leaders_sold * MICROS + round(MICROS * liquidity * math.log1p(others)))


@inlined
def others_after(liquidity: float, sold: Counts, moved: int, led: int, odds: Reals) -> tuple[int, float]:
    """The leader and `_others`, to the last bit, once one outcome has `moved`. `odds` keeps the terms of that sum.

    `led` is the leader of the call before, or -1. A trade of every outcome then takes K `exp` and not K².
    """
    leader, total = _leader(sold), 0.0
    for outcome in range(len(sold)):
        if outcome == moved or leader != led or leader == moved:
            odds[outcome] = math.exp((sold[outcome] - sold[leader]) / liquidity)
        if outcome != leader:
            total += odds[outcome]
    return leader, total


@brief
def potential_micros(points: Curve, liquidity: float, sold: Counts) -> int:
    if _on_curve(points, sold):
        return int(sold[0] * MICROS + point(points, sold[1] - sold[0])["potential_micros"])
    leader = _leader(sold)
    return potential_of(liquidity, sold[leader], _others(liquidity, sold, leader))


@brief
def price_of(points: Curve, liquidity: float, sold: Counts, outcome: int) -> float:
    if _on_curve(points, sold):
        return float(point(points, sold[outcome] - sold[1 - outcome])["price"])
    leader = _leader(sold)
    return _odds(liquidity, sold[outcome] - sold[leader]) / (1 + _others(liquidity, sold, leader))


@brief
def write_prices(liquidity: float, sold: Counts, prices: Reals) -> None:
    top, total = sold[_leader(sold)], 0.0
    for outcome in range(len(sold)):
        prices[outcome] = _odds(liquidity, sold[outcome] - top)
        total += prices[outcome]
    for outcome in range(len(sold)):
        prices[outcome] /= total
