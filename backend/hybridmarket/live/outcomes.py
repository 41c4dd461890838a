"""A market's outcomes by their public names: yes and no, options, or the bins of a number.

The engine knows an outcome by its place. A `Belief` here is a float for yes or no, and otherwise a tuple, even of two.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, cast, overload

import numpy as np
from pydantic import Field, StrictBool, TypeAdapter

from hybridmarket.bots.outcomes import Options, Outcomes, Range, YesNo
from hybridmarket.data.words import listing, spell, value_key
from hybridmarket.engine import SIDES, Belief, Outcome, Side
from hybridmarket.engine.checks import check_belief
from hybridmarket.engine.ledger import YES
from hybridmarket.errors import Refusal

YES_NO = YesNo()

Resolution = Annotated[
    str | Annotated[float, Field(strict=True)], Field(description="yes, no, an option, a number, or void.")
]
GivenResolution = StrictBool | Resolution
"""As a program may send it."""
Label = bool | str | float
"""An outcome that is known in advance."""

_STORED: TypeAdapter[Outcomes] = TypeAdapter(Outcomes)


def stored_outcomes(stored: Mapping[str, Any] | None) -> Outcomes:
    return YES_NO if stored is None else _STORED.validate_python(stored)


def to_store(outcomes: Outcomes) -> dict[str, Any] | None:
    return None if outcomes.kind == "yes_no" else outcomes.model_dump()


def outcome_text(outcomes: Outcomes, given: Label) -> str:
    """An outcome as it is stored, however it was spelt. One that this market does not have is refused."""
    if given == "void":
        return "void"
    if isinstance(outcomes, Options):
        return outcomes.names[_option_place(outcomes, given, "bad_outcome")]
    if isinstance(outcomes, Range):
        with suppress(ValueError):
            if not isinstance(given, bool) and math.isfinite(number := float(given)):
                return repr(number + 0.0).removesuffix(".0")
        raise Refusal("bad_outcome", f"The outcome must be a number or void, not {listing([given])}.")
    if isinstance(given, bool):
        return SIDES[given]
    if (word := str(given).strip().lower()) not in SIDES:
        raise Refusal("bad_outcome", f"The outcome must be yes, no or void, not {listing([given])}.")
    return word


def place_of(outcomes: Outcomes, text: str) -> int:
    """Of a stored outcome other than void. A number outside the range counts for the bin at that end."""
    if isinstance(outcomes, Range):
        return int(outcomes.bin_of(np.array(float(text))))
    return outcomes.names.index(text) if isinstance(outcomes, Options) else SIDES.index(text)


def for_engine(outcomes: Outcomes, text: str) -> Outcome | int:
    return cast(Outcome, text) if text == "void" or outcomes.kind == "yes_no" else place_of(outcomes, text)


def shown_outcome(outcomes: Outcomes, text: str | None) -> str | float | None:
    return float(text) if outcomes.kind == "number" and text is not None and text != "void" else text


def side_in(outcomes: Outcomes, side: Side | None, option: str | int | None) -> Side | int | None:
    """The outcome that a request names, if any."""
    if outcomes.kind == "yes_no":
        if option is not None:
            raise Refusal("bad_option", "This market is yes or no: send a side in place of an option.")
        return side
    if side == "no" or (side and option is None):
        raise Refusal("bad_side", "This market is not yes or no: send an option in place of a side.")
    if option is None:
        return None
    if isinstance(outcomes, Options):
        return _option_place(outcomes, option, "bad_option")
    if not (isinstance(option, int) and 0 <= option < outcomes.bins):
        raise Refusal("bad_option", f"For a number, the option is a bin's place, from 0 to {outcomes.bins - 1}.")
    return option


def side_named(outcomes: Outcomes, place: int) -> dict[str, Any]:
    """A share of an option is a share of yes on it. A bin has no name but its place."""
    if outcomes.kind == "yes_no":
        return {"side": SIDES[place]}
    return {"side": "yes", "option": outcomes.names[place] if isinstance(outcomes, Options) else place}


def belief_in(outcomes: Outcomes, probability: float | None, probabilities: Sequence[float] | None) -> Belief | None:
    """The belief that a request states, if any."""
    if outcomes.kind == "yes_no":
        if probabilities is not None:
            raise Refusal("bad_probabilities", "This market is yes or no: send one probability, that of yes.")
        return probability
    if probabilities is None:
        if probability is None:
            return None
        raise Refusal("bad_probability", f"This market needs probabilities: a list of {outcomes.count}.")
    check_belief(belief := tuple(probabilities), outcomes.count)
    return belief


@overload
def belief_of(outcomes: Outcomes, each: None) -> None: ...
@overload
def belief_of(outcomes: Outcomes, each: Sequence[float] | np.ndarray) -> Belief: ...
def belief_of(outcomes: Outcomes, each: Sequence[float] | np.ndarray | None) -> Belief | None:
    """From a probability for every outcome."""
    if each is None:
        return None
    return float(each[YES]) if outcomes.kind == "yes_no" else tuple(np.asarray(each, float).tolist())


@overload
def headline(belief: Belief) -> float: ...
@overload
def headline(belief: Belief | None) -> float | None: ...
def headline(belief: Belief | None) -> float | None:
    """The one number that stands for it: that of yes, or else the highest."""
    return max(belief) if isinstance(belief, tuple) else belief


def listed(belief: Belief | None) -> tuple[float, ...] | None:
    """All its numbers, which yes or no does without."""
    return belief if isinstance(belief, tuple) else None


def _option_place(options: Options, given: object, code: str) -> int:
    if (name := spell(given)) in options.names:
        return options.names.index(name)
    keys = list(map(value_key, options.names))
    if value_key(name) not in keys:
        raise Refusal(code, f"There is no option {listing([name])}; the options are {listing(options.names, 30)}.")
    return keys.index(value_key(name))
