"""Reading the ledger and its projections. Nothing here takes a lock."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Result, and_, bindparam, func, select

from hybridmarket.engine import (
    SOURCE_PREFIX,
    TRADE,
    TRADER_KINDS,
    Entry,
    Input,
    Market,
    MarketSettings,
    Open,
    Order,
    Side,
    TraderKind,
    Trades,
    input_from_json,
)
from hybridmarket.errors import NotFound
from hybridmarket.languages import sentence
from hybridmarket.live.ledger.moves import own_price
from hybridmarket.live.ledger.specs import UNFINISHED, Access, MarketState, instant
from hybridmarket.live.ledger.views import views_in
from hybridmarket.live.outcomes import side_named, stored_outcomes
from hybridmarket.store.bulk import AnyRow, Bulk
from hybridmarket.store.tables import ledger

OPENING = '{"type":"open"}'
"""Stands in the first entry for the market's `Open`, which is stored when the market is created."""

_OF_A_PLAIN_ORDER = ('"probability":null', '"switch":false', '"max_loss_micros":null')
_FIRST_PAGE, _FULL_PAGE = 32, 512  # One entry can hold hundreds of trades, and many readers stop early.
# These run for each market, and building a statement takes longer than running it.
_STATES = select(ledger.markets)
_STATE = _STATES.filter_by(id=bindparam("market_id"))
_TRADES = select(ledger.entries.c.trades).filter_by(market_id=bindparam("market_id")).order_by(ledger.entries.c.seq)
_HOLDERS = select(*ledger.positions.c["trader", "participant_id"]).filter_by(market_id=bindparam("market_id"))
_BLOB = select(*ledger.market_blobs.c["seq", "data"]).filter_by(
    market_id=bindparam("market_id"), kind=bindparam("kind")
)
_ENTRIES = (
    select(ledger.entries)
    .where(ledger.entries.c.market_id == bindparam("market_id"), ledger.entries.c.seq > bindparam("after_seq"))
    .order_by(ledger.entries.c.seq)
    .limit(bindparam("size"))
)
_FIND_ENTRIES = Bulk(
    "SELECT entries.* FROM {rows} CROSS JOIN entries WHERE participant_id = column1 AND order_id = column2",
    ledger.entries.c.participant_id,
    ledger.entries.c.order_id,
)


@dataclass(frozen=True, slots=True)
class Trade:
    seq: int
    at: datetime
    at_us: int
    """Market time."""
    trader: int
    trader_id: str
    trader_kind: TraderKind
    order_id: str | None
    shares: int
    cost_micros: int
    price: float
    side: Side
    option: str | int | None = None

    @property
    def source(self) -> str | None:
        return self.trader_id.removeprefix(SOURCE_PREFIX) if self.trader_id.startswith(SOURCE_PREFIX) else None


def no_such_market() -> NotFound:
    return NotFound("market_not_found", sentence("There is no such market."))


def study_ids(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(ledger.study_locks.c.study_id)).all()


def market_state(connection: Connection, market_id: str) -> MarketState:
    found = _as_states(connection.execute(_STATE, {"market_id": market_id}))
    if not found:
        raise no_such_market()
    return found[0]


def find_state(connection: Connection, study_id: str, market_id: str) -> MarketState | None:
    """For an id as anyone may send it. PostgreSQL would fail the whole transaction for some characters."""
    found = _states(connection, ledger.markets.c.id == market_id) if market_id.isprintable() else ()
    return next((state for state in found if state.study_id == study_id), None)


def market_states(connection: Connection, study_id: str, since_version: int = -1) -> list[MarketState]:
    """A study's markets in the order of their creation; with a version, those changed after it."""
    columns = ledger.markets.c
    return _states(connection, columns.study_id == study_id, columns.version > since_version)


def current_states(connection: Connection, study_id: str, finished: int) -> list[MarketState]:
    """A study's unfinished markets, and so many of the others, in the order of their last changes."""
    columns, ours = ledger.markets.c, ledger.markets.c.study_id == study_id
    latest = select(columns.id).where(ours, columns.status.not_in(UNFINISHED)).order_by(columns.version.desc())
    states = _states(connection, ours, columns.status.in_(UNFINISHED))
    states += _states(connection, columns.id.in_(latest.limit(finished).correlate(None)))
    return sorted(states, key=lambda state: state.version)


def find_states(connection: Connection, market_ids: Collection[str]) -> dict[str, MarketState]:
    return {state.id: state for state in _states(connection, ledger.markets.c.id.in_(market_ids))}


def _states(connection: Connection, *conditions: ColumnElement[bool]) -> list[MarketState]:
    return _as_states(connection.execute(_STATES.where(*conditions)))


def _as_states(rows: Result[*tuple[Any, ...]]) -> list[MarketState]:
    states = [
        MarketState(**{**row, "settings": _settings(**row["settings"]), "outcomes": stored_outcomes(row["outcomes"])})
        for row in rows.mappings()
    ]
    return sorted(states, key=lambda state: state.number)


@lru_cache(256)
def _settings(**stored: object) -> MarketSettings:
    """Markets that were made together share one, which leaves a garbage collection fewer objects to walk."""
    return MarketSettings.stored(stored)


def access_of(connection: Connection, study_id: str, people: Collection[str]) -> dict[str, Access]:
    return _access(connection, ledger.traders.c.study_id == study_id, ledger.traders.c.participant_id.in_(people))


def access_since(connection: Connection, study_id: str, version: int) -> dict[str, Access]:
    return _access(connection, ledger.traders.c.study_id == study_id, ledger.traders.c.version > version)


def _access(connection: Connection, *conditions: ColumnElement[bool]) -> dict[str, Access]:
    query = select(*(ledger.traders.c[field.name] for field in fields(Access)))
    return {
        person: Access(person, tuple(arms), tuple(barred), *rest)
        for person, arms, barred, *rest in connection.execute(query.where(*conditions))
    }


def blob(connection: Connection, market_id: str, kind: str) -> AnyRow | None:
    """The `seq` and `data` of one of a market's blobs."""
    return connection.execute(_BLOB, {"market_id": market_id, "kind": kind}).first()


def stored_opening(connection: Connection, market_id: str) -> bytes:
    """The JSON as it was written. Hashes are of this, since writing it afresh could give other bytes."""
    stored = blob(connection, market_id, "opening")
    if stored is None:
        raise no_such_market()
    return bytes(stored.data)


def opening(connection: Connection, market_id: str) -> Open:
    spec = input_from_json(stored_opening(connection, market_id))
    if not isinstance(spec, Open):
        raise no_such_market()
    return spec


def entry_rows(
    connection: Connection, market_id: str, after_seq: int = 0, *conditions: ColumnElement[bool]
) -> Iterator[AnyRow]:
    """The stored entries that reach past `after_seq`, a page in memory at a time."""
    query, size = _ENTRIES.where(*conditions) if conditions else _ENTRIES, _FIRST_PAGE
    while True:
        page = connection.execute(query, {"market_id": market_id, "after_seq": after_seq, "size": size}).all()
        yield from page
        if len(page) < size:
            return
        after_seq, size = page[-1].seq, min(2 * size, _FULL_PAGE)


def entries(connection: Connection, market_id: str, after_seq: int = 0) -> Iterator[Entry]:
    """A market's ledger as the engine wrote it."""
    for row in entry_rows(connection, market_id, after_seq):
        yield _as_entry(connection, row)


def inputs(connection: Connection, market_id: str, *, plain_orders: bool = True) -> Iterator[tuple[int, int, Input]]:
    """The `seq`, market time and content of each input after the opening. It is quicker than whole entries."""
    columns = ledger.entries.c
    query = select(columns.seq, columns.at_us, func.length(columns.trades), columns.input)
    query = query.where(columns.market_id == market_id, columns.input != OPENING).order_by(columns.seq)
    if not plain_orders:
        query = query.where(~and_(*map(columns.input.contains, _OF_A_PLAIN_ORDER)))
    for last_seq, at_us, size, text in connection.execute(query.execution_options(yield_per=1_000)):
        given = input_from_json(text)
        yield _first_seq(last_seq, size // TRADE.itemsize, given), at_us, given


def _first_seq(last_seq: int, trades: int, given: Input | None) -> int:
    return last_seq - trades + (given is None or isinstance(given, Order))


def all_trades(connection: Connection, market_id: str) -> Trades:
    return np.frombuffer(b"".join(connection.scalars(_TRADES, {"market_id": market_id}).all()), TRADE)


def entries_by_order(
    connection: Connection, keys: Sequence[tuple[str, str]]
) -> dict[tuple[str, str], tuple[str, Entry]]:
    """The market and the entry of each pair of a participant and an order's id that has one."""
    return {
        (row.participant_id, row.order_id): (row.market_id, _as_entry(connection, row))
        for row in _FIND_ENTRIES.run(connection, keys)
    }


def _as_entry(connection: Connection, row: AnyRow) -> Entry:
    made = np.frombuffer(row.trades, TRADE)
    given = opening(connection, row.market_id) if row.input == OPENING else row.input and input_from_json(row.input)
    return Entry(_first_seq(row.seq, len(made), given), row.at_us, given, made)


def checkpointed(connection: Connection, market_id: str) -> Market:
    """The market as of its last checkpoint. Absorbing the entries after its `seq` brings it up to date."""
    spec, saved = opening(connection, market_id), blob(connection, market_id, "checkpoint")
    return Market.restore(spec, saved.data) if saved else Market(spec)


def trader_ids(connection: Connection, market_id: str) -> list[str]:
    """The name behind each trader's number."""
    names: dict[int, str] = dict(connection.execute(_HOLDERS, {"market_id": market_id}).all())
    names |= {row.trader: SOURCE_PREFIX + row.source for row in views_in(connection, market_id) if row.seq}
    market = Market(opening(connection, market_id))
    names |= {index: market.trader_id(index) for index in range(market.bot_count + len(market.spec.simulated))}
    return [names[index] for index in sorted(names)]


def source_traders(connection: Connection, market: MarketState) -> list[int]:
    """The numbers that a market's trades know its sources by."""
    if market.settings.stepwise:  # It has none, and its opening may be large.
        return []
    spec = opening(connection, market.id)
    first = spec.bots.count if spec.bots else 0
    return [
        *range(first, first + len(spec.sources)),
        *(row.trader for row in views_in(connection, market.id) if row.seq),
    ]


def trades(connection: Connection, market_id: str, after_seq: int = 0, limit: int = 1000) -> list[Trade]:
    """The next trades after an event."""
    names, outcomes = trader_ids(connection, market_id), market_state(connection, market_id).outcomes
    page: list[Trade] = []
    for row in entry_rows(connection, market_id, after_seq, func.length(ledger.entries.c.trades) > 0):
        made = np.frombuffer(row.trades, TRADE)
        for seq, at_us, cost, price, shares, trader, kind, side in made[made["seq"] > after_seq].tolist():
            at = instant(row.clock_us - row.at_us + at_us)
            who = TRADER_KINDS[kind]
            order_id = row.order_id if who == "person" else None
            deal = shares, cost, own_price(outcomes, side, price)
            page.append(
                Trade(seq, at, at_us, trader, names[trader], who, order_id, *deal, **side_named(outcomes, side))
            )
            if len(page) == limit:
                return page
    return page
