"""Training or uploading models, and asking them about items."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from hybridmarket import data
from hybridmarket.api.auth.admins import Admin, ReadingAdmin
from hybridmarket.api.dependencies import Db, Jobs
from hybridmarket.api.downloads import attachment
from hybridmarket.api.paging import Listed, with_total
from hybridmarket.api.predictions import answer
from hybridmarket.bots.explaining.explanation import Explanation, explain
from hybridmarket.bots.files import dump_model
from hybridmarket.bots.text.pretrained import installed_encoders
from hybridmarket.models import candidates
from hybridmarket.models import stored as models
from hybridmarket.models.schemas import (
    CandidatePage,
    ItemsToExplain,
    ItemsToPredict,
    ModelDetail,
    NewModel,
    Prediction,
    Teaching,
)
from hybridmarket.models.uploading import read_model_file, store_model_file
from hybridmarket.schemas import Body, JobReply, Name
from hybridmarket.store.paging import Page
from hybridmarket.studies.learning.teaching import queue_teaching

router = APIRouter(tags=["models"])

_JSON = "application/json"


@router.post("/models")
def train_model(_: Admin, body: NewModel, db: Db, jobs: Jobs) -> JobReply:
    with db.write() as connection:
        model_id = models.queue_model(connection, **body.model_dump())
    jobs.wake()
    return JobReply(id=model_id, status="queued")


@router.post("/models/{model_id}/teach")
def teach_model(_: Admin, model_id: str, body: Teaching, db: Db, jobs: Jobs) -> JobReply:
    """Train a new model on this one's rows and a study's items: on outcomes, or else on forecasts."""
    with db.write() as connection:
        taught_id = queue_teaching(connection, model_id, body)
    jobs.wake()
    return JobReply(id=taught_id, status="queued")


@router.get("/encoders")
def list_encoders(_: Admin) -> list[str]:
    """The sentence encoders that a model can be trained with on this server."""
    return installed_encoders()


@router.get("/models")
def list_models(_: Admin, db: Db, page: Listed, response: Response) -> list[ModelDetail]:
    with db.read() as connection:
        return with_total(response, *models.list_models(connection, page))


@router.get("/models/{model_id}")
def get_model(_: Admin, model_id: str, db: Db) -> ModelDetail:
    with db.read() as connection:
        return models.describe_model(connection, model_id)


@router.post("/models/{model_id}/cancel")
def cancel_training(_: Admin, model_id: str, db: Db) -> ModelDetail:
    with db.write() as connection:
        models.cancel_training(connection, model_id)
        return models.describe_model(connection, model_id)


@router.delete("/models/{model_id}", status_code=204)
def delete_model(_: Admin, model_id: str, db: Db) -> None:
    with db.write() as connection:
        models.delete_model(connection, model_id)


@router.get("/models/{model_id}/file", response_class=Response)
def download_model(
    _: Admin,
    model_id: str,
    db: Db,
    training_rows: Annotated[bool, Query(description="Include up to 5,000, to name similar cases.")] = False,
) -> Response:
    """The file that `hybridmarket predict` reads."""
    with db.read() as connection:
        name = models.ready_model_row(connection, model_id).name
        model = models.load_model(connection, model_id)
    file = dump_model(model, training_rows=training_rows)
    return Response(file, media_type="application/octet-stream", headers=attachment(f"{name}.model"))


@router.post(
    "/models/{model_id}/predict",
    response_model=list[Prediction],
    openapi_extra={
        "requestBody": {"required": True, "content": {_JSON: {"schema": ItemsToPredict.model_json_schema()}}}
    },
)
async def predict_items(_: ReadingAdmin, model_id: str, request: Request, jobs: Jobs) -> Response:
    body = await request.body()
    parts = await run_in_threadpool(jobs.offloader.run, len(body), answer, model_id, body)

    async def in_turn() -> AsyncIterator[bytes]:
        for part in parts:
            yield part

    return StreamingResponse(in_turn(), media_type=_JSON, headers={"Content-Length": str(sum(map(len, parts)))})


@router.post("/models/{model_id}/explain")
def explain_items(_: ReadingAdmin, model_id: str, body: ItemsToExplain, db: Db) -> list[Explanation]:
    with db.read() as connection:
        model = models.load_model(connection, model_id)
    return explain(model, body.items, cases=True)


@router.get("/models/{model_id}/items")
def rank_items(
    _: Admin,
    model_id: str,
    db: Db,
    dataset_id: Annotated[str | None, Query(description="By default, the rows that the model never saw.")] = None,
    offset: Annotated[int, Query(ge=0, le=data.limits.MAX_ROWS)] = 0,
    limit: Annotated[int, Query(ge=1, le=5000)] = 1000,
) -> CandidatePage:
    """Items that could become markets, the most doubted first."""
    with db.read() as connection:
        return candidates.rank_items(connection, model_id, dataset_id, Page(offset, limit))


class ModelUpload(Body):
    file: UploadFile
    name: Name | None = Field(None, description="By default, the file's.")


@router.post("/models/from-file")
def upload_model(_: Admin, form: Annotated[ModelUpload, Form(media_type="multipart/form-data")], db: Db) -> ModelDetail:
    """Add a file that `hybridmarket train` wrote, or that another server gave out."""
    name, file = form.name or (form.file.filename or "").removesuffix(".model") or "Model", form.file.file.read()
    model = read_model_file(file)
    with db.write() as connection:
        return models.describe_model(connection, store_model_file(connection, name, model, file))
