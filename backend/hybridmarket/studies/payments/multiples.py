"""What each resolved market multiplies a person's bonus by, under either rule. Breaking even is 1."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import Connection

from hybridmarket.forecasting.evidence import Probabilities, as_rows
from hybridmarket.forecasting.positions import kelly_probabilities
from hybridmarket.live.ledger import stances
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.ledger.writing.quorums import closed_on_quorum
from hybridmarket.live.outcomes import place_of
from hybridmarket.store.tables.studies import item_markets
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.payments.scoring import accuracy_multiple
from hybridmarket.studies.study import Study


@dataclass(frozen=True, slots=True)
class Multiples:
    answered: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    """By person and market."""
    skipped: dict[str, float] = field(default_factory=dict)
    """By market, for someone who gave no answer there."""

    def of(self, person: str) -> dict[str, float]:
        """By market. One that is left out breaks even."""
        return self.skipped | self.answered[person]


def multiples(connection: Connection, study: Study, arm: int) -> Multiples:
    if study.design.payments.bonus_for == "accuracy":
        return for_accuracy(connection, study, arm)
    found = Multiples()
    for market_id, person, multiple in stances.returns(connection, study.id, arm):
        found.answered[person][market_id] = multiple
    return found


def for_accuracy(connection: Connection, study: Study, arm: int, person: str | None = None) -> Multiples:
    """Everyone's, or one person's. They are measured from the opening price, which no account can move.

    Nobody may do better by keeping silent than by answering. So where the price is not shown before the answer, a
    skipped market counts as even odds; and where it is never shown, even odds are the reference too. A market that
    closed on others' answers was not skipped, and breaks even.
    """
    view, found = study.design.price_view(arm), Multiples()
    measures = {}
    cut_short = closed_on_quorum(connection, study.id) if study.design.quorum and view == "after_forecast" else {}
    resolved = study_markets(study.id, *markets.c["id", "opening_price", "opening_prices", "outcomes", "outcome"])
    for market in connection.execute(resolved.where(item_markets.c.arm == arm, markets.c.status == "resolved")):
        count, place = market.outcomes.count, place_of(market.outcomes, market.outcome)
        even = np.full(count, 1 / count)
        reference = even if view == "hidden" else market.opening_prices or market.opening_price
        measure = measures[market.id] = as_rows([reference], count), place, market.outcomes.kind == "number"
        silence = reference if view == "shown" or market.id in cut_short else even
        found.skipped[market.id] = float(accuracy_multiple(as_rows([silence], count), *measure)[0])
    for market_id, people, first, last in _counted(connection, study, arm, person):
        measure = measures[market_id]
        halves = accuracy_multiple(as_rows([*first, *last], measure[0].shape[1]), *measure).reshape(2, -1)
        for who, multiple in zip(people, halves.mean(axis=0).tolist(), strict=True):
            found.answered[who][market_id] = multiple
    return found


def _counted(
    connection: Connection, study: Study, arm: int, person: str | None
) -> Iterator[tuple[str, Sequence[str], Sequence[Probabilities], Sequence[Probabilities]]]:
    """A market, some of its people, and their probabilities that count half each: the private one, and the last."""
    view = study.design.price_view(arm)
    for market_id, (people, last, private) in stances.stated(connection, study.id, arm, person):
        first = last
        if view == "after_forecast":
            first = [later if unseen is None else unseen for unseen, later in zip(private, last, strict=True)]
        yield market_id, people, first, last
    implied: dict[str, dict[str, Probabilities]] = defaultdict(dict)
    for bet in stances.silent_bets(connection, study.id, arm, person):
        belief: Probabilities
        if bet.autopilot_probability is not None:
            belief = bet.autopilot_probability
        # A position bought at a hidden price would lend its holder that price's knowledge.
        elif view == "shown" and bet.price is not None and np.ptp(bet.wealth_micros):
            belief = kelly_probabilities(bet.price, bet.wealth_micros)
        else:
            continue
        implied[bet.market_id][bet.participant_id] = belief
    for market_id, beliefs in implied.items():
        yield market_id, list(beliefs), list(beliefs.values()), list(beliefs.values())
