"""Each person's account in each market: a projection of the ledger."""

from collections.abc import Collection
from typing import NamedTuple, Self

from sqlalchemy import Connection, bindparam, select

from hybridmarket.engine import Pilot, Position
from hybridmarket.engine.traders import probabilities
from hybridmarket.live.outcomes import headline
from hybridmarket.store.tables.ledger import positions


class PositionRow(NamedTuple):
    """A row of the `positions` table."""

    market_id: str
    participant_id: str
    version: int
    trader: int
    stake_micros: int
    cash_micros: int
    yes: int
    no: int
    orders: int
    autopilot_probability: float | None
    autopilot_cap_micros: int | None
    payout_micros: int | None
    autopilot_trades: int = 0
    autopilot_cost_micros: int = 0
    shares: tuple[int, ...] | None = None
    autopilot_probabilities: tuple[float, ...] | None = None

    @classmethod
    def of(cls, key: tuple[str, str, int, int], held: Position, yes_no: bool, orders: int, payout: int | None) -> Self:
        """`key` is the first four columns."""
        (no, yes), shares = (held.shares, None) if yes_no else ((0, 0), held.shares)
        belief = cap = each = None
        if held.pilot:
            each, cap = None if yes_no else probabilities(held.pilot.probability), held.pilot.cap_micros
            belief = headline(each or held.pilot.probability)
        money = held.stake_micros, held.cash_micros
        flown = held.autopilot_trades, held.autopilot_cost_micros
        return cls(*key, *money, yes, no, orders, belief, cap, payout, *flown, shares, each)

    @property
    def position(self) -> Position:
        belief = self.autopilot_probabilities or self.autopilot_probability
        pilot = None if belief is None else Pilot(belief, self.autopilot_cap_micros)
        return Position(self.stake_micros, self.cash_micros, self.shares or (self.no, self.yes), pilot=pilot)


_IN_MARKET = select(positions).filter_by(market_id=bindparam("market_id")).order_by(positions.c.trader)


def positions_in(connection: Connection, market_id: str) -> list[PositionRow]:
    """In the order that their holders came."""
    return list(map(PositionRow._make, connection.execute(_IN_MARKET, {"market_id": market_id}).all()))


def positions_of(
    connection: Connection, people: Collection[str], market_ids: Collection[str] = ()
) -> list[PositionRow]:
    """In all their markets, or in the given ones."""
    query = select(positions).where(positions.c.participant_id.in_(people))
    narrowed = query.where(positions.c.market_id.in_(market_ids)) if market_ids else query
    return list(map(PositionRow._make, connection.execute(narrowed).all()))
