"""A participant's own pages."""

from typing import Annotated

from fastapi import APIRouter, Query

from hybridmarket.api.auth.participants import Bearer, Me
from hybridmarket.api.dependencies import Db
from hybridmarket.api.paging import Paged, Search
from hybridmarket.api.queueing import queued
from hybridmarket.languages import sentence
from hybridmarket.live.feed.portfolios import finished_views
from hybridmarket.live.frames import MarketView
from hybridmarket.studies.participant import item_pages, scores, steps
from hybridmarket.studies.participant.leaderboard import leaderboard
from hybridmarket.studies.participant.schemas import (
    BotsView,
    Leaderboard,
    MyItem,
    MyMarkets,
    MyResults,
    Portfolio,
    Profile,
    Rationale,
)
from hybridmarket.studies.participant.visitor import Visitor, require_shown

router = APIRouter(tags=["me"], dependencies=[queued()])


@router.get("/me")
def who_am_i(me: Bearer, db: Db) -> Profile:
    """For a program, which has a token but may not know its own id."""
    return get_profile(me, db)


@router.get("/me/{participant_id}")
def get_profile(me: Me, db: Db) -> Profile:
    with db.read() as connection:
        return steps.profile(connection, me.id)


@router.get("/me/{participant_id}/markets")
def list_my_markets(me: Me, db: Db, page: Paged, q: Search = "") -> MyMarkets:
    return item_pages.my_markets(db, me, page, q)


@router.get("/me/{participant_id}/markets/{market_id}")
def get_my_item(me: Me, db: Db, market_id: str) -> MyItem:
    return item_pages.my_item(db, me, market_id)


@router.get("/me/{participant_id}/markets/{market_id}/explanation")
def get_bots_view(me: Me, db: Db, market_id: str) -> BotsView:
    with db.read() as connection:
        return item_pages.bots_view(connection, Visitor.admitted(connection, me), market_id)


@router.get("/me/{participant_id}/markets/{market_id}/rationales")
def list_rationales(me: Me, db: Db, market_id: str) -> list[Rationale]:
    with db.read() as connection:
        return item_pages.rationales(connection, Visitor.admitted(connection, me), market_id)


@router.get("/me/{participant_id}/portfolio")
def get_portfolio(me: Me, db: Db) -> Portfolio:
    with db.read() as connection:
        return scores.portfolio(connection, Visitor.admitted(connection, me))


@router.get("/me/{participant_id}/results")
def get_my_results(me: Me, db: Db) -> MyResults:
    with db.read() as connection:
        return scores.my_results(connection, Visitor.admitted(connection, me))


@router.get("/me/{participant_id}/leaderboard")
def get_leaderboard(me: Me, db: Db) -> Leaderboard:
    with db.read() as connection:
        visitor = Visitor.admitted(connection, me)
        require_shown(visitor.shows.leaderboard, sentence("This study does not show a leaderboard."))
        return leaderboard(connection, visitor.study, me.arm, me.id)


@router.get("/me/{participant_id}/finished-markets")
def list_my_finished_markets(
    me: Me, db: Db, market_id: Annotated[list[str], Query(max_length=100, default_factory=list)]
) -> list[MarketView]:
    """Up to 100 of the markets that a socket's snapshot leaves out. Those not over, or not yours, are passed over."""
    with db.read() as connection:
        access = Visitor.admitted(connection, me).access
        return finished_views(connection, me.study_id, access, market_id)
