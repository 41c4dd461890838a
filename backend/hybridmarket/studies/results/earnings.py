"""What each participant has earned, from the ledger and the study's payment rules.

The bonus is the rule's amount times final balance over stake, averaged over all the markets open to the person or
taken from one drawn at random. Being linear, it rewards neither gambling nor passing money between accounts.
A market that they left alone counts as breaking even, as does a void one.
"""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, select, tuple_

from hybridmarket.live.specs import UNFINISHED
from hybridmarket.store.tables.ledger import markets, positions, seats
from hybridmarket.store.tables.studies import item_exclusions, item_markets, items, participants
from hybridmarket.studies.results.markets import study_markets
from hybridmarket.studies.study import Study


@dataclass(slots=True)
class Earnings:
    participant_id: str
    trades: int
    fee_cents: int = 0
    bonus_cents: int = 0
    multiple: float | None = None
    drawn_item_id: str | None = None
    waiting: bool = False
    """The bonus is not known yet."""
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class _Market:
    id: str
    item_id: str
    settled: bool


def earnings(connection: Connection, study: Study) -> list[Earnings]:
    """For everyone who joined, in the order of their numbers."""
    rules = study.design.payments
    rows = connection.execute(
        study_markets(study.id, markets.c.id, items.c.name, item_markets.c.arm, markets.c.status, markets.c.seq)
    ).all()
    opened = defaultdict(list)
    for market_id, item_id, arm, status, seq in rows:
        if seq:
            opened[arm].append(_Market(market_id, item_id, status in ("resolved", "void")))
    unsettled = {arm for arm in opened if not all(market.settled for market in opened[arm])}
    more_to_come = not study.closed_at and (study.design.ongoing or not opened)
    trading = more_to_come or any(status in UNFINISHED for *_, status, _ in rows)
    barred = _barred(connection, study.id)

    everyone, draws = [], {}
    for person in _people(connection, study.id):
        # Where the price is hidden, people trade only through their autopilot and send no orders.
        earned = Earnings(person.id, max(person.orders, person.markets_traded))
        everyone.append(earned)
        if person.standing == "excluded" or (study.design.consent and not person.consented_at):
            earned.reason = "Excluded from the study." if person.standing == "excluded" else "Gave no consent."
            continue
        too_few = earned.trades < rules.minimum_trades
        if (not trading or person.finished_at) and not (too_few and rules.minimum_for == "fee_and_bonus"):
            earned.fee_cents = rules.fee_cents
        theirs = opened[person.arm]
        if person.id in barred:
            theirs = [market for market in theirs if market.id not in barred[person.id]]
        if trading:
            earned.waiting, earned.reason = True, "Trading is not over."
        elif too_few:
            earned.reason = f"Made {earned.trades} of the {rules.minimum_trades} trades required."
        elif not theirs:
            earned.reason = "No market was open to them."
        elif rules.bonus_from == "one":
            drawn = theirs[_draw(study, person.id) % len(theirs)]
            earned.drawn_item_id, earned.waiting = drawn.item_id, not drawn.settled
            if drawn.settled:
                draws[drawn.id, person.id] = earned
        elif person.arm in unsettled and not all(market.settled for market in theirs):
            earned.waiting = True
        else:
            earned.multiple = 1 + (person.return_sum - person.markets_settled) / len(theirs)

    _look_up_draws(connection, draws)
    for earned in everyone:
        if earned.multiple is not None:
            earned.bonus_cents = round(rules.bonus_cents * earned.multiple)
        elif earned.waiting:
            earned.reason = earned.reason or "Waiting for outcomes."
    return everyone


def _people(connection: Connection, study_id: str) -> list[Row[*tuple[Any, ...]]]:
    person, seat = participants.c, seats.c
    query = (
        select(person.id, person.arm, person.standing, person.consented_at, person.finished_at)
        .add_columns(seat.orders, seat.markets_traded, seat.markets_settled, seat.return_sum)
        .join(seats, seat.participant_id == person.id)
        .where(person.study_id == study_id, person.joined_at.is_not(None) | (seat.markets_traded > 0))
        .order_by(person.number)
    )
    return list(connection.execute(query))


def _barred(connection: Connection, study_id: str) -> dict[str, set[str]]:
    """The markets that each person was kept out of. One that they had already traded in still counts."""
    query = (
        study_markets(study_id, item_exclusions.c.participant_id, markets.c.id)
        .join(item_exclusions, item_exclusions.c.item_id == items.c.id)
        .outerjoin(
            positions,
            (positions.c.market_id == markets.c.id) & (positions.c.participant_id == item_exclusions.c.participant_id),
        )
        .where(positions.c.market_id.is_(None))
    )
    barred = defaultdict(set)
    for participant_id, market_id in connection.execute(query):
        barred[participant_id].add(market_id)
    return barred


def export_name(study: Study, participant_id: str) -> str:
    """A person's name in exports. Their number would tell their place on the roster, and others know the pseudonym."""
    return "P" + study.sign("export", participant_id)[:12]


def _draw(study: Study, participant_id: str) -> int:
    """Fixed by the study's seed, so that looking again cannot change it and anyone with the export can check it."""
    return int(hashlib.sha256(f"{study.design.seed}:{export_name(study, participant_id)}".encode()).hexdigest(), 16)


def _look_up_draws(connection: Connection, draws: dict[tuple[str, str], Earnings]) -> None:
    for earned in draws.values():
        earned.multiple = 1.0
    position, keys = positions.c, list(draws)
    for start in range(0, len(keys), 500):
        query = select(
            position.market_id, position.participant_id, position.payout_micros, position.stake_micros
        ).where(tuple_(position.market_id, position.participant_id).in_(keys[start : start + 500]))
        for market_id, participant_id, payout, stake in connection.execute(query):
            draws[market_id, participant_id].multiple = payout / stake
