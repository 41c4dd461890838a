"""What a chart needs of a market, in bounded space however many trades there were."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, LargeBinary, func, select

from hybridmarket.bots.outcomes import Outcomes, Range
from hybridmarket.engine import MICROS, SIDES, TRADE, TRADER_KINDS, Trades, join_trades, prices_after
from hybridmarket.engine.ledger import BOT, NO, PERSON, SIMULATED
from hybridmarket.live.frames import PriceHistory, TradeMark
from hybridmarket.live.kinds import LEVELS
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.moves import move_of, nameless, split_moves
from hybridmarket.live.ledger.specs import MarketState
from hybridmarket.live.outcomes import side_named
from hybridmarket.store.bulk import AnyRow
from hybridmarket.store.tables.ledger import entries

MAX_POINTS = 1000
MAX_POINTS_OF_MANY = 250
"""Where each point has a price for every option or bin."""
RECENT_TRADES = 60
OWN_TRADES = 200
_RESPONDERS_SHOWN = 5

POINT = np.dtype([("at_ms", "<i8"), ("price", "<f8")])


@dataclass(slots=True)
class Chart:
    """A market's price line up to an event."""

    market: MarketState
    points: NDArray[np.void]
    seq: int = 0
    _sources: list[int] | None = None

    @classmethod
    def load(cls, connection: Connection, market: MarketState) -> "Chart":
        point = np.dtype([("at_ms", "<i8"), ("price", "<f8", len(market.prices))]) if market.prices else POINT
        chart = cls(market, np.empty(0, point))
        if saved := records.blob(connection, market.id, "chart"):
            chart.seq, chart.points = saved.seq, np.frombuffer(saved.data, point)
        elif market.opened_at_us is not None:
            opening = market.opening_prices or market.opening_price
            chart.points = np.array([(market.opened_at_us // 1000, opening)], point)
        chart.follow(connection)
        return chart

    def follow(self, connection: Connection) -> Trades:
        """Add the trades made since, and give them back."""
        rows = list(records.entry_rows(connection, self.market.id, self.seq))
        made = _on_the_clock(rows)
        if any(row.input and row.participant_id is None for row in rows):  # It may have brought a source.
            self._sources = None
        if rows:
            at_ms, prices, most = made["at_us"] // 1000, made["price"], MAX_POINTS
            if self.market.prices:
                ends = np.flatnonzero(np.diff(at_ms, append=-1))
                prices = prices_after(self.points["price"][-1], self.market.liquidity, made, ends + 1)
                at_ms, most = at_ms[ends], MAX_POINTS_OF_MANY
            added = np.empty(len(at_ms), self.points.dtype)
            added["at_ms"], added["price"] = at_ms, prices
            self.seq, self.points = rows[-1].seq, thinned(np.concatenate([self.points, added]), most)
        return made

    def sources(self, connection: Connection) -> list[int]:
        if self._sources is None:
            self._sources = records.source_traders(connection, self.market)
        return self._sources

    def history(self) -> PriceHistory:
        return PriceHistory(at_ms=self.points["at_ms"].tolist(), **lines(self.market.outcomes, self.points["price"]))


def lines(outcomes: Outcomes, prices: NDArray[np.float64]) -> dict[str, Any]:
    """The fields of `Lines`, from prices of shape (times,) for yes or no, and otherwise (times, outcomes)."""
    if outcomes.kind == "yes_no":
        return {"price": prices.tolist()}
    found: dict[str, Any] = {"price": prices.max(axis=1).round(5).tolist()}
    if isinstance(outcomes, Range):
        by_level = outcomes.quantiles(prices, LEVELS).T.tolist()
        return found | {"quantiles": dict(zip(map(str, LEVELS), by_level, strict=True))}
    return found | {"prices": prices.T.round(5).tolist()}


def history(connection: Connection, market_id: str) -> PriceHistory:
    return Chart.load(connection, records.market_state(connection, market_id)).history()


def thinned(points: NDArray[np.void], most: int = MAX_POINTS) -> NDArray[np.void]:
    """The first point, and the last of each span of time, with spans as short as `most` points allow."""
    spans = points["at_ms"]
    while True:
        kept = np.append(spans[1:] != spans[:-1], True)
        kept[0] = True
        points, spans = points.compress(kept), spans[kept] >> 1
        if len(points) <= most:
            return points


def recent_trades(connection: Connection, market_id: str) -> list[TradeMark]:
    traded = select(entries).where(entries.c.market_id == market_id, func.length(entries.c.trades) > 0)
    rows = connection.execute(traded.order_by(entries.c.seq.desc()).limit(RECENT_TRADES)).all()
    market = records.market_state(connection, market_id)
    return latest_marks(
        _on_the_clock(rows[::-1]), market.outcomes, market.liquidity, records.source_traders(connection, market)
    )


def own_trades(connection: Connection, market_id: str, participant_id: str) -> list[TradeMark]:
    market = records.market_state(connection, market_id)
    fill = func.substr(entries.c.trades, 1, market.outcomes.count * TRADE.itemsize, type_=LargeBinary).label("trades")
    theirs = select(entries.c.at_us, entries.c.clock_us, fill).where(entries.c.participant_id == participant_id)
    # Adding nothing to the id keeps the database on the person's index, rather than the whole market's.
    theirs = theirs.where(entries.c.market_id + "" == market_id, func.length(entries.c.trades) > 0).order_by(
        entries.c.seq.desc()
    )
    made = _on_the_clock(connection.execute(theirs.limit(OWN_TRADES)).all()[::-1])
    own = made[made["kind"] == PERSON]
    if market.prices:
        return [_mark_of(move, market.outcomes, market.liquidity) for move in split_moves(own, OWN_TRADES)]
    return marks(own)


def latest_marks(made: Trades, outcomes: Outcomes, liquidity: float, sources: Sequence[int] = ()) -> list[TradeMark]:
    """The lines of a trade list. Orders are counted apart, or automated trades would crowd them out."""
    if outcomes.kind == "yes_no":
        return marks(latest(made, sources))
    by_hand = (made["kind"] == PERSON) | (made["kind"] == SIMULATED)
    most = RECENT_TRADES // 2
    moves = split_moves(made[by_hand], most) + split_moves(made[~by_hand], most, sources)
    return [_mark_of(move, outcomes, liquidity) for move in sorted(moves, key=lambda move: move["seq"][0])]


def _mark_of(made: Trades, outcomes: Outcomes, liquidity: float) -> TradeMark:
    (seq, at_us, *_, trader, kind, _), move = made.item(0), move_of(made, outcomes, liquidity)
    return TradeMark(
        seq=seq,
        at_ms=at_us // 1000,
        trader=trader,
        trader_kind=TRADER_KINDS[kind],
        shares=move.shares,
        cost_micros=move.cost_micros,
        proceeds_micros=move.proceeds_micros,
        price=move.price,
        **side_named(outcomes, move.place),
    )


def latest(made: Trades, sources: Sequence[int] = ()) -> Trades:
    """The last few moves: each an order with its responses, or what automated traders did unprompted in one instant.

    Orders are counted apart, or bots' visits would crowd them out.
    """
    by_hand = (made["kind"] == PERSON) | (made["kind"] == SIMULATED)
    starts = np.flatnonzero(by_hand | (np.diff(made["at_us"], prepend=-1) != 0))
    ends, ordered = np.append(starts[1:], len(made)), by_hand[starts]
    kept = np.concatenate([np.flatnonzero(chosen)[-RECENT_TRADES // 2 :] for chosen in (ordered, ~ordered)])
    parts = []
    for move in np.sort(kept):
        responses = starts[move] + ordered[move]
        parts += [made[starts[move] : responses], _netted(made[responses : ends[move]], sources)]
    return join_trades(parts)


def _netted(responses: Trades, sources: Sequence[int]) -> Trades:
    """One net purchase for the trained bots together, and one for each of the largest others, at the settled price.

    Twenty bots would crowd people out of the list, and in version 1 they go back and forth as they settle.
    """
    if len(responses) <= 1:
        return responses
    who = np.unique(np.where(nameless(responses, sources), -1, responses["trader"]), return_inverse=True)[1]
    # Buying NO is selling YES and paying a credit a share.
    shares, no = responses["shares"].astype(np.int64), responses["side"] == NO
    yes_shares = np.bincount(who, np.where(no, -shares, shares))
    yes_cost = np.bincount(who, responses["cost_micros"] - no * shares * MICROS)
    last = np.zeros(len(yes_shares), np.intp)
    np.maximum.at(last, who, np.arange(len(responses)))
    net = responses[last]
    net["side"], net["shares"], net["price"] = yes_shares > 0, abs(yes_shares), responses["price"][-1]
    net["cost_micros"] = yes_cost - np.minimum(yes_shares, 0) * MICROS
    # Someone with one trade is shown as they made it.
    alone = np.bincount(who) == 1
    for name in ("side", "shares", "cost_micros"):
        net[name][alone] = responses[name][last[alone]]
    net = net[yes_shares != 0]
    largest = net[np.lexsort((abs(net["shares"]), net["kind"] == BOT))[-_RESPONDERS_SHOWN:]]
    return np.sort(largest, order="seq")


def marks(made: Trades) -> list[TradeMark]:
    """One for each action: a sale that pays for a purchase of the other side is part of that purchase."""
    found: list[TradeMark] = []
    for seq, at_us, cost, price, shares, trader, kind, side in made.tolist():
        mark = TradeMark(
            seq=seq,
            at_ms=at_us // 1000,
            trader=trader,
            trader_kind=TRADER_KINDS[kind],
            side=SIDES[side],
            shares=shares,
            cost_micros=cost,
            price=price,
        )
        if found and kind == PERSON and _continues(found[-1], mark):
            sale = found.pop()
            mark.seq, mark.proceeds_micros = sale.seq, -sale.cost_micros
        found.append(mark)
    return found


def _continues(sale: TradeMark, purchase: TradeMark) -> bool:
    at_once = (sale.trader, sale.at_ms, sale.seq + 1) == (purchase.trader, purchase.at_ms, purchase.seq)
    return at_once and sale.shares < 0 < purchase.shares and sale.side != purchase.side


def _on_the_clock(rows: Sequence[AnyRow]) -> Trades:
    """The entries' trades, with market time turned into the server's."""
    blobs = [row.trades for row in rows]
    made = np.frombuffer(bytearray().join(blobs), TRADE)
    offsets = np.array([row.clock_us - row.at_us for row in rows], np.int64)
    made["at_us"] += np.repeat(offsets, [len(blob) // TRADE.itemsize for blob in blobs])
    return made
