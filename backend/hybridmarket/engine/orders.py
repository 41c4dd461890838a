"""From a person's order to the shares that it trades now, or to the reason why it cannot."""

from decimal import Decimal
from operator import add

import numpy as np

from hybridmarket.engine.accounts import Position
from hybridmarket.engine.ledger import Order
from hybridmarket.engine.lmsr import UNAFFORDABLE
from hybridmarket.engine.settings import MICROS, MarketSettings
from hybridmarket.engine.sizing import Bounds, costs_micros, fit, kelly_legs
from hybridmarket.engine.state import LEGS, State
from hybridmarket.engine.traders import number_of, probabilities
from hybridmarket.errors import Conflict
from hybridmarket.languages import sentence

_MOST_SHARES = 2**31 - 1


def size_order(state: State, settings: MarketSettings, position: Position, order: Order) -> None:
    """Leave a checked order's legs in `state.counts[LEGS]`."""
    legs = state.counts[LEGS]
    if order.probability is None:
        legs[:] = laid_out(settings, position, order)
    else:
        _size_by_kelly(state, settings, position, order)
    sales, purchases = costs_micros(state, legs)
    cash, limit = position.cash_micros - sales, order.limit_micros
    if purchases == UNAFFORDABLE:
        raise Conflict("price_limit", sentence("That would push the price past its limits of 0.1% and 99.9%."))
    if purchases > cash:
        raise Conflict(
            "not_enough_cash",
            sentence(
                "That costs {cost} credits and you have {cash} credits.", cost=_credits(purchases), cash=_credits(cash)
            ),
        )
    if limit is not None and (-sales < limit if order.sell else purchases > limit):
        amounts = {"amount": _credits(-sales if order.sell else purchases), "limit": _credits(limit)}
        raise Conflict(
            "price_moved",
            sentence("That now brings {amount} credits; your limit was {limit} credits.", **amounts)
            if order.sell
            else sentence("That now costs {amount} credits; your limit was {limit} credits.", **amounts),
        )
    if order.max_loss_micros is not None:
        loss = position.stake_micros - (cash - purchases) - MICROS * min(map(add, legs.tolist(), position.shares))
        if loss > order.max_loss_micros:
            amounts = {"amount": _credits(loss), "limit": _credits(order.max_loss_micros)}
            raise Conflict(
                "price_moved",
                sentence("You could now lose {amount} credits; your limit was {limit} credits.", **amounts),
            )


def laid_out(settings: MarketSettings, position: Position, order: Order) -> list[int]:
    """The legs of an order that names its side and shares, or sells all."""
    if order.sells_all:
        return [-shares for shares in position.shares]
    switching = order.switch and not order.sell and settings.selling and not settings.one_share
    legs = [-shares for shares in position.shares] if switching else [0] * len(position.shares)
    legs[number_of(order.side)] = min(order.shares, _MOST_SHARES) * (-1 if order.sell else 1)
    return legs


def shrink(state: State, position: Position, spend_micros: int | None, max_loss_micros: int | None = None) -> bool:
    """Cut the legs' purchases down to a budget and a worst loss. Says whether any trade is left."""
    spend = UNAFFORDABLE if spend_micros is None else min(spend_micros, UNAFFORDABLE)
    floor = 0 if max_loss_micros is None else max(0, position.stake_micros - max_loss_micros)
    return fit(state, np.array(position.shares), position.cash_micros, Bounds(spend, floor), True)


def _size_by_kelly(state: State, settings: MarketSettings, position: Position, order: Order) -> None:
    legs, belief = state.counts[LEGS], np.array(probabilities(order.probability or 0))
    kelly_legs(state, belief, np.array(position.shares), position.cash_micros)
    wanted = len(set(legs.tolist())) > 1
    if settings.one_share and wanted:
        chosen = legs.argmin() if -legs.min() > max(0, -legs.max()) else legs.argmax()
        legs[:] = np.sign(legs) * (np.arange(len(legs)) == chosen)
    if wanted and shrink(state, position, order.limit_micros, order.max_loss_micros):
        return
    if position.cash_micros < min(MICROS, position.stake_micros):
        raise Conflict("not_enough_cash", sentence("You have spent your stake in this market."))
    if wanted:
        raise Conflict("nothing_to_trade", sentence("Not one share of that fits within your limit and the price's."))
    raise Conflict(
        "nothing_to_trade", sentence("At this price and with what you hold, no trade would suit that belief.")
    )


def _credits(micros: int) -> Decimal:
    """Rounded down to hundredths."""
    return Decimal(micros * 100 // MICROS).scaleb(-2)
