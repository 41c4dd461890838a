"""Resolving a study's items from a file."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Db, Live
from hybridmarket.api.downloads import attachment
from hybridmarket.api.uploads import TableUpload
from hybridmarket.studies.outcomes.from_file import outcomes_template, resolve_from_file
from hybridmarket.studies.outcomes.schemas import FileResolution, OutcomeFile

router = APIRouter(tags=["results"])


class OutcomeUpload(OutcomeFile, TableUpload):
    pass


@router.post("/studies/{study_id}/outcomes")
def resolve_outcomes_file(
    _: Admin, study_id: str, form: Annotated[OutcomeUpload, Form(media_type="multipart/form-data")], db: Db, live: Live
) -> FileResolution:
    """Resolve items from a table of item ids and outcomes: yes, no, void, or empty for not yet."""
    return resolve_from_file(db, live, study_id, form.file.file.read(), form)


@router.get("/studies/{study_id}/outcomes/template", response_class=Response)
def download_outcomes_template(_: Admin, study_id: str, db: Db) -> Response:
    """A table to fill in: each item's id and question, and its outcome if it has one."""
    with db.read() as connection:
        return Response(
            outcomes_template(connection, study_id), media_type="text/csv", headers=attachment("outcomes.csv")
        )
