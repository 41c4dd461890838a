"""Openings, closes, resolutions and undoings, numbered for each study in the order that they were committed."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from hybridmarket.live.ledger.specs import UNFINISHED, MarketState
from hybridmarket.outbound import webhooks
from hybridmarket.store.bulk import AnyRow, Bulk
from hybridmarket.store.tables.events import event_counters, market_events
from hybridmarket.store.tables.ledger import forecast_steps

Kind = Literal["opened", "closed", "resolved", "undone"]


class MarketEvent(NamedTuple):
    """With what may change later, as it was just afterwards."""

    study_id: str
    seq: int
    market_id: str
    kind: Kind
    clock_us: int
    status: str
    outcome: str | None
    price: float
    prices: tuple[float, ...] | None
    after_close: bool
    """The market had traded and closed, so its answers and its forecast belong to the event."""
    last_step: int


_SAVE = Bulk.insert(market_events, MarketEvent._fields)
_COUNT = Bulk(
    "INSERT INTO event_counters (study_id, seq) SELECT * FROM {rows} WHERE true"
    " ON CONFLICT (study_id) DO UPDATE SET seq = event_counters.seq + excluded.seq"
    " RETURNING seq, (SELECT coalesce(max(id), 0) FROM forecast_steps AS s WHERE s.study_id = event_counters.study_id)",
    *event_counters.c,
)
_EVENTS = select(*market_events.c[MarketEvent._fields]).order_by(market_events.c.seq)


def add_events(connection: Connection, kind: Kind, markets: Sequence[MarketState], now_us: int) -> None:
    """Under the study's lock, which is what keeps a later number from being committed before an earlier one."""
    if not markets:
        return
    study_id = markets[0].study_id
    ((last_seq, last_step),) = _COUNT.run(connection, [(study_id, len(markets))])
    events = [
        MarketEvent(
            *(study_id, seq, state.id, kind, now_us, state.status, state.outcome, state.price, state.prices),
            after_close=state.opened_version is not None and state.status not in UNFINISHED,
            last_step=last_step,
        )
        for seq, state in enumerate(markets, start=last_seq - len(markets) + 1)
    ]
    _SAVE.run(connection, events)
    webhooks.queue_calls(connection, study_id, kind, [event.seq for event in events])


def events_after(connection: Connection, study_id: str, seq: int, limit: int) -> list[MarketEvent]:
    query = _EVENTS.filter_by(study_id=study_id).where(market_events.c.seq > seq).limit(limit)
    return list(map(MarketEvent._make, connection.execute(query)))


def find_events(connection: Connection, study_id: str, seqs: Collection[int]) -> list[MarketEvent]:
    query = _EVENTS.filter_by(study_id=study_id).where(market_events.c.seq.in_(seqs))
    return list(map(MarketEvent._make, connection.execute(query)))


def exclusion_steps(connection: Connection, study_id: str) -> Sequence[AnyRow]:
    """For `excluded_at`. Finding them reads all of a study's steps, so a page of events does it once."""
    step = forecast_steps.c
    query = select(*step["id", "arm", "kind", "market_id", "participant_id"]).order_by(step.id)
    return connection.execute(query.where(step.study_id == study_id, step.kind.in_(("exclude", "readmit")))).all()


def excluded_at(steps: Sequence[AnyRow], event: MarketEvent, arm: str) -> set[str]:
    """Those who had left the arm by then, or had been excluded from the market."""
    excluded: dict[str | None, set[str]] = defaultdict(set)
    for step, its_arm, kind, market_id, person in steps:
        if step <= event.last_step and its_arm == arm and market_id in (None, event.market_id):
            (excluded[market_id].add if kind == "exclude" else excluded[market_id].discard)(person)
    return excluded[None] | excluded[event.market_id]
