"""Correcting an item's words and moving its dates. Every change is kept."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, insert, select, update

from hybridmarket.data.words import listing
from hybridmarket.errors import Conflict
from hybridmarket.live import Exchange, Transaction
from hybridmarket.live.ledger.backlog import in_batches
from hybridmarket.live.ledger.specs import UNFINISHED
from hybridmarket.store.tables.changes import item_changes
from hybridmarket.store.tables.studies import item_markets, items
from hybridmarket.studies.items.dates import check_dates, dates_us
from hybridmarket.studies.items.schemas import Correction, ItemChange, NewItem
from hybridmarket.studies.items.stored import find_item, items_by_row, markets_of, stored_item
from hybridmarket.studies.people.shares import share_out
from hybridmarket.studies.study import Study, locked

_WORDS = ("question", "description", "criteria", "links")
_DATES = ("opens_at", "closes_at")
_FIELDS = (*_WORDS, *_DATES, "topics")


def correct_item(exchange: Exchange, study_id: str, correction: Correction) -> list[ItemChange]:
    """Gives all the item's changes so far."""
    with locked(exchange, study_id) as (transaction, study):
        connection = transaction.connection
        row_id = find_item(connection, study_id, correction.item_id)
        wanted = {name: getattr(correction, name) for name in _FIELDS if name in correction.model_fields_set}
        wanted = {name: value for name, value in wanted.items() if value is not None or name not in _WORDS}
        notes = [change.after for change in changes_of(connection, row_id) if change.field == "note"]
        note = "" if [correction.note] == notes[-1:] else correction.note  # A call that is sent again adds nothing.
        _correct(transaction, study, row_id, stored_item(connection, row_id), wanted, note=note)
        return changes_of(connection, row_id)


def correct_known(transaction: Transaction, study: Study, sent: Sequence[NewItem]) -> None:
    """Take what differs in items that are added again as corrections.

    It must differ from what was added last, or a program that sends its whole list every night would undo the
    corrections made in the dashboard.
    """
    for row_id, stored, wanted in _differences(transaction.connection, study.id, sent):
        _correct(transaction, study, row_id, stored, wanted, resent=True)


def corrected_names(connection: Connection, study_id: str, sent: Sequence[NewItem]) -> set[str]:
    """Those that `correct_known` would change. Most of a list that is sent again need not be read under the lock."""
    return {str(stored.item_id) for _, stored, _ in _differences(connection, study_id, sent)}


def _differences(
    connection: Connection, study_id: str, sent: Sequence[NewItem]
) -> Iterator[tuple[str, NewItem, dict[str, Any]]]:
    by_name = {item.item_id: item for item in reversed(sent) if item.item_id}
    among = items.c.study_id == study_id, items.c.item_id.in_(by_name)
    known = items_by_row(connection, *among)
    last_sent = _last_sent(connection, *among) if known else {}
    for row_id, stored in known.items():
        item = by_name[str(stored.item_id)]
        if (item.options or item.range) and item.outcomes != stored.outcomes:
            raise Conflict(
                "cannot_change",
                f"The item {listing([item.item_id])} was added with other options or another range, which cannot "
                "change; remove or void it, and add the new question under a new id.",
            )
        earlier = {name: _as_text(getattr(stored, name)) for name in _FIELDS} | last_sent.get(row_id, {})
        given = {name: getattr(item, name) for name in earlier if name in item.model_fields_set}
        if wanted := {name: value for name, value in given.items() if _as_text(value) != earlier[name]}:
            yield row_id, stored, wanted


def note_extension(transaction: Transaction, market_ids: Collection[str], seconds: float) -> None:
    """The ledger has moved these markets' closing dates, and their items follow."""
    dated = [market.id for market in transaction.markets.briefs(market_ids) if market.planned_close_at_us is not None]
    extended = select(item_markets.c.item_row_id).where(item_markets.c.market_id.in_(dated)).distinct()
    _move_closing_dates(transaction, [(row_id, seconds) for row_id in transaction.connection.scalars(extended)])


@in_batches("move_closing_dates", "Moving closing dates")
def _move_closing_dates(transaction: Transaction, moves: list[tuple[str, float]]) -> None:
    seconds = dict(moves)
    for row_id, item in items_by_row(transaction.connection, items.c.id.in_(seconds)).items():
        later = item.closes_at and item.closes_at + timedelta(seconds=seconds[row_id])
        _keep(transaction, row_id, item, {"closes_at": later}, while_open=True)


def changes_of(connection: Connection, row_id: str, *conditions: ColumnElement[bool]) -> list[ItemChange]:
    query = select(item_changes).filter_by(item_row_id=row_id).where(*conditions).order_by(item_changes.c.id)
    return [ItemChange.model_validate(row) for row in connection.execute(query)]


def _correct(
    transaction: Transaction,
    study: Study,
    row_id: str,
    item: NewItem,
    wanted: Mapping[str, Any],
    *,
    note: str = "",
    resent: bool = False,
) -> None:
    market_ids = markets_of(transaction.connection, row_id)
    states = [transaction.markets[key] for key in market_ids]
    opened = any(state.opened_version is not None for state in states)
    changed = {name: value for name, value in wanted.items() if value != getattr(item, name)}
    if opened and (changed.get("opens_at") or transaction.now) <= transaction.now:
        changed.pop("opens_at", None)  # It asks for the item to have opened, and it has.
    if not changed and not note:
        return
    named = listing([item.item_id])
    # The registered hash covers what people were asked, so that is fixed when they can no longer answer.
    # One that was voided unopened can still get new dates, ahead of undoing that.
    only_dates = not (opened or note or changed.keys() - _DATES)
    if study.closed_at or not (only_dates or any(state.status in UNFINISHED for state in states)):
        what = next(iter(changed), "notes")
        raise Conflict("item_closed", f"The item {named} has closed, so its {what} can no longer change.")
    if opened and "opens_at" in changed:
        raise Conflict("item_opened", f"The item {named} has opened, so its opening date can no longer change.")
    if opened and changed.get("closes_at", True) is None:
        raise Conflict("item_opened", f"The item {named} has opened, so its closing date can be moved but not removed.")
    corrected = item.model_copy(update=changed)
    if moved := changed.keys() & _DATES:
        check_dates(corrected, study, transaction.now, new_opening="opens_at" in moved)
    if "topics" in changed:  # They are no part of what people read, so nobody is told.
        _keep(transaction, row_id, item, {"topics": changed.pop("topics")}, while_open=False, resent=resent)
        share_out(transaction, study, as_new=[row_id])
    if changed or note:
        _keep(transaction, row_id, item, changed, note=note, while_open=opened, resent=resent)
    if moved:
        transaction.schedule(market_ids, *dates_us(corrected))
    transaction.touch()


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
    rows = [(name, _as_text(getattr(item, name)), _as_text(value)) for name, value in changed.items()]
    if rows:
        transaction.connection.execute(update(items).where(items.c.id == row_id).values(changed))
    if note:
        rows.append(("note", "", note))
    shared = {"item_row_id": row_id, "changed_at": transaction.now, "while_open": while_open, "resent": resent}
    transaction.connection.execute(
        insert(item_changes),
        [shared | {"field": name, "before": before, "after": after} for name, before, after in rows],
    )


def _last_sent(connection: Connection, *among: ColumnElement[bool]) -> dict[str, dict[str, str]]:
    """By item and field, of those that have changed: the value that it was added with most recently."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for change in connection.execute(select(item_changes).join(items).where(*among).order_by(item_changes.c.id)):
        if change.resent:
            found[change.item_row_id][change.field] = change.after
        elif change.field != "note":
            found[change.item_row_id].setdefault(change.field, change.before)
    return found


def _as_text(value: datetime | str | Iterable[str] | None) -> str:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return value if isinstance(value, str) else "\n".join(value or ())
