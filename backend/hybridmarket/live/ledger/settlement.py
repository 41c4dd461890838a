"""What resolutions do to people: payouts, their totals, and the reputation that scales later stakes."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import NamedTuple, cast

from sqlalchemy import ColumnElement, Connection, insert, null, select, update

from hybridmarket.engine import Outcome, Position, next_reputation
from hybridmarket.store.bulk import Bulk
from hybridmarket.store.tables.ledger import markets, positions, resolutions, traders


class Payout(NamedTuple):
    market_id: str
    participant_id: str
    outcome: Outcome | int
    stake_micros: int
    payout_micros: int
    earns_reputation: bool
    engine_version: int
    version: int
    undone_version: int | None


@dataclass(slots=True)
class Totals:
    """The columns of `traders` that follow from resolved markets."""

    markets_settled: int = 0
    stake_micros: int = 0
    payout_micros: int = 0
    return_sum: float = 0.0
    reputation: float = 1.0

    def add(self, paid: Payout) -> None:
        if paid.outcome == "void":
            return
        growth = paid.payout_micros / paid.stake_micros
        if paid.earns_reputation:
            self.reputation = next_reputation(self.reputation, growth, engine_version=paid.engine_version)
        self.markets_settled += 1
        self.stake_micros += paid.stake_micros
        self.payout_micros += paid.payout_micros
        self.return_sum += growth


_COLUMNS = [field.name for field in fields(Totals)]
_VALUES = attrgetter(*_COLUMNS)
_SAVE_TOTALS = Bulk.update(traders, "participant_id", _COLUMNS)
_SAVE_PAYOUTS = Bulk(
    "UPDATE positions SET payout_micros = column3, version = column4"
    " FROM {rows} WHERE market_id = column1 AND participant_id = column2",
    *positions.c["market_id", "participant_id", "payout_micros", "version"],
)
_IN_FORCE = resolutions.c.undone_version.is_(None)


def as_resolved(stored: str) -> Outcome | int:
    return int(stored) if stored.isdigit() else cast(Outcome, stored)


def _payouts(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[Payout]:
    """What some resolutions pay, in the order that they were made."""
    held = positions.c["market_id", "participant_id", "stake_micros", "cash_micros", "yes", "no", "shares"]
    query = (
        select(resolutions.c.outcome, *held, markets.c.settings["reputation"].as_boolean(), markets.c.engine_version)
        .add_columns(resolutions.c.version, resolutions.c.undone_version)
        .join_from(positions, resolutions, resolutions.c.market_id == positions.c.market_id)
        .join(markets, markets.c.id == positions.c.market_id)
    )
    ordered = query.where(*conditions).order_by(resolutions.c.id)
    for stored, market_id, person, stake, cash, yes, no, shares, *rules in connection.execute(ordered).all():
        outcome, position = as_resolved(stored), Position(stake, cash, shares or (no, yes))
        yield Payout(market_id, person, outcome, stake, position.balance_micros(outcome), *rules)


class Settlement:
    """One study's results."""

    def __init__(self, connection: Connection, study_id: str) -> None:
        self.connection = connection
        self.study_id = study_id

    def settle(self, outcomes: Mapping[str, Outcome | int], version: int, now_us: int) -> None:
        self.connection.execute(
            insert(resolutions).values(study_id=self.study_id, version=version, at_us=now_us),
            [{"market_id": market_id, "outcome": str(outcome)} for market_id, outcome in outcomes.items()],
        )
        payouts = list(_payouts(self.connection, resolutions.c.market_id.in_(outcomes), _IN_FORCE))
        _SAVE_PAYOUTS.run(self.connection, [(*paid[:2], paid.payout_micros, version) for paid in payouts])
        self._save(self._added(self.stored(self._holders(outcomes)), payouts))

    def unsettle(self, market_ids: Collection[str], version: int) -> None:
        undone = update(resolutions).where(resolutions.c.market_id.in_(market_ids), _IN_FORCE)
        self.connection.execute(undone.values(undone_version=version))
        unpaid = update(positions).where(positions.c.market_id.in_(market_ids))
        self.connection.execute(unpaid.values(payout_micros=null(), version=version))

    def holders(self, market_ids: Collection[str]) -> Sequence[str]:
        return self.connection.scalars(select(traders.c.participant_id).where(self._holders(market_ids))).all()

    def recount(self, people: Collection[str]) -> None:
        self._save(self.recounted(traders.c.participant_id.in_(people)))

    def stored(self, which: ColumnElement[bool]) -> dict[str, Totals]:
        query = select(traders.c.participant_id, *(traders.c[name] for name in _COLUMNS))
        rows = self.connection.execute(query.where(which))
        return {person: Totals(*values) for person, *values in rows}

    def recounted(self, which: ColumnElement[bool]) -> dict[str, Totals]:
        """Some people's totals, added up from the start."""
        starts = self.connection.execute(select(traders.c.participant_id, traders.c.starting_reputation).where(which))
        totals = {person: Totals(reputation=start) for person, start in starts}
        theirs = positions.c.participant_id.in_(select(traders.c.participant_id).where(which))
        return self._added(totals, _payouts(self.connection, theirs, _IN_FORCE))

    def _added(self, totals: dict[str, Totals], payouts: Iterable[Payout]) -> dict[str, Totals]:
        for paid in payouts:
            totals[paid.participant_id].add(paid)
        return totals

    def _holders(self, market_ids: Iterable[str]) -> ColumnElement[bool]:
        held = select(positions.c.participant_id).where(positions.c.market_id.in_(market_ids))
        return traders.c.participant_id.in_(held)

    def _save(self, totals: Mapping[str, Totals]) -> None:
        _SAVE_TOTALS.run(self.connection, [(person, *_VALUES(own)) for person, own in totals.items()])


def all_payouts(connection: Connection, people: Collection[str]) -> Iterator[Payout]:
    """Also those that were undone, in the order that they were made."""
    return _payouts(connection, positions.c.participant_id.in_(people))


def reputation_history(
    connection: Connection, study_id: str, person: str, start: float
) -> dict[str, tuple[float, float]]:
    """A person's reputation before and after each of a study's resolved markets, in the order of resolving."""
    payouts = {paid.market_id: paid for paid in _payouts(connection, positions.c.participant_id == person, _IN_FORCE)}
    resolved = select(resolutions.c.market_id).where(resolutions.c.study_id == study_id, _IN_FORCE)
    totals, history = Totals(reputation=start), {}
    for market_id in connection.scalars(resolved.order_by(resolutions.c.id)):
        before = totals.reputation
        if market_id in payouts:
            totals.add(payouts[market_id])
        history[market_id] = (before, totals.reputation)
    return history
