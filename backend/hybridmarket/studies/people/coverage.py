"""How the items have been shared out, and whom or what that leaves out."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from pydantic import Field
from sqlalchemy import Connection, Row, select

from hybridmarket.data.words import listing
from hybridmarket.live.ledger.asked import as_flags
from hybridmarket.live.ledger.records import access_since
from hybridmarket.live.ledger.relations import markets
from hybridmarket.schemas import Reply
from hybridmarket.store.tables.studies import item_markets, items, participants
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.people.answered import count_answered
from hybridmarket.studies.people.conditions import ACTIVE
from hybridmarket.studies.study import Study, load_study

_NAMED = 5


class Span(Reply):
    fewest: int
    most: int


class Coverage(Reply):
    """Of active people. An item that was voided counts for nobody."""

    items_per_person: Span | None
    people_per_item: Span | None = Field(description="In one arm, over the items that have not closed.")
    asked: int = Field(description="Summed over people.")
    answered: int
    items_without_people: list[str] = Field(description="Those that have not closed, and have nobody in some arm.")
    people_without_items: list[str] = Field(description="By id.")
    notes: list[str]


def coverage(connection: Connection, study_id: str) -> Coverage:
    study = load_study(connection, study_id)
    active = participants.c.study_id == study_id, ACTIVE
    people = connection.execute(
        select(*participants.c["id", "arm", "pseudonym"]).where(*active).order_by(participants.c.number)
    ).all()
    columns = *markets.c["id", "market_number", "unfinished"], item_markets.c.arm, items.c.item_id
    rows = connection.execute(study_markets(study_id, *columns).where(markets.c.status != "void")).all()
    numbers, arms = np.array([(row.market_number, row.arm) for row in rows], np.intp).reshape(-1, 2).T
    places, access = {row.id: place for place, row in enumerate(rows)}, access_since(connection, study_id, -1)
    crowds, sizes = np.zeros(len(rows), np.int64), []
    for person in people:
        own, theirs = access[person.id], arms == person.arm
        if own.asked is not None:
            theirs &= as_flags(own.asked, numbers.max(initial=0) + 1)[numbers]
        theirs[[places[key] for key in own.barred if key in places]] = False
        crowds += theirs
        sizes.append(int(theirs.sum()))
    with_people = study.design.arms_with_people
    live = [
        pair for pair in zip(rows, crowds.tolist(), strict=True) if pair[0].unfinished and pair[0].arm in with_people
    ]
    idle = [person for person, size in zip(people, sizes, strict=True) if not size]
    return Coverage(
        items_per_person=_span(sizes),
        people_per_item=_span([crowd for _, crowd in live]),
        asked=sum(sizes),
        answered=sum(count_answered(connection, study_id, *active).values()),
        items_without_people=_with_fewer(live, 1),
        people_without_items=[person.id for person in idle],
        notes=list(_notes(study, live, [person.pseudonym for person in idle])) if people and rows else [],
    )


def _span(counts: Sequence[int]) -> Span | None:
    return Span(fewest=min(counts), most=max(counts)) if counts else None


def _with_fewer(crowds: Sequence[tuple[Row[*tuple[Any, ...]], int]], people: int) -> list[str]:
    return list(dict.fromkeys(row.item_id for row, crowd in crowds if crowd < people))


def _notes(study: Study, crowds: Sequence[tuple[Row[*tuple[Any, ...]], int]], idle: Sequence[str]) -> Iterator[str]:
    design = study.design
    check = f" Compare the items' topics with the roster's {listing([design.match_column])} column."
    check = check if design.match_column else ""
    if unasked := _with_fewer(crowds, 1):
        where = " in some arm" if len(design.arms_with_people) > 1 else ""
        yield f"Items that nobody is asked{where}: {listing(unasked, _NAMED)}.{check}"
    wanted = design.people_per_item or 0
    if short := sorted({*_with_fewer(crowds, wanted)} - {*unasked}):
        yield f"Items with fewer than {wanted:,} people so far: {listing(short, _NAMED)}. Newcomers get these first."
    if idle:
        yield f"People with no items: {listing(idle, _NAMED)}.{'' if unasked else check}"
