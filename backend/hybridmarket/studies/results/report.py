"""The report: each arm's scores, who took part, and what a reader should keep in mind."""

from sqlalchemy import Connection, func, select

from hybridmarket.live import Exchange
from hybridmarket.live.ledger.relations import markets, totals
from hybridmarket.store.tables.studies import item_markets, items, participants
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.people.conditions import ANSWERED, JOINED
from hybridmarket.studies.results.notes import notes
from hybridmarket.studies.results.schemas import ArmTurnout, Report
from hybridmarket.studies.results.scores import Revision, Scores, scores_of
from hybridmarket.studies.study import Study, load_study


def report(exchange: Exchange, study_id: str) -> Report:
    with exchange.forecaster.reading(study_id) as forecasts:
        revision = None
        if forecasts.has_excluded_since():
            revision = Revision(len(forecasts.steps), forecasts.again(without_excluded_since=True))
    with exchange.database.read() as connection:
        study = load_study(connection, study_id)
        return _report(connection, study, scores_of(connection, study, revision))


def _report(connection: Connection, study: Study, scores: Scores) -> Report:
    return Report(
        items=connection.execute(select(func.count()).where(items.c.study_id == study.id)).scalar_one(),
        resolved_items=scores.resolved_items,
        forecasts=scores.forecasts,
        differences=scores.differences,
        options=scores.options,
        numbers=scores.numbers,
        turnout=_turnout(connection, study),
        notes=notes(connection, study, scores),
    )


def _turnout(connection: Connection, study: Study) -> list[ArmTurnout]:
    people = (
        select(
            participants.c.arm,
            func.count(),
            func.count().filter(JOINED),
            func.count().filter(ANSWERED),
            func.coalesce(func.sum(totals.c.orders), 0),
        )
        .outerjoin(totals, totals.c.participant_id == participants.c.id)
        .where(participants.c.study_id == study.id)
        .group_by(participants.c.arm)
    )
    counts = {arm: rest for arm, *rest in connection.execute(people)}
    crowds = study_markets(study.id, item_markets.c.arm, func.avg(markets.c.people)).where(markets.c.opened)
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
