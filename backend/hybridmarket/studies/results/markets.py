"""A study's markets beside their items and arms: where every result starts."""

from typing import Any

from sqlalchemy import Select, select

from hybridmarket.store.tables.ledger import markets
from hybridmarket.store.tables.studies import item_markets, items


def study_markets(study_id: str, *columns: Any) -> Select[*tuple[Any, ...]]:
    """Some columns of `items`, `item_markets` and `markets`, in the order of the items and then the arms."""
    return (
        select(*columns)
        .select_from(items.join(item_markets).join(markets, markets.c.id == item_markets.c.market_id))
        .where(items.c.study_id == study_id)
        .order_by(items.c.number, item_markets.c.arm)
    )
