"""Language models: adding them, trying them, and following a study's calls to them."""

import time

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Config, Db
from hybridmarket.api.paging import Paged
from hybridmarket.outbound.language_models import stored
from hybridmarket.outbound.language_models.asking import ask
from hybridmarket.outbound.language_models.schemas import LanguageModelDetail, LanguageModelSettings, NewLanguageModel
from hybridmarket.schemas import Reply
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.items.schemas import NewItem
from hybridmarket.studies.items.showing import with_shown
from hybridmarket.studies.sources import progress
from hybridmarket.studies.sources.progress import Calls
from hybridmarket.studies.sources.questions import question_of

router = APIRouter(tags=["language models"])


class Trial(Reply):
    probability: float | None = Field(description="Of yes. Null among options or bins.")
    probabilities: list[float] | None
    reason: str
    seconds: float


@router.post("/language-models")
def add_language_model(_: Admin, db: Db, config: Config, body: NewLanguageModel) -> LanguageModelDetail:
    with db.write() as connection:
        return stored.add_language_model(connection, body, config.outbound_host_list)


@router.get("/language-models")
def list_language_models(_: Admin, db: Db) -> list[LanguageModelDetail]:
    with db.read() as connection:
        return stored.list_language_models(connection)


@router.put("/language-models/{language_model_id}")
def change_language_model(
    _: Admin, db: Db, config: Config, language_model_id: str, body: LanguageModelSettings
) -> LanguageModelDetail:
    with db.write() as connection:
        return stored.change_language_model(connection, language_model_id, body, config.outbound_host_list)


@router.delete("/language-models/{language_model_id}", status_code=204)
def delete_language_model(_: Admin, db: Db, language_model_id: str) -> None:
    with db.write() as connection:
        stored.delete_language_model(connection, language_model_id)


@router.post("/language-models/{language_model_id}/try")
async def try_language_model(_: Admin, db: Db, config: Config, language_model_id: str, body: NewItem) -> Trial:
    """One call about one item, as a study would make it, with no retry."""

    def load() -> stored.LanguageModel:
        with db.read() as connection:
            return stored.load_language_model(connection, language_model_id)

    [item], model = await run_in_threadpool(with_shown, [body], None, None), await run_in_threadpool(load)
    started = time.monotonic()
    answer = await ask(model, question_of(Design(name="Trial"), item), config.outbound_host_list)
    return Trial(
        probability=None if isinstance(answer.belief, tuple) else answer.belief,
        probabilities=list(answer.belief) if isinstance(answer.belief, tuple) else None,
        reason=answer.reason,
        seconds=time.monotonic() - started,
    )


@router.get("/studies/{study_id}/calls")
def get_calls(_: Admin, db: Db, study_id: str, page: Paged) -> Calls:
    """The study's calls to language models, and why any failed."""
    with db.read() as connection:
        return progress.describe_calls(connection, study_id, page)


@router.post("/studies/{study_id}/calls/retry", status_code=204)
def retry_calls(_: Admin, db: Db, study_id: str) -> None:
    """Ask again about the items that got no answer and are still to close. An answer joins an open market."""
    with db.write() as connection:
        progress.ask_again(connection, study_id)
