"""What an order would do, and which order a belief or a sum of money amounts to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hybridmarket.engine.accounts import Position
from hybridmarket.engine.ledger import Order, SetAutopilot, Trades, join_trades
from hybridmarket.engine.lmsr import NO_CURVE, UNAFFORDABLE, Reals, potential_micros
from hybridmarket.engine.market import Market
from hybridmarket.engine.state import LEGS
from hybridmarket.engine.traders import Belief, Side, number_of, probabilities
from hybridmarket.errors import Conflict


@dataclass(slots=True)
class Quote:
    fills: Trades
    """The order's own trades, sales first."""
    price: float
    """Of YES, just after the order."""
    settled_price: float
    """Of YES, once bots and autopilots have answered."""
    position: Position
    """The person's account by then, with their own autopilot's trades."""
    settled_prices: Reals
    """Of each outcome, by then."""

    @property
    def cost_micros(self) -> int:
        """Of the order itself, less what its sales bring."""
        return int(self.fills["cost_micros"].sum())


def quote(market: Market, given: Order | SetAutopilot) -> Quote:
    """Apply an input and take it back, so that a quote and a fill cannot differ."""
    return quote_in_turn(market, [given])


def quote_in_turn(market: Market, inputs: Sequence[Order | SetAutopilot]) -> Quote:
    """One quote for several inputs of one person, with nobody else's between them."""
    saved = market.saved()
    try:
        parts = [market.apply(given).fills for given in inputs]
        position, settled_price, settled_prices = market.position(inputs[0].person), market.price, market.prices
    finally:
        market.put_back(saved)
    fills = join_trades(parts) if len(parts) > 1 else parts[0]
    price = fills["price"].item(-1) if len(fills) else market.price
    return Quote(fills, price, settled_price, position, settled_prices)


def shares_for(market: Market, side: Side | int, spend_micros: int) -> int:
    """The most shares of a side that one order can buy with this money."""
    purse = min(spend_micros, UNAFFORDABLE // 2)
    return market.most_shares(Order("", side, UNAFFORDABLE, stake_micros=purse), None)


def affordable(market: Market, order: Order) -> int:
    """The most of a purchase's shares that the person's cash and the order's limits allow now."""
    return market.most_shares(order, order.person)


def buys(market: Market, order: Order, side: Side | int) -> bool:
    """Whether an order would now buy this side. One that cannot fill raises its refusal."""
    market.check(order)
    return bool(market.state.counts[LEGS, number_of(side)] > 0)


def suggest(market: Market, person: str, probability: Belief, stake_micros: int | None = None) -> Order | None:
    """The Kelly order for a stated probability; None if it would trade nothing."""
    order = Order(person, probability=probability, stake_micros=stake_micros)
    return clipped(market, order)


def clipped(market: Market, order: Order) -> Order | None:
    """As much of an order as cash, holdings and the rules allow, with no price limit.

    An order by probability has no size of its own, so it keeps its budget.
    """
    order = replace(order, max_loss_micros=None)
    if order.sells_all:
        order = replace(order, limit_micros=None)
    if order.probability is not None or order.sells_all:
        try:
            market.check(order)
        except Conflict:
            return None
        return order
    order, position = replace(order, limit_micros=None), market.position(order.person, order.stake_micros)
    if order.sell:
        order = replace(order, shares=min(order.shares, position.shares[number_of(order.side)]))
    most = affordable(market, order) if market.settings.selling or not order.sell else 0
    return replace(order, shares=most) if most else None


def sale_value_micros(prices: Belief, liquidity: float, shares: tuple[int, ...]) -> int:
    """What selling all these shares at once would bring, at these prices (or this price of YES)."""
    sold = np.rint(liquidity * np.log(probabilities(prices))).astype(np.int64)
    return potential_micros(NO_CURVE, float(liquidity), sold) - potential_micros(
        NO_CURVE, float(liquidity), sold - shares
    )
