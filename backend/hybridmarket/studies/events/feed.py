"""A study's events, written out each time that they are read or sent, so that no copy outlasts an erasure."""

from collections.abc import Collection, Iterator, Sequence
from typing import cast

from sqlalchemy import Connection, bindparam, select

from hybridmarket.live import Exchange, MarketState, Status
from hybridmarket.live.kinds import priced
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.answers import answered_in
from hybridmarket.live.ledger.events import MarketEvent, events_after, excluded_at, exclusion_steps
from hybridmarket.live.ledger.evidence import read_evidence
from hybridmarket.live.ledger.relations import latest_rationales
from hybridmarket.live.ledger.specs import instant
from hybridmarket.live.outcomes import YES_NO, belief_of, headline, listed, shown_outcome
from hybridmarket.store.tables.studies import item_markets, items, participants
from hybridmarket.studies.events.schemas import Event, EventAnswer, EventData, EventType
from hybridmarket.studies.study import Study, load_study

ANSWERS_PER_PAGE = 20_000
"""A page ends early once it has this many."""

_WRITTEN = latest_rationales(bindparam("market_id"))
_REASONS = select(_WRITTEN.c.participant_id, _WRITTEN.c.rationale).join(
    participants, (participants.c.id == _WRITTEN.c.participant_id) & (participants.c.standing != "withdrawn")
)


def read_events(exchange: Exchange, study_id: str, after: int, limit: int) -> list[Event]:
    """The next events, with no gap. A close's forecast is stored just after its commit, and is waited for."""
    while True:
        with exchange.database.read() as connection:
            study = load_study(connection, study_id)
            events = events_after(connection, study_id, after, limit)
            markets = records.find_states(connection, {event.market_id for event in events})
            if not any(event.after_close and markets[event.market_id].forecast_due for event in events):
                return list(_written_out(connection, study, events, markets))
        exchange.forecaster.store_due(study_id)
        limit = len(events)  # Otherwise a study that keeps closing markets could keep us here.


def event_type(event: MarketEvent) -> EventType:
    return cast(EventType, f"market.{event.kind}")


def items_and_arms(connection: Connection, study: Study, market_ids: Collection[str]) -> dict[str, tuple[str, str]]:
    query = select(item_markets.c.market_id, items.c.item_id, item_markets.c.arm).join(items)
    rows = connection.execute(query.where(item_markets.c.market_id.in_(market_ids)))
    return {market_id: (item_id, study.design.arms[arm].name) for market_id, item_id, arm in rows}


def _written_out(
    connection: Connection, study: Study, events: Sequence[MarketEvent], markets: dict[str, MarketState]
) -> Iterator[Event]:
    names, answers = items_and_arms(connection, study, markets.keys()), 0
    steps = exclusion_steps(connection, study.id) if any(event.after_close for event in events) else ()
    for event in events:
        market = markets.get(event.market_id)
        outcomes, closed = market.outcomes if market else YES_NO, market if event.after_close else None
        forecast = closed.forecast_at if closed else None
        item_id, arm = names.get(event.market_id, (None, None))
        data = EventData(
            seq=event.seq,
            study_id=study.id,
            market_id=event.market_id,
            item_id=item_id,
            arm=arm,
            status=cast(Status, event.status),
            outcome=shown_outcome(outcomes, event.outcome),
            price=event.price,
            forecast=headline(forecast),
            people=_answers(connection, study, closed, excluded_at(steps, event, closed.arm)) if closed else [],
            **priced(outcomes, event.prices, forecast),
        )
        yield Event(seq=event.seq, type=event_type(event), timestamp=instant(event.clock_us), data=data)
        if (answers := answers + len(data.people)) >= ANSWERS_PER_PAGE:
            return


def _answers(connection: Connection, study: Study, market: MarketState, excluded: set[str]) -> list[EventAnswer]:
    stated = set(answered_in(connection, market.id))
    if not (stated or market.people):
        return []
    evidence = read_evidence(connection, market).without(excluded)
    reasons = dict(connection.execute(_REASONS, {"market_id": market.id}).all())
    beliefs = (belief_of(market.outcomes, row) for row in evidence.stated)
    found = [
        EventAnswer(
            pseudonym=study.export_name(person),
            probability=headline(belief),
            probabilities=listed(belief),
            stated=person in stated,
            reason=reasons.get(person),
        )
        for person, belief in zip(evidence.people, beliefs, strict=True)
    ]
    return sorted(found, key=lambda answer: answer.pseudonym)
