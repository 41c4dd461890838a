"""How well each arm forecast, and which differences are more than noise."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Any, get_args

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from sqlalchemy import Connection, Row, exists, func, select

from hybridmarket.bots.metrics import Metrics, calibration, paired_intervals, score
from hybridmarket.engine import Belief
from hybridmarket.forecasting import Forecast
from hybridmarket.live.ledger.changes import results_version
from hybridmarket.live.ledger.relations import markets, private_answers
from hybridmarket.live.outcomes import belief_of
from hybridmarket.store.tables.studies import item_exclusions, item_markets, items, participants
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.results.compared import ByItem, Compared, difference, pairs_among
from hybridmarket.studies.results.kind_scores import Truth, numbers_report, options_report
from hybridmarket.studies.results.schemas import (
    ComparedMetric,
    Difference,
    ForecastScores,
    KindReport,
    NumberScores,
    OptionScores,
)
from hybridmarket.studies.results.sources import sources_alone
from hybridmarket.studies.study import Study


@dataclass(frozen=True, slots=True)
class Revision:
    """Every market's forecast without those excluded since its close. They are worked out only if they are read."""

    steps: int
    forecasts: Iterable[tuple[str, Forecast | None]]


@dataclass(frozen=True, slots=True)
class Scores:
    resolved_items: int
    disputed_items: int
    """Resolved one way in one arm and another way in another."""
    forecasts: list[ForecastScores]
    differences: list[Difference]
    options: KindReport[OptionScores] | None
    numbers: KindReport[NumberScores] | None
    mixed_ranges: bool


def _all_that_scores_follow(connection: Connection, study: Study, revision: Revision | None) -> tuple[object, ...]:
    return study.id, study.design.model_dump_json(), results_version(connection, study.id), revision and revision.steps


@cached(LRUCache(32), key=_all_that_scores_follow, lock=Lock())
def scores_of(connection: Connection, study: Study, revision: Revision | None) -> Scores:
    columns = (items.c.id.label("item"), *items.c["bots_forecast", "bots_forecasts"], item_markets.c.arm)
    columns += tuple(markets.c["id", "outcomes", "outcome", "forecasts", "price", "prices", "scored"])
    rows = connection.execute(study_markets(study.id, *columns).where(markets.c.status == "resolved")).all()
    outcomes = defaultdict(set)
    for row in rows:
        outcomes[row.item].add(row.outcome)
    truths: dict[str, dict[str, Truth]] = defaultdict(dict)
    for row in rows:
        if len(outcomes[row.item]) == 1:
            truths[row.outcomes.kind][row.item] = Truth(row.outcomes, row.outcome)
    compared, truth = _compared(connection, study, rows, revision), truths["yes_no"]
    labels = np.array([each.outcome == "yes" for each in truth.values()], dtype=float)

    def on_resolved(by_item: ByItem) -> NDArray[np.float64]:
        return np.array([by_item.get(item) for item in truth], dtype=float)

    def metrics(by_item: ByItem | None) -> Metrics | None:
        return None if by_item is None else score(labels, on_resolved(by_item))

    table = [on_resolved(each.beliefs) for each in compared]
    return Scores(
        resolved_items=len(truth),
        disputed_items=sum(len(found) > 1 for found in outcomes.values()),
        forecasts=[
            ForecastScores(
                name=each.name,
                kind=each.kind,
                metrics=score(labels, probabilities),
                price=metrics(each.prices),
                without_excluded=metrics(each.revised(truth)),
                calibration=calibration(labels, probabilities),
            )
            for each, probabilities in zip(compared, table, strict=True)
        ],
        differences=_differences(labels, compared, table),
        options=options_report(truths["options"], compared),
        numbers=numbers_report(truths["number"], compared),
        mixed_ranges=len({each.outcomes for each in truths["number"].values()}) > 1,
    )


def _compared(
    connection: Connection, study: Study, rows: Sequence[Row[*tuple[Any, ...]]], revision: Revision | None
) -> list[Compared]:
    design, compared = study.design, []
    revised = {key: found.probabilities if found else None for key, found in revision.forecasts} if revision else {}
    for number, arm in enumerate(design.arms):
        its = [row for row in rows if row.arm == number]
        stored = {row.item: belief_of(row.outcomes, row.forecasts) for row in its}
        prices = {row.item: row.prices or row.price for row in its if row.scored}
        without = {
            row.item: belief_of(row.outcomes, revised[row.id])
            for row in its
            if row.id in revised and not np.allclose(row.forecasts or -1, revised[row.id] or -1)
        }
        compared.append(Compared(arm.name, "arm", stored, prices, without))
    if design.private_forecast:
        compared.append(Compared("mean private forecast", "private", _private_means(connection, study)))
    if design.model_id and all(arm.people for arm in design.arms):
        bots = {row.item: row.bots_forecasts or row.bots_forecast for row in rows}
        compared.append(Compared("bots alone", "bots", bots))
    with_bots = [(row.item, row.id) for row in reversed(rows) if design.arms[row.arm].bots]
    return compared + sources_alone(connection, study, with_bots)


def _private_means(connection: Connection, study: Study) -> ByItem:
    """By item, over all arms, leaving out those who have left the study or were excluded from the item."""
    said = private_answers.c
    left = select(participants.c.id).where(participants.c.study_id == study.id, participants.c.standing != "active")
    barred = item_exclusions.c
    excluded = exists().where(barred.item_row_id == items.c.id, barred.participant_id == said.participant_id)
    counted = (
        study_markets(study.id, items.c.id)
        .join(private_answers, said.market_id == markets.c.id)
        .where(markets.c.status == "resolved", said.participant_id.not_in(left), ~excluded)
        .order_by(None)
    )
    of_yes = counted.add_columns(func.avg(said.probability)).where(markets.c.kind == "yes_no").group_by(items.c.id)
    lists = defaultdict(list)
    for item, each in connection.execute(counted.add_columns(said.probabilities).where(markets.c.kind != "yes_no")):
        lists[item].append(each)
    means: dict[str, Belief] = {item: tuple(np.mean(each, axis=0).tolist()) for item, each in lists.items()}
    return means | dict(connection.execute(of_yes).all())


def _differences(
    labels: NDArray[np.float64], compared: Sequence[Compared], table: Sequence[NDArray[np.float64]]
) -> list[Difference]:
    pairs = pairs_among(len(compared))
    intervals = {metric: paired_intervals(labels, table, pairs, metric) for metric in get_args(ComparedMetric)}
    shared = [int((~np.isnan(table[first] + table[second])).sum()) for first, second in pairs]
    return [
        Difference(**difference(compared[first].name, compared[second].name, metric, interval, shared[place]))
        for place, (first, second) in enumerate(pairs)
        for metric in intervals
        if (interval := intervals[metric][place])
    ]
