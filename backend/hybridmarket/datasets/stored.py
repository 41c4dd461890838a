"""Stored datasets. Each keeps its table as it was read, with the roles chosen for its columns."""

import json
from collections.abc import Mapping
from threading import Lock
from typing import Any

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached
from sqlalchemy import Connection, Row, delete, select
from sqlalchemy.exc import IntegrityError

from hybridmarket import data
from hybridmarket.data import storing
from hybridmarket.data.reading.cells import Cells
from hybridmarket.datasets.schemas import DatasetDetail, DatasetRoles, DatasetRow, RowPage
from hybridmarket.errors import Conflict, NotFound, Refusal
from hybridmarket.store import Database, pieces
from hybridmarket.store.paging import Page, count_rows
from hybridmarket.store.tables.models import datasets

_BLOBS = ("file", "cells")
_SUMMARIES = select(*(column for column in datasets.c if column.name not in _BLOBS))


def dataset_row(connection: Connection, dataset_id: str) -> Row[*tuple[Any, ...]]:
    """Everything but the file and the table."""
    row = connection.execute(_SUMMARIES.where(datasets.c.id == dataset_id)).first()
    if row is None:
        raise NotFound("unknown_dataset", "There is no such dataset.")
    return row


def dataset_roles(connection: Connection, dataset_id: str) -> DatasetRoles:
    return stored_roles(dataset_row(connection, dataset_id).roles)


def stored_roles(stored: Mapping[str, Any]) -> DatasetRoles:
    """There are none where an upgrade could not read the table, which still has the options of its release."""
    return DatasetRoles(**stored) if "uses" in stored else DatasetRoles(uses=[])


def describe_dataset(connection: Connection, dataset_id: str) -> DatasetDetail:
    row = dataset_row(connection, dataset_id)
    return DatasetDetail(**row._mapping, **row.preview)


def list_datasets(connection: Connection, page: Page) -> tuple[list[DatasetRow], int]:
    """A page of them, newest first, and how many there are."""
    rows = connection.execute(page.of(_SUMMARIES.order_by(datasets.c.created_at.desc(), datasets.c.id)))
    listed = [DatasetRow(**row._mapping, **row.preview) for row in rows]
    return listed, count_rows(connection, _SUMMARIES)


def list_rows(connection: Connection, dataset_id: str, page: Page) -> RowPage:
    frame = load_table(connection, dataset_id).frame
    return RowPage(total=len(frame), rows=data.records(frame.iloc[page.offset : page.offset + page.limit]))


def delete_dataset(database: Database, dataset_id: str) -> None:
    with database.write() as connection:
        dataset_row(connection, dataset_id)
        try:
            connection.execute(delete(datasets).where(datasets.c.id == dataset_id))
        except IntegrityError:
            raise Conflict("dataset_in_use", "A model or a simulation uses this dataset; delete that first.") from None
        for column in _BLOBS:
            pieces.let_go(connection, rest_key(dataset_id, column))
    pieces.sweep(database)


def rest_key(dataset_id: str, column: str) -> str:
    """Of the pieces in which a large file or table goes on."""
    return f"{dataset_id}.{column}"


def dataset_file(connection: Connection, dataset_id: str) -> bytes:
    start = bytes(connection.execute(select(datasets.c.file).where(datasets.c.id == dataset_id)).scalar_one())
    return start + pieces.joined(connection, rest_key(dataset_id, "file"))


def load_table(connection: Connection, dataset_id: str, roles: Mapping[str, Any] | None = None) -> data.Dataset:
    """All of a dataset's rows, with or without labels, under its present roles or some that were stored."""
    return _assembled(connection, dataset_id, json.dumps(roles or dataset_row(connection, dataset_id).roles))


def load_dataset(connection: Connection, dataset_id: str, roles: Mapping[str, Any] | None = None) -> data.Dataset:
    """The rows that have a label."""
    table = load_table(connection, dataset_id, roles)
    if table.label is None:
        raise no_label()
    return table.take(~np.isnan(table.answers))


def no_label() -> Refusal:
    return Refusal("no_label", "This dataset has no label column; give one of its columns that role first.")


@cached(LRUCache(4), key=lambda _, dataset_id, roles: (dataset_id, roles), lock=Lock())
def _assembled(connection: Connection, dataset_id: str, roles_json: str) -> data.Dataset:
    frame, roles = load_frame(connection, dataset_id), DatasetRoles.model_validate_json(roles_json)
    for name in {roles.column("id"), roles.group}.intersection(roles.named_columns):
        frame[name] = Cells(frame[name], places=True).text()
    return data.dataset_of(frame, roles)


def load_frame(connection: Connection, dataset_id: str) -> pd.DataFrame:
    cells = connection.scalar(select(datasets.c.cells).where(datasets.c.id == dataset_id))
    if cells is None:
        name = dataset_row(connection, dataset_id).name
        raise Conflict(
            "dataset_unreadable",
            f"The upgrade could not read '{name}' exactly as before; read it again as a new dataset.",
        )
    return storing.load_table(cells + pieces.joined(connection, rest_key(dataset_id, "cells")))
