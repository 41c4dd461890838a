"""A node's memory of a study's markets. It catches up with other nodes, and is thrown away after a failure."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from sqlalchemy import Column, Connection, Select, bindparam, select

from hybridmarket.engine import Belief, Entry, Market
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.positions import PositionRow
from hybridmarket.live.ledger.specs import RUNNING, Access, MarketState
from hybridmarket.live.ledger.writing.backlog import Pace
from hybridmarket.store.tables import ledger

# The work of catching up is counted in trades. A checkpoint costs time in proportion to the people in it,
# so a crowded market takes them less often.
_ENTRY_WORK = 20

MARKETS_KEPT = 5_000
"""For each study. A full garbage collection walks them all, and every order waits for it."""


def _newer(column: Column[Any]) -> Select[str, Any]:
    row = column.table.c
    newer = row.market_id == bindparam("market_id"), row.version > bindparam("version")
    return select(row.participant_id, column).where(*newer)


_ORDERS = _newer(ledger.positions.c.orders)
_ANSWERS_OF_YES, _ANSWERS_OF_EACH = map(_newer, ledger.answers.c["probability", "probabilities"])


@dataclass(slots=True, eq=False)
class LoadedMarket:
    """One market in the engine, with what the engine does not keep about its people."""

    state: MarketState
    market: Market
    version: int = -1
    orders: dict[str, int] = field(default_factory=dict)
    answers: dict[str, Belief] = field(default_factory=dict)
    work_since_checkpoint: int = 0

    def catch_up(self, connection: Connection, state: MarketState) -> None:
        self.state = state
        if state.opened_version is not None:
            for entry in records.entries(connection, state.id, self.market.seq):
                self.market.absorb(entry)
                self.count_work(entry)
            since = {"market_id": state.id, "version": self.version}
            if state.people:
                self.orders |= dict(connection.execute(_ORDERS, since).all())
            self.answers |= dict(connection.execute(_ANSWERS_OF_EACH if state.prices else _ANSWERS_OF_YES, since).all())
        self.version = state.version

    def count_work(self, entry: Entry) -> None:
        self.work_since_checkpoint += _ENTRY_WORK + 2 * len(entry.trades) // self.market.outcomes

    def position(self, person: str) -> PositionRow | None:
        trader = self.market.trader_index(person)
        if trader is None:
            return None
        held, outcome = self.market.position(person), self.market.outcome
        key, payout = (self.state.id, person, self.version, trader), None
        if outcome is not None:
            payout = held.balance_micros(outcome)
        return PositionRow.of(key, held, self.state.prices is None, self.orders.get(person, 0), payout)


@dataclass(slots=True)
class StudyCache:
    """What a node remembers of one study between transactions: its people, and the running markets it used last."""

    epoch: str
    version: int = -1
    markets: dict[str, MarketState] = field(default_factory=dict)
    access: dict[str, Access] = field(default_factory=dict)
    loaded: dict[str, LoadedMarket] = field(default_factory=dict)
    pace: Pace = field(default_factory=Pace)

    def catch_up(self, connection: Connection, study_id: str, version: int) -> None:
        if version == self.version:
            return
        if self.markets:
            markets = ledger.markets.c
            changed = select(markets.id).where(markets.study_id == study_id, markets.version > self.version)
            states = records.find_states(
                connection, [key for key in connection.scalars(changed) if key in self.markets]
            )
            self.markets |= states
            self.drop(state.id for state in states.values() if state.status not in RUNNING)
        self.access |= records.access_since(connection, study_id, self.version)
        self.version = version

    def keep(self, used: Collection[MarketState]) -> None:
        """At the end of a transaction."""
        for state in used:
            self.markets[state.id] = self.markets.pop(state.id)
        self.drop(state.id for state in used if state.status not in RUNNING)
        self.drop(list(islice(self.markets, max(0, len(self.markets) - MARKETS_KEPT))))

    def drop(self, market_ids: Iterable[str]) -> None:
        for market_id in market_ids:
            self.markets.pop(market_id, None)
            self.loaded.pop(market_id, None)

    def load(self, connection: Connection, state: MarketState) -> LoadedMarket:
        loaded = self.loaded.get(state.id)
        if loaded is None:
            loaded = self.loaded[state.id] = LoadedMarket(state, records.checkpointed(connection, state.id))
        if loaded.state is not state or loaded.version < 0:
            loaded.catch_up(connection, state)
        return loaded
