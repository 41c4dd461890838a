"""What release 0.1.0 made of the files that it kept. It read them again each time, so this is done once on upgrading.

Its stored preview of each dataset tells the kind of every column, and checks that the table has come out the same.
"""

import codecs
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from hybridmarket.data.columns.choosing import choose_uses
from hybridmarket.data.columns.features import as_feature
from hybridmarket.data.columns.roles import Roles, Use
from hybridmarket.data.reading.cells import Cells
from hybridmarket.data.reading.numerals import NO_NUMBER, is_number
from hybridmarket.data.reading.reader import read_table
from hybridmarket.data.words import find_column, spell, value_key, yes_no
from hybridmarket.errors import Refusal

Stored = Mapping[str, Any]
"""A dataset's options or preview, as JSON."""


def table(file: bytes, options: Stored, preview: Stored, other_options: Iterable[Stored]) -> pd.DataFrame:
    """The one table for a dataset, and for the models and simulations that were made under `other_options`."""
    frame = _read(file, _kept_as_text(options))
    found = [
        [
            name,
            int(column.isna().sum()),
            column.nunique(),
            [spell(value)[:80] for value in column.dropna().unique()[:5]],
        ]
        for name, column in frame.items()
    ]
    recorded = [[each["name"], each["missing"], each["distinct"], each["examples"][:5]] for each in preview["columns"]]
    if len(frame) != preview["rows"] or found != recorded:
        raise Refusal("read_differently", "The file no longer reads as it did when it was uploaded.")
    if names := {name for each in (options, *other_options) for name in _kept_as_text(each)}:
        # An id or a group was kept as written. Numbers serve as well, unless they drop something, as 1.10 does.
        written, plain = _read(file, names), frame
        with suppress(Refusal):
            plain = _read(file, ())
        for name in (find_column(frame.columns, name) for name in names):
            frame[name] = plain[name] if Cells(plain[name]).text().equals(written[name]) else written[name]
    return frame


def roles(frame: pd.DataFrame, options: Stored, own_options: Stored, preview: Stored) -> Roles:
    """What `options` came to. The dataset's `own_options` came to its preview."""
    named = {name: options[name] for name in ("label", "id", "group", "features", "ignore", "text")}
    if all(own_options[name] == value for name, value in named.items()):
        uses = [Use(**column) for column in preview["columns"]]
    else:
        uses = choose_uses(frame, **named, kinds={column["name"]: column["kind"] for column in preview["columns"]})
    uses = list(map(_unread, uses))
    group = options["group"] and find_column(frame.columns, options["group"])
    if options["label"] is None:
        return Roles(uses=uses, group=group)
    label = frame[find_column(frame.columns, options["label"])]
    answers = _answers(label)
    positive = options["positive"] or _likely_positive(answers)
    key = _answer(positive) if set(answers.dropna()) <= {"yes", "no"} else value_key(positive)
    written = Cells(label).text()
    return Roles(
        uses=uses,
        group=group,
        positive=next(iter(written[answers == key]), key),
        negative=written[answers.notna() & (answers != key)].unique().tolist(),
    )


def beliefs(file: bytes, id_column: str) -> pd.DataFrame:
    """Each person's last word on each item. A row without a person was someone who appears nowhere else."""
    frame = _read(file, [id_column, "person_id"])
    items, people, stated = (
        frame[find_column(frame.columns, name)] for name in (id_column, "person_id", "probability")
    )
    people = people.where(people.notna(), np.char.add("(unnamed) ", np.arange(len(frame)).astype(str)))
    found = pd.DataFrame({"item_id": items, "person_id": people, "probability": as_feature(stated, "number")})
    return found.dropna().drop_duplicates(["item_id", "person_id"], keep="last").reset_index(drop=True)


def _unread(use: Use) -> Use:
    """Its bots read no text: that was for people or, where it was made a feature, a category."""
    if not use.is_read:
        return use
    return use.model_copy(update={"kind": "category"} if use.role == "feature" else {"reason": None})


def _read(file: bytes, text: Iterable[str]) -> pd.DataFrame:
    encoding = "cp1252"
    with suppress(UnicodeError):
        unicode = "utf-16" if file.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
        file.decode(unicode)
        encoding = unicode
    return read_table(file, list(text), encoding=encoding, version=1)


def _kept_as_text(options: Stored) -> list[str]:
    return [options[role] for role in ("id", "group") if options[role]]


def _answer(value: object) -> str:
    return {True: "yes", False: "no", None: value_key(value)}[yes_no(value)]


def _answers(label: pd.Series) -> pd.Series:
    cells = Cells(label)
    answers = cells.text(_answer if cells.are_yes_no() else value_key)
    return answers.mask(answers.isin(NO_NUMBER)) if cells.are_yes_no() and {"yes", "no"} <= set(answers) else answers


def _likely_positive(answers: pd.Series) -> str:
    counts = answers.value_counts().sort_index()
    if set(counts.index) <= {"yes", "no"}:
        return "yes"
    first, second = map(str, counts.index)
    if is_number(first) and is_number(second):
        return (first, second)[int(Cells(pd.Series([first, second])).numbers(".").argmax())]
    for value, other in ((first, second), (second, first)):
        if (
            value in ("yes", "1", "+", "positive", "pos")
            or re.sub(r"(non|not|no|un)[ _-]?", "", other, count=1) == value
        ):
            return value
    return first if counts[first] < counts[second] else second
