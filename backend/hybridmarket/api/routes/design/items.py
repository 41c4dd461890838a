"""A study's items: adding them, listing their markets, and resolving them in all arms."""

from typing import Annotated

from fastapi import APIRouter, Body

from hybridmarket.api.auth.admins import Admin, ReadingAdmin
from hybridmarket.api.dependencies import Db, Live
from hybridmarket.api.paging import Paged, Search
from hybridmarket.live import Status
from hybridmarket.studies.items.adding import add_items, remove_item
from hybridmarket.studies.items.corrections import correct_item
from hybridmarket.studies.items.from_dataset import items_from_dataset, usual_columns
from hybridmarket.studies.items.schemas import (
    MAX_ITEMS_PER_CALL,
    AddedMarket,
    Correction,
    DatasetItems,
    ItemChange,
    ItemName,
    ItemSource,
    NewItem,
    ShownColumn,
    ShownColumns,
)
from hybridmarket.studies.items.showing import show_columns, study_columns
from hybridmarket.studies.items.stored import stored_items
from hybridmarket.studies.running import control, overview
from hybridmarket.studies.running.schemas import ItemResolution, MarketDetail, MarketPage, Resolved
from hybridmarket.studies.study import load_study

router = APIRouter(tags=["items"])


@router.post("/studies/{study_id}/markets")
def add_markets(
    admin: Admin, live: Live, study_id: str, body: Annotated[list[NewItem], Body(max_length=MAX_ITEMS_PER_CALL)]
) -> list[AddedMarket]:
    """Add items, also while the study is open. A known `item_id` keeps its markets, and takes new words and dates."""
    return add_items(live, study_id, body)


@router.post("/studies/{study_id}/markets/from-dataset")
def add_markets_from_dataset(admin: Admin, db: Db, live: Live, study_id: str, body: DatasetItems) -> list[AddedMarket]:
    with db.read() as connection:
        design = load_study(connection, study_id).design
        found = items_from_dataset(connection, design, body, stored_items(connection, study_id))
    return add_items(live, study_id, found, refuse_clashes=True)


@router.post("/shown-columns")
def list_usual_columns(admin: ReadingAdmin, db: Db, body: ItemSource) -> list[ShownColumn]:
    """The columns that items from a table could show, and which they do by default."""
    with db.read() as connection:
        return usual_columns(connection, body.model_id, body.dataset_id)


@router.get("/studies/{study_id}/shown-columns")
def list_shown_columns(admin: Admin, db: Db, study_id: str) -> list[ShownColumn]:
    with db.read() as connection:
        return study_columns(connection, study_id)


@router.put("/studies/{study_id}/shown-columns")
def set_shown_columns(admin: Admin, live: Live, study_id: str, body: ShownColumns) -> list[ShownColumn]:
    """Choose the features that participants see, on all the items that the study has now."""
    return show_columns(live, study_id, body.shown)


@router.post("/studies/{study_id}/items/correct")
def correct_study_item(admin: Admin, live: Live, study_id: str, body: Correction) -> list[ItemChange]:
    """Correct or clarify an item that has not closed, or move its dates. Gives all its changes so far."""
    return correct_item(live, study_id, body)


@router.post("/studies/{study_id}/items/remove", status_code=204)
def remove_study_item(admin: Admin, live: Live, study_id: str, body: ItemName) -> None:
    """Take out an item whose markets have not opened."""
    remove_item(live, study_id, body.item_id)


@router.get("/studies/{study_id}/markets")
def list_study_markets(
    admin: Admin, live: Live, study_id: str, page: Paged, q: Search = "", status: Status | None = None, arm: Search = ""
) -> MarketPage:
    return overview.list_markets(live, study_id, page, q, status, arm)


@router.get("/markets/{market_id}/item")
def get_market_item(admin: Admin, live: Live, market_id: str) -> MarketDetail:
    return overview.describe_market(live, market_id)


@router.post("/studies/{study_id}/items/resolve")
def resolve_item(admin: Admin, live: Live, study_id: str, body: ItemResolution) -> Resolved:
    return Resolved(markets=control.resolve_item(live, study_id, body.item_id, body.outcome))


@router.post("/studies/{study_id}/items/undo")
def undo_item(admin: Admin, live: Live, study_id: str, body: ItemName) -> Resolved:
    return Resolved(markets=control.resolve_item(live, study_id, body.item_id, None))


@router.post("/studies/{study_id}/resolve-known")
def resolve_known(admin: Admin, live: Live, study_id: str) -> Resolved:
    """Resolve every closed market whose item has a known label and is no longer traded in any arm."""
    return Resolved(markets=control.resolve_by_labels(live, study_id))
