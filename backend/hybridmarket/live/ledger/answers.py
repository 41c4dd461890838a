"""The probabilities that people state, and each one's latest in a market: their answer."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select, update

from hybridmarket.engine import Belief
from hybridmarket.live.ledger.writing.cache import LoadedMarket
from hybridmarket.live.ledger.writing.journal import Journal
from hybridmarket.live.outcomes import headline, listed
from hybridmarket.store.bulk import Bulk, Values
from hybridmarket.store.tables import Packed
from hybridmarket.store.tables.ledger import answers, stated_probabilities

Key = tuple[str, str]
"""A participant, and the id of their message."""

_STATED = stated_probabilities.c
_FIND = Bulk(
    "SELECT participant_id, message_id, market_id, probability, probabilities, private"
    " FROM {rows} CROSS JOIN stated_probabilities WHERE participant_id = column1 AND message_id = column2",
    _STATED.participant_id,
    _STATED.message_id,
)
_SAVE_STATED = Bulk.insert(stated_probabilities, _STATED.keys(), updating=_STATED.keys()[2:])
_SAVE_ANSWERS = Bulk.insert(answers, answers.c.keys(), updating=("version", "clock_us", "probability", "probabilities"))


class NewAnswers:
    """Those of one transaction, written together."""

    def __init__(self, journal: Journal, now_us: int, keys: Sequence[Key]) -> None:
        found = _FIND.run(journal.connection, keys)
        unpacked = partial(Packed().process_result_value, dialect=journal.connection.dialect)
        self.stated = {row[:2]: (row.market_id, unpacked(row.probabilities) or row.probability) for row in found}
        """The market and the probability of each of these messages, if it has been stored or added."""
        self.private = {row[:2] for row in found if row.private}
        self._journal = journal
        self._now_us = now_us
        self._rows: dict[Key, Values] = {}
        self._answers: dict[tuple[str, str], Values] = {}

    def add(self, loaded: LoadedMarket, key: Key, probability: Belief, rationale: str | None, private: bool) -> None:
        person, market_id = key[0], loaded.state.id
        if self.stated.get(key) == (market_id, probability):
            return
        self._journal.touch(loaded)
        self.stated[key] = (market_id, probability)
        if private:
            self.private.add(key)
        loaded.answers[person] = probability
        at_us = self._now_us + len(self._rows)  # Keeps the order of those in one transaction.
        rationale = (rationale or "").strip() or None
        one, each = headline(probability), listed(probability)
        prices = tuple(loaded.market.prices.tolist()) if each else None
        price = max(prices) if prices else loaded.market.price
        self._rows[key] = (*key, market_id, at_us, one, rationale, private, price, each, prices)
        first, first_each = (one, each) if private else (None, None)
        if before := self._answers.get((market_id, person)):
            first, first_each = before[-3], before[-1]
        self._answers[market_id, person] = (market_id, person, loaded.version, at_us, one, first, each, first_each)

    def save(self) -> None:
        _SAVE_STATED.run(self._journal.connection, list(self._rows.values()))
        _SAVE_ANSWERS.run(self._journal.connection, list(self._answers.values()))


class Stated(NamedTuple):
    """A row of `stated_probabilities`. An export reads millions, and a tuple's fields are the quickest to get."""

    participant_id: str
    message_id: str
    market_id: str
    clock_us: int
    probability: float
    rationale: str | None
    private: bool
    price: float
    probabilities: tuple[float, ...] | None
    prices: tuple[float, ...] | None


_STATED_IN = (
    select(*_STATED[Stated._fields])
    .filter_by(market_id=bindparam("market_id"))
    .order_by(_STATED.clock_us, _STATED.participant_id)
)
_ANSWERED_IN = select(answers.c.participant_id).filter_by(market_id=bindparam("market_id"))


def stated_in(connection: Connection, market_id: str) -> list[Stated]:
    """Every probability stated in a market, in order."""
    return list(map(Stated._make, connection.execute(_STATED_IN, {"market_id": market_id}).all()))


def answers_of(
    connection: Connection, people: Collection[str], market_ids: Collection[str] = ()
) -> dict[str, dict[str, Belief]]:
    """By person and market, in all their markets or in the given ones."""
    query = select(*answers.c["participant_id", "market_id", "probability", "probabilities"])
    query = query.where(answers.c.participant_id.in_(people))
    found: dict[str, dict[str, Belief]] = defaultdict(dict)
    narrowed = query.where(answers.c.market_id.in_(market_ids)) if market_ids else query
    for person, market_id, probability, each in connection.execute(narrowed).all():
        found[person][market_id] = each or probability
    return found


def answered_in(connection: Connection, market_id: str) -> Sequence[str]:
    return connection.scalars(_ANSWERED_IN, {"market_id": market_id}).all()


def erase_rationales(connection: Connection, participant_id: str) -> None:
    """Remove a person's words. Their numbers stay, so the ledger still balances."""
    connection.execute(update(stated_probabilities).filter_by(participant_id=participant_id).values(rationale=None))
