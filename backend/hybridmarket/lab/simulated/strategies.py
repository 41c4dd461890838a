"""A researcher's own trader: a plain function, called at each visit, whose orders the engine fills.

The function names any of `ARGUMENTS` as its parameters. It returns None to pass, an outcome to buy a lot of it, or
`(outcome, shares)`, where negative shares sell. An outcome is "yes" or "no", an option, or a number, which stands for
its bin. An order is cut down to what cash and the rules allow.
"""

import inspect
from collections.abc import Mapping
from numbers import Real
from typing import Any, cast

import numpy as np

from hybridmarket.bots.outcomes import Outcomes, Range
from hybridmarket.engine import MICROS, Market, Order, Run, clipped, shares_for
from hybridmarket.errors import Refusal
from hybridmarket.lab.questions import Truth, names_of, place_of
from hybridmarket.lab.simulated.traders import Strategy

ARGUMENTS = ("price", "prices", "time", "cash", "position", "item", "truth", "generator")


def play(
    run: Run,
    strategies: Mapping[str, Strategy],
    outcomes: Outcomes,
    item: Mapping[str, Any],
    truth: Truth | None,
    generator: np.random.Generator,
) -> None:
    """Let each named person visit an open market at the bots' rate, until its close."""
    market, people, names = run.market, list(strategies), names_of(outcomes)
    wanted = {strategy: _parameters(strategy) for strategy in set(strategies.values())}
    if outcomes.kind != "yes_no" and any("price" in each for each in wanted.values() if each != ARGUMENTS):
        raise Refusal("bad_strategy", "These items are not yes or no, so a trader takes prices in place of price.")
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
            "price": market.price if outcomes.kind == "yes_no" else None,
            "prices": dict(zip(names, market.prices.tolist(), strict=True)),
            "time": at_us / market.closes_us,
            "cash": position.cash_micros / MICROS,
            "position": dict(zip(names, position.shares, strict=True)),
            "item": item,
            "truth": truth,
            "generator": generator,
        }
        strategy = strategies[person]
        answer = strategy(**{name: known[name] for name in wanted[strategy]})
        if answer is not None and (order := _order(market, outcomes, person, answer)):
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


def _order(market: Market, outcomes: Outcomes, person: str, answer: object) -> Order | None:
    named, amount = answer if isinstance(answer, tuple | list) and len(answer) == 2 else (answer, None)
    is_outcome = _is_number(named) if isinstance(outcomes, Range) else named in names_of(outcomes)
    if not is_outcome or not (amount is None or _is_number(amount)):
        outcome = {"yes_no": '"yes", "no"', "options": "an option", "number": "a number"}[outcomes.kind]
        raise Refusal("bad_strategy", f"A trader must return None, {outcome} or (side, shares), not {answer!r}.")
    side: Any = named if outcomes.kind == "yes_no" else place_of(cast(Truth, named), outcomes)
    if amount is None:
        lot_micros = int(market.settings.lot_share * market.position(person).stake_micros)
        amount = max(1, shares_for(market, side, lot_micros))
    shares = int(amount)
    return clipped(market, Order(person, side, abs(shares), sell=shares < 0)) if shares else None


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and bool(np.isfinite(float(value)))
