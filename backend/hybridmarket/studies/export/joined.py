"""The export's table for analysis: a row for each person and item, with all that a model of their answers needs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, bindparam, select

from hybridmarket.engine import Belief
from hybridmarket.forecasting import YES
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.evidence import read_evidence
from hybridmarket.live.ledger.forecasts import stored_forecast
from hybridmarket.live.ledger.positions import positions_in
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.ledger.stances import answers_in
from hybridmarket.live.outcomes import belief_of, place_of, shown_outcome
from hybridmarket.store.tables.studies import item_exclusions, item_markets, items
from hybridmarket.studies.export.cells import belief_cell, time_cell
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.payments.scoring import loss
from hybridmarket.studies.people.asked import Asked
from hybridmarket.studies.study import Study

_DIGITS = 6
_NO_ANSWER = (0, *[None] * 11)
_BARRED = select(item_exclusions.c.participant_id).filter_by(item_row_id=bindparam("item"))


def person_by_item(
    connection: Connection, study: Study, people: Sequence[Any], names: Mapping[str, str]
) -> Iterator[tuple[object, ...]]:
    """Someone who was kept from an item has a row like any other that is unanswered, so that it marks nobody."""
    asked = Asked(connection, study.id)
    columns = (markets.c.id, item_markets.c.item_row_id, *items.c["item_id", "bots_forecast", "bots_forecasts"])
    everyone = {person.id: (names[person.id], study.design.arms[person.arm].name, person.standing) for person in people}
    places = {person: place for place, person in enumerate(everyone)}
    for market in connection.execute(study_markets(study.id, *columns).where(markets.c.opened)).all():
        market_id, (about, answers) = market.id, _market(connection, market)
        for person in sorted(places.keys() & {*answers, *asked.dealt_to(market_id)}, key=places.__getitem__):
            yield everyone[person] + about + answers.get(person, _NO_ANSWER)


def _market(connection: Connection, market: Any) -> tuple[tuple[object, ...], dict[str, tuple[object, ...]]]:
    """The cells that all its rows share, and those of each person who answered."""
    state = records.market_state(connection, market.id)
    outcomes, evidence = state.outcomes, read_evidence(connection, state)
    forecast = stored_forecast(connection, state)

    def scores(stated: np.ndarray) -> list[float | None]:
        if state.outcome is None or state.outcome == "void":
            return [None] * len(stated)
        found = loss(stated, place_of(outcomes, state.outcome), ordered=evidence.kind == "bins")
        return list(found.round(_DIGITS).tolist())

    def cells(stated: np.ndarray) -> list[Any]:
        rounded = stated.round(_DIGITS)
        if outcomes.kind == "yes_no":
            return list(rounded[:, YES].tolist())
        return [belief_cell(tuple(row)) for row in rounded.tolist()]

    about = (
        *(market.item_id, market.id, outcomes.kind, shown_outcome(outcomes, state.outcome)),
        *(_rounded(market.bots_forecasts or market.bots_forecast), _rounded(belief_of(outcomes, state.forecast))),
        scores(np.array([state.forecast]))[0] if state.forecast else None,
    )
    stated = answers_in(connection, market.id)
    held = {row.participant_id: row for row in positions_in(connection, market.id)}
    barred = set(connection.scalars(_BARRED, {"item": market.item_row_id}))
    saw_a_price = np.asarray(evidence.seen.any(axis=1))
    seen = [cell if saw else None for cell, saw in zip(cells(evidence.seen), saw_a_price, strict=True)]
    views = dict(
        zip(evidence.people, zip(cells(evidence.stated), seen, scores(evidence.stated), strict=True), strict=True)
    )
    answers: dict[str, tuple[object, ...]] = {}
    for person in stated.keys() | held.keys():
        said_us, private = stated.get(person, (None, None))
        position, weight = held.get(person), forecast.people.get(person) if forecast else None
        answers[person] = (
            *(1, int(person in barred), int(person in stated), time_cell(said_us), _rounded(private)),
            *views.get(person, (None, None, None)),
            None if weight is None else round(weight, _DIGITS),
            *((position.orders, position.stake_micros, position.payout_micros) if position else (0, None, None)),
        )
    return about, answers


def _rounded(belief: Belief | None) -> float | str | None:
    if isinstance(belief, tuple):
        return belief_cell(tuple(round(each, _DIGITS) for each in belief))
    return None if belief is None else round(belief, _DIGITS)
