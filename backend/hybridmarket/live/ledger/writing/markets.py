"""A study's markets as a transaction finds them. It asks indexes, so a large study costs no more."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, bindparam, exists, func, select

from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.specs import UNFINISHED, MarketState, Status
from hybridmarket.live.ledger.writing.journal import Journal
from hybridmarket.live.ledger.writing.turnout import RECENT_MARKETS, usual_turnout
from hybridmarket.live.outcomes import Label
from hybridmarket.store.bulk import AnyRow
from hybridmarket.store.tables.ledger import ATTENDED, answers, markets

_AT_ONCE = 5_000  # Databases limit the values in one statement.


class Brief(NamedTuple):
    """What checks need to know of a market. For thousands, it takes a tenth as long as their states."""

    id: str
    study_id: str
    number: int
    status: Status
    item: str | None
    label: Label | None
    outcome: str | None
    outcomes: dict[str, Any] | None
    opened_version: int | None
    planned_close_at_us: int | None


_market = markets.c
_OURS = _market.study_id == bindparam("study_id")
_BY_ID = select(*_market[Brief._fields]).where(_market.id.in_(bindparam("keys", expanding=True)))
_BY_ITEM = select(*_market["id", "number", "status", "item"]).where(
    _OURS, _market.item.in_(bindparam("keys", expanding=True))
)
_IDS = select(_market.number, _market.id).where(_OURS)
_PENDING = _IDS.where(_market.status == "pending")
_MISSED = _PENDING.where(_market.planned_close_at_us <= bindparam("now_us"))
_FREE = _PENDING.where(~_market.held)
_UNDATED = _market.planned_open_at_us.is_(None)
_DATE_HAS_COME = _FREE.where(_market.planned_open_at_us <= bindparam("now_us"))
_IN_ROUND = _FREE.where(_UNDATED, _market.round == bindparam("round"))
_FIRST_ROUNDS = select(
    *(
        select(func.min(_market.round)).where(_OURS, _market.status == status, _UNDATED).scalar_subquery()
        for status in UNFINISHED
    )
)
_DUE = (
    select(*_market["id", "number", "status", "label", "closes_at_us", "planned_close_at_us"])
    .where(_OURS, _market.due_at_us <= bindparam("now_us"))
    .order_by(_market.due_at_us)
)
_NEXT_DUE = select(func.min(_market.due_at_us)).where(_OURS)
_LAST_NUMBER = select(func.max(_market.number)).where(_OURS)
_TURNOUTS = (
    select(_market.people, _market.people_asked)
    .where(_OURS, _market.arm == bindparam("arm"), ATTENDED)
    .order_by(_market.closes_at_us.desc(), _market.number.desc())
    .limit(RECENT_MARKETS)
)


class StudyMarkets(Mapping[str, MarketState]):
    """By id, in the order of their creation. A state is read when it is first needed, and then kept in `known`."""

    def __init__(self, connection: Connection, study_id: str, known: dict[str, MarketState], journal: Journal) -> None:
        self.used: dict[str, MarketState] = {}
        """All that this transaction can have changed."""
        self._connection = connection
        self._study_id = study_id
        self._known = known
        self._journal = journal

    def __getitem__(self, market_id: str) -> MarketState:
        state = self.used.get(market_id)
        if state is None:
            state = self._known.get(market_id) or records.find_state(self._connection, self._study_id, market_id)
            if state is None:
                raise KeyError(market_id)
            self.add(state)
        return state

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids(_IDS))

    def __len__(self) -> int:
        return int(self._rows(select(func.count()).where(_OURS))[0][0])

    def add(self, state: MarketState) -> None:
        self.used[state.id] = self._known[state.id] = state

    def states(self, market_ids: Iterable[str]) -> list[MarketState]:
        wanted = list(dict.fromkeys(market_ids))
        if missing := [market_id for market_id in wanted if market_id not in self._known]:
            for state in records.find_states(self._connection, missing).values():
                if state.study_id == self._study_id:
                    self.add(state)
        try:
            return [self[market_id] for market_id in wanted]
        except KeyError:
            raise records.no_such_market() from None

    def briefs(self, market_ids: Iterable[str]) -> list[Brief]:
        wanted = list(dict.fromkeys(market_ids))
        found = {each.id: each for each in map(Brief._make, self._by_keys(_BY_ID, wanted))}
        if len(found) < len(wanted) or any(each.study_id != self._study_id for each in found.values()):
            raise records.no_such_market()
        return [found[market_id] for market_id in wanted]

    def of_items(self, items: Collection[str]) -> list[AnyRow]:
        """The `id`, `status` and `item` of their markets in every arm."""
        return sorted(self._by_keys(_BY_ITEM, list(items)), key=lambda row: row[1])

    def having(self, *statuses: Status) -> list[str]:
        return self._ids(_IDS.where(_market.status.in_(statuses)))

    def count(self, *statuses: Status) -> int:
        return int(self._rows(select(func.count()).where(_OURS, _market.status.in_(statuses)))[0][0])

    def any_having(self, *statuses: Status) -> bool:
        return self._any(_market.status.in_(statuses))

    def any_opened(self) -> bool:
        voided_since = (_market.status == "void") & _market.opened_version.is_not(None)
        return self.any_having("open", "paused", "closed", "resolved") or self._any(voided_since)

    def held(self) -> list[str]:
        return self._ids(_IDS.where(_market.status.in_(("pending", "void")), _market.held))

    def waiting_for_answers(self) -> list[str]:
        """The open markets that close on enough answers, and have some."""
        answered = (_market.people > 0) | exists().where(answers.c.market_id == _market.id)
        waiting = _market.close_when_answered | _market.quorum.is_not(None)
        return self._ids(_IDS.where(_market.status == "open", waiting, answered))

    def missed(self, now_us: int) -> list[str]:
        """Those that are still pending at their closing date."""
        return self._ids(_MISSED, now_us=now_us)

    def ready_to_open(self, now_us: int) -> list[str]:
        """The first unfinished round, and the markets whose own date has come."""
        first = min((each for each in self._rows(_FIRST_ROUNDS)[0] if each is not None), default=-1)
        ready = [*self._rows(_IN_ROUND, round=first), *self._rows(_DATE_HAS_COME, now_us=now_us)]
        return [market_id for _, market_id in sorted(map(tuple, ready))]

    def due(self, now_us: int) -> Sequence[AnyRow]:
        """Those that have a visit, a date or their close behind them, from the one that has waited longest."""
        return self._rows(_DUE, now_us=now_us)

    def next_due_us(self) -> int | None:
        due_us: int | None = self._rows(_NEXT_DUE)[0][0]
        return due_us

    def next_number(self) -> int:
        last: int | None = self._rows(_LAST_NUMBER)[0][0]
        return 0 if last is None else last + 1

    def turnout(self, arm: str) -> float | None:
        return usual_turnout([(people, asked) for people, asked in self._rows(_TURNOUTS, arm=arm)])

    def _any(self, condition: ColumnElement[bool]) -> bool:
        return bool(self._rows(_IDS.where(condition).limit(1)))

    def _ids(self, query: Select[int, str], **values: object) -> list[str]:
        # Asked to sort, the database might walk the whole study in that order.
        return [market_id for _, market_id in sorted(map(tuple, self._rows(query, **values)))]

    def _by_keys(self, query: Select[*tuple[object, ...]], keys: Sequence[str]) -> Iterator[AnyRow]:
        for start in range(0, len(keys), _AT_ONCE):
            yield from self._rows(query, keys=keys[start : start + _AT_ONCE])

    def _rows(self, query: Select[*tuple[object, ...]], **values: object) -> Sequence[AnyRow]:
        self._journal.flush()
        return self._connection.execute(query, {"study_id": self._study_id, **values}).all()
