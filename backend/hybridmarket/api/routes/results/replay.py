"""Going through a recorded market, and running it again."""

from fastapi import APIRouter

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Db
from hybridmarket.studies.results.path import market_path
from hybridmarket.studies.results.replay_schemas import MarketPath, ReplayRequest, ReplayResult
from hybridmarket.studies.results.replays import Record, check_names, run_again

router = APIRouter(tags=["replay"])


@router.get("/markets/{market_id}/path")
def get_market_path(_: Admin, market_id: str, db: Db) -> MarketPath:
    with db.read() as connection:
        return market_path(connection, market_id)


@router.post("/markets/{market_id}/replay")
def replay_market(_: Admin, market_id: str, db: Db, body: ReplayRequest | None = None) -> ReplayResult:
    """Give the market's inputs to the engine again: as recorded, or with something left out or changed."""
    request = body or ReplayRequest()
    with db.read() as connection:
        record = Record(connection, market_id)
        check_names(connection, record, request.without)
    return run_again(record, request)
