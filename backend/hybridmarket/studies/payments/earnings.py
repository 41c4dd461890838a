"""What each participant has earned, from the ledger and the study's payment rules."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property, lru_cache, partial
from statistics import fmean
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, literal, select

from hybridmarket.live.ledger.changes import study_versions
from hybridmarket.live.ledger.relations import markets, totals
from hybridmarket.live.ledger.stances import has_answered_since, markets_answered
from hybridmarket.live.ledger.writing.quorums import closed_on_quorum
from hybridmarket.store.tables.studies import items, participants
from hybridmarket.studies.design.schemas import PaymentRules
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.payments.money import payable_cents
from hybridmarket.studies.payments.multiples import multiples
from hybridmarket.studies.payments.rules import trades_required
from hybridmarket.studies.payments.scoring import CEILING
from hybridmarket.studies.people.asked import Asked
from hybridmarket.studies.people.conditions import ANSWERED, EXCLUDED, JOINED, TRADES
from hybridmarket.studies.people.prolific import is_repeat
from hybridmarket.studies.study import Study, clock, count_markets

_Person = Row[*tuple[Any, ...]]
_OF_A_BONUS = ("bonus_cents", "multiple", "drawn_item_id", "waiting", "reason")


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
    frozen: bool = False
    """Nothing is due, and what was paid stands."""
    reason: str | None = None

    def wait(self, reason: str) -> None:
        self.waiting, self.reason = True, reason


class _Market(NamedTuple):
    id: str
    item_id: str
    outcome: str | None
    closed_at: datetime | None


def _closed_before(among: Sequence[_Market], moment: datetime) -> set[str]:
    return {market.id for market in among if market.closed_at and market.closed_at < moment}


def earnings(connection: Connection, study: Study) -> list[Earnings]:
    """For everyone who joined, in the order of their numbers."""
    rules = study.design.payments
    trading = study.status(count_markets(connection, study.id), clock(connection)) not in ("ended", "closed")
    shares = _Shares(connection, study)
    bonuses = None if trading else _Bonuses(connection, study, shares)
    everyone = []
    for person in _people(connection, study.id, count_stated=rules.minimum_trades > 0):
        earned = Earnings(person.id, person.trades)
        everyone.append(earned)
        if person.standing == "erased" and person.left_standing is None:
            earned.frozen, earned.reason = True, "Erased, so there is nobody to pay."
        elif person.is_preview:
            earned.reason = "An admin's preview from Prolific."
        elif person.excluded:
            earned.reason = "Excluded from the study."
        # Whoever took part without giving consent did so before the study asked for it.
        elif study.design.consent and not (person.consented_at or person.answered):
            earned.reason = "Gave no consent."
        elif rules.needs_answer and not person.answered:
            earned.frozen, earned.reason = True, "Has given no answer." if trading else "Gave no answer."
        else:
            # Agreeing with the price takes no trade, and must not cost an honest answer its pay.
            made = max(person.trades, person.stated if rules.bonus_for == "accuracy" else 0)
            required = trades_required(rules, shares.count_answerable(person)) if made < rules.minimum_trades else 0
            too_few = made < required
            if not (too_few and rules.minimum_for == "fee_and_bonus"):
                fees = person.earlier_fees + _earned_fee(connection, rules, person, trading)
                earned.fee_cents = fees * payable_cents(rules.fee_cents, rules.currency)
            if bonuses is None:
                earned.wait("Trading is not over.")
            elif too_few:
                earned.reason = f"Made {made} of the {required} trades required."
            else:
                bonuses.settle(person, earned)
    return everyone


def _earned_fee(connection: Connection, rules: PaymentRules, person: _Person, trading: bool) -> bool:
    """That of their latest wave, which for most is the only one."""
    if trading and not (person.finished_at or person.completed_at):
        return False
    if is_repeat(connection, person.study_id, person.repeats_wave, person.wave_started_at):
        return False
    if person.wave_started_at and rules.needs_answer:
        return has_answered_since(connection, person.id, person.wave_started_at)
    return True


class _Shares:
    """The markets that count for each person. They cannot see the others, so none of those does, traded in or not."""

    def __init__(self, connection: Connection, study: Study) -> None:
        self._connection, self._study = connection, study

    @cached_property
    def _asked(self) -> Asked:
        return Asked(self._connection, self._study.id)

    @cached_property
    def _markets(self) -> dict[str, _Market]:
        """Without those that were voided before they opened."""
        query = study_markets(self._study.id, markets.c.id, items.c.item_id, markets.c.outcome, markets.c.closed_at)
        rows = self._connection.execute(query.where(markets.c.opened | markets.c.unfinished))
        return {row.id: _Market(*row) for row in rows}

    @cached_property
    def _quorums(self) -> dict[str, set[str]]:
        return closed_on_quorum(self._connection, self._study.id)

    def of(self, participant_id: str) -> list[_Market]:
        return [self._markets[key] for key in self._asked.markets(participant_id) if key in self._markets]

    def count_answerable(self, person: _Person) -> int | None:
        """Without those that closed before they enrolled, or on others' answers. None where all are put to everyone."""
        if not (self._study.design.has_shares or self._study.design.quorum):
            return None
        share = self.of(person.id)
        in_time = {market.id for market in share} - _closed_before(share, person.created_at)
        return sum(key not in self._quorums or person.id in self._quorums[key] for key in in_time)

    def largest(self, arm: int) -> int:
        people = select(participants.c.id).filter_by(study_id=self._study.id, arm=arm).where(ANSWERED)
        return max((len(self.of(person)) for person in self._connection.scalars(people).all()), default=0)


@lru_cache(8)
def _settled_at(*state_of_a_study: object) -> dict[str, dict[str, object]]:
    """People's bonuses, as they are worked out. That reads every answer, and each page of the payments needs all."""
    return {}


class _Bonuses:
    """Those of a study in which trading is over."""

    def __init__(self, connection: Connection, study: Study, shares: _Shares) -> None:
        self._study, self._shares = study, shares
        self._largest_share = cache(shares.largest)
        self._multiples = cache(partial(multiples, connection, study))
        ledger = study_versions(connection, [study.id])[study.id]
        self._settled = _settled_at(study.id, study.design.model_dump_json(), ledger.epoch, ledger.version)

    def settle(self, person: _Person, earned: Earnings) -> None:
        if person.id not in self._settled:
            self._work_out(person, earned)
            self._settled[person.id] = {name: getattr(earned, name) for name in _OF_A_BONUS}
        for name, value in self._settled[person.id].items():
            setattr(earned, name, value)

    def _work_out(self, person: _Person, earned: Earnings) -> None:
        rules, first_rules = self._study.design.payments, self._study.pay_version == 1
        counted = share = self._shares.of(person.id)
        missed = _closed_before(counted, person.created_at)
        if len(missed) == len(counted):
            earned.reason = "No market was open to them."
            return
        # A missed market must count, as breaking even: if the rest weighed more for a latecomer, an early
        # account could lose a little of its bonus to add a lot to a late one's.
        if first_rules:
            counted = [market for market in counted if market.id not in missed]
        if rules.bonus_from == "one":
            counted = [self._draw(person.id, counted)]
            earned.drawn_item_id = counted[0].item_id
        if not all(market.outcome or market.id in missed for market in counted):
            earned.wait("Waiting for the drawn item's outcome." if earned.drawn_item_id else "Waiting for outcomes.")
            return
        found = self._multiples(person.arm).of(person.id) | dict.fromkeys(missed, 1.0)
        multiple = fmean([found.get(market.id, 1.0) for market in counted])
        # Likewise, a credit must be worth no more in a small share than in a large one.
        if self._study.design.has_shares and rules.bonus_for == "trading":
            multiple = 1 + (multiple - 1) * len(share) / max(len(share), self._largest_share(person.arm))
        earned.multiple = multiple if first_rules else min(multiple, CEILING)
        earned.bonus_cents = payable_cents(rules.bonus_cents * earned.multiple, rules.currency)

    def _draw(self, participant_id: str, among: Sequence[_Market]) -> _Market:
        """Fixed by the study's seed, so that looking again cannot change it and anyone with the export can check it.

        A void market is put aside and the draw repeated, so nobody waits for the outcomes of markets not drawn.
        """
        left, words = list(among), f"{self._study.design.seed}:{self._study.export_name(participant_id)}".encode()
        while True:
            words = hashlib.sha256(words).digest()
            drawn = left.pop(int.from_bytes(words) % len(left))
            if drawn.outcome != "void" or not left or self._study.pay_version == 1:
                return drawn


def _people(connection: Connection, study_id: str, *, count_stated: bool) -> Sequence[_Person]:
    person = participants.c
    query = (
        select(participants, TRADES.label("trades"), ANSWERED.label("answered"))
        .add_columns(
            EXCLUDED.label("excluded"), (markets_answered(person.id) if count_stated else literal(0)).label("stated")
        )
        .join(totals, totals.c.participant_id == person.id)
        .where(person.study_id == study_id, JOINED)
        .order_by(person.number)
    )
    return connection.execute(query).all()
