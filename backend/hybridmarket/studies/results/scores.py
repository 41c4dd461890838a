"""How well each arm forecast, and which differences are more than noise."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, exists, func, select

from hybridmarket.bots.metrics import calibration, paired_interval, score
from hybridmarket.store.tables.ledger import answers, floors, markets, seats
from hybridmarket.store.tables.studies import item_exclusions, item_markets, items, participants
from hybridmarket.studies.results.markets import study_markets
from hybridmarket.studies.results.schemas import ComparedMetric, Difference, ForecastScores
from hybridmarket.studies.study import Study

FEWEST_ITEMS = 10
"""On fewer, a bootstrap interval is too often narrow by luck to support any claim."""
_MOST_COMPARED_IN_PAIRS = 5
_METRIC_NAMES = {"brier": "Brier score", "log_loss": "log loss", "accuracy": "accuracy", "auc": "AUC"}


@dataclass(frozen=True, slots=True)
class _Forecast:
    name: str
    kind: Literal["arm", "private", "bots"]
    probabilities: NDArray[np.float64]
    """One for each resolved item; NaN where there is none."""


@dataclass(frozen=True, slots=True)
class Scores:
    resolved_items: int
    disputed_items: int
    """Resolved yes in one arm and no in another."""
    forecasts: list[ForecastScores]
    differences: list[Difference]


@dataclass(frozen=True, slots=True)
class _Resolved:
    """A study's resolved markets. Two of these are equal only while their scores are."""

    state: tuple[object, ...]
    connection: Connection = field(compare=False)
    study: Study = field(compare=False)


def scores_of(connection: Connection, study: Study) -> Scores:
    """Worked out again only after a resolution, an undoing, or a change in who takes part."""
    epoch = select(floors.c.epoch).filter_by(study_id=study.id).scalar_subquery()
    seating = select(func.max(seats.c.version)).filter_by(study_id=study.id).scalar_subquery()
    query = select(func.count(), func.max(markets.c.version), epoch, seating)
    state = connection.execute(query.where(markets.c.study_id == study.id, markets.c.status == "resolved")).one()
    return _scores(_Resolved((study.id, study.design.model_dump_json(), *state), connection, study))


@lru_cache(maxsize=32)
def _scores(resolved: _Resolved) -> Scores:
    connection, study, design = resolved.connection, resolved.study, resolved.study.design
    columns = (items.c.id, items.c.bots_forecast, item_markets.c.arm)
    rows = connection.execute(
        study_markets(study.id, *columns, markets.c.outcome, markets.c.price, markets.c.scored)
    ).all()
    outcomes, bots = defaultdict(set), {}
    prices: list[dict[str, float]] = [{} for _ in design.arms]
    for item, bots_forecast, arm, outcome, price, scored in rows:
        bots[item] = bots_forecast
        if outcome in ("yes", "no"):
            outcomes[item].add(outcome)
            if scored:
                prices[arm][item] = price
    truth = {item: found == {"yes"} for item, found in outcomes.items() if len(found) == 1}
    labels = np.array(list(truth.values()), dtype=float)

    def on_resolved(by_item: dict[str, float]) -> NDArray[np.float64]:
        return np.array([by_item.get(item) for item in truth], dtype=float)

    forecasts = [_Forecast(arm.name, "arm", on_resolved(prices[number])) for number, arm in enumerate(design.arms)]
    if design.private_forecast:
        forecasts.append(_Forecast("mean private forecast", "private", on_resolved(_private_means(connection, study))))
    if design.model_id and all(arm.people for arm in design.arms):
        forecasts.append(_Forecast("bots alone", "bots", on_resolved(bots)))

    pairs = list(combinations(forecasts, 2))
    if len(forecasts) > _MOST_COMPARED_IN_PAIRS:
        pairs = pairs[: len(forecasts) - 1]
    differences = [_difference(labels, *pair, metric) for pair in pairs for metric in get_args(ComparedMetric)]
    return Scores(
        resolved_items=len(truth),
        disputed_items=len(outcomes) - len(truth),
        forecasts=[
            ForecastScores(
                name=forecast.name,
                kind=forecast.kind,
                metrics=score(labels, forecast.probabilities),
                calibration=calibration(labels, forecast.probabilities),
            )
            for forecast in forecasts
        ],
        differences=[difference for difference in differences if difference],
    )


def _private_means(connection: Connection, study: Study) -> dict[str, float]:
    """By item, over all arms, leaving out those who have left the study or were excluded from the item."""
    barred = exists().where(
        item_exclusions.c.participant_id == answers.c.participant_id, item_exclusions.c.item_id == items.c.id
    )
    query = (
        study_markets(study.id, items.c.id, func.avg(answers.c.private_probability))
        .join(answers, answers.c.market_id == markets.c.id)
        .join(participants, participants.c.id == answers.c.participant_id)
        .where(markets.c.outcome.in_(["yes", "no"]), participants.c.standing == "active", ~barred)
        .group_by(items.c.id)
        .order_by(None)
    )
    return dict(connection.execute(query).all())


def _difference(
    labels: NDArray[np.float64], first: _Forecast, second: _Forecast, metric: ComparedMetric
) -> Difference | None:
    interval = paired_interval(labels, first.probabilities, second.probabilities, metric)
    if interval is None:
        return None
    shared = int((~np.isnan(first.probabilities + second.probabilities)).sum())
    name = _METRIC_NAMES[metric]
    if shared < FEWEST_ITEMS:
        sentence = f"{shared} items are too few to tell “{first.name}” from “{second.name}” on {name}."
    elif interval.within_noise:
        sentence = f"The difference in {name} between “{first.name}” and “{second.name}” is within noise."
    else:
        first_wins = (interval.mean < 0) == (metric in ("brier", "log_loss"))
        better, worse = (first, second) if first_wins else (second, first)
        sentence = f"“{better.name}” beat “{worse.name}” on {name} by {abs(interval.mean):.3f}, more than noise."
    return Difference(
        first=first.name,
        second=second.name,
        metric=metric,
        items=shared,
        difference=interval.mean,
        low=interval.low,
        high=interval.high,
        within_noise=interval.within_noise or shared < FEWEST_ITEMS,
        sentence=sentence,
    )
