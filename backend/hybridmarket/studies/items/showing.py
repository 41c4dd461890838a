"""Which of an item's features participants see. It is the admin's choice; by default, none that may tell the answer."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import get_args

import numpy as np
import pandas as pd
from sqlalchemy import Connection, bindparam, select, update

from hybridmarket.bots.outcomes import Kind
from hybridmarket.data import Dataset
from hybridmarket.data.columns.features import as_feature
from hybridmarket.data.columns.give_aways import gives_away
from hybridmarket.data.columns.labels import count_classes
from hybridmarket.data.columns.roles import Column, kind_of
from hybridmarket.data.forecasts import options_in
from hybridmarket.data.words import find_column, listing, name_key, value_key
from hybridmarket.datasets.previews import suggested_label
from hybridmarket.datasets.schemas import DatasetRoles
from hybridmarket.errors import Refusal
from hybridmarket.live import Exchange, Transaction
from hybridmarket.live.ledger.writing.backlog import in_batches
from hybridmarket.models.stored import training_roles
from hybridmarket.schemas import Cell
from hybridmarket.store.tables.studies import items
from hybridmarket.studies.items.schemas import NewItem, ShownColumn, StoredItem
from hybridmarket.studies.study import load_study, locked

_ANSWER_NAME = re.compile(r".*(label|outcome|truth)|target|(correct|true)?answer|result|resolution")
_REMARK_NAME = re.compile(r"(note|remark|comment)s?")
_GIVES_AWAY = "it seems to give the answer away"
_MAY_ANSWER = "it may hold the answers"
_BY_ROLE = {
    "label": "it is the label",
    "id": "it is an id",
    "group": "it is a group",
    "ignored": "it is ignored",
    "forecast": "it is a forecast",
}


def hidden_in_training(trained: DatasetRoles | None) -> dict[str, str]:
    """Why to hide each of some columns, by `name_key`, going by the model's own table."""
    if trained is None:
        return {}
    reasons = {use.name: _BY_ROLE[use.role] for use in trained.uses if use.role in _BY_ROLE}
    return {name_key(name): why for name, why in (reasons | dict.fromkeys(trained.give_aways, _GIVES_AWAY)).items()}


def table_columns(table: Dataset, chosen: Collection[str], trained: DatasetRoles | None) -> list[ShownColumn]:
    """A table's columns but for its label, and which are shown by default. The admin set the roles of the `chosen`."""
    hidden = hidden_in_training(trained)
    known = {name_key(use.name): use.role for use in trained.uses} if trained else {}
    # Where nobody has chosen the label yet, the likeliest column may still hold the answers.
    suspect = suggested_label(table)
    options = set(map(value_key, options_in(table.names("forecast"))))
    columns = []
    for column in table.columns:
        key, reason = name_key(column.name), _BY_ROLE.get(column.role)
        if column.role == "label" or known.get(key) == "label":
            continue
        if known.get(key) == "feature":
            reason = None  # A small table can make anything look like an id, or a label.
        elif column.name == suspect and column.name not in chosen and count_classes(table.frame[suspect]) == 2:
            reason = _MAY_ANSWER
        elif table.label is None and (_may_be_label(column.name, trained) or _holds_options(column, options, chosen)):
            reason = reason or _MAY_ANSWER
        elif _REMARK_NAME.fullmatch(key) and column.name not in chosen:
            reason = "remarks may tell the answer"
        elif column.gives_away:
            reason = _GIVES_AWAY
        reason = hidden.get(key) or _by_name(column.name) or reason
        columns.append(ShownColumn(name=column.name, shown=reason is None, reason=reason))
    return columns


def with_shown(new: Sequence[NewItem], model_id: str | None, trained: DatasetRoles | None) -> list[NewItem]:
    """The items, each naming the features that it shows. A whole row sent as features would hold its label."""
    hidden = dict.fromkeys(_give_aways([item for item in new if item.shown is None], trained), _GIVES_AWAY)
    hidden |= hidden_in_training(trained)
    names = {name for item in new for name in item.features}
    safe = {name for name in names if name_key(name) not in hidden and not _by_name(name)}
    safe -= {name for name in safe if _may_be_label(name, trained)}
    allowed = names - {name for name in names if _is_label(name, trained)}

    def shown(item: NewItem) -> list[str]:
        if item.shown is None:
            return [name for name in item.features if name in safe]
        wanted = {name if name in item.features else find_column(item.features, name) for name in item.shown} & allowed
        if isinstance(item, StoredItem) and item.model_id != model_id:  # Only the new model's table shows these.
            wanted = {name for name in wanted if hidden.get(name_key(name)) != _GIVES_AWAY}
        return [name for name in item.features if name in wanted]

    return [item.model_copy(update={"shown": shown(item)}) for item in new]


def shown_features(features: Mapping[str, Cell], shown: Collection[str] | None) -> dict[str, Cell]:
    return {name: value for name, value in features.items() if shown is None or name in shown}


def study_columns(connection: Connection, study_id: str) -> list[ShownColumn]:
    """The features of a study's items, and whether any item shows each."""
    trained, found = _trained(connection, study_id), dict[str, bool]()
    query = select(items.c.features, items.c.shown).where(items.c.study_id == study_id).order_by(items.c.number)
    for features, shown in connection.execute(query):
        for name in features:
            found[name] = found.get(name, False) or shown is None or name in shown
    hidden = hidden_in_training(trained)
    return [
        ShownColumn(name=name, shown=is_shown, reason=hidden.get(name_key(name)) or _by_name(name))
        for name, is_shown in found.items()
        if not _is_label(name, trained)
    ]


def show_columns(exchange: Exchange, study_id: str, names: Sequence[str]) -> list[ShownColumn]:
    """Have every item of a study show just these of its features."""
    with exchange.database.read() as connection:
        offered = [column.name for column in study_columns(connection, study_id)]
    wanted = sorted({find_column(offered, name) for name in names})
    with locked(exchange, study_id) as (transaction, _):
        row_ids = transaction.connection.scalars(select(items.c.id).filter_by(study_id=study_id)).all()
        # A hundred items share each copy of the names.
        _show(transaction, [(row_ids[first : first + 100], wanted) for first in range(0, len(row_ids), 100)])
        transaction.touch()
    with exchange.database.read() as connection:
        return study_columns(connection, study_id)


@in_batches("show_columns", "Choosing the columns to show")
def _show(transaction: Transaction, groups: list[tuple[list[str], list[str]]]) -> None:
    connection = transaction.connection
    for row_ids, names in groups:
        wanted, rows = (
            set(names),
            connection.execute(select(items.c.id, items.c.features).where(items.c.id.in_(row_ids))),
        )
        changes = [{"row": row.id, "shown": [name for name in row.features if name in wanted]} for row in rows]
        connection.execute(update(items).where(items.c.id == bindparam("row")), changes)


def label_shown(column: str) -> Refusal:
    return Refusal("label_shown", f"The column {listing([column])} is the label, which participants must not see.")


def _trained(connection: Connection, study_id: str) -> DatasetRoles | None:
    model_id = load_study(connection, study_id).model_id
    return training_roles(connection, model_id) if model_id else None


def _is_label(name: str, trained: DatasetRoles | None) -> bool:
    return trained is not None and name_key(name) == name_key(trained.column("label") or "")


def _may_be_label(name: str, trained: DatasetRoles | None) -> bool:
    """A model file does not name its label, which could be any column that it does not read."""
    if trained is None or trained.column("label"):
        return False
    return all(name_key(use.name) != name_key(name) for use in trained.uses)


def _holds_options(column: Column, options: set[str], chosen: Collection[str]) -> bool:
    found = options.intersection(map(value_key, column.examples))
    return column.name not in chosen and bool(found) and column.distinct <= 2 * len(options)


def _by_name(name: str) -> str | None:
    return "its name suggests the answer" if _ANSWER_NAME.fullmatch(name_key(name)) else None


def _give_aways(new: Sequence[NewItem], trained: DatasetRoles | None) -> Iterator[str]:
    """The keys of features that the model's table lacks, and that tell these items' own labels."""
    known = {name_key(use.name) for use in trained.uses} if trained else set()
    for asked in get_args(Kind):
        labelled = [item for item in new if item.label is not None and item.outcomes.kind == asked]
        labels = np.array([item.label for item in labelled])
        for name, column in pd.DataFrame([item.features for item in labelled]).items():
            with suppress(Refusal):  # A mixture is no feature to judge.
                feature = as_feature(column, kind := kind_of(column))
                if name_key(name) not in known and gives_away(feature, kind, labels, asked):
                    yield name_key(name)
