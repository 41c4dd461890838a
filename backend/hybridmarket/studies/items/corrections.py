"""Correcting an item's words and moving its dates. Every change is kept."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, insert, select, update

from hybridmarket.data.words import listing
from hybridmarket.errors import Conflict
from hybridmarket.live import Exchange, Transaction
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.ledger.specs import UNFINISHED
from hybridmarket.live.ledger.writing.backlog import in_batches
from hybridmarket.live.ledger.writing.markets import Brief
from hybridmarket.store.tables.changes import item_changes
from hybridmarket.store.tables.studies import item_markets, items
from hybridmarket.studies.items.dates import check_dates, dates_us
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.items.schemas import Correction, ItemChange, NewItem
from hybridmarket.studies.items.stored import find_item, items_by_row, markets_of
from hybridmarket.studies.people.shares import share_out
from hybridmarket.studies.study import Study, locked

_WORDS = ("question", "description", "criteria", "links")
DATES = ("opens_at", "closes_at")
CORRECTABLE = (*_WORDS, *DATES, "topics")


@dataclass(frozen=True, slots=True)
class KnownItem:
    """An item as the holder of its study's lock finds it."""

    row_id: str
    item: NewItem
    markets: Sequence[Brief]

    @property
    def opened(self) -> bool:
        return any(market.opened_version is not None for market in self.markets)

    @property
    def named(self) -> str:
        return listing([self.item.item_id])


class Edit(NamedTuple):
    """A correction that has passed its checks, as JSON."""

    row_id: str
    changed: dict[str, Any]
    note: str
    resent: bool


def correct_item(exchange: Exchange, study_id: str, correction: Correction) -> list[ItemChange]:
    """Gives all the item's changes so far."""
    with locked(exchange, study_id) as (transaction, study):
        row_id = find_item(transaction.connection, study_id, correction.item_id)
        wanted = {name: getattr(correction, name) for name in CORRECTABLE if name in correction.model_fields_set}
        wanted = {name: value for name, value in wanted.items() if value is not None or name not in _WORDS}
        notes = [change.after for change in changes_of(transaction.connection, row_id) if change.field == "note"]
        note = "" if [correction.note] == notes[-1:] else correction.note  # A call that is sent again adds nothing.
        if edit := checked(known_items(transaction, [row_id])[row_id], wanted, study, transaction.now, note=note):
            make_edits(transaction, study, [edit])
    with exchange.database.read() as connection:
        return changes_of(connection, row_id)


def known_items(transaction: Transaction, row_ids: Collection[str]) -> dict[str, KnownItem]:
    connection, by_row = transaction.connection, defaultdict(list)
    links = select(*item_markets.c["market_id", "item_row_id"]).where(item_markets.c.item_row_id.in_(row_ids))
    row_of: dict[str, str] = dict(connection.execute(links).all())
    for market in transaction.markets.briefs(row_of):
        by_row[row_of[market.id]].append(market)
    found = items_by_row(connection, items.c.id.in_(row_ids))
    return {row_id: KnownItem(row_id, item, by_row[row_id]) for row_id, item in found.items()}


def checked(
    known: KnownItem, wanted: Mapping[str, Any], study: Study, now: datetime, *, note: str = "", resent: bool = False
) -> Edit | None:
    """None if it would change nothing."""
    item, opened, named = known.item, known.opened, known.named
    changed = {name: value for name, value in wanted.items() if value != getattr(item, name)}
    opening = changed.get("opens_at")
    if (opening or now) <= now and (opened or (opening and item.opens_at and item.opens_at <= now)):
        changed.pop("opens_at", None)  # It asks for the item's time to have come, and it has.
    if not changed and not note:
        return None
    # The registered hash covers what people were asked, so that is fixed when they can no longer answer.
    # One that was voided unopened can still get new dates, ahead of undoing that.
    only_dates = not (opened or note or changed.keys() - DATES)
    if study.closed_at or not (only_dates or any(market.status in UNFINISHED for market in known.markets)):
        what = next(iter(changed), "notes")
        raise Conflict("item_closed", f"The item {named} has closed, so its {what} can no longer change.")
    if opened and "opens_at" in changed:
        raise Conflict("item_opened", f"The item {named} has opened, so its opening date can no longer change.")
    if opened and changed.get("closes_at", True) is None:
        raise Conflict("item_opened", f"The item {named} has opened, so its closing date can be moved but not removed.")
    if moved := changed.keys() & DATES:
        check_dates(item.model_copy(update=changed), study, now, new_opening="opens_at" in moved)
    return Edit(known.row_id, changed | {name: as_text(changed[name]) for name in moved}, note, resent)


def make_edits(transaction: Transaction, study: Study, edits: list[Edit]) -> None:
    _make_edits(transaction, edits)
    if to_deal := [edit.row_id for edit in edits if "topics" in edit.changed]:
        share_out(transaction, study, as_new=to_deal)


@in_batches("correct_items", "Correcting items", halts=True)
def _make_edits(transaction: Transaction, edits: list[Any]) -> None:
    for row_id, given, note, resent in edits:
        known, moved = known_items(transaction, [row_id])[row_id], given.keys() & DATES
        changed = given | {name: datetime.fromisoformat(given[name]) if given[name] else None for name in moved}
        if "topics" in changed:  # They are no part of what people read, so nobody is told.
            _keep(transaction, row_id, known.item, {"topics": changed.pop("topics")}, while_open=False, resent=resent)
        if changed or note:
            _keep(transaction, row_id, known.item, changed, note=note, while_open=known.opened, resent=resent)
        if moved:
            dates = dates_us(known.item.model_copy(update=changed))
            transaction.schedule(markets_of(transaction.connection, row_id), *dates)
    transaction.touch()


def note_extension(transaction: Transaction, market_ids: Collection[str]) -> None:
    """The ledger has moved these markets' closing dates, and their items follow."""
    dated = [market.id for market in transaction.markets.briefs(market_ids) if market.planned_close_at_us is not None]
    extended = select(item_markets.c.item_row_id).where(item_markets.c.market_id.in_(dated)).distinct()
    _move_closing_dates(transaction, transaction.connection.scalars(extended).all())


@in_batches("move_closing_dates", "Moving closing dates")
def _move_closing_dates(transaction: Transaction, row_ids: list[str]) -> None:
    """An item's date is told to all its arms, so it moves only as far as every running market's has."""
    earliest = (
        study_markets(transaction.study_id, items.c.id, func.min(markets.c.planned_close_at))
        .where(items.c.id.in_(row_ids), markets.c.running)
        .group_by(items.c.id)
    )
    stored = items_by_row(transaction.connection, items.c.id.in_(row_ids))
    for row_id, closes_at in transaction.connection.execute(earliest.order_by(None)).all():
        if closes_at != stored[row_id].closes_at:
            _keep(transaction, row_id, stored[row_id], {"closes_at": closes_at}, while_open=True)
    transaction.touch()


def changes_of(connection: Connection, row_id: str, *conditions: ColumnElement[bool]) -> list[ItemChange]:
    query = select(item_changes).filter_by(item_row_id=row_id).where(*conditions).order_by(item_changes.c.id)
    return [ItemChange.model_validate(row) for row in connection.execute(query)]


def as_text(value: datetime | str | Iterable[str] | None) -> str:
    """As a change keeps it."""
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return value if isinstance(value, str) else "\n".join(value or ())


def _keep(
    transaction: Transaction,
    row_id: str,
    item: NewItem,
    changed: Mapping[str, Any],
    *,
    while_open: bool,
    note: str = "",
    resent: bool = False,
) -> None:
    rows = [(name, as_text(getattr(item, name)), as_text(value)) for name, value in changed.items()]
    if rows:
        transaction.connection.execute(update(items).where(items.c.id == row_id).values(changed))
    if note:
        rows.append(("note", "", note))
    shared = {"item_row_id": row_id, "changed_at": transaction.now, "while_open": while_open, "resent": resent}
    transaction.connection.execute(
        insert(item_changes),
        [shared | {"field": name, "before": before, "after": after} for name, before, after in rows],
    )
