"""Finding a study's items, and putting their features into words."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, select

from hybridmarket.data.words import listing, spell
from hybridmarket.errors import NotFound
from hybridmarket.live import MarketState
from hybridmarket.schemas import Cell, as_stored
from hybridmarket.store.tables.studies import item_markets, items
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.items.schemas import Feature, NewItem, StoredItem
from hybridmarket.studies.study import load_study

_TERMS = (
    select(*items.c["item_id", "question", "criteria", "opens_at", "closes_at"])
    .join(item_markets)
    .where(item_markets.c.market_id == bindparam("market"))
)


def stored_items(connection: Connection, study_id: str) -> list[StoredItem]:
    """A study's items as they could be added to another."""
    design = load_study(connection, study_id).design
    query = select(*(items.c[name] for name in NewItem.model_fields), items.c.number, items.c.model_id).where(
        items.c.study_id == study_id
    )
    return [
        as_stored(StoredItem, row._asdict() | {"items_per_round": design.items_per_round})
        for row in connection.execute(query.order_by(items.c.number))
    ]


def stored_item(connection: Connection, row_id: str) -> NewItem:
    return items_by_row(connection, items.c.id == row_id)[row_id]


def items_by_row(connection: Connection, *conditions: ColumnElement[bool]) -> dict[str, NewItem]:
    query = select(items.c.id, *(items.c[name] for name in NewItem.model_fields)).where(*conditions)
    return {row.id: as_stored(NewItem, row._asdict()) for row in connection.execute(query)}


def agree(first: Mapping[str, Cell], second: Mapping[str, Cell]) -> bool:
    """Whether two items' features are those of one row, though each may have been given some columns of its own."""
    shared = first.keys() & second.keys()
    return all(first[name] == second[name] for name in shared) if shared else not (first or second)


def find_item(connection: Connection, study_id: str, item_id: str) -> str:
    """The row of the item that its researcher knows as `item_id`."""
    row_id = connection.scalar(select(items.c.id).where(items.c.study_id == study_id, items.c.item_id == item_id))
    if row_id is None:
        raise NotFound("unknown_item", f"This study has no item {listing([item_id])}.")
    return str(row_id)


def markets_of(connection: Connection, row_id: str) -> Sequence[str]:
    return connection.scalars(select(item_markets.c.market_id).filter_by(item_row_id=row_id)).all()


def terms_of(connection: Connection, market: MarketState) -> dict[str, Any]:
    """What a market asks, and its dates. Until it opens they are the item's."""
    row = connection.execute(_TERMS, {"market": market.id}).first()
    dates = {"opens_at": market.opened_at, "closes_at": market.closes_at} if market.opened_at else {}
    return (row._asdict() if row else {}) | dates


def labelled(design: Design, features: dict[str, Cell]) -> list[Feature]:
    labels = design.labels_for(features)
    return [
        Feature(label=labels[name], value=None if value is None else _readable(value))
        for name, value in features.items()
    ]


def _readable(value: Cell) -> str:
    """Computed columns have up to 17 digits. Readers get two decimals, or four digits of a smaller number."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        value = round(value, 2) if abs(value) >= 100 else float(f"{value:.4g}")
    return spell(value)
