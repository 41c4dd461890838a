"""The deal in advance: what a participant is promised, and the most that it can cost the researcher."""

import numpy as np
from sqlalchemy import Connection, func, select

from hybridmarket.forecasting.evidence import NO, YES
from hybridmarket.store.tables.studies import participants
from hybridmarket.studies.participant.schemas import PayExample, PayTerms
from hybridmarket.studies.payments.money import payable_cents
from hybridmarket.studies.payments.rules import trades_required
from hybridmarket.studies.payments.schemas import Cost
from hybridmarket.studies.payments.scoring import CEILING, accuracy_multiple
from hybridmarket.studies.people.conditions import ACTIVE, ANSWERED, EXCLUDED
from hybridmarket.studies.study import Study

_EXAMPLE_PROBABILITY = 0.8


def _most_bonus_cents(study: Study) -> int | None:
    rules = study.design.payments
    unbounded = study.pay_version == 1 and rules.bonus_for == "trading" and rules.bonus_cents
    return None if unbounded else payable_cents(CEILING * rules.bonus_cents, rules.currency)


def pay_terms(study: Study, arm: int, share_size: int | None) -> PayTerms | None:
    rules = study.design.payments
    if not study.design.pays:
        return None
    example = None
    if rules.bonus_for == "accuracy" and rules.bonus_cents:
        said, even = np.array([1 - _EXAMPLE_PROBABILITY, _EXAMPLE_PROBABILITY]), np.full(2, 0.5)
        if_yes, if_no = (
            payable_cents(rules.bonus_cents * float(accuracy_multiple(said, even, outcome)), rules.currency)
            for outcome in (YES, NO)
        )
        example = PayExample(probability=_EXAMPLE_PROBABILITY, if_yes_cents=if_yes, if_no_cents=if_no)
    return PayTerms(
        **rules.model_dump(exclude={"fee_cents", "bonus_cents", "minimum_trades"}),
        minimum_trades=trades_required(rules, share_size),
        own_share=share_size is not None,
        fee_cents=payable_cents(rules.fee_cents, rules.currency),
        bonus_cents=payable_cents(rules.bonus_cents, rules.currency),
        most_bonus_cents=_most_bonus_cents(study),
        price_view=study.design.price_view(arm),
        example=example,
    )


def cost(connection: Connection, study: Study) -> Cost:
    design, rules, person = study.design, study.design.payments, participants.c
    counts = select(
        func.count().filter(person.source == "invited"),
        func.count().filter(person.source != "invited", ~EXCLUDED & (ACTIVE | ANSWERED)),
        func.coalesce(func.sum(person.earlier_fees), 0),
    )
    invited, came, earlier_fees = connection.execute(counts.where(person.study_id == study.id)).one()
    admitting = study.closed_at is None and (design.open_link or design.prolific_code is not None)
    # Prolific fills its places again as people return them, so its own number of places is the limit there.
    limited = not admitting or (design.seats is not None and design.prolific_code is None)
    people = invited + max(came, (design.seats or design.expected_participants) if admitting else 0)
    if not people:
        people, limited = design.expected_participants, False
    fee_cents, bonus_cents = payable_cents(rules.fee_cents, rules.currency), _most_bonus_cents(study)
    each_cents = None if bonus_cents is None else fee_cents + bonus_cents
    return Cost(
        currency=rules.currency,
        each_cents=each_cents,
        people=people,
        limited=limited,
        most_cents=None if each_cents is None else people * each_cents + earlier_fees * fee_cents,
    )
