"""Uploading tables, previewing them, and changing their columns' roles."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response

from hybridmarket import data
from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Db, Jobs
from hybridmarket.api.paging import Listed, with_total
from hybridmarket.api.uploads import TableUpload
from hybridmarket.datasets import editing, stored, uploading
from hybridmarket.datasets.schemas import (
    CatalogueChoice,
    DatasetChange,
    DatasetDetail,
    DatasetRow,
    Rereading,
    RowPage,
    UploadOptions,
)
from hybridmarket.jobs.uploads import read_aside
from hybridmarket.store.paging import Page

router = APIRouter(tags=["datasets"])


class DatasetUpload(UploadOptions, TableUpload):
    pass


@router.post("/datasets")
def upload_dataset(
    _: Admin, form: Annotated[DatasetUpload, Form(media_type="multipart/form-data")], db: Db, jobs: Jobs
) -> DatasetDetail:
    name, options = form.name or form.file.filename or "Table", UploadOptions(**form.model_dump(exclude={"file"}))
    dataset = uploading.add_dataset(db, name, form.file.file.read(), options, partial(read_aside, jobs.offloader))
    jobs.expect("training")
    return dataset


@router.get("/catalogue")
def list_catalogue(_: Admin) -> list[str]:
    return list(data.catalogue.NAMES)


@router.post("/datasets/from-catalogue")
def import_dataset(_: Admin, body: CatalogueChoice, db: Db) -> DatasetDetail:
    """Add a public data set, which is downloaded on first use."""
    return uploading.add_from_catalogue(db, body.name)


@router.post("/datasets/{dataset_id}/read-again")
def read_dataset_again(_: Admin, dataset_id: str, body: Rereading, db: Db, jobs: Jobs) -> DatasetDetail:
    """A new dataset from this one's file, read by this version and perhaps in another encoding."""
    return uploading.read_again(db, dataset_id, body.encoding, partial(read_aside, jobs.offloader))


@router.get("/datasets")
def list_datasets(_: Admin, db: Db, page: Listed, response: Response) -> list[DatasetRow]:
    with db.read() as connection:
        return with_total(response, *stored.list_datasets(connection, page))


@router.get("/datasets/{dataset_id}")
def get_dataset(_: Admin, dataset_id: str, db: Db) -> DatasetDetail:
    with db.read() as connection:
        return stored.describe_dataset(connection, dataset_id)


@router.get("/datasets/{dataset_id}/rows")
def get_dataset_rows(
    _: Admin,
    dataset_id: str,
    db: Db,
    offset: Annotated[int, Query(ge=0, le=data.limits.MAX_ROWS)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> RowPage:
    with db.read() as connection:
        return stored.list_rows(connection, dataset_id, Page(offset, limit))


@router.patch("/datasets/{dataset_id}")
def change_dataset(_: Admin, dataset_id: str, body: DatasetChange, db: Db) -> DatasetDetail:
    """Models that are already trained keep the roles that they were trained with."""
    return editing.change_dataset(db, dataset_id, body)


@router.delete("/datasets/{dataset_id}", status_code=204)
def delete_dataset(_: Admin, dataset_id: str, db: Db) -> None:
    stored.delete_dataset(db, dataset_id)
