"""A researcher's own trader: a plain function, called at each visit, whose orders the engine fills.

The function names any of `ARGUMENTS` as its parameters. It returns None to pass, "yes" or "no" to buy a lot of
that side, or `(side, shares)`, where negative shares sell. An order is cut down to what cash and the rules allow.
"""

import inspect
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from hybridmarket.engine import MICROS, SIDES, Market, Order, Run, clipped, shares_for
from hybridmarket.errors import Refusal
from hybridmarket.lab.traders import Strategy

ARGUMENTS = ("price", "time", "cash", "position", "item", "truth", "generator")


def play(
    run: Run,
    strategies: Mapping[str, Strategy],
    item: Mapping[str, Any],
    truth: bool | None,
    generator: np.random.Generator,
) -> None:
    """Let each named person visit an open market at the bots' rate, until its close."""
    market, people = run.market, list(strategies)
    wanted = {strategy: _parameters(strategy) for strategy in set(strategies.values())}
    visits = generator.poisson(market.settings.visits * len(people))
    times = np.sort(generator.integers(market.closes_us, size=visits)).tolist()
    visitors = generator.integers(len(people), size=visits).tolist()
    if market.settings.opening == "even":  # Everyone has one turn at the opening.
        times, visitors = [0] * len(people) + times, generator.permutation(len(people)).tolist() + visitors
    for at_us, visitor in zip(times, visitors, strict=True):
        run.advance(at_us)
        person = people[visitor]
        position = market.position(person)
        known = {
            "price": market.price,
            "time": at_us / market.closes_us,
            "cash": position.cash_micros / MICROS,
            "position": {"yes": position.yes_shares, "no": position.no_shares},
            "item": item,
            "truth": truth,
            "generator": generator,
        }
        strategy = strategies[person]
        answer = strategy(**{name: known[name] for name in wanted[strategy]})
        if answer is not None and (order := _order(market, person, answer)):
            run.apply(order)


def _parameters(strategy: Strategy) -> tuple[str, ...]:
    signature = inspect.signature(strategy)
    takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in signature.parameters.values())
    names = tuple(name for name in ARGUMENTS if takes_all or name in signature.parameters)
    try:
        signature.bind(**dict.fromkeys(names))
    except TypeError as error:
        raise Refusal("bad_strategy", f"A trader's parameters must be among {', '.join(ARGUMENTS)}: {error}.") from None
    return names


def _order(market: Market, person: str, answer: object) -> Order | None:
    match answer:
        case str(side) if side in SIDES:
            lot_micros = int(market.settings.lot_share * market.position(person).stake_micros)
            shares = max(1, shares_for(market, side, lot_micros))
        case (str(side), Real() as amount) if side in SIDES and np.isfinite(float(amount)):
            shares = int(float(amount))
        case _:
            raise Refusal("bad_strategy", f'A trader must return None, "yes", "no" or (side, shares), not {answer!r}.')
    return clipped(market, Order(person, side, abs(shares), sell=shares < 0)) if shares else None
