"""Who is in a study, who is present, and who has yet to answer."""

from sqlalchemy import ColumnElement, Connection, false, func, select

from hybridmarket.live import present
from hybridmarket.live.ledger.notices import latest_announcements
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.ledger.specs import instant
from hybridmarket.store.tables.studies import item_markets, participants
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.people.asked import Asked
from hybridmarket.studies.people.conditions import ACTIVE, ANSWERED, JOINED
from hybridmarket.studies.running.schemas import Announcement, Monitor, Turnout
from hybridmarket.studies.study import Study, clock, load_study

_LATEST_ANNOUNCEMENTS = 50


def monitor(connection: Connection, study_id: str) -> Monitor:
    """Counts leave out those who have withdrawn or been excluded."""
    study = load_study(connection, study_id)
    design = study.design
    finished: ColumnElement[bool] = participants.c.finished_at.is_not(None)
    if not design.exit_questions:
        # With nothing left to send, people finish by having answered when their markets are over.
        finished |= ANSWERED & _has_no_market_left(connection, study)
    counts = {
        "enrolled": func.count(),
        "joined": func.count().filter(JOINED),
        "present": func.count().filter(participants.c.id.in_(present(connection, study_id))),
        "traded": func.count().filter(ANSWERED),
        "finished": func.count().filter(finished),
    }
    query = select(participants.c.arm, *counts.values()).where(participants.c.study_id == study_id, ACTIVE)
    by_arm = {arm: dict(zip(counts, row, strict=True)) for arm, *row in connection.execute(query.group_by("arm"))}
    nobody = dict.fromkeys(counts, 0)
    return Monitor(
        now=clock(connection),
        total=Turnout(arm=None, **{name: sum(row[name] for row in by_arm.values()) for name in counts}),
        arms=[Turnout(arm=design.arms[arm].name, **by_arm.get(arm, nobody)) for arm in design.arms_with_people],
        announcements=announcements(connection, study_id),
    )


def _has_no_market_left(connection: Connection, study: Study) -> ColumnElement[bool]:
    if study.design.ongoing and not study.closed_at:
        return false()
    if not study.design.has_shares:
        arms = study_markets(study.id, item_markets.c.arm).where(markets.c.unfinished).order_by(None).distinct()
        return participants.c.arm.not_in(connection.scalars(arms).all())
    asked = Asked(connection, study.id, ACTIVE)
    unfinished = set(connection.scalars(study_markets(study.id, markets.c.id).where(markets.c.unfinished)))
    people = connection.scalars(select(participants.c.id).where(participants.c.study_id == study.id, ACTIVE)).all()
    return participants.c.id.in_([person for person in people if unfinished.isdisjoint(asked.markets(person))])


def announcements(connection: Connection, study_id: str) -> list[Announcement]:
    """The latest first."""
    rows = latest_announcements(connection, study_id, _LATEST_ANNOUNCEMENTS)
    return [Announcement(text=row.text, sent_at=instant(row.clock_us)) for row in rows]
