"""The join that every list of markets starts from: an item, one of its arms, and that market's state."""

from typing import Any

from sqlalchemy import Row, Select, select

from hybridmarket.live.kinds import priced
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.outcomes import belief_of, headline, shown_outcome
from hybridmarket.store.tables.studies import item_markets, items

_ITEM_MARKETS = items.join(item_markets).join(markets, markets.c.id == item_markets.c.market_id)
ITEM_SUMMARY = items.c["item_id", "number", "round", "question", "picture_id"]
ITEM_DETAILS = (*items.c["description", "criteria", "links", "features", "shown"], items.c.id.label("item_row_id"))


def study_markets(study_id: str, *columns: Any) -> Select[*tuple[Any, ...]]:
    """Some columns of `items`, `item_markets` and `markets`, in the order of the items and then the arms."""
    query = select(*columns).select_from(_ITEM_MARKETS).where(items.c.study_id == study_id)
    return query.order_by(items.c.number, item_markets.c.arm)


def market_rows(study_id: str) -> Select[*tuple[Any, ...]]:
    return study_markets(study_id, markets, *ITEM_SUMMARY, item_markets.c.arm).order_by(None)


def standing(row: Row[*tuple[Any, ...]], shown: bool = True) -> dict[str, Any]:
    """What replies say of a row of `markets`: its outcomes, its outcome and, if `shown`, its price and forecast."""
    price, forecast = (row.prices or row.price, belief_of(row.outcomes, row.forecasts)) if shown else (None, None)
    found = {
        "price": headline(price),
        "forecast": headline(forecast),
        "outcome": shown_outcome(row.outcomes, row.outcome),
    }
    return found | priced(row.outcomes, price, forecast)
