"""People's recorded probabilities about a dataset's items, for backtests. Each file is kept as it was read."""

from datetime import UTC, datetime
from typing import Any

import pandas as pd
from sqlalchemy import Connection, Select, insert, select

from hybridmarket.data import read_beliefs, storing
from hybridmarket.datasets.stored import dataset_row, load_dataset
from hybridmarket.errors import Conflict, NotFound, Refusal
from hybridmarket.lab.backtesting.recorded import recorded, resolved
from hybridmarket.schemas import as_name
from hybridmarket.simulations.schemas import BeliefsRow
from hybridmarket.store import Database
from hybridmarket.store.paging import Page, count_rows
from hybridmarket.store.tables.simulations import beliefs
from hybridmarket.store.tokens import new_id


def add_beliefs(database: Database, dataset_id: str, name: str, file: bytes, encoding: str | None) -> BeliefsRow:
    with database.read() as connection:
        dataset = load_dataset(connection, dataset_id)
    if dataset.id is None:
        raise Refusal("no_id", "Beliefs name their items by id: give one of the dataset's columns that role first.")
    frame = read_beliefs(file, dataset.id, encoding)
    stated = recorded(resolved(dataset, frame), frame)
    row = BeliefsRow(
        id=new_id(),
        name=as_name(name),
        created_at=datetime.now(UTC),
        items=len(stated.rows),
        beliefs=stated.used_beliefs,
        notes=frame.attrs.get("notes", []),
    )
    values = {"dataset_id": dataset_id, "id_column": dataset.id, "file": file, "cells": storing.dump_table(frame)}
    with database.write() as connection:
        connection.execute(insert(beliefs).values(row.model_dump(exclude={"notes"}) | values))
    return row


def list_beliefs(connection: Connection, dataset_id: str, page: Page) -> tuple[list[BeliefsRow], int]:
    """A page of a dataset's files, newest first, and how many there are."""
    files = _files_of(dataset_row(connection, dataset_id).id)
    return [BeliefsRow.model_validate(row) for row in connection.execute(page.of(files))], count_rows(connection, files)


def latest_beliefs_id(connection: Connection, dataset_id: str) -> str:
    if (row := connection.execute(_files_of(dataset_id)).first()) is None:
        raise Refusal("no_beliefs", "A backtest needs people's beliefs: upload them to /datasets/{id}/beliefs first.")
    return str(row.id)


def load_beliefs(connection: Connection, dataset_id: str, beliefs_id: str | None) -> pd.DataFrame:
    query = _files_of(dataset_id).add_columns(beliefs.c.cells).where(beliefs.c.id == beliefs_id)
    if (found := connection.execute(query).first()) is None:
        raise NotFound("unknown_beliefs", "This dataset has no such beliefs.")
    if found.cells is None:
        raise Conflict("beliefs_unreadable", f"The upgrade could not read '{found.name}' as before; upload it again.")
    return storing.load_table(found.cells)


def _files_of(dataset_id: str) -> Select[*tuple[Any, ...]]:
    summary = select(*(column for column in beliefs.c if column.name not in ("file", "cells")))
    return summary.where(beliefs.c.dataset_id == dataset_id).order_by(beliefs.c.created_at.desc(), beliefs.c.id)
