"""Why an input is refused. Every refusal has its own code, and none changes anything."""

import math
from collections.abc import Mapping

from hybridmarket.engine.ledger import MAX_OUTCOMES, SIDES, Open, Order, Pilot
from hybridmarket.engine.settings import MarketSettings
from hybridmarket.engine.traders import MAX_SOURCES, Belief, number_of
from hybridmarket.errors import Conflict, Refusal
from hybridmarket.languages import plural, sentence

MAX_STAKE_MICROS = 10**15
_SUM_TOLERANCE = 1e-3


def check_opening(spec: Open) -> None:
    bots, settings = spec.bots, spec.settings
    _check_runnable(settings)
    if not 2 <= spec.outcomes <= MAX_OUTCOMES:
        raise Refusal("bad_outcomes", f"A market has from 2 to {MAX_OUTCOMES} outcomes, not {spec.outcomes}.")
    if settings.stepwise and spec.outcomes > 2:
        raise Refusal("yes_or_no", "The paper preset and engine version 1 take only questions of yes or no.")
    if bots and bots.values.ndim != 1:
        raise ValueError("A market takes the bots' opinions of one item: index the batch first.")
    if bots and bots.outcomes != spec.outcomes:
        raise Refusal("wrong_bots", f"These bots know {bots.outcomes} outcomes and the market has {spec.outcomes}.")
    if bots and bots.rule == "ellipsoid" and (settings.opening == "belief" or settings.people_share is not None):
        raise Refusal("wrong_bots", "A model trained with the paper preset can only trade under the paper preset.")
    if spec.sources:
        views = {source.name: source.probability for source in spec.sources}
        if len(views) < len(spec.sources):
            raise Refusal("bad_source", "Two sources have the same name.")
        check_sources(spec, views)
    for person in spec.simulated:
        check_stake(person.stake_micros)
        if person.probability is not None:
            check_belief(person.probability, spec.outcomes)
        elif person.buys not in (None, "either"):
            check_side(person.buys, spec.outcomes)


def check_sources(spec: Open, views: Mapping[str, Belief]) -> None:
    if spec.settings.stepwise:
        raise Refusal("no_sources", "Outside forecasts cannot trade under the paper preset, or in engine version 1.")
    if len(views) > MAX_SOURCES:
        raise Refusal("too_many_sources", f"A market takes at most {MAX_SOURCES} sources.")
    for view in views.values():
        check_belief(view, spec.outcomes)


def _check_runnable(settings: MarketSettings) -> None:
    """What the kernels can hold, against a damaged record. Unlike the settings' own limits, these never tighten."""
    most_liquidity = 10**5 if settings.stepwise else 10**8
    runnable = (
        0.01 <= settings.cash <= 10**6
        and (settings.people_share is None or 0 < settings.people_share < 1)
        and settings.expected_participants > 0
        and 1 <= settings.depth() <= most_liquidity
        and 0 < settings.bots_stakes * settings.cash <= 10**12
        and 0.001 <= settings.duration_seconds <= 10**9
        and 0 < settings.visits <= 10**6
        and 0 <= settings.lot_share <= 1
    )
    if not runnable:
        raise Refusal("bad_setting", "No version of hybridmarket writes these market settings, so they are damaged.")


def check_stake(stake_micros: int | None) -> None:
    if stake_micros is not None and not (type(stake_micros) is int and 0 < stake_micros <= MAX_STAKE_MICROS):
        raise Refusal("bad_stake", "A stake must be a positive whole number of micro-credits, up to 10^15.")


def check_side(side: object, outcomes: int) -> None:
    if not (0 <= side < outcomes if type(side) is int else outcomes == 2 and side in SIDES):
        wanted = "yes or no" if outcomes == 2 else f"the number of an outcome, from 0 to {outcomes - 1}"
        raise Refusal("bad_side", f"The side must be {wanted}.")


def check_belief(belief: Belief, outcomes: int) -> None:
    if outcomes == 2 and type(belief) is float and 0 <= belief <= 1:
        return
    stated = belief if isinstance(belief, tuple) else (belief,)
    if not all(0 <= each <= 1 for each in stated):
        raise Refusal("bad_probability", "A probability must be between 0 and 1.")
    if isinstance(belief, tuple) or outcomes > 2:
        if len(stated) != outcomes:
            raise Refusal("bad_probability", f"This market needs {outcomes} probabilities, not {len(stated)}.")
        if not math.isclose(sum(stated), 1, abs_tol=_SUM_TOLERANCE):
            raise Refusal("bad_probability", f"The probabilities must add up to 1, not {sum(stated):.4g}.")


def check_pilot(settings: MarketSettings, pilot: Pilot | None, outcomes: int) -> None:
    if pilot is None:
        return
    if not settings.autopilot:
        raise Conflict("no_autopilot", sentence("This market does not allow autopilot."))
    check_belief(pilot.probability, outcomes)
    if not _is_money(pilot.cap_micros):
        raise Refusal("bad_cap", "An autopilot's cap must be a whole number of micro-credits, zero or more.")


def check_order(settings: MarketSettings, held: list[int], order: Order) -> None:
    """All that can be said without a price."""
    if not (_is_money(order.limit_micros) and _is_money(order.max_loss_micros)):
        raise Refusal("bad_limit", "A price limit must be a whole number of micro-credits, zero or more.")
    cap = order.pilot.cap_micros if order.pilot else 0
    if order.max_loss_micros is not None and (cap is None or cap > order.max_loss_micros):
        raise Refusal("bad_limit", "An autopilot's cap must be given, and be within the order's limit on loss.")
    if order.probability is not None:
        if order.shares or order.side is not None or order.sell:
            raise Refusal("bad_order", "An order has a side and shares, or a probability, and not both.")
        return check_belief(order.probability, len(held))
    if order.sells_all:
        if settings.one_share or not settings.selling:
            raise Conflict("no_selling", sentence("This market does not allow selling all at once."))
        if not any(held):
            raise Conflict("not_enough_shares", sentence("You hold no shares to sell."))
        return None
    if type(order.shares) is not int or order.shares <= 0:
        raise Refusal("bad_shares", "The number of shares must be a whole number, one or more.")
    check_side(order.side, len(held))
    if settings.one_share and order.shares > 1:
        raise Conflict("one_share", sentence("This market takes one share at a time."))
    if order.sell and not settings.selling:
        raise Conflict("no_selling", sentence("This market does not allow selling."))
    if order.sell and order.shares > (has := held[number_of(order.side)]):
        raise Conflict("not_enough_shares", _held_in_words(order.side, has))
    return None


def _held_in_words(side: object, shares: int) -> str:
    if side == "yes":
        return plural(shares, "You hold {count} YES share to sell.", "You hold {count} YES shares to sell.")
    if side == "no":
        return plural(shares, "You hold {count} NO share to sell.", "You hold {count} NO shares to sell.")
    return sentence("You hold {shares} of those shares to sell.", shares=shares)


def _is_money(micros: object) -> bool:
    return micros is None or (type(micros) is int and micros >= 0)
