"""A table with a role for each column: what bots are trained on and markets are made from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isnan
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from hybridmarket.data import catalogue
from hybridmarket.data.columns.features import FeatureKind, as_feature, schema_of
from hybridmarket.data.columns.give_aways import gives_away
from hybridmarket.data.columns.label_kinds import (
    choose_options,
    describe_kind,
    guess_any_label,
    guess_kind,
    read_numbers,
    read_options,
)
from hybridmarket.data.columns.labels import UNKNOWN, LabelKind, choose_values, guess_label, label_choices, read_labels
from hybridmarket.data.columns.roles import (
    FREE_TEXT,
    Column,
    Kind,
    Role,
    Roles,
    Use,
    describe_choices,
    kind_of,
    likely_role,
    no_features,
)
from hybridmarket.data.reading.cells import Cells, cell_refusal
from hybridmarket.data.reading.reader import read_table
from hybridmarket.data.words import find_column, listing, name_key, spell, value_key, yes_no
from hybridmarket.errors import Refusal

Source = str | Path | bytes | pd.DataFrame
"""A file's path or content, a frame, or a `str` that is a catalogue name or a path."""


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
        return (
            self.features
            if preset == "paper"
            else self.features.assign(**{name: self.texts[name] for name in self.texts.columns})
        )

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


def open_table(source: Source, text: Collection[str] = (), encoding: str | None = None) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        frame = source.set_axis([str(name) for name in source.columns], axis=1)
        if len(repeated := frame.columns[frame.columns.duplicated()]):
            raise Refusal("repeated_column", f"Two columns are named {listing(repeated[:1])}; rename one.")
        return frame
    if not isinstance(source, str | bytes | Path):
        raise Refusal(
            "bad_table", f"A table is a DataFrame, a file's path or a catalogue name, not {type(source).__name__}."
        )
    if isinstance(source, str) and not Path(source).is_file():
        if source in catalogue.NAMES:
            return catalogue.table(source)
        raise Refusal(
            "unreadable_file",
            f"There is no file {source!r}, and the catalogue has only {listing(catalogue.NAMES)}.",
        )
    return read_table(Path(source) if isinstance(source, str) else source, text, encoding=encoding)


def load_dataset(
    source: Source,
    *,
    label: str | None = None,
    positive: str | None = None,
    features: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    id: str | None = None,
    group: str | None = None,
    text: Sequence[str] = (),
    unlabelled: bool = False,
    negative: Sequence[str] | None = None,
    encoding: str | None = None,
    kind: LabelKind | None = "yes_no",
) -> Dataset:
    """Read a table and give each column a role: the one named for it here, or else a likely one.

    `kind` is the label's, and is guessed if it is None and no value is named as yes.
    `positive` is the label's value that means yes, and `negative` those that mean no; any other is not known.
    Rows without a known label are left out. With `unlabelled` they are kept, with the label UNKNOWN, and
    the table needs no label column or features: these are items to forecast.
    """
    frame = open_table(source, [name for name in (id, group) if name], encoding)
    named: dict[str, Any] = {"id": id, "group": group, "features": features, "ignore": ignore, "text": text}
    notes = []
    if positive is not None or negative is not None:
        if kind not in (None, "yes_no"):
            raise Refusal("two_kinds", f"A positive value makes the label yes or no, so its kind cannot be {kind!r}.")
        kind = "yes_no"
    if label is None and not unlabelled:
        taken = list(_named_roles(frame, label=None, **named))
        guess = guess_label if kind == "yes_no" else guess_any_label
        label = guess(frame.drop(columns=taken) if len(taken) < frame.shape[1] else frame)
        notes.append(f"The label is {listing([label])}.")
    known = frame
    values: dict[str, Any] = {}
    if label is not None:
        _named_roles(frame, label=label, **named)
        column = frame[find_column(frame.columns, label)]
        values = {"kind": kind or guess_kind(column)}
        if values["kind"] == "yes_no":
            chosen, negative = choose_values(column, positive, negative, need_both=not unlabelled)
            if positive is None and value_key(chosen) not in ("1", "yes", "true"):
                notes.append(f"{listing([chosen])} counts as yes; name another positive value to change that.")
            values |= {"positive": chosen, "negative": negative}
        else:
            values["options"] = choose_options(column) if values["kind"] == "options" else []
            notes += [] if kind else [describe_kind(column, values["kind"], values["options"])]
        known = frame if unlabelled else frame[~np.isnan(_answers(column, Roles(uses=[], **values)))]
    uses = choose_uses(known, label=label, **named)
    roles = Roles(uses=uses, group=group and find_column(frame.columns, group), **values)
    return dataset_of(frame, roles, notes, unlabelled=unlabelled)


def dataset_of(frame: pd.DataFrame, roles: Roles, notes: Sequence[str] = (), *, unlabelled: bool = True) -> Dataset:
    """A table under roles that are settled. Nothing is guessed here."""
    notes = [*frame.attrs.get("notes", []), *notes]
    label = roles.column("label")
    answers = _answers(frame[label], roles) if label else np.full(len(frame), np.nan)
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
    seen = pd.DataFrame({use.name: as_feature(frame[use.name], use.kind).array for use in used}, index=frame.index)
    known = ~np.isnan(answers)
    give_aways = [use.name for use in used if gives_away(seen[use.name][known], use.kind, answers[known], roles.kind)]
    notes += describe_choices(roles.uses, give_aways)
    texts = seen[[use.name for use in used if use.is_read]]
    # Text that was named as a feature is a category to bots that cannot read.
    named = {use.name: as_feature(seen[use.name], "category") for use in used if use.is_read and use.role == "feature"}
    features = seen[[use.name for use in used if use.role == "feature"]].assign(**named)

    id_column, group = roles.column("id"), roles.group or roles.column("group")
    ids = read_ids(frame[id_column]) if id_column else [str(position + 1) for position in positions]
    if group and not roles.group:
        notes.append(f"Rows with the same {listing([group])} are kept in one fold.")
    columns = [_described(frame[use.name], use, use.name in give_aways) for use in roles.uses]
    groups = _group_numbers(frame[group]) if group else None
    return Dataset(frame, features, texts, answers, ids, groups, columns, roles, notes)


def relabelled(dataset: Dataset, kind: LabelKind, options: Sequence[str] = ()) -> Dataset:
    """The same rows, with their label read as these options, or as a number."""
    roles = dataset.roles.model_copy(update={"kind": kind, "options": list(options), "positive": None, "negative": []})
    return replace(dataset, roles=roles, answers=_answers(dataset.frame[str(dataset.label)], roles))


def _answers(column: pd.Series, roles: Roles) -> NDArray[np.float64]:
    if roles.kind == "yes_no":
        labels = read_labels(column, roles.positive, roles.negative)
        return np.where(labels == UNKNOWN, np.nan, labels)
    return read_options(column, roles.options) if roles.kind == "options" else read_numbers(column)


def choose_uses(frame: pd.DataFrame, *, kinds: Mapping[str, Kind] | None = None, **named: Any) -> list[Use]:
    """Each column's role: the one that is `named` for it, as in `load_dataset`, or else a likely one."""
    roles = _named_roles(frame, **named)
    kinds = kinds or {name: kind_of(frame[name]) for name in frame.columns}
    likely = {name: likely_role(frame[name], kind) for name, kind in kinds.items() if name not in roles}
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


def _named_roles(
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


def _described(column: pd.Series, use: Use, gives_away: bool) -> Column:
    values = column.dropna().unique()
    return Column(
        **use.model_dump(),
        missing=int(column.isna().sum()),
        distinct=len(values),
        examples=[spell(value)[:80] for value in values[: 20 if use.role == "label" else 5]],
        gives_away=gives_away,
    )


def read_ids(column: pd.Series) -> list[str]:
    """A column's values as text, each present and different."""
    ids = column.astype(str) if column.dtype.kind == "i" else Cells(column, places=True).text()
    if ids.isna().any():
        raise cell_refusal(column, int(ids.isna().argmax()), "missing_id", "needs an id")
    if not ids.is_unique:
        problem = "is the id of an earlier row too; for rows that belong together, use a group column"
        raise cell_refusal(column, int(ids.duplicated().argmax()), "repeated_id", problem)
    return list(ids.tolist())


def _group_numbers(column: pd.Series) -> NDArray[np.intp]:
    """A row with an empty group is a group of its own."""
    numbers, names = pd.factorize(Cells(column, places=True).text(value_key))
    alone = numbers < 0
    numbers[alone] = len(names) + np.arange(alone.sum())
    return numbers
