"""What a market's bots and people said, as the forecast takes it."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from sqlalchemy import Connection, bindparam, exists, select

from hybridmarket.bots.outcomes import Outcomes
from hybridmarket.engine import TRADE, Belief, Market, Open, Position, prices_after
from hybridmarket.engine.ledger import Trades
from hybridmarket.forecasting import Answer, Evidence, Kind, answer_of_position
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.positions import PositionRow
from hybridmarket.live.ledger.specs import RUNNING, MarketState
from hybridmarket.live.ledger.views import latest_beliefs
from hybridmarket.live.outcomes import YES_NO
from hybridmarket.store.tables.ledger import answers, markets, positions, stated_probabilities

Holder = tuple[str, int, Position]
"""A person, the number that the market's trades know them by, and their account."""

_stated, _held = stated_probabilities.c, positions.c
_KINDS: dict[str, Kind] = {"yes_no": "yes_no", "options": "options", "number": "bins"}
_STATED = (
    select(*_stated["participant_id", "probability", "probabilities", "private", "price", "prices"])
    .filter_by(market_id=bindparam("market_id"))
    .order_by(_stated.clock_us)
)
_SILENT_HOLDERS = select(positions).where(
    _held.market_id == bindparam("market_id"),
    ~exists().where(answers.c.market_id == _held.market_id, answers.c.participant_id == _held.participant_id),
)


def evidence_of(
    opening: Open,
    stated: Iterable[Answer],
    holders: Iterable[Holder],
    trades: Trades,
    revised: Mapping[str, Belief],
    outcomes: Outcomes = YES_NO,
) -> Evidence:
    """A stated probability stands before the one that a position implies. Simulated people have no say."""
    bots, belief = opening.bots, None
    if bots is not None and bots.rule == "kelly" and bots.count:
        views = bots.values.astype(float).reshape(bots.count, -1) if bots.outcomes > 2 else bots.values.astype(float)
        belief = np.average(views, axis=0, weights=bots.weights.astype(float))
    sources = {source.name: source.probability for source in opening.sources} | dict(revised)
    said = [*_implied(opening, list(holders), trades), *stated]
    return Evidence.of(
        kind=_KINDS[outcomes.kind], outcomes=opening.outcomes, bots=belief, sources=sources, answers=said
    )


def stated_answer(person: str, probability: Belief, private: bool, price: Belief) -> Answer:
    # A study's evidence stays in memory, where each person is named once for every market.
    return Answer(sys.intern(person), probability, None if private else price)


def read_evidence(connection: Connection, market: MarketState) -> Evidence:
    stated = {row[0]: row for row in connection.execute(_STATED, {"market_id": market.id}).all()}.values()  # The last.
    silent = connection.execute(_SILENT_HOLDERS, {"market_id": market.id}).all() if market.people else ()
    return evidence_of(
        records.opening(connection, market.id),
        (
            stated_answer(who, each or one, private, prices or price)
            for who, one, each, private, price, prices in stated
        ),
        ((sys.intern(row.participant_id), row.trader, row.position) for row in map(PositionRow._make, silent)),
        records.all_trades(connection, market.id) if silent else np.empty(0, TRADE),
        latest_beliefs(connection, market.id),
        market.outcomes,
    )


def running_with_answers(connection: Connection, study_id: str, arm: str) -> Sequence[str]:
    """The arm's running markets in which someone has traded or stated a probability."""
    answered = (markets.c.people > 0) | exists().where(answers.c.market_id == markets.c.id)
    running = select(markets.c.id).filter_by(study_id=study_id, arm=arm).where(markets.c.status.in_(RUNNING))
    return connection.scalars(running.where(answered)).all()


def _implied(opening: Open, holders: Sequence[Holder], trades: Trades) -> Iterator[Answer]:
    last: Mapping[int, int] = dict(zip(trades["trader"].tolist(), range(len(trades)), strict=True))
    holders = [holder for holder in holders if holder[1] in last]
    places = np.array([last[trader] for _, trader, _ in holders], np.intp)
    left_at = trades["price"][places]
    if holders and opening.outcomes > 2:
        left_at = prices_after(Market(opening).prices, opening.liquidity, trades, places + 1)
    for (person, _, held), prices in zip(holders, left_at.tolist(), strict=True):
        if answer := answer_of_position(person, prices, list(map(held.balance_micros, range(opening.outcomes)))):
            yield answer
