"""Which rows a model has learned from. The bots know their answers, so a market on one would flatter them."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from hybridmarket import data
from hybridmarket.data.identity import are_distinctive, row_keys, twins
from hybridmarket.datasets.stored import load_table
from hybridmarket.errors import Refusal
from hybridmarket.models.stored import load_model, own_dataset_id, ready_model_row
from hybridmarket.store.tables.models import models


def training_table(connection: Connection, model_id: str) -> tuple[data.Dataset, NDArray[np.bool_]]:
    """The model's own table under the roles that it was trained with, and which of its rows it saw."""
    model = ready_model_row(connection, model_id)
    table = load_table(connection, own_dataset_id(connection, model_id), model.roles)
    seen = np.ones(len(table), dtype=bool)
    seen[connection.scalar(select(models.c.unseen_rows).where(models.c.id == model_id))] = False
    return table, seen


def were_trained_on(connection: Connection, model_id: str, rows: pd.DataFrame, ids: Sequence[str]) -> NDArray[np.bool_]:
    """Which of any `rows` the model saw in its own table, or was taught by a study."""
    if ready_model_row(connection, model_id).dataset_id is None:
        return load_model(connection, model_id).was_trained_on(rows)
    own, seen = training_table(connection, model_id)
    schema = own.schema
    keys, own_keys = row_keys(rows, schema), row_keys(own.frame, schema)
    if are_distinctive(own_keys):
        known = own_keys[seen]
        if taught := connection.scalar(select(models.c.taught_rows).where(models.c.id == model_id)):
            with suppress(Refusal):  # Before these were recorded, the upgrade took the studies' whole lists.
                known = np.append(known, row_keys(data.conform(taught, schema), schema))
        return np.isin(keys, known)

    # New rows have twins too, so a row is an old one only if its id agrees, or if it comes with most of the old table.
    places = pd.MultiIndex.from_arrays([own.ids, own_keys]).get_indexer(pd.MultiIndex.from_arrays([list(ids), keys]))
    has_own_ids = any(column.role == "id" and column.kind != "number" for column in own.columns)
    if not has_own_ids and 2 * (places >= 0).sum() <= min(len(keys), len(own)):
        places = twins(keys, own_keys)
        if 2 * (places >= 0).sum() <= len(own):
            return np.zeros(len(keys), dtype=bool)
    return np.asarray((places >= 0) & seen[places])
