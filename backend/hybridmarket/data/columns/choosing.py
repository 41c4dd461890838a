"""Giving each column a role: the one named for it, or else a likely one."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype

from hybridmarket.data.columns.features import conform
from hybridmarket.data.columns.give_aways import gives_away
from hybridmarket.data.columns.labels import LabelKind
from hybridmarket.data.columns.roles import (
    FEW_VALUES,
    FREE_TEXT,
    Kind,
    Role,
    Use,
    describe_choices,
    is_id_name,
    kind_of,
)
from hybridmarket.data.reading.dates import read_dates
from hybridmarket.data.words import find_column, is_remarks, listing, name_key
from hybridmarket.errors import Refusal

_RANK_NAME = re.compile(r"rank|place|position|seed", re.IGNORECASE)


def choose_uses(frame: pd.DataFrame, *, kinds: Mapping[str, Kind] | None = None, **named: Any) -> list[Use]:
    """Each column's role: the one that is `named` for it, as in `load_dataset`, or else a likely one."""
    roles = named_roles(frame, **named)
    kinds = kinds or {name: kind_of(frame[name]) for name in frame.columns}
    likely = {name: _likely_role(frame[name], kind) for name, kind in kinds.items() if name not in roles}
    # There is one id and one group; a column that is called an id has the first claim.
    taken = {*roles.values(), "group" if named["group"] is not None else None}
    for name in sorted(likely, key=lambda name: not name_key(name).endswith("id")):
        role, reason = likely[name]
        if role in ("id", "group") and role in taken:
            likely[name] = ("text" if kinds[name] == "text" else "ignored", reason)
        elif role == "feature" and named["features"]:
            likely[name] = ("ignored", None)
        elif reason == FREE_TEXT and named["features"]:
            likely[name] = ("text", None)
        taken.add(role)
    chosen = likely | {name: (role, None) for name, role in roles.items()}
    return [Use(name=name, role=chosen[name][0], kind=kind, reason=chosen[name][1]) for name, kind in kinds.items()]


def named_roles(
    frame: pd.DataFrame,
    *,
    label: str | None,
    id: str | None,
    group: str | None,
    features: Sequence[str] | None,
    ignore: Sequence[str],
    text: Sequence[str],
) -> dict[str, Role]:
    wanted: dict[Role, Sequence[str | None]] = {
        "label": [label],
        "id": [id],
        "group": [group],
        "feature": features or (),
        "text": text,
        "ignored": ignore,
    }
    roles: dict[str, Role] = {}
    for role, names in wanted.items():
        for name in (find_column(frame.columns, name) for name in names if name is not None):
            first = roles.setdefault(name, role)
            if (first, role) == ("group", "feature"):
                roles[name] = role
            elif first != role and (first in ("label", "feature") or role == "feature"):
                raise Refusal("two_roles", f"The column {listing([name])} cannot be both {first} and {role}.")
    return roles


def select_features(
    frame: pd.DataFrame, labels: NDArray[Any], kind: LabelKind, *, read_text: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The columns of any frame that bots can learn from, as they see them, and notes for the user."""
    uses = []
    for name, column in frame.items():
        role, reason = _likely_role(column, own := kind_of(column))
        uses.append(Use(name=name, role=role, kind=own, reason=reason))
    if all(use.reason for use in uses):  # With nothing else to learn from, a run of numbers is no row number.
        as_features = {"role": "feature", "reason": None}
        uses = [use.model_copy(update=as_features) if use.reason == "a row number" else use for use in uses]
    used = [use for use in uses if use.role == "feature" or (read_text and use.is_read)]
    if not used:
        raise no_features()
    features = conform(frame, {use.name: use.kind for use in used})
    give_aways = [use.name for use in used if gives_away(features[use.name], use.kind, labels, kind)]
    return features, describe_choices(uses, give_aways)


def no_features() -> Refusal:
    return Refusal("no_features", "No column is left to learn from, once the label and ids are set aside.")


def _likely_role(column: pd.Series, kind: Kind) -> tuple[Role, str | None]:
    """The role of a column that the user said nothing about, and the reason if it is not a feature."""
    present = column.dropna()
    if present.empty:
        return "ignored", "empty"
    if is_id_name(column.name):
        distinct = present.nunique()
        if distinct == len(column):
            return "id", "an id"
        if distinct > FEW_VALUES:
            return "group", "an id"
    if kind == "number" and _counts_rows(column):
        return "id", "a row number"
    if kind == "date":
        try:
            read_dates(column)
        except Refusal:
            return "text", "unclear dates (write them like 2024-12-31)"
    if kind == "text":
        is_code = (
            column.is_unique
            and len(present) == len(column)
            and not present.astype(str).str.contains(r"[\s/]|[^ -~]{4}").any()
        )
        return ("id", "an id") if is_code else ("text", FREE_TEXT)
    if kind == "category" and is_remarks(column.name):
        return "text", FREE_TEXT
    return "feature", None


def _counts_rows(column: pd.Series) -> bool:
    """Whether these are the rows' numbers, even after the table was sorted or some rows were deleted."""
    rows = len(column)
    if rows <= FEW_VALUES or not is_numeric_dtype(column) or _RANK_NAME.search(str(column.name)):
        return False
    values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    if not (np.isfinite(values) & (values == values.round())).all() or not column.is_unique:
        return False
    if column.name == "column 1":
        return True
    # Measurements packed so closely would repeat. A short run that starts high may be of years, sizes or doses.
    low, high = values.min(), values.max()
    are_years = low >= 1500 and high <= 2100
    packed = high - low < 2 * rows and (0 <= low <= 10 or (low > 0 and rows > 100 and not are_years))
    # Rows with no label are gone by now, however many, but the index still counts them.
    follows_file = column.index.name == "row" and low <= column.index[0] and np.ptp(values - column.index) == 0
    return bool(packed or follows_file)
