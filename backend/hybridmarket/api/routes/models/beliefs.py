"""People's recorded probabilities about a dataset's items, for backtests."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Db
from hybridmarket.api.paging import Listed, with_total
from hybridmarket.api.uploads import TableUpload
from hybridmarket.simulations import beliefs
from hybridmarket.simulations.schemas import BeliefsRow

router = APIRouter(tags=["simulations"])


@router.post("/datasets/{dataset_id}/beliefs")
def upload_beliefs(
    _: Admin, dataset_id: str, form: Annotated[TableUpload, Form(media_type="multipart/form-data")], db: Db
) -> BeliefsRow:
    """A table with the dataset's id column, `person_id`, and `probability` or a number's `estimate`."""
    return beliefs.add_beliefs(db, dataset_id, form.file.filename or "Beliefs", form.file.file.read(), form.encoding)


@router.get("/datasets/{dataset_id}/beliefs")
def list_beliefs(_: Admin, dataset_id: str, db: Db, page: Listed, response: Response) -> list[BeliefsRow]:
    with db.read() as connection:
        return with_total(response, *beliefs.list_beliefs(connection, dataset_id, page))
