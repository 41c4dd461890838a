"""The report: how well each arm forecast, which differences are more than noise, and who took part."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, exists, func, select

from hybridmarket.bots.metrics import calibration, paired_interval, score
from hybridmarket.store.tables.ledger import answers, markets, seats
from hybridmarket.store.tables.studies import item_exclusions, item_markets, items, participants
from hybridmarket.studies.monitor import TRADED
from hybridmarket.studies.results.markets import study_markets
from hybridmarket.studies.results.schemas import ArmTurnout, ComparedMetric, Difference, ForecastScores, Report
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


def report(connection: Connection, study: Study) -> Report:
    design = study.design
    columns = (items.c.id, items.c.bots_forecast, item_markets.c.arm)
    rows = connection.execute(
        study_markets(study.id, *columns, markets.c.outcome, markets.c.price, markets.c.scored)
    ).all()
    outcomes, prices, bots = defaultdict(set), defaultdict(dict[str, float]), {}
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
    return Report(
        items=len(bots),
        resolved_items=len(truth),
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
        turnout=_turnout(connection, study),
        notes=_notes(study, len(truth), len(outcomes) - len(truth), compares=any(differences)),
    )


def _private_means(connection: Connection, study: Study) -> dict[str, float]:
    """By item, over all arms, leaving out those who withdrew or were excluded from the study or the item."""
    barred = exists().where(
        item_exclusions.c.participant_id == answers.c.participant_id, item_exclusions.c.item_id == items.c.id
    )
    query = (
        study_markets(study.id, items.c.id, func.avg(answers.c.private_probability))
        .join(answers, answers.c.market_id == markets.c.id)
        .join(participants, participants.c.id == answers.c.participant_id)
        .where(markets.c.outcome.in_(["yes", "no"]), participants.c.standing.in_(["active", "erased"]), ~barred)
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


def _turnout(connection: Connection, study: Study) -> list[ArmTurnout]:
    people = (
        select(
            participants.c.arm,
            func.count(),
            func.count(participants.c.joined_at),
            func.count().filter(TRADED),
            func.coalesce(func.sum(seats.c.orders), 0),
        )
        .outerjoin(seats, seats.c.participant_id == participants.c.id)
        .where(participants.c.study_id == study.id)
        .group_by(participants.c.arm)
    )
    counts = {arm: rest for arm, *rest in connection.execute(people)}
    crowds = study_markets(study.id, item_markets.c.arm, func.avg(markets.c.people)).where(markets.c.seq > 0)
    crowd = dict(connection.execute(crowds.group_by(item_markets.c.arm).order_by(None)).all())
    turnout = []
    for arm in study.design.arms_with_people:
        assigned, joined, traded, orders = counts.get(arm, (0, 0, 0, 0))
        turnout.append(
            ArmTurnout(
                arm=study.design.arms[arm].name,
                assigned=assigned,
                joined=joined,
                traded=traded,
                orders=orders,
                people_per_market=crowd.get(arm),
            )
        )
    return turnout


def _notes(study: Study, resolved: int, disputed: int, *, compares: bool) -> list[str]:
    notes = []
    if not resolved:
        notes.append("No item has been resolved yes or no, so there is nothing to score yet.")
    if disputed:
        notes.append(f"Items resolved yes in one arm and no in another are left out: {disputed}.")
    if study.design.simulated_people or study.rehearsal_of:
        notes.append("Simulated people traded in these markets.")
    if compares:
        notes.append(
            "Intervals are 95%, from resampling items. They take these participants as given, "
            "and are not widened for the number of comparisons."
        )
    return notes
