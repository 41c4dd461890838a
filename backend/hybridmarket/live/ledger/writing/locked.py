"""A study's markets under its lock: finding them, bringing them into the engine, and recording what they do."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from sqlalchemy import Connection, bindparam, insert, update

from hybridmarket.engine import Entry, Input, Open
from hybridmarket.live.ledger.records import no_such_market
from hybridmarket.live.ledger.settlement import Settlement
from hybridmarket.live.ledger.specs import MarketState, Status, instant
from hybridmarket.live.ledger.steps import Step, add_steps, next_step_us
from hybridmarket.live.ledger.writing import market_rows
from hybridmarket.live.ledger.writing.backlog import Backlog
from hybridmarket.live.ledger.writing.cache import LoadedMarket, StudyCache
from hybridmarket.live.ledger.writing.journal import Journal
from hybridmarket.live.ledger.writing.markets import StudyMarkets
from hybridmarket.store import new_id
from hybridmarket.store.bulk import AnyRow
from hybridmarket.store.database import clock_us
from hybridmarket.store.tables import ledger

_SAVE_LOCK = update(ledger.study_locks).where(ledger.study_locks.c.study_id == bindparam("id"))


class LockedStudy:
    """What `Transaction` stands on. It knows none of the rules for when markets open and close."""

    def __init__(self, connection: Connection, row: AnyRow, cache: StudyCache) -> None:
        self.connection = connection
        self.study_id: str = row.study_id
        self.epoch: str = row.epoch
        self.now_us = clock_us(connection)
        self.starts_at_us: int | None = row.starts_at_us
        self.due_at_us: int | None = row.due_at_us
        """Nothing is due before this, unless in the markets that this transaction has used."""
        self.journal = Journal(connection, row.version + 1)
        self.markets = StudyMarkets(connection, self.study_id, cache.markets, self.journal)
        self.access = cache.access
        self.settlement = Settlement(connection, self.study_id)
        self.backlog = Backlog(connection, row, cache.pace)
        self.deleted = False
        self._cache = cache
        self._notices = 0
        cache.catch_up(connection, self.study_id, row.version)

    @property
    def now(self) -> datetime:
        return instant(self.now_us)

    def state(self, market_id: str) -> MarketState:
        try:
            return self.markets[market_id]
        except KeyError:
            raise no_such_market() from None

    def load(self, state: MarketState) -> LoadedMarket:
        """A market in the engine, after every visit that was due by now."""
        loaded = self._cache.load(self.connection, state)
        origin_us = state.origin_us or 0
        if entry := loaded.market.advance(state.by_closing_date(state.paused_at_us or self.now_us) - origin_us):
            self.journal.record(loaded, entry, origin_us + entry.at_us)
        return loaded

    def having(self, market_ids: Iterable[str], *statuses: Status) -> Iterator[LoadedMarket]:
        return (self.load(state) for state in self.markets.states(market_ids) if state.status in statuses)

    def apply(self, loaded: LoadedMarket, given: Input, order_id: str | None = None) -> Entry:
        entry = loaded.market.apply(given)
        self.journal.record(loaded, entry, (loaded.state.origin_us or 0) + entry.at_us, order_id)
        return entry

    def insert(self, made: list[LoadedMarket]) -> None:
        self.journal.changed = True
        for loaded in made:
            loaded.state.due_at_us = loaded.state.next_date_us(self.now_us)
            self.markets.add(loaded.state)
            self._cache.loaded[loaded.state.id] = loaded
        market_rows.insert_markets(self.connection, made)

    def remove(self, market_ids: list[str]) -> None:
        """Only markets that have not opened."""
        self.journal.changed = True
        market_rows.delete_unopened(self.connection, market_ids)
        # No version can show a row that is gone, so every other cache starts afresh.
        self.epoch = self._cache.epoch = new_id()
        self.connection.execute(_SAVE_LOCK, {"id": self.study_id, "epoch": self.epoch})
        self._cache.drop(market_ids)
        for market_id in market_ids:
            del self.markets.used[market_id]

    def reopen_with(self, loaded: LoadedMarket, opening: Open) -> None:
        market_rows.replace_opening(self.connection, loaded, opening)
        self.journal.touch(loaded)

    def await_dates(self, loaded: LoadedMarket) -> None:
        loaded.state.due_at_us = loaded.state.next_date_us(self.now_us)
        self.journal.touch(loaded)

    def add_steps(self, steps: Iterable[Step], at_us: int | None = None) -> None:
        if listed := list(steps):
            at_us = at_us or next_step_us(self.connection, self.study_id, self.now_us)
            add_steps(self.connection, self.study_id, listed, at_us)

    def announce(self, text: str) -> None:
        self._notify("announcement", text=text)

    def touch(self) -> None:
        """Tell every open page that something has changed which the socket does not carry."""
        self._notify("refresh")

    def disconnect(self, participant_ids: Iterable[str]) -> None:
        for participant_id in participant_ids:
            self._notify("disconnect", participant_id=participant_id)

    def finish(self) -> None:
        """Write what remains, and raise the version by which other nodes and the feed notice it."""
        self.journal.flush()
        used, backlog = self.markets.used.values(), self.backlog
        if (self.journal.changed or backlog.changed) and not self.deleted:
            due = [self.due_at_us, *(state.due_at_us for state in used)]
            if self.starts_at_us is not None and self.starts_at_us > self.now_us:
                due.append(self.starts_at_us)
            self._cache.version = self.journal.version
            values = {"starts_at_us": self.starts_at_us, "backlogged": backlog.pending, "halted": backlog.halts}
            values["due_at_us"] = min((at_us for at_us in due if at_us is not None), default=None)
            self.connection.execute(_SAVE_LOCK, values | {"id": self.study_id, "version": self.journal.version})
        self._cache.keep(used)

    def _notify(self, kind: str, **values: str | None) -> None:
        self.journal.changed = True
        self._notices += 1
        key = {"study_id": self.study_id, "version": self.journal.version, "number": self._notices}
        self.connection.execute(insert(ledger.notices), key | values | {"kind": kind, "clock_us": self.now_us})
