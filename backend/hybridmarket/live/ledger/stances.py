"""Where each person came down in a market: what they stated, or else what they bet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, Result, exists, func, or_, select

from hybridmarket.engine import MICROS, TRADE, Belief, prices_after
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.positions import PositionRow
from hybridmarket.live.ledger.specs import clock_of
from hybridmarket.store.bulk import Values
from hybridmarket.store.tables.ledger import answers, entries, markets, positions

_ROWS_AT_ONCE = 500


class Stated(NamedTuple):
    """One market's answers, as columns."""

    people: Sequence[str]
    last: Sequence[Belief]
    private: Sequence[Belief | None]
    """Each one's first probability, if that was given without sight of the price."""


class Bet(NamedTuple):
    market_id: str
    participant_id: str
    autopilot_probability: Belief | None
    price: Belief | None
    """Just after their last order."""
    wealth_micros: tuple[int, ...]
    """Under each outcome."""


def _resolved(study_id: str, arm: int) -> tuple[ColumnElement[bool], ...]:
    return markets.c.study_id == study_id, markets.c.arm == str(arm), markets.c.status == "resolved"


def stated(connection: Connection, study_id: str, arm: int, person: str | None = None) -> Iterator[tuple[str, Stated]]:
    """Each resolved market that has answers, one in memory at a time. Reading a column costs more than scoring it."""
    said = answers.c
    query = select(said.market_id, *said["participant_id", "probability", "private_probability"]).join(markets)
    query = query.where(*_resolved(study_id, arm), *([said.participant_id == person] if person else []))
    query = query.order_by(markets.c.number).execution_options(yield_per=_ROWS_AT_ONCE)
    for market_id, columns in _by_market(connection.execute(query.where(markets.c.outcomes.is_(None)))):
        yield market_id, Stated(*columns)
    others = query.add_columns(said.probabilities, said.private_probabilities).where(markets.c.outcomes.is_not(None))
    for market_id, (people, last, private, each, private_each) in _by_market(connection.execute(others)):
        yield market_id, Stated(people, _whole(each, last), _whole(private_each, private))


def _by_market(rows: Result[*Values]) -> Iterator[tuple[str, list[Values]]]:
    for market_id, group in groupby(chain.from_iterable(rows.partitions()), itemgetter(0)):
        yield market_id, list(zip(*group, strict=True))[1:]


def _whole(lists: Values, headlines: Values) -> Values:
    return tuple(each or one for each, one in zip(lists, headlines, strict=True))


def answers_in(connection: Connection, market_id: str) -> dict[str, tuple[int, Belief | None]]:
    """By person, when they stated their last probability, and their first if that was given without the price."""
    columns = answers.c["participant_id", "clock_us", "private_probability", "private_probabilities"]
    rows = connection.execute(select(*columns).filter_by(market_id=market_id)).all()
    return {person: (clock_us, each or private) for person, clock_us, private, each in rows}


def silent_bets(connection: Connection, study_id: str, arm: int, person: str | None = None) -> Iterator[Bet]:
    """The positions of those who stated no probability in that market."""
    held = positions.c
    spoke = exists().where(answers.c.market_id == held.market_id, answers.c.participant_id == held.participant_id)
    query = select(positions).join(markets).where(*_resolved(study_id, arm), ~spoke)
    by_market = defaultdict(list)
    for row in map(
        PositionRow._make, connection.execute(query.where(held.participant_id == person) if person else query)
    ):
        by_market[row.market_id].append(row)
    for market_id, rows in by_market.items():
        prices = _after_last_orders(connection, market_id, {row.participant_id: row.trader for row in rows})
        for row in rows:
            wealth = tuple(row.cash_micros + count * MICROS for count in row.shares or (row.no, row.yes))
            piloted = row.autopilot_probabilities or row.autopilot_probability
            yield Bet(market_id, row.participant_id, piloted, prices.get(row.participant_id), wealth)


def _after_last_orders(connection: Connection, market_id: str, traders: Mapping[str, int]) -> dict[str, Belief]:
    """The price at which each person's last input that traded left a market. `traders` has their numbers there."""
    sent = select(entries.c.participant_id, entries.c.trades).filter_by(market_id=market_id).order_by(entries.c.seq)
    last = {}
    for holder, trades in connection.execute(sent.where(entries.c.participant_id.in_(traders))).all():
        made = np.frombuffer(trades, TRADE)
        if len(own := made[made["trader"] == traders[holder]]):
            last[holder] = own[-1]
    state = records.market_state(connection, market_id)
    if state.prices is None or not last:
        return {holder: float(trade["price"]) for holder, trade in last.items()}
    made = records.all_trades(connection, market_id)
    counts = made["seq"].searchsorted([trade["seq"] for trade in last.values()], "right")
    left_at = prices_after(state.opening_prices or (), state.liquidity, made, counts).tolist()
    return dict(zip(last, map(tuple, left_at), strict=True))


def returns(connection: Connection, study_id: str, arm: int) -> Iterator[tuple[str, str, float]]:
    """The market, the person, and their final balance over their stake."""
    held = positions.c["market_id", "participant_id", "payout_micros", "stake_micros"]
    for market_id, person, payout, stake in connection.execute(
        select(*held).join(markets).where(*_resolved(study_id, arm))
    ):
        yield market_id, person, payout / stake


def markets_answered(participant_id: ColumnElement[str]) -> ColumnElement[int]:
    """In how many markets they have stated a probability."""
    return select(func.count()).where(answers.c.participant_id == participant_id).scalar_subquery()


def has_answered_since(connection: Connection, person: str, moment: datetime) -> bool:
    """Whether they have traded or stated a probability in any market since then."""
    since_us = clock_of(moment)
    acts = (exists().where(each.participant_id == person, each.clock_us >= since_us) for each in (answers.c, entries.c))
    return bool(connection.scalar(select(or_(*acts))))
