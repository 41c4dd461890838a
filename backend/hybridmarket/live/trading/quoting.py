"""From requests to the engine's inputs, and back to replies. These need only a market, not the store."""

from dataclasses import replace
from functools import partial
from typing import Any

from hybridmarket.bots.outcomes import Outcomes
from hybridmarket.engine import (
    Belief,
    Entry,
    Market,
    Order,
    Pilot,
    SetAutopilot,
    Trades,
    affordable,
    buys,
    prices_after,
    quote,
    quote_in_turn,
)
from hybridmarket.engine.lmsr import UNAFFORDABLE
from hybridmarket.errors import Conflict, Refusal
from hybridmarket.languages import sentence
from hybridmarket.live.frames import FillFrame, Holding, Leg, NotedFrame, QuoteFrame
from hybridmarket.live.ledger.moves import move_of
from hybridmarket.live.outcomes import YES_NO, belief_in, side_in, side_named
from hybridmarket.live.requests import (
    AutopilotRequest,
    AutopilotSetting,
    Change,
    ForecastRequest,
    OrderRequest,
    QuoteRequest,
)


def stated_by(request: Change | QuoteRequest, outcomes: Outcomes) -> Belief | None:
    if isinstance(request, AutopilotRequest):
        return None
    belief = belief_in(outcomes, request.probability, request.probabilities)
    if belief is None and isinstance(request, ForecastRequest):
        raise Refusal("bad_probability", "A forecast needs a probability, or probabilities.")
    return belief


def as_input(person: str, request: Change, outcomes: Outcomes, stated: Belief | None) -> Order | SetAutopilot:
    """The request as it was sent."""
    pilot = _pilot(request.autopilot, outcomes)
    if not isinstance(request, OrderRequest):
        return SetAutopilot(person, pilot)
    sell, side = request.action != "buy", side_in(outcomes, request.side, request.option)
    if (request.max_cost_micros if sell else request.min_proceeds_micros) is not None:
        raise Refusal("bad_limit", "A purchase is limited by max_cost_micros, a sale by min_proceeds_micros.")
    if request.must_buy and outcomes.kind != "yes_no":
        raise Refusal("bad_must_buy", "Only a market of yes or no takes must_buy.")
    limit = request.min_proceeds_micros if sell else request.max_cost_micros
    order = partial(Order, person, limit_micros=limit, pilot=pilot, max_loss_micros=request.max_loss_micros)
    if request.action == "sell_all":
        return _selling_all(order(), side, request.shares)
    if request.shares is not None:
        if side is None and outcomes.kind != "yes_no":
            raise Refusal("bad_option", "An order for shares needs an option.")
        return order(side=side, shares=request.shares, sell=sell, switch=request.switch)
    if stated is None or side is not None or sell:
        raise Refusal("bad_shares", "An order needs a side or an option with shares, or else only a probability.")
    return order(probability=stated)


def _selling_all(order: Order, side: object, shares: int | None) -> Order:
    if side is not None or shares is not None:
        raise Refusal("bad_shares", "To sell all, send no side, option or shares.")
    return replace(order, sell=True, switch=True)


def cut_down(market: Market, order: Order, request: OrderRequest) -> Order | None:
    """As much of a refused purchase as fits its limits, if its sender accepts one that small."""
    limited = order.limit_micros is not None or order.max_loss_micros is not None
    if request.min_shares and limited and order.side is not None and not order.sell:
        most = affordable(market, order)
        if request.min_shares <= most < order.shares:
            return replace(order, shares=most)
    return None


def check_must_buy(market: Market, order: Order, request: OrderRequest) -> None:
    if request.must_buy and not buys(market, order, request.must_buy):
        raise Conflict(
            "price_moved",
            sentence("At the present price, that would not buy YES.")
            if request.must_buy == "yes"
            else sentence("At the present price, that would not buy NO."),
        )


def receipt(
    request_id: str, entry: Entry | None, held: Holding, outcomes: Outcomes, liquidity: float
) -> FillFrame | NotedFrame:
    if entry is None or not isinstance(entry.input, Order):
        return NotedFrame(id=request_id, holding=held)
    fills = entry.fills
    legs, option = _legs(fills, outcomes), None
    if outcomes.kind == "yes_no":
        shares, price = legs[-1].shares, fills.item(-1)[3]
    else:
        move = move_of(fills, outcomes, liquidity)
        shares, price, option = move.shares, move.price, side_named(outcomes, move.place)["option"]
    return FillFrame(
        id=request_id,
        market_id=held.market_id,
        seq=entry.seq,
        shares=shares,
        cost_micros=sum(leg.cost_micros for leg in legs),
        price=price,
        option=option,
        legs=legs,
        holding=held,
    )


def quote_frame(
    market: Market, outcomes: Outcomes, person: str, stake_micros: int | None, request: QuoteRequest
) -> QuoteFrame:
    order = partial(Order, person, pilot=_pilot(request.autopilot, outcomes), stake_micros=stake_micros)
    quoted = quote_in_turn(market, _in_parts(market, _sized(market, outcomes, order, request), request.parts))
    made, position = quoted.fills, quoted.position
    legs, balances = _legs(made, outcomes), position.balances_micros
    deal: dict[str, Any]
    if outcomes.kind == "yes_no":
        shares, cost, (if_no, if_yes) = legs[0].shares, legs[0].cost_micros, balances
        deal = {"side": legs[0].side, "price": quoted.price, "settled_price": quoted.settled_price}
    else:
        move, settled = move_of(made, outcomes, market.liquidity), quoted.settled_prices.tolist()
        shares, cost, if_no, if_yes = move.shares, move.cost_micros, min(balances), balances[move.place]
        deal = side_named(outcomes, move.place) | {
            "price": move.price,
            "settled_price": settled[move.place],
            "prices": prices_after(market.prices, market.liquidity, made, [len(made)])[0].tolist(),
            "settled_prices": settled,
            "balances_micros": balances,
        }
    return QuoteFrame(
        id=request.id,
        market_id=request.market_id,
        seq=market.seq,
        action="sell" if shares < 0 else "buy",
        shares=abs(shares),
        cost_micros=abs(cost),
        if_yes_micros=if_yes,
        if_no_micros=if_no,
        cash_micros=position.cash_micros,
        worst_loss_micros=position.worst_loss_micros,
        legs=legs,
        **deal,
    )


def _legs(fills: Trades, outcomes: Outcomes) -> list[Leg]:
    totals: dict[int, tuple[int, int]] = {}
    for _, _, cost, _, shares, _, _, side in fills.tolist():
        before = totals.get(side, (0, 0))
        totals[side] = before[0] + shares, before[1] + cost
    return [
        Leg(shares=shares, cost_micros=cost, **side_named(outcomes, side)) for side, (shares, cost) in totals.items()
    ]


def _pilot(setting: AutopilotSetting | None, outcomes: Outcomes) -> Pilot | None:
    if setting is None:
        return None
    belief = belief_in(outcomes, setting.probability, setting.probabilities)
    if belief is None:
        raise Refusal("bad_probability", "An autopilot needs a probability, or probabilities.")
    return Pilot(belief, setting.cap_micros)


def _sized(market: Market, outcomes: Outcomes, order: partial[Order], request: QuoteRequest) -> Order:
    side, belief = side_in(outcomes, request.side, request.option), stated_by(request, outcomes)
    if request.action == "sell_all":
        return _selling_all(order(), side, request.shares)
    if side is not None and request.shares:
        return order(side=side, shares=request.shares, sell=request.action == "sell", switch=request.switch)
    if belief is not None and request.budget_micros is None:
        return order(probability=belief, limit_micros=request.max_cost_micros, max_loss_micros=request.max_loss_micros)
    if side is None and isinstance(belief, float):
        side = "yes" if belief > market.price else "no"
    if side is None or request.budget_micros is None or request.action == "sell":
        raise Refusal("bad_quote", "A quote needs a probability, or a side or an option with shares or a budget.")
    order = partial(order, side=side, switch=request.switch)
    shares = affordable(market, order(shares=UNAFFORDABLE, limit_micros=request.budget_micros))
    if not shares and affordable(market, order(shares=UNAFFORDABLE)):
        raise Conflict("budget_too_small", sentence("That is less than one share costs."))
    # With no share to be had, the engine's own refusal of one says why.
    return order(shares=shares or 1)


def _in_parts(market: Market, order: Order, parts: int) -> list[Order]:
    if parts > 1 and isinstance(order.probability, float):
        first = _legs(quote(market, order).fills, YES_NO)[0]
        order = Order(
            order.person, first.side, abs(first.shares), first.shares < 0, None, order.pilot, order.stake_micros
        )
    if parts == 1 or not order.shares:
        return [order]
    parts = min(parts, order.shares)
    return [replace(order, shares=order.shares * (k + 1) // parts - order.shares * k // parts) for k in range(parts)]
