"""Items that are added again under a known id: what differs is taken where that is safe, and is otherwise kept."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, select, update

from hybridmarket.data.words import listing
from hybridmarket.errors import Conflict
from hybridmarket.live import Transaction
from hybridmarket.live.ledger.specs import UNFINISHED
from hybridmarket.live.ledger.writing.backlog import in_batches
from hybridmarket.live.outcomes import outcome_text
from hybridmarket.schemas import as_stored
from hybridmarket.store.tables.changes import item_changes
from hybridmarket.store.tables.studies import items
from hybridmarket.studies.items.corrections import (
    CORRECTABLE,
    DATES,
    KnownItem,
    as_text,
    checked,
    known_items,
    make_edits,
)
from hybridmarket.studies.items.pictures import load_picture
from hybridmarket.studies.items.schemas import NewItem
from hybridmarket.studies.items.showing import shown_features
from hybridmarket.studies.items.stored import items_by_row, markets_of
from hybridmarket.studies.items.storing import AppraisedItem, give_bots
from hybridmarket.studies.people.shares import share_out
from hybridmarket.studies.study import Study, load_study


@dataclass(frozen=True, slots=True)
class Difference:
    sent: AppraisedItem
    words: dict[str, Any]
    """And dates: those fields that a correction can change."""
    facts: dict[str, Any]
    """Its `label`, `picture_id` and `features`, where they differ."""
    views: list[str]
    """Which of `forecasts` and `reasons` differ. Sources revise their views by a call of their own."""


def with_known_outcomes(connection: Connection, study_id: str, sent: Sequence[NewItem]) -> list[NewItem]:
    """A known item that leaves out its options or its range keeps its own, whatever the model's are by now."""
    unsaid = [item.item_id for item in sent if item.item_id and not (item.options or item.range)]
    query = select(*items.c["item_id", "options", "range"]).filter_by(study_id=study_id)
    rows = connection.execute(query.where(items.c.item_id.in_(unsaid)))
    known = {row.item_id: as_stored(NewItem, row._asdict()) for row in rows if row.options or row.range}

    def completed(item: NewItem) -> NewItem:
        stored = None if item.options or item.range else known.get(item.item_id)
        return item.model_copy(update={"options": stored.options, "range": stored.range}) if stored else item

    return list(map(completed, sent))


def differences(connection: Connection, study: Study, sent: Sequence[AppraisedItem]) -> dict[str, Difference]:
    """By row. Most of a list that is sent again is as it was, and need not be read under the lock."""
    by_name = {each.item.item_id: each for each in reversed(sent) if each.item.item_id}
    among = items.c.study_id == study.id, items.c.item_id.in_(by_name)
    if not (known := items_by_row(connection, *among)):
        return {}
    no_news, found = _no_news(connection, *among), {}
    for row_id, stored in known.items():
        each = by_name[str(stored.item_id)]
        item, words = each.item, {}
        for name in (name for name in CORRECTABLE if name in item.model_fields_set):
            if as_text(getattr(item, name)) not in no_news.get((row_id, name), {as_text(getattr(stored, name))}):
                words[name] = getattr(item, name)
        facts = _other_facts(connection, stored, item)
        views = [name for name in ("forecasts", "reasons") if _has_news(getattr(item, name), getattr(stored, name))]
        if item.outcomes != stored.outcomes:
            raise _cannot_change(stored, "was added with other options or another range, which cannot change")
        if words or facts or views:
            found[row_id] = Difference(each, words, facts, views)
    return found


def take_differences(
    transaction: Transaction, study: Study, found: Mapping[str, Difference], *, refuse_clashes: bool
) -> dict[str, list[str]]:
    """Gives, by `item_id`, the fields that were kept as they were. A known item must not hold up a feed's new ones."""
    facts, edits, kept = [], [], {}
    for row_id, known in known_items(transaction, found.keys()).items():
        difference = found[row_id]
        if taken := _checked_facts(known, difference.facts):
            facts.append((row_id, taken, difference.sent.as_json() if "features" in taken else None))
        words = difference.words
        if refuse_clashes and "picture_id" in difference.facts.keys() - taken.keys():
            raise _cannot_change(known.item, "has begun, so its picture is fixed")
        if not (refuse_clashes or any(market.status in UNFINISHED for market in known.markets)):
            words = {name: value for name, value in words.items() if name in DATES and not known.opened}
        if edit := checked(known, words, study, transaction.now, resent=True):
            edits.append(edit)
        left = {*difference.words, *difference.facts, *difference.views} - {*words, *taken, "shown"}
        kept[str(known.item.item_id)] = sorted(left)
    _take_facts(transaction, facts)  # First, since a new date may open the item.
    if study.design.match_column and (rows := [row_id for row_id, taken, _ in facts if "features" in taken]):
        share_out(transaction, study, as_new=rows)  # A feature may hold an item's topics.
    make_edits(transaction, study, edits)
    return kept


def _no_news(connection: Connection, *among: ColumnElement[bool]) -> dict[tuple[str, str], set[str]]:
    """By row and field, of those that have changed: the value that was last sent, and those that it has had since.

    Otherwise a program that sends its whole list every night would undo the corrections made in the dashboard.
    """
    found: dict[tuple[str, str], set[str]] = defaultdict(set)
    for change in connection.execute(select(item_changes).join(items).where(*among).order_by(item_changes.c.id)):
        key = change.item_row_id, change.field
        found[key] = {change.after} if change.resent else found[key] | {change.before, change.after}
    return found


def _has_news(sent: Mapping[str, object], stored: Mapping[str, object]) -> bool:
    return not sent.items() <= stored.items()


def _other_facts(connection: Connection, stored: NewItem, sent: NewItem) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    if sent.label is not None and sent.label != stored.label:
        facts["label"] = sent.label
    new, old = sent.picture_id, stored.picture_id
    # A program that is run again uploads the same picture again, which gives it another id.
    if new and new != old and not (old and load_picture(connection, new) == load_picture(connection, old)):
        facts["picture_id"] = new
    if _has_news(sent.features, stored.features):
        shown = shown_features(stored.features, stored.shown)
        newly_shown = [name for name in sent.shown or () if name not in stored.features]
        facts |= {
            "features": sent.features,
            "shown": [name for name in sent.features if name in shown or name in newly_shown],
        }
    return facts


def _checked_facts(known: KnownItem, facts: dict[str, Any]) -> dict[str, Any]:
    """Those that can still be taken."""
    if "label" in facts:
        outcome = outcome_text(known.item.outcomes, facts["label"])
        if any(market.status == "resolved" and market.outcome != outcome for market in known.markets):
            raise Conflict(
                "already_resolved", f"The item {known.named} was resolved otherwise than its label says; undo that."
            )
    if all(market.status == "pending" for market in known.markets):
        return facts
    return {name: value for name, value in facts.items() if name == "label"}


def _cannot_change(item: NewItem, why: str) -> Conflict:
    named = listing([item.item_id])
    return Conflict("cannot_change", f"The item {named} {why}; send it as it was, or ask anew under a new id.")


@in_batches("take_facts", "Correcting items", halts=True)
def _take_facts(transaction: Transaction, values: list[Any]) -> None:
    connection = transaction.connection
    study = load_study(connection, transaction.study_id)
    for row_id, facts, appraised in values:
        connection.execute(update(items).filter_by(id=row_id).values(facts))
        if "label" in facts and study.design.resolve_at_close:
            transaction.relabel(markets_of(connection, row_id), facts["label"])
        if appraised and (each := AppraisedItem.from_json(appraised)).bots:
            give_bots(transaction, study.design, row_id, each)
    transaction.touch()
