"""The views that sources have sent to a market since it was made, with their reasons."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, insert, select

from hybridmarket.engine import Belief, Revise
from hybridmarket.store.bulk import AnyRow
from hybridmarket.store.tables.ledger import markets, source_views

_IN_MARKET = select(source_views).filter_by(market_id=bindparam("market_id")).order_by(source_views.c.id)


def add_view(
    connection: Connection,
    market_id: str,
    view: Revise,
    reason: str,
    clock_us: int,
    seq: int | None,
    trader: int | None,
) -> None:
    row = {"market_id": market_id, "source": view.source, "probability": view.probability, "reason": reason}
    connection.execute(insert(source_views), row | {"clock_us": clock_us, "seq": seq, "trader": trader})


def views_in(connection: Connection, market_id: str) -> Sequence[AnyRow]:
    """Oldest first."""
    return connection.execute(_IN_MARKET, {"market_id": market_id}).all()


def any_views(connection: Connection, study_id: str) -> bool:
    sent = select(source_views.c.id).join(markets).where(markets.c.study_id == study_id)
    return connection.scalar(sent.limit(1)) is not None


def latest_beliefs(connection: Connection, market_id: str) -> dict[str, Belief]:
    return {row.source: as_belief(row.probability) for row in views_in(connection, market_id)}


def as_belief(stored: float | Sequence[float]) -> Belief:
    return tuple(stored) if isinstance(stored, Sequence) else float(stored)
