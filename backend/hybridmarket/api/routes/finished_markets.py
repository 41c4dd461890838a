"""The finished markets that a socket's snapshot leaves out."""

from typing import Annotated

from fastapi import APIRouter, Query

from hybridmarket.api.auth.participants import Me
from hybridmarket.api.dependencies import Db
from hybridmarket.api.queueing import queued
from hybridmarket.live.feed.portfolios import finished_views
from hybridmarket.live.frames import MarketView
from hybridmarket.studies.participant.visitor import Visitor

router = APIRouter(tags=["me"], dependencies=[queued()])


@router.get("/me/{participant_id}/finished-markets")
def list_my_finished_markets(
    me: Me, db: Db, market_id: Annotated[list[str], Query(max_length=100, default_factory=list)]
) -> list[MarketView]:
    """Up to 100 markets as the socket gives them. Those that are not over, or not yours to see, are left out."""
    with db.read() as connection:
        access = Visitor.admitted(connection, me).access
        return finished_views(connection, me.study_id, access, market_id)
