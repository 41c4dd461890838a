"""Keeping each person's share of the items, as people come and go and items are added."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row, bindparam, case, func, null, select, update

from hybridmarket.live import Transaction
from hybridmarket.live.ledger.asked import as_flags, count_asked, from_flags, is_asked
from hybridmarket.live.ledger.changes import study_versions, taken_up_since
from hybridmarket.live.ledger.relations import markets, taken_up_and_running, totals
from hybridmarket.live.ledger.specs import UNFINISHED
from hybridmarket.live.ledger.writing.backlog import planned_ahead
from hybridmarket.store.tables.studies import item_exclusions, item_markets, items, participants, roster
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.people import dealing
from hybridmarket.studies.people.conditions import ACTIVE, ANSWERED
from hybridmarket.studies.people.dealing import Amounts, Counts, Flags, Hands
from hybridmarket.studies.people.topics import matches, topics_under
from hybridmarket.studies.study import Study, load_study

_Rows = Sequence[Row[*tuple[Any, ...]]]
_FEW_MARKETS_AND_PEOPLE = 500  # Dealing to that many takes no longer than a batch of the backlog.


@dataclass(slots=True)
class _Deal:
    """What is to change, as worked out at a `version` of the ledger."""

    version: int
    asked: dict[str, bytes] = field(default_factory=dict)
    missed_items: dict[str, int] = field(default_factory=dict)
    people_asked: dict[str, float] = field(default_factory=dict)
    """By pending market."""


def share_out(
    transaction: Transaction, study: Study, newcomers: Collection[str] = (), as_new: Collection[str] = ()
) -> None:
    """Call after any change to who takes part, or to the items. Those who have left keep what they had.

    Someone who is back for a later wave is a newcomer again. `as_new` is the rows of items that are dealt as if they
    had just been added, and so even to those who have answered.
    """
    if study.design.has_shares and not study.closed_at:
        # It comes after whatever the change has left in the backlog.
        is_small = transaction.markets.next_number() + len(transaction.access) <= _FEW_MARKETS_AND_PEOPLE
        _hand_out(transaction, (list(newcomers), list(as_new)), is_small)


def _work_out(connection: Connection, study_id: str, change: tuple[list[str], list[str]]) -> _Deal:
    study, (newcomers, as_new) = load_study(connection, study_id), map(set, change)
    deal, planned = _Deal(study_versions(connection, [study_id])[study_id].version), _planned_crowd(connection, study)
    afresh = planned is None and _list_doubles_crowd(connection, study, len(newcomers))
    for number in study.design.arms_with_people:
        arm = _Arm(connection, study, number, planned, newcomers)
        deal.missed_items |= arm.note_missed_items()
        held = arm.deal(as_new, afresh)
        deal.asked |= arm.changed_shares(held)
        deal.people_asked |= arm.changed_crowds(held)
    return deal


@planned_ahead("share_out", "Sharing out the items", _work_out)
def _hand_out(transaction: Transaction, deal: _Deal) -> None:
    connection, access, asked = transaction.connection, transaction.access, dict(deal.asked)
    if deal.version + 1 < transaction.journal.version:  # Whoever has answered an item meanwhile keeps it.
        for person, number in taken_up_since(connection, transaction.study_id, deal.version):
            if person in asked and is_asked(access[person].asked, number):
                flags = as_flags(asked[person], number + 1)
                flags[number] = True
                asked[person] = from_flags(flags)
    if deal.missed_items:
        connection.execute(
            update(participants).where(participants.c.id == bindparam("who")),
            [{"who": person, "missed_items": count} for person, count in deal.missed_items.items()],
        )
    transaction.expect(deal.people_asked)
    transaction.set_access([replace(access[person], asked=share) for person, share in asked.items()])


def take_back(transaction: Transaction, market_ids: Collection[str]) -> None:
    """Call before markets are discarded, since later ones may get their numbers."""
    numbers = [market.number for market in transaction.markets.briefs(market_ids)]

    def without(asked: bytes) -> bytes:
        flags = as_flags(asked, max(numbers, default=0) + 1)
        flags[numbers] = False
        return from_flags(flags)

    transaction.set_access([replace(one, asked=without(one.asked)) for one in transaction.access.values() if one.asked])


def _planned_crowd(connection: Connection, study: Study) -> float | None:
    """The people planned for each arm, where they come one at a time. None where a list has said who takes part."""
    design, enrolled = study.design, participants.c.created_at
    if not (design.open_link or design.prolific_code):
        invited = select(func.count(), func.count(enrolled.distinct()), func.min(enrolled))
        people, times, first = connection.execute(
            invited.where(participants.c.study_id == study.id, participants.c.source == "invited")
        ).one()
        came_by_link = select(func.count()).where(participants.c.study_id == study.id)
        if people > times or (people and (study.opens_at is None or first < study.opens_at)):
            return None
        if connection.scalar(came_by_link) != people:  # The link has been turned off, so no more will.
            return None
    return (design.seats or design.expected_participants) / len(design.arms_with_people)


def _list_doubles_crowd(connection: Connection, study: Study, newcomers: int) -> bool:
    """Then the earlier list was taken for the whole crowd in error, and its people hold twice their part or more."""
    active = select(func.count()).where(participants.c.study_id == study.id, ACTIVE)
    return bool(study.design.people_per_item) and 2 * newcomers >= connection.execute(active).scalar_one()


class _Arm:
    """One arm's active people and its items, as tables with a row for each person."""

    def __init__(
        self, connection: Connection, study: Study, number: int, planned: float | None, newcomers: Collection[str]
    ) -> None:
        self._connection, self._study_id, self._design, self._planned = connection, study.id, study.design, planned
        self._people, self._items = _people(connection, study, number), _items(connection, study, number)
        self._asked: list[bytes] = [person.asked or b"" for person in self._people]
        self._new = _flags(person.id in newcomers for person in self._people)
        self._numbers = np.array([item.market_number for item in self._items], np.intp)
        self._pending = _flags(item.status == "pending" for item in self._items)
        live = _flags(item.status in UNFINISHED for item in self._items)
        self._live = slice(None) if live.all() else live  # Picking columns out of a large table is slow.
        self._size = int(self._numbers.max(initial=0)) + 1
        self._fits = np.ones((len(self._people), len(self._items)), bool)
        self._topics: list[list[str]] = []
        if column := study.design.match_column:
            self._topics = [topics_under(column, person.details) for person in self._people]
            about = [item.topics or topics_under(column, item.features) for item in self._items]
            self._fits = matches(self._topics, about)
        self._held, self._barred = np.zeros_like(self._fits), np.zeros_like(self._fits)
        for row, asked in enumerate(self._asked):
            self._held[row] = as_flags(asked, self._size)[self._numbers]
        self._rows = {person.id: row for row, person in enumerate(self._people)}
        places = {item.row_id: place for place, item in enumerate(self._items)}
        exclusions = select(item_exclusions).join(participants).where(participants.c.study_id == study.id)
        for person, item in connection.execute(exclusions):
            if person in self._rows and item in places:
                self._barred[self._rows[person], places[item]] = True
        self._ever = np.array(list(map(count_asked, self._asked)), np.int64)
        self._over = self._ever - self._held[:, self._live].sum(axis=1)
        self._missed = np.array([person.missed_items for person in self._people], np.int64)

    def note_missed_items(self) -> dict[str, int]:
        """A newcomer starts level with their peers, or they would get every new item until they had caught up."""
        new, earlier = self._new, (self._over + self._missed)[~self._new]
        if not new.any() or not earlier.any():
            return {}
        rows, peers = np.flatnonzero(new).tolist(), np.ones((new.sum(), len(earlier)), bool)
        if self._topics:
            peers = matches([self._topics[row] for row in rows], [self._topics[row] for row in np.flatnonzero(~new)])
        usual = [np.median(earlier[alike]) if alike.any() else 0 for alike in peers]
        self._missed[rows] = np.maximum(usual - self._over[rows], 0)
        return {self._people[row].id: int(self._missed[row]) for row in rows}

    def deal(self, as_new: Collection[str], afresh: bool) -> Flags:
        """With `afresh`, people can lose any item that they have not answered."""
        held = self._held.copy()
        held[:, self._live] = self._dealt(as_new, afresh)
        return held

    def changed_shares(self, held: Flags) -> dict[str, bytes]:
        changed = {}
        for row in np.flatnonzero((held != self._held).any(axis=1)).tolist():
            flags = as_flags(self._asked[row], self._size)
            flags[self._numbers] = held[row]
            changed[self._people[row].id] = from_flags(flags)
        return changed

    def changed_crowds(self, held: Flags) -> dict[str, float]:
        if not self._pending.any():
            return {}
        pending = compress(zip(self._items, self._crowds(held & ~self._barred).tolist(), strict=True), self._pending)
        return {item.id: crowd for item, crowd in pending if crowd != item.people_asked}

    def _dealt(self, as_new: Collection[str], afresh: bool) -> Flags:
        design, held, fits = self._design, self._held[:, self._live], self._fits[:, self._live]
        running = ~self._pending[self._live]
        opened = running & _flags(item.row_id not in as_new for item in self._items)[self._live]
        answered = _flags(person.answered for person in self._people)
        looked = answered | _flags(person.joined_at is not None for person in self._people)
        # Nobody reads a question before it opens, so until then it can go to someone else.
        staying = np.zeros_like(opened) if afresh else opened
        fixed = looked[:, None] & staying
        if (running & ~staying).any():
            fixed |= self._taken_up()[:, self._live]
        hands = Hands(
            held,
            fits,
            opened,
            fixed,
            answered=answered & ~self._new,
            finished=_flags(person.finished_at is not None for person in self._people),
        )
        if not (design.people_per_item or design.items_per_person):
            # Exclusions are left aside: a gap in what matches would mark an item's author in the export.
            return dealing.all_that_fit(hands)
        barred = self._barred[:, self._live]
        hands = replace(hands, held=held & ~barred, fits=fits & ~barred)
        # The arm is not in the seed, so arms of one size get the same shares, and differ by design and not by luck.
        chance = np.random.default_rng([design.seed or 0, *held.shape, int(self._ever.sum())])
        if design.people_per_item:
            turnout = len(self._people) / self._planned if self._planned else 1
            earlier, empty = self._over + self._missed, (self._ever == 0) | self._new
            dealt = dealing.per_item(hands, design.people_per_item, turnout, earlier, empty, chance)
        else:
            dealt = dealing.per_person(hands, self._entitled() - self._over, chance)
        return dealt | (held & barred)

    def _taken_up(self) -> Flags:
        taken, places = np.zeros_like(self._fits), {item.id: place for place, item in enumerate(self._items)}
        for person, market_id in self._connection.execute(taken_up_and_running(self._study_id)):
            if person in self._rows and market_id in places:
                taken[self._rows[person], places[market_id]] = True
        return taken

    def _entitled(self) -> Counts:
        """`items_per_person` of the items that the study opened with, and as large a part of those added since."""
        wanted, late = self._design.items_per_person or 0, _flags(item.added_late for item in self._items)
        enrolled = np.array([person.created_at.timestamp() for person in self._people])
        closed = np.array([item.closed_at.timestamp() if item.closed_at else np.inf for item in self._items])
        first, theirs = (self._fits & ~late).sum(axis=1), (self._fits & (enrolled[:, None] <= closed)).sum(axis=1)
        # Each rounds up at a point of their own, or one new item would go to everybody and the next to nobody.
        phases = (np.arange(len(enrolled)) + 0.5) / len(enrolled)
        grown = np.floor(wanted * theirs / np.maximum(first, 1) + phases).astype(np.int64)
        return np.where(first > wanted, np.maximum(grown, wanted), wanted)

    def _crowds(self, held: Flags) -> Amounts:
        """For each item, the people who will be asked it, with those who are still to come."""
        asked: Amounts = np.maximum(held.sum(axis=0), 1.0)
        here = len(self._people)
        if self._planned is None or here >= self._planned:
            return asked
        design = self._design
        crowds = self._planned * (self._fits.mean(axis=0) if here else np.ones(len(self._items)))
        if design.people_per_item:
            crowds = np.minimum(crowds, design.people_per_item)
        elif design.items_per_person:
            first = _flags(not item.added_late for item in self._items)
            choice = (self._fits & first).sum(axis=1).mean() if here else first.sum()
            crowds *= min(1, design.items_per_person / max(choice, 1))
        return np.maximum(asked, crowds)


def _flags(values: Iterable[object]) -> Flags:
    return np.fromiter(values, bool)


def _people(connection: Connection, study: Study, arm: int) -> _Rows:
    person = participants.c
    query = (
        select(*person["id", "created_at", "joined_at", "finished_at", "missed_items"], ANSWERED.label("answered"))
        .add_columns(totals.c.asked, roster.c.details if study.design.match_column else null())
        .outerjoin_from(participants, roster)
        .join(totals, totals.c.participant_id == person.id)
        .where(person.study_id == study.id, person.arm == arm, ACTIVE)
    )
    return connection.execute(query.order_by(person.number)).all()


def _items(connection: Connection, study: Study, arm: int) -> _Rows:
    """A standing panel's closed items are many, and only a number of items for each person depends on them."""
    query = study_markets(study.id, *markets.c["id", "market_number", "status", "closed_at", "people_asked"])
    query = query.add_columns(items.c.id.label("row_id"), items.c.added_late, *_topic_columns(study.design))
    query = query.where(item_markets.c.arm == arm)
    return connection.execute(query if study.design.items_per_person else query.where(markets.c.unfinished)).all()


def _topic_columns(design: Design) -> tuple[Any, ...]:
    """An item with no topics of its own may have them in a feature that is named as the roster's column is."""
    features = case((items.c.topics.is_(None), items.c.features), else_=null()).label("features")
    return (items.c.topics, features) if design.match_column else ()
