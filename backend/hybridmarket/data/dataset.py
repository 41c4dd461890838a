"""A table with a role for each column: what bots are trained on and markets are made from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from hybridmarket.data.columns.choosing import no_features
from hybridmarket.data.columns.features import FeatureKind, as_feature, conform, schema_of, with_columns
from hybridmarket.data.columns.give_aways import gives_away
from hybridmarket.data.columns.ids import group_numbers, read_ids
from hybridmarket.data.columns.label_kinds import read_numbers, read_options
from hybridmarket.data.columns.labels import UNKNOWN, LabelKind, label_choices, read_labels
from hybridmarket.data.columns.roles import Column, Role, Roles, Use, describe_choices
from hybridmarket.data.words import listing, name_key, spell, value_key, yes_no
from hybridmarket.errors import Refusal


@dataclass(frozen=True)
class Dataset:
    frame: pd.DataFrame
    """Every column as it was read, for people. The index is the row's number in the file."""
    features: pd.DataFrame
    """For bots: floats, dates and categories, sorted by name so that the file's order changes no result."""
    texts: pd.DataFrame
    """The free text that bots may read, as it was written, and sorted likewise."""
    answers: NDArray[np.float64]
    """The labels: 1 or 0, the option's place, or the number. NaN where one is not known."""
    ids: list[str]
    groups: NDArray[np.intp] | None
    """Rows with the same number belong in one fold."""
    columns: list[Column]
    roles: Roles
    notes: list[str]

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def labels(self) -> NDArray[np.int8]:
        """1 for yes and 0 for no, and otherwise UNKNOWN."""
        if self.roles.kind != "yes_no":
            raise Refusal("needs_yes_no", "This needs a label of yes or no; name the value that counts as yes.")
        return np.nan_to_num(self.answers, nan=UNKNOWN).astype(np.int8)

    @property
    def truths(self) -> list[bool | str | float | None]:
        """Each row's answer as an item has it: true or false, an option, or a number."""
        named: list[Any] = self.roles.options or [False, True]
        is_number = self.roles.kind == "number"
        return [None if isnan(each) else each if is_number else named[int(each)] for each in self.answers.tolist()]

    @property
    def targets(self) -> "NDArray[np.float64] | pd.DataFrame":
        """What bots learn, where every answer is known: the answers, or for options a column of flags for each."""
        options = self.roles.options
        return (
            pd.DataFrame(np.eye(len(options))[self.answers.astype(int)], columns=options) if options else self.answers
        )

    @property
    def schema(self) -> dict[str, FeatureKind]:
        """The columns by which a row is known."""
        return schema_of(self.texts if self.features.columns.empty else self.features)

    def features_for(self, preset: str) -> pd.DataFrame:
        """All that this preset's bots learn from. The paper's cannot read."""
        return self.features if preset == "paper" else with_columns(self.features, dict(self.texts.items()))

    def names(self, role: Role) -> list[str]:
        return [column.name for column in self.columns if column.role == role]

    @property
    def positive(self) -> str | None:
        return self.roles.positive

    @property
    def label(self) -> str | None:
        return next(iter(self.names("label")), None)

    @property
    def id(self) -> str | None:
        return next(iter(self.names("id")), None)

    @property
    def group(self) -> str | None:
        return next(iter(self.names("group")), None)

    @property
    def give_aways(self) -> list[str]:
        return [column.name for column in self.columns if column.gives_away]

    def take(self, rows: ArrayLike) -> "Dataset":
        """Some of the rows, by position or by mask."""
        positions = np.arange(len(self))[np.asarray(rows) if np.size(rows) else slice(0)]
        return replace(
            self,
            frame=self.frame.iloc[positions],
            features=self.features.iloc[positions],
            texts=self.texts.iloc[positions],
            answers=self.answers[positions],
            ids=[self.ids[position] for position in positions],
            groups=None if self.groups is None else self.groups[positions],
        )


def dataset_of(frame: pd.DataFrame, roles: Roles, notes: Sequence[str] = (), *, unlabelled: bool = True) -> Dataset:
    """A table under roles that are settled. Nothing is guessed here."""
    notes = [*frame.attrs.get("notes", []), *notes]
    label = roles.column("label")
    answers = read_answers(frame[label], roles) if label else np.full(len(frame), np.nan)
    if label and roles.kind == "yes_no":
        if len({value_key(value) for value in roles.negative}) > 1 and any(
            yes_no(value) is None for value in roles.negative
        ):
            notes.append(f"These labels all count as no: {listing(roles.negative)}.")
        if unknown := label_choices(frame[label][np.isnan(answers)]):
            notes.append(f"These labels count as neither yes nor no: {listing(unknown)}.")
    positions = np.flatnonzero(~np.isnan(answers) | unlabelled)
    if len(positions) < len(frame):
        rows = frame.index[np.isnan(answers)]
        notes.append(f"Rows with no label are left out: {len(rows):,}, the first being row {rows[0]}.")
        frame, answers = frame.iloc[positions], answers[positions]

    used = sorted(
        (use for use in roles.uses if use.role == "feature" or use.is_read), key=lambda use: name_key(use.name)
    )
    if not used and not unlabelled:
        raise no_features()
    seen = conform(frame, {use.name: use.kind for use in used})
    known = ~np.isnan(answers)
    give_aways = [use.name for use in used if gives_away(seen[use.name][known], use.kind, answers[known], roles.kind)]
    notes += describe_choices(roles.uses, give_aways)
    texts = seen[[use.name for use in used if use.is_read]]
    # Text that was named as a feature is a category to bots that cannot read.
    named = {use.name: as_feature(seen[use.name], "category") for use in used if use.is_read and use.role == "feature"}
    features = with_columns(seen[[use.name for use in used if use.role == "feature"]], named)

    id_column, group = roles.column("id"), roles.group or roles.column("group")
    ids = read_ids(frame[id_column]) if id_column else [str(position + 1) for position in positions]
    if group and not roles.group:
        notes.append(f"Rows with the same {listing([group])} are kept in one fold.")
    columns = [_described(frame[use.name], use, use.name in give_aways) for use in roles.uses]
    groups = group_numbers(frame[group]) if group else None
    return Dataset(frame, features, texts, answers, ids, groups, columns, roles, notes)


def relabelled(dataset: Dataset, kind: LabelKind, options: Sequence[str] = ()) -> Dataset:
    """The same rows, with their label read as these options, or as a number."""
    roles = dataset.roles.model_copy(update={"kind": kind, "options": list(options), "positive": None, "negative": []})
    return replace(dataset, roles=roles, answers=read_answers(dataset.frame[str(dataset.label)], roles))


def read_answers(column: pd.Series, roles: Roles) -> NDArray[np.float64]:
    if roles.kind == "yes_no":
        labels = read_labels(column, roles.positive, roles.negative)
        return np.where(labels == UNKNOWN, np.nan, labels)
    return read_options(column, roles.options) if roles.kind == "options" else read_numbers(column)


def _described(column: pd.Series, use: Use, gives_away: bool) -> Column:
    values = column.dropna().unique()
    return Column(
        **use.model_dump(),
        missing=int(column.isna().sum()),
        distinct=len(values),
        examples=[spell(value)[:80] for value in values[: 20 if use.role == "label" else 5]],
        gives_away=gives_away,
    )
