"""When a market has heard from enough people to close, and who had not answered by then."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, exists, select, union

from hybridmarket.live.ledger.specs import Access
from hybridmarket.live.ledger.writing.cache import LoadedMarket
from hybridmarket.live.ledger.writing.locked import LockedStudy
from hybridmarket.store.tables.ledger import OVER, entries, markets, positions, stated_probabilities

# A private forecast only earns the sight of the price, even if it starts an autopilot: the answer is still to come.
_stated, _held, _sent = stated_probabilities.c, positions.c, entries.c
_AT_ONE_GO = markets.c.price_view != "after_forecast"
_WITH_A_PRIVATE_FORECAST = exists().where(
    _stated.participant_id == _sent.participant_id, _stated.message_id == _sent.order_id, _stated.private
)
_SET_AN_AUTOPILOT_LATER = exists().where(
    _sent.participant_id == _held.participant_id,
    _sent.market_id == _held.market_id,
    _sent.order_id.is_not(None),
    ~_WITH_A_PRIVATE_FORECAST,
)
_STATED = select(_stated.market_id, _stated.participant_id).join(markets).where(_AT_ONE_GO | ~_stated.private)
_TRADED = (
    select(_held.market_id, _held.participant_id)
    .join(markets)
    .where(_AT_ONE_GO | (_held.orders > 0) | _SET_AN_AUTOPILOT_LATER)
)


def is_answered(study: LockedStudy, loaded: LoadedMarket) -> bool:
    """By a quorum, or by everyone who is asked."""
    state = loaded.state

    def asked(access: Access) -> bool:
        return access.may_trade and access.belongs(state)

    def enough(stated: Collection[str], traded: Collection[str]) -> bool:
        came = {person for person in (*traded, *stated) if asked(study.access[person])}
        # Someone who states nothing and holds nothing has no say in the forecast, so they make no quorum.
        views = (person in stated or any(loaded.market.position(person).shares) for person in came)
        if state.quorum and len(came) >= state.quorum and sum(views) >= state.quorum:
            return True
        awaited = (access for person, access in study.access.items() if person not in came and asked(access))
        return state.close_when_answered and bool(came) and not any(awaited)

    if not enough(loaded.answers, loaded.market.people):
        return False
    if state.price_view != "after_forecast":
        return True
    study.journal.flush()
    found = (study.connection.execute(query.where(markets.c.id == state.id)) for query in (_STATED, _TRADED))
    return enough(*({person for _, person in rows} for rows in found))


def closed_on_quorum(connection: Connection, study_id: str) -> dict[str, set[str]]:
    """The markets that closed with as many answers as their quorum, each with those who gave them."""
    ours = markets.c.study_id == study_id, markets.c.quorum.is_not(None), OVER
    queries = (query.add_columns(markets.c.quorum).where(*ours) for query in (_STATED, _TRADED))
    answered, quorums = defaultdict(set), {}
    for market_id, person, quorum in connection.execute(union(*queries)):
        answered[market_id].add(person)
        quorums[market_id] = quorum
    return {market_id: people for market_id, people in answered.items() if len(people) >= quorums[market_id]}
