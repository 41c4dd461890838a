"""Changing the model of a study that runs."""

from fastapi import APIRouter, Response

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Db, Live
from hybridmarket.api.paging import Listed, with_total
from hybridmarket.studies.learning import changing
from hybridmarket.studies.learning.schemas import ModelChange, ModelChoice

router = APIRouter(tags=["models"])


@router.put("/studies/{study_id}/model", status_code=204)
def change_study_model(_: Admin, live: Live, study_id: str, body: ModelChoice) -> None:
    """Use another model for the markets that have yet to open. The others keep theirs."""
    changing.change_model(live, study_id, body.model_id)


@router.get("/studies/{study_id}/model-changes")
def list_model_changes(_: Admin, db: Db, study_id: str, page: Listed, response: Response) -> list[ModelChange]:
    with db.read() as connection:
        return with_total(response, *changing.list_changes(connection, study_id, page))
