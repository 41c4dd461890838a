"""Changing a dataset's name and roles. Models that are already trained keep the roles that they were trained with."""

import pandas as pd
from sqlalchemy import select, update

from hybridmarket import data
from hybridmarket.data.columns.label_kinds import choose_options, describe_kind, guess_kind, require_one_kind
from hybridmarket.data.columns.labels import choose_values
from hybridmarket.data.forecasts import forecast_columns, views_by_row
from hybridmarket.datasets.previews import preview_of
from hybridmarket.datasets.schemas import DatasetChange, DatasetDetail, DatasetRoles
from hybridmarket.datasets.stored import dataset_row, describe_dataset, load_frame
from hybridmarket.errors import Refusal
from hybridmarket.store import Database
from hybridmarket.store.tables.models import datasets

_SINGLE_ROLES: tuple[data.Role, ...] = ("label", "id", "group")


def change_dataset(database: Database, dataset_id: str, change: DatasetChange) -> DatasetDetail:
    this = datasets.c.id == dataset_id
    while True:  # The slow part holds no lock, so a change that another has overtaken starts again.
        values: dict[str, object] = {"name": change.name or datasets.c.name}
        with database.read() as connection:
            before = dataset_row(connection, dataset_id).roles
            if change.roles or change.kind or change.positive or change.negative is not None:
                frame = load_frame(connection, dataset_id)
                roles = changed_roles(frame, DatasetRoles(**before), change)
                table = data.dataset_of(frame, roles, _notes_on_kind(frame, roles))
                values["roles"] = roles.model_dump() | {"give_aways": table.give_aways}
                values["preview"] = preview_of(table).model_dump()
        with database.write() as connection:
            if connection.scalar(select(datasets.c.roles).where(this).with_for_update(key_share=True)) == before:
                connection.execute(update(datasets).where(this).values(values))
                return describe_dataset(connection, dataset_id)


def _notes_on_kind(frame: pd.DataFrame, roles: DatasetRoles) -> list[str]:
    label = roles.column("label")
    is_guessed = label and roles.kind != "yes_no" and not roles.named_kind
    return [describe_kind(frame[label], roles.kind, roles.options)] if label and is_guessed else []


def changed_roles(frame: pd.DataFrame, before: DatasetRoles, change: DatasetChange) -> DatasetRoles:
    wanted = {data.find_column(frame.columns, name): role for name, role in change.roles.items()}
    for name in [name for name, role in wanted.items() if role == "forecast"]:
        wanted = dict.fromkeys(forecast_columns(name, list(frame.columns)), wanted[name]) | wanted
    views_by_row(frame, [name for name, role in wanted.items() if role == "forecast"])  # It refuses other numbers.
    for role in _SINGLE_ROLES:
        if list(wanted.values()).count(role) > 1:
            raise Refusal("two_roles", f"Only one column can be the {role}.")
    displaced = {
        use.name: "ignored" for use in before.uses if use.role in _SINGLE_ROLES and use.role in wanted.values()
    }
    new = displaced | wanted
    uses = [
        use.model_copy(update={"role": new[use.name], "reason": None}) if use.name in new else use
        for use in before.uses
    ]
    group = next((name for name in wanted if wanted[name] == "group"), None if before.group in new else before.group)
    roles = before.model_copy(
        update={"uses": uses, "group": group, "named_columns": sorted({*before.named_columns, *wanted})}
    )
    label = roles.column("label")
    is_same = label == before.column("label")
    names_values = bool(change.positive) or change.negative is not None
    roles = roles.model_copy(update={"named_kind": change.kind is not None or (is_same and before.named_kind)})
    if is_same and not names_values and change.kind in (None, before.kind):
        return roles
    if names_values:
        require_one_kind(change.kind)
    kind = "yes_no" if names_values or label is None else change.kind or guess_kind(frame[label])
    options = choose_options(frame[label]) if label and kind == "options" else []
    roles = roles.model_copy(update={"kind": kind, "options": options})
    if kind != "yes_no":
        unnamed = {"named_positive": False, "named_negative": False}
        return roles.model_copy(update={"positive": None, "negative": [], **unnamed})
    positive = change.positive or (before.positive if is_same else None)
    values = (None, []) if label is None else choose_values(frame[label], positive, change.negative, need_both=False)
    named = {"named_positive": positive is not None, "named_negative": change.negative is not None}
    return roles.model_copy(update={"positive": values[0], "negative": values[1], **named})
