"""The join that every list of markets starts from: an item, one of its arms, and that market's state."""

from datetime import datetime
from typing import Any

from sqlalchemy import Row, Select, select

from hybridmarket.live.specs import instant
from hybridmarket.store.tables.ledger import markets
from hybridmarket.store.tables.studies import item_markets, items

ITEM_DETAILS = items.c["description", "links", "features"]


def market_rows(study_id: str) -> Select[*tuple[Any, ...]]:
    return (
        select(
            *markets.c["id", "status", "outcome", "price", "opening_price", "scored", "trades", "people"],
            *markets.c["price_view", "opened_at_us", "origin_us", "duration_us", "closed_at_us", "late_us"],
            *items.c["name", "number", "round", "question", "picture_id"],
            item_markets.c.arm,
        )
        .join_from(items, item_markets)
        .join(markets, markets.c.id == item_markets.c.market_id)
        .where(items.c.study_id == study_id)
    )


def closes_at(row: Row[*tuple[Any, ...]]) -> datetime | None:
    """Unknown while a market is pending or paused."""
    if row.status == "open":
        return instant(row.origin_us + row.duration_us)
    return instant(row.closed_at_us) if row.closed_at_us else None
