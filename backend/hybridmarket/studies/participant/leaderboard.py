"""One arm's ranking, by what its bonus is for. Only resolved markets count, so no order can raise a place."""

from collections.abc import Hashable
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached
from sqlalchemy import Connection, select

from hybridmarket.live.ledger.relations import markets, totals
from hybridmarket.store.tables.studies import item_markets, participants
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.participant.schemas import Leaderboard, Place
from hybridmarket.studies.payments.multiples import for_accuracy
from hybridmarket.studies.people.asked import Asked
from hybridmarket.studies.study import Study

TOP_PLACES = 20
POINTS_PER_MARKET = 100


class _Result(NamedTuple):
    score: float
    markets: int


def points(multiple: float) -> float:
    return POINTS_PER_MARKET * (multiple - 1)


def leaderboard(connection: Connection, study: Study, arm: int, me: str | None = None) -> Leaderboard:
    people = connection.execute(
        select(*participants.c["id", "pseudonym"], totals.c.markets_settled, totals.c.gain)
        .join_from(participants, totals, totals.c.participant_id == participants.c.id)
        .where(participants.c.study_id == study.id, participants.c.arm == arm, participants.c.standing == "active")
        .order_by(participants.c.number)
    ).all()
    by_accuracy = study.design.payments.bonus_for == "accuracy"
    if by_accuracy:
        resolved = study_markets(study.id, *markets.c["id", "outcome", "closes_at"]).where(
            item_markets.c.arm == arm, markets.c.status == "resolved"
        )
        results = _accuracy(connection, study, arm, tuple(map(tuple, connection.execute(resolved))))
    else:
        results = {each.id: _Result(each.gain, each.markets_settled) for each in people if each.markets_settled}
    ranked = sorted((each for each in people if each.id in results), key=lambda each: -results[each.id].score)
    stake_micros, places = study.design.market_settings(arm).stake_micros, []
    ranks: dict[float, int] = {}
    for line, person in enumerate(ranked, 1):
        result = results[person.id]
        rank = ranks.setdefault(result.score, line)
        if line <= TOP_PLACES or person.id == me:
            places.append(
                Place(
                    rank=rank,
                    pseudonym=person.pseudonym,
                    is_me=person.id == me,
                    markets=result.markets,
                    points=result.score if by_accuracy else None,
                    profit_micros=round(person.gain * stake_micros),
                )
            )
    return Leaderboard(ranked_by="accuracy" if by_accuracy else "trading", total=len(ranked), places=places)


# A whole room asks at once after each outcome, and the answers in a resolved market never change.
@cached(LRUCache(16), key=lambda _, study, arm, resolved: resolved, lock=Lock())
def _accuracy(connection: Connection, study: Study, arm: int, resolved: Hashable) -> dict[str, _Result]:
    found = for_accuracy(connection, study, arm)
    asked = Asked(connection, study.id, participants.c.arm == arm) if study.design.has_shares else None

    def skipped(person: str) -> dict[str, float]:
        if asked is None:
            return found.skipped
        return {key: found.skipped[key] for key in asked.markets(person, with_barred=True) if key in found.skipped}

    return {
        person: _Result(round(sum(map(points, (skipped(person) | own).values())), 6), len(own))
        for person, own in found.answered.items()
    }
