"""All that was said about one item. It means the same under every version of the method."""

import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Kind = Literal["yes_no", "options", "bins"]
"""Bins are ordered, so a near miss among them scores better than a far one."""
Probabilities = float | Sequence[float] | Floats
"""One for each outcome. A single number is that of yes, and stands for (no, yes)."""

NO, YES = range(2)


@dataclass(frozen=True, slots=True)
class Answer:
    """A person's last word on an item."""

    person: str
    probabilities: Probabilities
    seen: Probabilities | None = None
    """The prices that they had before them; None for a private belief."""


@dataclass(frozen=True, eq=False, slots=True)
class Evidence:
    """One item in one arm. Build it with `of`."""

    kind: Kind
    bots: Floats | None
    """Shape (outcomes,)."""
    sources: dict[str, Floats]
    people: tuple[str, ...]
    stated: Floats
    """Shape (people, outcomes)."""
    seen: Floats
    """Shape (people, outcomes). Zeros for someone who saw no price."""

    @classmethod
    def of(
        cls,
        *,
        kind: Kind = "yes_no",
        outcomes: int = 2,
        bots: Probabilities | None = None,
        sources: Mapping[str, Probabilities] | None = None,
        answers: Iterable[Answer] = (),
    ) -> Self:
        """`bots` is their belief before anyone traded. Of a person's several answers, the last stands."""
        last = sorted({answer.person: answer for answer in answers}.items())
        saw = [place for place, (_, answer) in enumerate(last) if answer.seen is not None]
        seen = np.zeros((len(last), outcomes))
        seen[saw] = as_rows([answer.seen for _, answer in last if answer.seen is not None], outcomes)
        return cls(
            kind,
            None if bots is None else as_rows([bots], outcomes)[0],
            {name: as_rows([view], outcomes)[0] for name, view in sorted((sources or {}).items())},
            tuple(sys.intern(str(person)) for person, _ in last),  # A study names each person in many items.
            as_rows([answer.probabilities for _, answer in last], outcomes),
            seen,
        )

    @property
    def outcomes(self) -> int:
        return int(self.stated.shape[1])

    def without(self, people: Collection[str]) -> Self:
        kept = [place for place, person in enumerate(self.people) if person not in people]
        names = tuple(self.people[place] for place in kept)
        return replace(self, people=names, stated=self.stated[kept], seen=self.seen[kept])


def as_rows(views: Sequence[Probabilities], outcomes: int) -> Floats:
    """Shape (views, outcomes), each row scaled to add up to 1."""
    if set(map(type, views)) == {float}:  # Yes or no, of which a study's pay reads millions.
        of_yes = np.array(views, float)
        rows = np.column_stack([1 - of_yes, of_yes]).reshape(len(views), outcomes)
    else:
        listed = [(1 - view, view) if isinstance(view, float | int | np.floating) else view for view in views]
        rows = np.array(listed, float).reshape(len(views), outcomes)
    totals = rows.sum(axis=1, keepdims=True)
    if not ((rows >= 0).all() and ((totals > 0) & (totals < np.inf)).all()):
        raise ValueError("Probabilities must be finite, none below 0 and not all 0.")
    return np.asarray(rows / totals)
