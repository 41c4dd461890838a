"""Outside forecasters' views of a market."""

from fastapi import APIRouter

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Db, Live
from hybridmarket.studies.sources import views
from hybridmarket.studies.sources.schemas import NewView, SourceView

router = APIRouter(tags=["sources"])


@router.post("/markets/{market_id}/forecasts")
def post_source_view(_: Admin, live: Live, market_id: str, body: NewView) -> list[SourceView]:
    """Give or revise a source's view, until the close. It goes to every arm with bots. The reply has all the views."""
    return views.post_view(live, market_id, body)


@router.get("/markets/{market_id}/forecasts")
def list_source_views(_: Admin, db: Db, market_id: str) -> list[SourceView]:
    with db.read() as connection:
        return views.views_of_market(connection, market_id)
