"""From a table and what a user said of it to a dataset. Whatever they left unsaid is guessed here."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hybridmarket.data.columns.choosing import choose_uses, named_roles
from hybridmarket.data.columns.label_kinds import (
    choose_options,
    describe_kind,
    guess_any_label,
    guess_kind,
    require_one_kind,
)
from hybridmarket.data.columns.labels import LabelKind, choose_values, guess_label
from hybridmarket.data.columns.roles import Roles
from hybridmarket.data.dataset import Dataset, dataset_of, read_answers
from hybridmarket.data.opening import Source, open_table
from hybridmarket.data.words import find_column, listing, value_key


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
        require_one_kind(kind)
        kind = "yes_no"
    if label is None and not unlabelled:
        taken = list(named_roles(frame, label=None, **named))
        guess = guess_label if kind == "yes_no" else guess_any_label
        label = guess(frame.drop(columns=taken) if len(taken) < frame.shape[1] else frame)
        notes.append(f"The label is {listing([label])}.")
    known = frame
    values: dict[str, Any] = {}
    if label is not None:
        named_roles(frame, label=label, **named)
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
        known = frame if unlabelled else frame[~np.isnan(read_answers(column, Roles(uses=[], **values)))]
    uses = choose_uses(known, label=label, **named)
    roles = Roles(uses=uses, group=group and find_column(frame.columns, group), **values)
    return dataset_of(frame, roles, notes, unlabelled=unlabelled)
