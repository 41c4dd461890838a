"""Items that are added again under a known id: what differs is taken where that is safe, and is otherwise refused."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, select, update

from hybridmarket.data.words import listing, name_key
from hybridmarket.errors import Conflict
from hybridmarket.live import Transaction
from hybridmarket.live.ledger.backlog import in_batches
from hybridmarket.live.outcomes import outcome_text
from hybridmarket.models.stored import load_model
from hybridmarket.schemas import as_stored
from hybridmarket.store.tables.changes import item_changes
from hybridmarket.store.tables.studies import items
from hybridmarket.studies.items.corrections import CORRECTABLE, KnownItem, as_text, checked, known_items, make_edits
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
    revised_features: list[str]
    """Those that people see or bots read, and that now have other values."""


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
    for_bots = set(map(name_key, load_model(connection, study.model_id).features)) if study.model_id else set()
    for row_id, stored in known.items():
        each = by_name[str(stored.item_id)]
        item, words = each.item, {}
        for name in (name for name in CORRECTABLE if name in item.model_fields_set):
            if as_text(getattr(item, name)) not in no_news.get((row_id, name), {as_text(getattr(stored, name))}):
                words[name] = getattr(item, name)
        facts, revised = _other_facts(connection, stored, item, for_bots)
        if item.outcomes != stored.outcomes:
            raise _cannot_change(stored, "was added with other options or another range, which cannot change")
        if words or facts:
            found[row_id] = Difference(each, words, facts, revised)
    return found


def take_differences(transaction: Transaction, study: Study, found: Mapping[str, Difference]) -> None:
    facts, edits = [], []
    for row_id, known in known_items(transaction, found.keys()).items():
        difference = found[row_id]
        if taken := _checked_facts(known, difference):
            facts.append((row_id, taken, difference.sent.as_json() if "features" in taken else None))
        if edit := checked(known, difference.words, study, transaction.now, resent=True):
            edits.append(edit)
    _take_facts(transaction, facts)  # First, since a new date may open the item.
    make_edits(transaction, edits)


def _no_news(connection: Connection, *among: ColumnElement[bool]) -> dict[tuple[str, str], set[str]]:
    """By row and field, of those that have changed: the value that was last sent, and those that it has had since.

    Otherwise a program that sends its whole list every night would undo the corrections made in the dashboard.
    """
    found: dict[tuple[str, str], set[str]] = defaultdict(set)
    for change in connection.execute(select(item_changes).join(items).where(*among).order_by(item_changes.c.id)):
        key = change.item_row_id, change.field
        found[key] = {change.after} if change.resent else found[key] | {change.before, change.after}
    return found


def _other_facts(
    connection: Connection, stored: NewItem, sent: NewItem, for_bots: Collection[str]
) -> tuple[dict[str, Any], list[str]]:
    facts: dict[str, Any] = {}
    if sent.label is not None and sent.label != stored.label:
        facts["label"] = sent.label
    new, old = sent.picture_id, stored.picture_id
    # A program that is run again uploads the same picture again, which gives it another id.
    if new and new != old and not (old and load_picture(connection, new) == load_picture(connection, old)):
        facts["picture_id"] = new
    # A whole row is often sent, whose hidden columns fill up with the answer as time goes by.
    shown = shown_features(stored.features, stored.shown)
    revised = [
        name
        for name, value in sent.features.items()
        if value != stored.features.get(name, value) and (name in shown or name_key(name) in for_bots)
    ]
    if revised or sent.features.keys() - stored.features.keys():
        newly_shown = [name for name in sent.shown or () if name not in stored.features]
        facts |= {
            "features": sent.features,
            "shown": [name for name in sent.features if name in shown or name in newly_shown],
        }
    return facts, revised


def _checked_facts(known: KnownItem, difference: Difference) -> dict[str, Any]:
    facts, item = difference.facts, known.item
    if "label" in facts:
        outcome = outcome_text(item.outcomes, facts["label"])
        if any(market.status == "resolved" and market.outcome != outcome for market in known.markets):
            raise Conflict(
                "already_resolved", f"The item {known.named} was resolved otherwise than its label says; undo that."
            )
    if all(market.status == "pending" for market in known.markets):
        return facts
    if difference.revised_features:
        raise _cannot_change(item, f"has begun, so its features ({listing(difference.revised_features, 3)}) are fixed")
    if "picture_id" in facts:
        raise _cannot_change(item, "has begun, so its picture is fixed")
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
    if study.design.match_column and (rows := [row_id for row_id, facts, _ in values if "features" in facts]):
        share_out(transaction, study, as_new=rows)  # A feature may hold an item's topics.
    transaction.touch()
