"""What the words in a file of outcomes mean. None is taken for no just because it is not yes."""

import re
from collections.abc import Iterable
from typing import Literal

from hybridmarket.data import Roles, yes_no
from hybridmarket.data.words import listing, value_key
from hybridmarket.errors import Refusal
from hybridmarket.studies.outcomes.schemas import OutcomeFile

Meaning = Literal["yes", "no", "void", "skip"]

_OPPOSITES = [
    {"passed", "failed"},
    {"pass", "fail"},
    {"success", "failure"},
    {"good", "bad"},
    {"positive", "negative"},
    {"sick", "healthy"},
    {"malignant", "benign"},
    {"won", "lost"},
    {"accepted", "rejected"},
    {"approved", "rejected"},
]


def meanings_of(values: Iterable[str], options: OutcomeFile, trained: Roles | None) -> dict[str, Meaning]:
    """Those of the values whose meaning is plain, was given, or was learned by the study's model."""
    given: dict[str, Meaning] = {}
    named: dict[Meaning, list[str]] = {
        "yes": [*options.yes_values, *filter(None, [options.positive])],
        "no": options.no_values,
        "void": options.void_values,
        "skip": options.skip_values,
    }
    for meaning, words in named.items():
        for word in words:
            if given.setdefault(value_key(word), meaning) != meaning:
                raise Refusal("bad_outcome", f"The value {listing([word])} is given two meanings.")
    positive, learned = options.positive or None, {}
    if trained and trained.positive and value_key(positive or trained.positive) == value_key(trained.positive):
        # In a file, a bare yes, no, 1 or 0 answers the question, whatever it stood for in training.
        labels = {trained.positive: True} | dict.fromkeys(trained.negative, False)
        learned = {value_key(word): answer for word, answer in labels.items() if yes_no(word) is None}

    def meaning_of(value: str) -> Meaning | None:
        key = value_key(value)
        if key in given or key == "void":
            return given.get(key, "void")
        answer = learned.get(key, yes_no(value) if positive is None else _beside(key, value_key(positive)))
        return None if answer is None else "yes" if answer else "no"

    return {value: found for value in values if (found := meaning_of(value))}


def _beside(key: str, positive: str) -> bool | None:
    """Whether a value says the same as the positive one, the opposite, or neither."""
    answer = yes_no(key)
    if answer is not None and yes_no(positive) is not None:
        return answer == yes_no(positive)
    negated = re.fullmatch(rf"(non|not|no|un)[ _-]?{re.escape(positive)}", key)
    return False if negated or {key, positive} in _OPPOSITES or key == "no" else None
