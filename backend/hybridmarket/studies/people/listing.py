"""A study's people as its admins see them, a page at a time."""

from collections import defaultdict

from sqlalchemy import Connection, select

from hybridmarket.live import present
from hybridmarket.live.ledger.asked import count_asked
from hybridmarket.live.ledger.relations import totals
from hybridmarket.store.paging import Page, count_rows, matching
from hybridmarket.store.tables.studies import item_exclusions, items, participants, roster
from hybridmarket.studies.people.answered import count_answered
from hybridmarket.studies.people.conditions import ACTIVE, ANSWERED, JOINED, TRADES
from hybridmarket.studies.people.schemas import ParticipantPage, ParticipantRow, PeopleFilter
from hybridmarket.studies.study import load_study


def list_participants(
    connection: Connection,
    study_id: str,
    page: Page,
    text: str,
    only: PeopleFilter | None,
    arm: str | None,
    *,
    by_name: bool = True,
) -> ParticipantPage:
    design, here = load_study(connection, study_id).design, present(connection, study_id)
    query = (
        select(
            participants,
            *roster.c["name", "email", "prolific_id", "details"],
            totals.c.asked,
            TRADES.label("trades"),
            JOINED.label("joined"),
        )
        .outerjoin_from(participants, roster)
        .join(totals, totals.c.participant_id == participants.c.id)
        .where(participants.c.study_id == study_id)
    )
    if text:
        names = roster.c["name", "email", "prolific_id"] if by_name else ()
        query = query.where(matching(text, participants.c.id, participants.c.pseudonym, *names))
    if arm:
        query = query.where(participants.c.arm == design.arm_named(arm))
    match only:
        case "present":
            query = query.where(participants.c.id.in_(here))
        case "not_joined":
            query = query.where(ACTIVE, ~JOINED)
        case "not_traded":
            query = query.where(ACTIVE, ~ANSWERED)
        case "no_items":
            query = query.where(ACTIVE, totals.c.asked == b"")
    rows = connection.execute(page.of(query.order_by(participants.c.number))).all()
    answered = count_answered(connection, study_id, participants.c.id.in_([row.id for row in rows]))
    excluded = defaultdict(list)
    exclusions = (
        select(item_exclusions.c.participant_id, items.c.item_id).join(items).where(items.c.study_id == study_id)
    )
    for participant_id, item_id in connection.execute(exclusions.order_by(items.c.number)):
        excluded[participant_id].append(item_id)
    return ParticipantPage(
        total=count_rows(connection, query),
        participants=[
            ParticipantRow.model_validate(
                row._asdict()
                | {"arm": design.arms[row.arm].name, "present": row.id in here, "excluded_items": excluded[row.id]}
                | {"details": row.details or {}, "asked": None if row.asked is None else count_asked(row.asked)}
                | {"answered": answered[row.id]}
            )
            for row in rows
        ],
    )
