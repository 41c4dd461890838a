"""The label: which column it is, and what its values mean. Only a value that is known to mean no is read as no."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hybridmarket.data.reading.cells import Cells, cell_refusal
from hybridmarket.data.reading.numerals import NO_NUMBER, is_number
from hybridmarket.data.words import is_remarks, listing, name_key, spell, value_key, yes_no
from hybridmarket.errors import Refusal

LabelKind = Literal["yes_no", "options", "number"]

UNKNOWN = -1
_LABEL_NAMES = ("label", "target", "outcome")
_NEGATED = re.compile(r"(non|not|no|un)[ _-]?")
_EVENTS = re.compile(r"yes|1|\+|pos(itive)?|pass(ed)?|success|accepted|approved|bad|default(ed)?|fraud|spam|sick|ill")
_UNDECIDED = re.compile(
    r"pending|tb[acd]|ambiguous|unclear|undecided|unresolved|inconclusive|ongoing|in progress|not yet|not known"
    r"|don't know|void|annulled|\?+"
)


def label_candidates(frame: pd.DataFrame) -> list[str]:
    """The columns called label, target or outcome, and then the last but for remarks."""
    names = [str(name) for name in frame.columns]
    last = next((name for name in reversed(names) if not is_remarks(name)), names[-1])
    return [*(name for name in names if name_key(name) in _LABEL_NAMES), last]


def guess_label(frame: pd.DataFrame) -> str:
    """Of `label_candidates`, a named one with two values, or else the last if it has few."""
    *named, last = label_candidates(frame)
    for name in named:
        if count_classes(frame[name]) == 2:
            return name
    if 2 <= _answers(frame[last]).nunique() <= 20:
        return last
    two_valued = [name for name in frame.columns if count_classes(frame[name]) == 2]
    hint = f"these have two values: {listing(two_valued)}" if two_valued else "no column has just two values"
    raise Refusal("no_label", f"Name the label column: the last one, {last!r}, is not yes or no; {hint}.")


def count_classes(column: pd.Series) -> int:
    return len(_classes(_answers(column).value_counts()))


def choose_values(
    column: pd.Series, positive: str | None, negative: Sequence[str] | None, *, need_both: bool
) -> tuple[str, list[str]]:
    """The value that means yes and those that mean no, as they are written: the ones named, or else likely ones."""
    answers = _answers(column)
    counts = answers.value_counts().sort_index()
    values, name = [str(value) for value in counts.index], listing([column.name])
    if need_both and len(values) < 2:
        found = f"only the value {listing(values)}" if values else "no values"
        raise Refusal("one_class", f"The label {name} has {found}; bots need rows of both kinds.")

    def key_of(value: str) -> str:
        return value_key(value) if value_key(value) in values else _answer_key(value)

    key = _likely_positive(column, answers, _classes(counts)) if positive is None else key_of(positive)
    others = [value for value in values if value != key and not is_undecided(value)]
    if key not in values and positive is not None and (need_both or len(others) > 1):
        raise Refusal(
            "unknown_positive", f"The label {name} never has the value {listing([positive])}; it has {listing(values)}."
        )
    if negative is not None:
        others = [key_of(value) for value in negative]
        if wrong := [value for value in negative if key_of(value) not in values or key_of(value) == key]:
            raise Refusal(
                "unknown_negative",
                f"In the label {name}, {listing(wrong)} cannot count as no; it has {listing(values)}.",
            )
    else:
        others = _likely_negative(key, others, counts) or [value for value in values if value != key and need_both]
    written = dict(
        zip(answers.dropna().drop_duplicates(), column[answers.notna() & ~answers.duplicated()], strict=True)
    )
    return spell(written.get(key, positive or key)), [spell(written[value]) for value in others]


def meanings(values: Iterable[object], known: Mapping[str, int]) -> list[int]:
    """What each value stands for, given what the `known` ones do. TRUE is yes, and 0 is no, unless they are known."""
    by_key = {_answer_key(value): meaning for value, meaning in known.items()}
    exact = {value_key(value): meaning for value, meaning in known.items()}
    return [exact.get(value_key(value), by_key.get(_answer_key(value), UNKNOWN)) for value in values]


def read_labels(column: pd.Series, positive: str | None, negative: Sequence[str]) -> NDArray[np.int8]:
    """1 for yes, 0 for no, and UNKNOWN for an empty cell or any other value."""
    cells = Cells(column, places=True)
    known = dict.fromkeys(negative, 0) | ({} if positive is None else {positive: 1})
    return np.array([*meanings(cells.values, known), UNKNOWN], dtype=np.int8)[cells.codes]


def label_choices(column: pd.Series) -> list[str]:
    """The values that a label would tell apart, commonest first, each as it is first written."""
    counts = column.value_counts(sort=False)
    values = pd.DataFrame({"written": counts.index, "rows": counts.to_numpy()})
    merged = values.groupby(_answers(values["written"]), sort=False).agg({"written": "first", "rows": "sum"})
    return [spell(value) for value in merged.sort_values("rows", ascending=False, kind="stable")["written"]]


def _answer_key(value: object) -> str:
    return {True: "yes", False: "no", None: value_key(value)}[yes_no(value)]


def _answers(column: pd.Series) -> pd.Series:
    """The labels, with yes, TRUE and 1 as one value where the column holds nothing but answers."""
    cells = Cells(column, places=True)
    if not all(yes_no(value) is not None or is_undecided(value_key(value)) for value in cells.values):
        return cells.text(value_key)
    answers = cells.text(_answer_key)
    return answers.mask(answers.isin(NO_NUMBER)) if {"yes", "no"} <= set(answers.unique()) else answers


def is_undecided(key: str) -> bool:
    # "None" is an answer to "which complication?", where "unknown" is not.
    return bool(_UNDECIDED.fullmatch(key)) or (key in NO_NUMBER and key not in ("none", "nil", "-"))


def _classes(counts: pd.Series) -> pd.Series:
    """The counts without values such as "pending", unless one of those is what the column is about."""
    decided = counts[[not is_undecided(str(value)) for value in counts.index]] if len(counts) else counts
    return decided if len(decided) > 1 or set(decided.index) <= {"yes", "no"} else counts


def _likely_negative(positive: str, others: list[str], counts: pd.Series) -> list[str]:
    if yes_no(positive) is not None and not all(map(is_number, [positive, *others])):
        opposite = [value for value in others if yes_no(value) == (not yes_no(positive))]
        if opposite:
            return opposite
    if len(others) < 2 or is_number(positive):
        return others
    slips = difflib.get_close_matches(positive, others, len(others), 0.74)
    return [value for value in others if value not in slips or counts[value] > max(1, counts.sum() // 100)]


def _likely_positive(column: pd.Series, answers: pd.Series, counts: pd.Series) -> str:
    """It depends only on which values there are, so that every table with the same ones agrees."""
    values = [str(value) for value in counts.index]
    if set(values) <= {"yes", "no"}:
        return "yes"
    if len(values) == 2:
        first, second = values
        if is_number(first) and is_number(second):
            return values[int(Cells(pd.Series(values)).numbers(".").argmax())]
        for value, other in ((first, second), (second, first)):
            if _NEGATED.sub("", other, 1) == value or is_undecided(other):
                return value
        return first if _EVENTS.fullmatch(first) or yes_no(second) is False else second
    rare = counts.nsmallest(max(len(values) - 2, 0))
    if 0 < rare.sum() <= max(1, counts.sum() // 100):
        usual = listing(counts.nlargest(2).index)
        position = int(answers.isin(rare.index).to_numpy().argmax())
        problem = (
            f"is not one of the usual labels ({usual}); correct it, leave it empty, "
            "or name the positive value or the label's kind"
        )
        raise cell_refusal(column, position, "many_classes", problem)
    raise Refusal(
        "many_classes",
        f"The label {listing([column.name])} has the values {listing(values)}; "
        "name the positive one, which counts as yes, or another label or kind.",
    )
