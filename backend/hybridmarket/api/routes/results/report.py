"""A study's report and export."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.responses import StreamingResponse

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.auth.scopes import hide_identities
from hybridmarket.api.dependencies import Config, Db, Live
from hybridmarket.api.downloads import attachment
from hybridmarket.api.paging import Paged
from hybridmarket.jobs.worker import Worker
from hybridmarket.studies.export import products
from hybridmarket.studies.export.layout import REGISTERED
from hybridmarket.studies.export.snapshot import export_version
from hybridmarket.studies.results.people import people_scores
from hybridmarket.studies.results.report import report
from hybridmarket.studies.results.schemas import PeopleScores, Registration, Report, Why
from hybridmarket.studies.results.why import why
from hybridmarket.studies.study import count_markets, load_study

router = APIRouter(tags=["results"])


def _after_reply() -> Iterator[ExitStack]:
    """Unwound once the reply has been sent, or its client has gone."""
    with ExitStack() as stack:
        yield stack


@router.get("/studies/{study_id}/report")
def get_report(_: Admin, study_id: str, live: Live) -> Report:
    return report(live, study_id)


@router.get("/studies/{study_id}/report/people")
def get_people_scores(admin: Admin, study_id: str, live: Live, page: Paged) -> PeopleScores:
    scores = people_scores(live, study_id, page)
    hide_identities(admin.scope, scores.people)
    return scores


@router.get("/markets/{market_id}/why")
def get_why(admin: Admin, market_id: str, live: Live, page: Paged) -> Why:
    """The bots' view, each person's probability and reason, and how much each counts in the market's forecast."""
    views = why(live, market_id, page)
    hide_identities(admin.scope, views.people)
    return views


@router.get(
    "/studies/{study_id}/export",
    response_class=StreamingResponse,
    responses={200: {"content": {"application/zip": {}}}},
)
def download_export(
    _: Admin,
    study_id: str,
    db: Db,
    live: Live,
    settings: Config,
    cleanup: Annotated[ExitStack, Depends(_after_reply)],
    free_text: bool = False,
) -> StreamingResponse:
    """The whole study as a zip. `free_text` adds what participants wrote, which may identify them."""
    live.forecaster.store_due(study_id)
    with db.read() as connection:
        name = load_study(connection, study_id).design.name
    chunks = cleanup.enter_context(Worker(settings)).stream(products.export, study_id, free_text=free_text)
    return StreamingResponse(chunks, media_type="application/zip", headers=attachment(f"{name}.zip"))


@router.get("/studies/{study_id}/registration")
def get_registration(_: Admin, study_id: str, db: Db, live: Live, settings: Config) -> Registration:
    """The hash to register before the outcomes exist. It reads the whole ledger."""
    live.forecaster.store_due(study_id)
    with db.read() as connection:
        counts = count_markets(connection, load_study(connection, study_id).id)
        version = export_version(connection, study_id)
    with Worker(settings) as worker:
        sha256 = worker.call(products.registration, study_id)
    return Registration(
        sha256=sha256,
        files=list(REGISTERED[version]),
        unfinished_markets=counts.pending + counts.open + counts.paused,
        resolved_markets=counts.resolved,
    )
