"""Rows for a model to forecast, which could become markets."""

from collections.abc import Iterator
from dataclasses import replace
from math import isnan
from typing import Any

import numpy as np
from sqlalchemy import Connection

from hybridmarket import data
from hybridmarket.bots.encoding.encoder import Items
from hybridmarket.bots.explaining.doubt import doubt
from hybridmarket.bots.model import Model
from hybridmarket.bots.outcomes import Options
from hybridmarket.data.columns.features import with_columns
from hybridmarket.data.columns.labels import label_choices, meanings
from hybridmarket.data.words import name_key
from hybridmarket.datasets.schemas import DatasetRoles
from hybridmarket.datasets.stored import dataset_file, dataset_roles, dataset_row, load_table
from hybridmarket.models.schemas import CandidateItem, CandidatePage
from hybridmarket.models.stored import load_model, ready_model_row
from hybridmarket.models.training_rows import training_table, were_trained_on
from hybridmarket.store.paging import Page


def load_items(connection: Connection, model_id: str, dataset_id: str | None = None) -> data.Dataset:
    """The rows that the model never saw: of another table or, by default, of its own."""
    if dataset_id and ready_model_row(connection, model_id).dataset_id is None:
        table = load_table(connection, dataset_id, sure_of_no(dataset_roles(connection, dataset_id)).model_dump())
        table = _as_categories(connection, dataset_id, table, load_model(connection, model_id))
        return table.take(~were_trained_on(connection, model_id, table.frame, table.ids))
    own, seen = training_table(connection, model_id)
    own_dataset = dataset_row(connection, ready_model_row(connection, model_id).dataset_id)
    dataset = dataset_row(connection, dataset_id or own_dataset.id)
    if dataset.id == own_dataset.id:
        return own.take(~seen)
    table = load_table(connection, dataset.id)
    roles = _as_in_training(table, DatasetRoles(**dataset.roles), own.roles)
    table = load_table(connection, dataset.id, roles.model_dump())
    table = _as_categories(connection, dataset.id, table, load_model(connection, model_id))
    if dataset.sha256 == own_dataset.sha256:
        return table.take(~table.frame.index.isin(own.frame.index[seen]))
    return table.take(~were_trained_on(connection, model_id, table.frame, table.ids))


def rank_items(connection: Connection, model_id: str, dataset_id: str | None, page: Page) -> CandidatePage:
    """The most doubted first."""
    table = load_items(connection, model_id, dataset_id)
    rows = dataset_row(connection, dataset_id or ready_model_row(connection, model_id).dataset_id).preview["rows"]
    model = load_model(connection, model_id)
    ranked = np.argsort(-model.doubt(table.frame), kind="stable")[page.offset : page.offset + page.limit]
    listed = table.take(ranked)
    cells = data.records(listed.frame.drop(columns=table.names("label")))
    return CandidatePage(
        total=len(table),
        trained_on=rows - len(table),
        unknown_labels=label_choices(table.frame[table.label][np.isnan(table.answers)])[:50] if table.label else [],
        columns=[column for column in table.columns if column.role != "label"],
        items=[
            CandidateItem(
                item_id=item_id,
                cells=row,
                has_label=label is not None,
                label=label,
                **prediction,
            )
            for item_id, row, label, prediction in zip(
                listed.ids, cells, listed.truths, predictions(model, listed.frame), strict=True
            )
        ],
    )


def _as_categories(connection: Connection, dataset_id: str, table: data.Dataset, model: Model) -> data.Dataset:
    """With the model's categories as the file wrote them, where this table has them as numbers or dates.

    `<.05` and `12/31/24` were levels to release 0.1.0. As 0.05 and a date, they would pass for other levels.
    """
    wanted = {name_key(name) for name, kind in model.encoder.kinds.items() if kind == "category"}
    names = [
        column.name
        for column in table.columns
        if name_key(column.name) in wanted and column.kind in ("number", "date") and column.distinct
    ]
    if not names:
        return table
    encoding = dataset_roles(connection, dataset_id).encoding
    written = data.read_table(dataset_file(connection, dataset_id), names, encoding=encoding)
    return replace(table, frame=with_columns(table.frame, {name: written[name] for name in names}))


def predictions(model: Model, items: Items) -> Iterator[dict[str, Any]]:
    """The fields of each item's `Prediction`. Making 100,000 of those would cost as much as the forecasts."""
    table, outcomes = model.table(items), model.outcomes
    if outcomes.kind == "yes_no":
        prices = model.predict(table)
        return (
            {"probability": None if isnan(price) else price, "doubt": its_doubt}
            for price, its_doubt in zip(prices.tolist(), doubt(prices).tolist(), strict=True)
        )
    summaries: list[Any]
    if isinstance(outcomes, Options):
        prices = model.predict(table)
        doubts, field = doubt(prices), "option"
        summaries = [outcomes.names[place] for place in prices.argmax(axis=1).tolist()]
    else:
        prices, likely = model.prices_and_likely(table)
        doubts, field = model.doubt_of(likely), "estimate"
        summaries = [{"low": low, "median": median, "high": high} for low, median, high in likely.tolist()]
    return (
        {"probability": highest, "probabilities": each.tolist(), field: summary, "doubt": its_doubt}
        for highest, each, summary, its_doubt in zip(
            prices.max(axis=1).tolist(), prices, summaries, doubts.tolist(), strict=True
        )
    )


def sure_of_no(roles: DatasetRoles) -> DatasetRoles:
    """Bots may learn one value against all the rest, but a market resolves as no only on a value known to mean it."""
    if roles.named_negative or len(roles.negative) < 2:
        return roles
    return roles.model_copy(update={"negative": [value for value in roles.negative if data.yes_no(value) is False]})


def _as_in_training(table: data.Dataset, roles: DatasetRoles, trained: data.Roles) -> DatasetRoles:
    """Yes and no must mean what they meant in training, or known labels would resolve markets the wrong way."""
    names = [table.label] if table.label else list(table.frame.columns)
    label = next((name for name in names if name_key(name) == name_key(trained.column("label"))), None)
    if label is None:
        return sure_of_no(roles)
    uses = [
        use.model_copy(update={"role": "label", "reason": None}) if use.name == label else use for use in roles.uses
    ]
    roles = roles.model_copy(update={"kind": trained.kind, "options": trained.options})
    if trained.kind != "yes_no":
        return roles.model_copy(update={"uses": uses, "positive": None, "negative": []})
    values = [str(value) for value in table.frame[label].dropna().unique().tolist()]
    found = meanings(values, dict.fromkeys(trained.negative, 0) | {str(trained.positive): 1})
    if label == table.label and roles.named_positive and set(found) <= {data.UNKNOWN}:
        return sure_of_no(roles)  # The table has words of its own, and the admin has said which is yes.
    mapped = [
        value
        for value in roles.negative
        if roles.named_negative and meanings([value], {str(trained.positive): 1}) != [1]
    ]
    return roles.model_copy(update={"uses": uses, "positive": trained.positive, "negative": trained.negative + mapped})
