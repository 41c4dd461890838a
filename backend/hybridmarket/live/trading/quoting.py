"""From requests to the engine's inputs, and back to replies. These need only a market, not the store."""

from dataclasses import replace
from operator import itemgetter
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
from hybridmarket.live.requests import AutopilotSetting, Change, OrderRequest, QuoteRequest

_COST = itemgetter("cost_micros")


def stated_by(request: Change | QuoteRequest, outcomes: Outcomes) -> Belief | None:
    if request.type == "autopilot":
        return None
    belief = belief_in(outcomes, request.probability, request.probabilities)
    if belief is None and request.type == "forecast":
        raise Refusal("bad_probability", "A forecast needs a probability, or probabilities.")
    return belief


def as_input(person: str, request: Change, outcomes: Outcomes, stated: Belief | None) -> Order | SetAutopilot:
    """The request as it was sent."""
    pilot = _pilot(request.autopilot, outcomes) if request.autopilot else None
    if request.type != "order":
        return SetAutopilot(person, pilot)
    action, shares, side = request.action, request.shares, side_in(outcomes, request.side, request.option)
    sell = action != "buy"
    if (request.max_cost_micros if sell else request.min_proceeds_micros) is not None:
        raise Refusal("bad_limit", "A purchase is limited by max_cost_micros, a sale by min_proceeds_micros.")
    if request.must_buy and outcomes.kind != "yes_no":
        raise Refusal("bad_must_buy", "Only a market of yes or no takes must_buy.")
    limit = request.min_proceeds_micros if sell else request.max_cost_micros
    order = Order(person, sell=sell, limit_micros=limit, pilot=pilot, max_loss_micros=request.max_loss_micros)
    if action == "sell_all":
        _sell_all(order, side, shares)
    elif shares is not None:
        if side is None and outcomes.kind != "yes_no":
            raise Refusal("bad_option", "An order for shares needs an option.")
        order.side, order.shares, order.switch = side, shares, request.switch
    elif stated is None or side is not None or sell:
        raise Refusal("bad_shares", "An order needs a side or an option with shares, or else only a probability.")
    else:
        order.probability = stated
    return order


def _sell_all(order: Order, side: object, shares: int | None) -> None:
    if side is not None or shares is not None:
        raise Refusal("bad_shares", "To sell all, send no side, option or shares.")
    order.sell = order.switch = True


def hold_to_terms(market: Market, order: Order, request: OrderRequest) -> None:
    """Cut a purchase down to its limits, if its sender accepts one that small, and refuse one of the wrong side."""
    fewest, limited = request.min_shares, order.limit_micros is not None or order.max_loss_micros is not None
    if fewest and limited and order.side is not None and not order.sell:
        most = affordable(market, order)
        order.shares = most if most >= fewest else order.shares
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
        return {"type": "noted", "id": request_id, "holding": held}
    fills = entry.fills
    legs = _legs(fills, outcomes)
    fill: FillFrame = {
        "type": "fill",
        "id": request_id,
        "market_id": held["market_id"],
        "seq": entry.seq,
        "shares": legs[-1]["shares"],
        "cost_micros": sum(map(_COST, legs)),
        "price": fills["price"].item(-1),
        "legs": legs,
        "holding": held,
    }
    if outcomes.kind != "yes_no":
        move = move_of(fills, outcomes, liquidity)
        fill |= {"shares": move.shares, "price": move.price, "option": side_named(outcomes, move.place)["option"]}
    return fill


def quote_frame(
    market: Market, outcomes: Outcomes, person: str, stake_micros: int | None, request: QuoteRequest
) -> QuoteFrame:
    pilot = _pilot(request.autopilot, outcomes) if request.autopilot else None
    order = Order(person, pilot=pilot, stake_micros=stake_micros)
    _size(order, market, outcomes, request)
    quoted = quote_in_turn(market, [order] if request.parts == 1 else _in_parts(market, order, request.parts))
    made, position = quoted.fills, quoted.position
    legs, balances, yes_no = _legs(made, outcomes), position.balances_micros, outcomes.kind == "yes_no"
    if yes_no:
        side, shares, cost, (if_no, if_yes) = legs[0]["side"], legs[0]["shares"], legs[0]["cost_micros"], balances
    else:
        move = move_of(made, outcomes, market.liquidity)
        side, shares, cost, if_no, if_yes = "yes", move.shares, move.cost_micros, min(balances), balances[move.place]
    frame: QuoteFrame = {
        "type": "quote",
        "id": request.id,
        "market_id": request.market_id,
        "seq": market.seq,
        "side": side,
        "action": "sell" if shares < 0 else "buy",
        "shares": abs(shares),
        "cost_micros": abs(cost),
        "price": quoted.price,
        "settled_price": quoted.settled_price,
        "if_yes_micros": if_yes,
        "if_no_micros": if_no,
        "cash_micros": position.cash_micros,
        "worst_loss_micros": position.worst_loss_micros,
        "legs": legs,
    }
    if not yes_no:
        settled = quoted.settled_prices.tolist()
        frame |= {
            "option": side_named(outcomes, move.place)["option"],
            "price": move.price,
            "settled_price": settled[move.place],
            "prices": prices_after(market.prices, market.liquidity, made, [len(made)])[0].tolist(),
            "settled_prices": settled,
            "balances_micros": balances,
        }
    return frame


def _legs(fills: Trades, outcomes: Outcomes) -> list[Leg]:
    legs: dict[int, Any] = {}
    for _, _, cost, _, shares, _, _, place in fills.tolist():
        if leg := legs.get(place):
            shares, cost = shares + leg["shares"], cost + leg["cost_micros"]
        else:
            leg = legs[place] = side_named(outcomes, place)
        leg["shares"], leg["cost_micros"] = shares, cost
    return list(legs.values())


def _pilot(setting: AutopilotSetting, outcomes: Outcomes) -> Pilot:
    belief = belief_in(outcomes, setting.probability, setting.probabilities)
    if belief is None:
        raise Refusal("bad_probability", "An autopilot needs a probability, or probabilities.")
    return Pilot(belief, setting.cap_micros)


def _size(order: Order, market: Market, outcomes: Outcomes, request: QuoteRequest) -> None:
    """Fill in what a quote's order would trade."""
    side, belief = side_in(outcomes, request.side, request.option), stated_by(request, outcomes)
    action, budget = request.action, request.budget_micros
    if action == "sell_all":
        _sell_all(order, side, request.shares)
    elif side is not None and request.shares:
        order.side, order.shares, order.sell, order.switch = side, request.shares, action == "sell", request.switch
    elif belief is not None and budget is None:
        order.probability = belief
        order.limit_micros, order.max_loss_micros = request.max_cost_micros, request.max_loss_micros
    else:
        if side is None and isinstance(belief, float):
            side = "yes" if belief > market.price else "no"
        if side is None or budget is None or action == "sell":
            raise Refusal("bad_quote", "A quote needs a probability, or a side or an option with shares or a budget.")
        order.side, order.switch, order.shares, order.limit_micros = side, request.switch, UNAFFORDABLE, budget
        shares, order.limit_micros = affordable(market, order), None
        if not shares and affordable(market, order):
            raise Conflict("budget_too_small", sentence("That is less than one share costs."))
        order.shares = shares or 1  # With no share to be had, the engine's own refusal of one says why.


def _in_parts(market: Market, order: Order, parts: int) -> list[Order]:
    if isinstance(order.probability, float):
        first = _legs(quote(market, order).fills, YES_NO)[0]
        side, shares = first["side"], first["shares"]
        order = Order(order.person, side, abs(shares), shares < 0, None, order.pilot, order.stake_micros)
    if not order.shares:
        return [order]
    parts = min(parts, order.shares)
    return [replace(order, shares=order.shares * (k + 1) // parts - order.shares * k // parts) for k in range(parts)]
