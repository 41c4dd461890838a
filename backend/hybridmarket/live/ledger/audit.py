"""Checking a study's ledgers against themselves, against the engine, and against all that is derived from them."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple

import numpy as np
from sqlalchemy import Connection, func, select

from hybridmarket.engine import MICROS, Belief, Entry, Market, Order, replay, trades_of
from hybridmarket.errors import Refusal
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.answers import stated_in
from hybridmarket.live.ledger.settlement import Settlement, as_resolved
from hybridmarket.live.ledger.specs import MarketState
from hybridmarket.live.ledger.views import latest_beliefs
from hybridmarket.live.ledger.writing.cache import LoadedMarket
from hybridmarket.live.outcomes import belief_of, for_engine
from hybridmarket.store.tables.ledger import answers, positions, resolutions, traders


def market_faults(connection: Connection, state: MarketState) -> list[str]:
    """A sentence for each thing that is wrong with one market."""
    try:
        entries = list(records.entries(connection, state.id))
        loaded = LoadedMarket(state, Market(records.opening(connection, state.id)))
        for entry in entries:  # This raises at a gap, and at a trade that overdraws an account.
            loaded.market.absorb(entry)
        loaded.orders = Counter(entry.input.person for entry in entries if isinstance(entry.input, Order))
        return [
            *_money(loaded.market, entries),
            *_replay(loaded.market, entries),
            *_derived(connection, loaded, entries),
            *_answers(connection, state.id),
        ]
    except Refusal as refusal:
        return [f"It was not checked. {refusal}"]
    except (RuntimeError, ValueError) as error:
        return [f"Its ledger cannot be added up. {str(error).splitlines()[0]}"]


def trader_faults(connection: Connection, study_id: str) -> Iterator[str]:
    settlement = Settlement(connection, study_id)
    ours = traders.c.study_id == study_id
    recounted = settlement.recounted(ours)
    wrong = {
        person
        for person, stored in settlement.stored(ours).items()
        if not all(map(math.isclose, astuple(stored), astuple(recounted[person])))
    }
    traded = func.count(positions.c.market_id) != traders.c.markets_traded
    ordered = func.coalesce(func.sum(positions.c.orders), 0) != traders.c.orders
    counts = select(traders.c.participant_id).outerjoin(
        positions, positions.c.participant_id == traders.c.participant_id
    )
    wrong.update(connection.scalars(counts.where(ours).group_by(traders.c.participant_id).having(traded | ordered)))
    for person in sorted(wrong):
        yield f"The totals of participant {person} differ from their positions."


def _money(market: Market, entries: list[Entry]) -> Iterator[str]:
    """What traders paid must be the rise of the maker's cost function, worked out here without the engine."""
    trades, b = trades_of(entries), market.liquidity
    sold = np.bincount(trades["side"], trades["shares"], market.outcomes).astype(np.int64)
    # A share of every outcome costs one credit, which keeps the floats small however much was traded.
    opening, sets = np.log(Market(market.spec).prices), int(sold.min())
    growth = np.logaddexp.reduce(opening + (sold - sets) / b) - np.logaddexp.reduce(opening)
    rise = sets * MICROS + round(MICROS * b * growth)
    paid = int(trades["cost_micros"].sum())
    if abs(paid - rise) > 2:
        yield f"Money is not conserved: traders paid {paid} micro-credits for shares that cost {rise}."


def _replay(market: Market, entries: list[Entry]) -> Iterator[str]:
    if entries and (difference := replay(entries).first_difference) is not None:
        yield f"The engine departs from its ledger at event {difference}."


def _derived(connection: Connection, loaded: LoadedMarket, entries: list[Entry]) -> Iterator[str]:
    state, market = loaded.state, loaded.market
    summary = (market.seq, sum(len(entry.trades) for entry in entries), len(market.people))
    priced = np.allclose(state.priced_at, belief_of(state.outcomes, market.prices), 1e-9, 0)
    if (state.seq, state.trades, state.people) != summary or not priced:
        yield "Its summary differs from its ledger."
    in_force = (resolutions.c.market_id == state.id) & resolutions.c.undone_version.is_(None)
    outcome = connection.scalar(select(resolutions.c.outcome).where(in_force))
    shown = state.outcome and for_engine(state.outcomes, state.outcome)
    if entries and not shown == (outcome and as_resolved(outcome)) == market.outcome:
        yield "Its outcome differs from its ledger."
    stored = {row[1]: row[3:] for row in connection.execute(select(positions).where(positions.c.market_id == state.id))}
    if stored != {row[1]: row[3:] for row in map(loaded.position, market.people) if row}:
        yield "Its positions differ from its ledger."
    opened_with = {source.name: source.probability for source in market.spec.sources}
    if opened_with | latest_beliefs(connection, state.id) != market.views:
        yield "Its sources' views differ from its ledger."
    resumed = records.checkpointed(connection, state.id)
    for entry in entries:
        if entry.seq > resumed.seq:
            resumed.absorb(entry)
    if resumed.checkpoint() != market.checkpoint():
        yield "Its checkpoint differs from its ledger."


def _answers(connection: Connection, market_id: str) -> Iterator[str]:
    expected: dict[str, tuple[Belief, Belief | None]] = {}
    for stated in stated_in(connection, market_id):
        belief = stated.probabilities or stated.probability
        _, first_private = expected.get(stated.participant_id, (0, belief if stated.private else None))
        expected[stated.participant_id] = (belief, first_private)
    stored = {
        row.participant_id: (row.probabilities or row.probability, row.private_probabilities or row.private_probability)
        for row in connection.execute(select(answers).filter_by(market_id=market_id))
    }
    if stored != expected:
        yield "Its answers differ from the probabilities that were stated."
