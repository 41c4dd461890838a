"""What a digest has to say: the difference between a person's markets and what earlier digests told them.

It reads the markets as their own pages do, so it knows nothing that they may not. Since it compares states and not
times, a digest that was missed, or a market that they were given late, loses them nothing.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, TypedDict

from sqlalchemy import Connection, Row

from hybridmarket.engine import Belief
from hybridmarket.live.ledger.relations import own_markets
from hybridmarket.live.outcomes import headline
from hybridmarket.store.tables.studies import items
from hybridmarket.studies.participant.visitor import MY_OPENED_MARKETS, Visitor, visible_price
from hybridmarket.studies.participant.visits import LAST_CHANGE, LAST_READ

CLOSING_WITHIN = timedelta(hours=48)
"""With one digest a day, that leaves everyone a day to answer."""
LARGE_MOVE = 0.15

MarketRow = Row[*tuple[Any, ...]]

_MARKETS = MY_OPENED_MARKETS.add_columns(
    LAST_CHANGE.label("last_change"), LAST_READ.label("last_change_read")
).order_by(own_markets.c.closes_at, items.c.number)


class Told(TypedDict, total=False):
    """Of one market. Having an entry at all means that it is no longer new."""

    closes_at: str
    price: float | list[float]
    change: int
    outcome: str


@dataclass(frozen=True, slots=True)
class Move:
    market: MarketRow
    before: Belief
    after: Belief

    @property
    def size(self) -> float:
        """The probability that has changed places."""
        if isinstance(self.before, tuple) and isinstance(self.after, tuple):
            return sum(abs(old - new) for old, new in zip(self.before, self.after, strict=True)) / 2
        return abs(headline(self.after) - headline(self.before))


@dataclass(slots=True)
class News:
    told: dict[str, Told] = field(default_factory=dict)
    """With this news."""
    closing: list[MarketRow] = field(default_factory=list)
    new: list[MarketRow] = field(default_factory=list)
    changed: list[MarketRow] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    outcomes: list[MarketRow] = field(default_factory=list)
    """With those whose outcome has been taken back."""

    def __bool__(self) -> bool:
        return any((self.closing, self.new, self.changed, self.moves, self.outcomes))


def news_for(connection: Connection, visitor: Visitor, before: dict[str, Told], now: datetime) -> News:
    news = News(dict(before))
    if visitor.held_at:
        return news
    for row in visitor.rows(connection, _MARKETS):
        told = before.get(row.id, Told()).copy()
        if row.running and not visitor.person.finished_at:
            _note_running(news, row, told, now, is_new=row.id not in before)
        # What had closed before they came is no news to them.
        elif row.outcome != told.get("outcome") and (row.closes_at or now) >= visitor.person.created_at:
            news.outcomes.append(row)
            told = Told(outcome=row.outcome) if row.outcome else Told()
        if told or row.id in before:
            news.told[row.id] = told
    news.moves.sort(key=lambda move: -move.size)
    return news


def _note_running(news: News, row: MarketRow, told: Told, now: datetime, *, is_new: bool) -> None:
    answered = row.answered
    price: Belief = row.prices or row.price
    last = told.get("price", row.opening_prices or row.opening_price)
    closing = not answered and row.closes_at is not None and row.closes_at <= now + CLOSING_WITHIN
    if closing and told.get("closes_at") != row.closes_at.isoformat():
        news.closing.append(row)
        told["closes_at"] = row.closes_at.isoformat()
    elif is_new and not answered:
        news.new.append(row)
    if answered and row.last_change > max(row.last_change_read, told.get("change", 0)):
        news.changed.append(row)
        told["change"] = row.last_change
    move = Move(row, tuple(last) if isinstance(last, list | tuple) else last, price)
    if is_new and not answered:
        last = price
    elif visible_price(row) is not None and move.size >= LARGE_MOVE:
        news.moves.append(move)
        last = price
    told["price"] = list(last) if isinstance(last, tuple) else last
