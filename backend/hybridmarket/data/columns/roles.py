"""What each column holds and is for, and the notes that tell a user so."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel

from hybridmarket.data.columns.features import FeatureKind, stored_kind
from hybridmarket.data.columns.labels import LabelKind
from hybridmarket.data.reading.cells import Cells
from hybridmarket.data.reading.dates import are_dates
from hybridmarket.data.words import listing, value_key

Role = Literal["label", "id", "group", "feature", "text", "forecast", "ignored"]
Kind = FeatureKind

_ID_NAME = re.compile(r"(?i:(.*[\s_.-])?(id|uuid|guid)|id[\s_.-].*|index|row|#|nr\.?|unnamed: 0)|.*[a-z](Id|ID)")
FEW_VALUES = 20
FREE_TEXT = "free text"


class Use(BaseModel, frozen=True):
    """What one column is taken for."""

    name: str
    role: Role
    kind: Kind
    reason: str | None
    """Why it is not a feature, where a rule decided that and the user did not."""

    @property
    def is_read(self) -> bool:
        """Whether bots read it as free text. Text that a user set aside for people is not read."""
        return self.kind == "text" and (self.role == "feature" or self.reason == FREE_TEXT)


class Roles(BaseModel, frozen=True):
    """Every choice that turns a table into a dataset. With these stored, no later rule can choose otherwise."""

    uses: list[Use]
    kind: LabelKind = "yes_no"
    options: list[str] = []
    """The label's values, where it is one of several options."""
    positive: str | None = None
    negative: list[str] = []
    """The label's values that mean no."""
    group: str | None = None
    """A group that was named. It may be a feature as well."""

    def column(self, role: Role) -> str | None:
        return next((use.name for use in self.uses if use.role == role), None)


class Column(Use, frozen=True):
    """One column of a dataset, as a preview shows it."""

    missing: int
    distinct: int
    examples: list[str]
    gives_away: bool = False


def kind_of(column: pd.Series) -> Kind:
    if stored := stored_kind(column):
        return stored
    if isinstance(column.dtype, pd.CategoricalDtype) or column.name in column.attrs.get("lists", ()):
        return "category"
    cells = Cells(column)
    if are_dates(cells):
        return "date"
    if cells.are_yes_no() or cells.are_clock_times() or _mostly_numbers(cells):
        return "number"
    rows = int((cells.codes >= 0).sum())
    keys = {value_key(value) for value in cells.values} if len(cells.values) < 10_000 else cells.values
    hardly_repeats = len(keys) > max(10, rows / 2) or len(keys) == rows >= 6 or len(keys) > 10_000
    phrases = len(keys) > 10 and np.mean([len(str(key)) for key in keys]) > 25
    return "text" if hardly_repeats or phrases else "category"


def _mostly_numbers(cells: Cells) -> bool:
    """Numbers with a few slips, which must be corrected and not turn the column into categories."""
    if not cells.may_be_numbers():
        return False
    words = [place for place in cells.words if place not in cells.bounds]
    slips = np.isin(cells.codes, words).sum() / (cells.codes >= 0).sum()
    if cells.n_numbers > FEW_VALUES:
        return bool(slips < 0.05 or (slips < 0.5 and len(words) <= FEW_VALUES))
    return bool(slips < 0.02 or (slips < 0.2 and len(words) == 1 < cells.n_numbers - 4))


def is_id_name(name: object) -> bool:
    return bool(_ID_NAME.fullmatch(str(name)))


def describe_choices(uses: Sequence[Use], give_aways: list[str]) -> list[str]:
    """Notes on the columns that were left out, by reason, on free text, and on those that give the label away."""
    notes, left_out = [], [use for use in uses if use.reason and not use.is_read]
    for reason in dict.fromkeys(use.reason for use in left_out):
        names = [use.name for use in left_out if use.reason == reason]
        notes.append(f"Left out of the features as {reason}: {listing(names)}.")
    if read := [use.name for use in uses if use.reason and use.is_read]:
        notes.append(f"The balanced preset's bots read, where that helps, this free text: {listing(read)}.")
    if give_aways:
        notes.append(
            f"These columns each give the label away: {listing(give_aways)}. "
            "Ignore any that would not be known before the outcome."
        )
    return notes
