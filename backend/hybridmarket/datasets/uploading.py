"""Reading an uploaded file, once, and storing what it held."""

import hashlib
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, insert

from hybridmarket import data
from hybridmarket.data import storing
from hybridmarket.data.columns.roles import is_id_name
from hybridmarket.data.forecasts import forecast_columns
from hybridmarket.data.words import names_in
from hybridmarket.datasets.editing import changed_roles
from hybridmarket.datasets.previews import preview_of
from hybridmarket.datasets.schemas import DatasetChange, DatasetDetail, DatasetRoles, Preview, UploadOptions
from hybridmarket.datasets.stored import dataset_file, dataset_row, describe_dataset, rest_key
from hybridmarket.errors import Refusal
from hybridmarket.schemas import as_name
from hybridmarket.store import Database, pieces
from hybridmarket.store.tables.models import datasets
from hybridmarket.store.tokens import new_id


@dataclass(frozen=True)
class Upload:
    """A file that has been read. That is the slow part, so it comes before the transaction."""

    id: str
    sha256: str
    file: bytes
    cells: bytes
    roles: DatasetRoles
    preview: Preview

    @property
    def table(self) -> data.Dataset:
        return data.dataset_of(storing.load_table(self.cells), self.roles)


Reader = Callable[[bytes, UploadOptions], Upload]
"""`read_upload`, which the server may run in another process."""


def read_upload(file: bytes, options: UploadOptions) -> Upload:
    single: dict[str, Any] = {role: getattr(options, role) or None for role in ("label", "id", "group")}
    several: dict[str, Any] = {role: names_in(getattr(options, role)) for role in ("features", "ignore")}
    as_written = [name for name in (options.id, options.group) if name]
    frame = data.read_table(file, as_written, encoding=options.encoding)
    # These may be made the id or the group later, when 1.10 must still differ from 1.1.
    if codes := [name for name in frame.columns if is_id_name(name) and frame[name].dtype.kind == "f"]:
        frame = data.read_table(file, as_written + codes, encoding=options.encoding)
    forecasts = [
        column for name in names_in(options.forecasts) for column in forecast_columns(name, list(frame.columns))
    ]
    several["ignore"] += forecasts
    table = data.load_dataset(
        frame, **single, **several, positive=options.positive or None, kind=options.kind, unlabelled=True
    )
    named = [*filter(None, single.values()), *(name for names in several.values() for name in names)]
    roles = DatasetRoles(
        **dict(table.roles),
        named_columns=[data.find_column(frame.columns, name) for name in named],
        named_kind=options.kind is not None,
        encoding=options.encoding,
        named_positive=bool(options.positive),
        give_aways=table.give_aways,
    )
    if forecasts:
        if table.label in forecasts:
            raise Refusal("two_roles", "A column cannot be both the label and a forecast.")
        roles = changed_roles(frame, roles, DatasetChange(roles=dict.fromkeys(forecasts, "forecast")))
        table = replace(data.dataset_of(frame, roles), notes=table.notes)
    sha256 = hashlib.sha256(file).hexdigest()
    return Upload(new_id(), sha256, file, storing.dump_table(frame), roles, preview_of(table))


def store_upload(connection: Connection, name: str, upload: Upload) -> str:
    connection.execute(
        insert(datasets).values(
            id=upload.id,
            name=as_name(name),
            created_at=datetime.now(UTC),
            sha256=upload.sha256,
            roles=upload.roles.model_dump(),
            preview=upload.preview.model_dump(),
            file=upload.file,
            cells=upload.cells,
        )
    )
    return upload.id


def add_dataset(
    database: Database, name: str, file: bytes, options: UploadOptions, read: Reader = read_upload
) -> DatasetDetail:
    upload = read(file, options)
    file, cells, size = upload.file, upload.cells, pieces.PIECE_BYTES
    rests = {rest_key(upload.id, "file"): file[size:], rest_key(upload.id, "cells"): cells[size:]}
    rests = {key: rest for key, rest in rests.items() if rest}
    with ExitStack() as ahead:
        for key, rest in rests.items():
            ahead.enter_context(pieces.written_ahead(database, key, pieces.split(rest)))
        with database.write() as connection:
            for key in rests:
                pieces.take_up(connection, key)
            store_upload(connection, name, replace(upload, file=file[:size], cells=cells[:size]))
            return describe_dataset(connection, upload.id)


def add_from_catalogue(database: Database, name: str) -> DatasetDetail:
    if name not in data.catalogue.NAMES:
        raise Refusal("unknown_table", f"The catalogue has only {', '.join(data.catalogue.NAMES)}.")
    frame = data.catalogue.table(name)
    return add_dataset(database, name, frame.to_csv(index=False).encode(), UploadOptions(label=data.guess_label(frame)))


def read_again(database: Database, dataset_id: str, encoding: str | None, read: Reader) -> DatasetDetail:
    """A new dataset from the same file. The first stays as it is, for the models that learned from it."""
    with database.read() as connection:
        name, file = dataset_row(connection, dataset_id).name, dataset_file(connection, dataset_id)
    return add_dataset(database, name, file, UploadOptions(encoding=encoding), read)
