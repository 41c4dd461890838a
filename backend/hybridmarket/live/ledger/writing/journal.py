"""Writing a transaction's changes to the ledger and its projections."""

from collections import Counter
from operator import attrgetter

import numpy as np
from sqlalchemy import Connection

from hybridmarket.engine import TRADE, Entry, Market, Open, Order, input_to_json
from hybridmarket.engine.ledger import BY_A_PERSON
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.charts import Chart
from hybridmarket.live.ledger.positions import PositionRow
from hybridmarket.live.ledger.specs import MarketState
from hybridmarket.live.ledger.writing.cache import LoadedMarket
from hybridmarket.store.bulk import Bulk, Values
from hybridmarket.store.tables import ledger

_CHECKPOINT_WORK = 10_000
_CHECKPOINT_WORK_PER_PERSON = 200


_CHANGING = (
    *("version", "status", "outcome", "price", "scored", "seq", "trades", "people", "duration_us", "late_us"),
    *("opened_version", "opened_at_us", "origin_us", "paused_at_us", "closes_at_us", "due_at_us", "held", "prices"),
    *("planned_open_at_us", "planned_close_at_us"),
)
_MARKET_ROW = attrgetter("id", *_CHANGING)
_SAVE_MARKETS = Bulk.update(ledger.markets, "id", _CHANGING)
_SAVE_ENTRIES = Bulk.insert(ledger.entries, ledger.entries.c.keys())
_SAVE_POSITIONS = Bulk.insert(ledger.positions, PositionRow._fields, updating=PositionRow._fields[2:])
SAVE_BLOBS = Bulk.insert(ledger.market_blobs, ledger.market_blobs.c.keys(), updating=("seq", "data"))
_COUNT_ORDERS = Bulk(
    "UPDATE traders SET orders = orders + column2, markets_traded = markets_traded + column3"
    " FROM {rows} WHERE participant_id = column1",
    ledger.traders.c.participant_id,
    ledger.traders.c.orders,
    ledger.traders.c.markets_traded,
)


class Journal:
    """The changes of one transaction. However many there are, they take a handful of statements."""

    def __init__(self, connection: Connection, version: int) -> None:
        self.connection = connection
        self.version = version
        self.changed = False
        self.positions: dict[tuple[str, str], PositionRow] = {}
        """Those written so far, by market and person."""
        self._entries: list[Values] = []
        self._trades: dict[LoadedMarket, list[bytes]] = {}
        self._senders: dict[LoadedMarket, set[str]] = {}
        self._orders: Counter[str] = Counter()

    def touch(self, loaded: LoadedMarket) -> None:
        """Note that a market has changed."""
        if loaded not in self._trades:
            self.changed = True
            loaded.version = loaded.state.version = self.version
            self._trades[loaded], self._senders[loaded] = [], set()

    def record(self, loaded: LoadedMarket, entry: Entry, clock_us: int, order_id: str | None = None) -> None:
        self.touch(loaded)
        given, made, person = entry.input, entry.trades.tobytes(), None
        if isinstance(given, BY_A_PERSON):
            person = given.person
            self._senders[loaded].add(person)
            if isinstance(given, Order):
                loaded.orders[person] = loaded.orders.get(person, 0) + 1
                self._orders[person] += 1
        text = records.OPENING if isinstance(given, Open) else given and input_to_json(given).decode()
        last_seq = entry.seq + len(entry.trades) - (given is None or isinstance(given, Order))
        self._entries.append((loaded.state.id, last_seq, entry.at_us, clock_us, person, order_id, text, made))
        self._trades[loaded].append(made)
        loaded.count_work(entry)

    def flush(self) -> None:
        rows: list[PositionRow] = []
        joined: Counter[str] = Counter()
        for loaded, made in self._trades.items():
            state, market = loaded.state, loaded.market
            traders = np.frombuffer(b"".join(made), TRADE)["trader"]
            first_person, people = market.bot_count + len(market.spec.simulated), market.people
            moved = set(map(market.trader_id, set(traders[traders >= first_person].tolist())))
            rows += filter(None, map(loaded.position, moved | self._senders[loaded]))
            joined.update(people[state.people :])
            state.trades += len(traders)
            state.people = len(people)
            _mirror(state, market)
        _SAVE_ENTRIES.run(self.connection, self._entries)
        _SAVE_POSITIONS.run(self.connection, rows)
        _SAVE_MARKETS.run(self.connection, [_MARKET_ROW(loaded.state) for loaded in self._trades])
        counts = [(person, self._orders[person], joined[person]) for person in self._orders.keys() | joined]
        _COUNT_ORDERS.run(self.connection, counts)
        for loaded in self._trades:
            self._checkpoint(loaded)
        self.positions |= {row[:2]: row for row in rows}
        self._entries, self._trades, self._senders, self._orders = [], {}, {}, Counter()

    def _checkpoint(self, loaded: LoadedMarket) -> None:
        state = loaded.state
        crowd = 0 if loaded.market.status == "closed" else state.people
        if loaded.work_since_checkpoint >= _CHECKPOINT_WORK + _CHECKPOINT_WORK_PER_PERSON * crowd:
            chart = Chart.load(self.connection, state).points.tobytes()
            blobs = {"checkpoint": loaded.market.checkpoint(), "chart": chart}
            SAVE_BLOBS.run(self.connection, [(state.id, kind, state.seq, data) for kind, data in blobs.items()])
            loaded.work_since_checkpoint = 0


def _mirror(state: MarketState, market: Market) -> None:
    state.take_prices(market)
    state.seq, state.scored = market.seq, market.scored
    state.duration_us = market.closes_us
    if state.status == "open":
        state.closes_at_us = state.by_closing_date((state.origin_us or 0) + market.closes_us)
        state.due_at_us = state.by_closing_date((state.origin_us or 0) + (market.next_due_us or market.closes_us))
    elif state.status == "paused":
        state.closes_at_us, state.due_at_us = state.lasts_until_us, state.planned_close_at_us
    elif state.status != "pending":  # A pending market is due at its next date, which the transaction sets.
        state.due_at_us = None
