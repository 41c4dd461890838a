"""Giving a study another model, for the markets that have yet to open."""

from typing import Any

from sqlalchemy import Connection, insert, select, update

from hybridmarket.errors import Conflict, Refusal
from hybridmarket.live import Exchange, Transaction
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.ledger.writing.backlog import in_batches, prepared
from hybridmarket.models.stored import load_model
from hybridmarket.store.paging import Page, count_rows
from hybridmarket.store.tables.models import models
from hybridmarket.store.tables.sources import model_changes
from hybridmarket.store.tables.studies import items
from hybridmarket.studies.design.launch import complete
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.items.adding import appraise
from hybridmarket.studies.items.asking import model_for
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.items.stored import markets_of, stored_items
from hybridmarket.studies.items.storing import AppraisedItem, give_bots
from hybridmarket.studies.learning.outcomes import count_outcomes
from hybridmarket.studies.learning.schemas import ModelChange
from hybridmarket.studies.study import Study, load_study, locked, update_study


def change_model(exchange: Exchange, study_id: str, model_id: str, retraining: int | None = None) -> None:
    """`retraining` is the change that made the model. Without one, it is a change by hand."""
    with exchange.database.read() as connection:
        before = load_study(connection, study_id)
        if before.model_id == model_id:
            return
        design = complete(connection, before.design.model_copy(update={"model_id": model_id}))
        _require_same_question(connection, before, model_id)
        waiting = _appraise_waiting(connection, study_id, design, retrained=retraining is not None)
    with prepared(exchange.database, waiting) as values, locked(exchange, study_id) as (transaction, study):
        study.require_not_closed()
        connection = transaction.connection
        if study.design.changes_from(before.design):
            raise Conflict("study_changed", "Someone changed this study's design just now; try again.")
        if retraining is None:
            note_change(transaction, study, model_id, "by_hand")
        else:
            mine = update(model_changes).filter_by(id=retraining, previous_model_id=study.model_id)
            if not connection.execute(mine.values(status="adopted")).rowcount:
                raise Conflict("study_changed", "The study was given another model in the meantime.")
        design = study.design.model_copy(update={"model_id": model_id})
        update_study(connection, study_id, design=design.model_dump(mode="json"), model_id=model_id)
        _give_bots(transaction, values)
        transaction.touch()
    with exchange.database.read() as connection:
        added_meanwhile = _appraise_waiting(connection, study_id, design, retrained=retraining is not None)
    if added_meanwhile:
        with prepared(exchange.database, added_meanwhile) as values, locked(exchange, study_id) as (transaction, study):
            if not study.design.changes_from(design):
                _give_bots(transaction, values)


def note_change(transaction: Transaction, study: Study, model_id: str, status: str) -> None:
    outcomes = count_outcomes(transaction.connection, study.id)
    row = {"study_id": study.id, "model_id": model_id, "previous_model_id": study.model_id, "outcomes": outcomes}
    transaction.connection.execute(insert(model_changes).values(**row, status=status, created_at=transaction.now))


def list_changes(connection: Connection, study_id: str, page: Page) -> tuple[list[ModelChange], int]:
    """A page of them, newest first, and how many there are."""
    query = (
        select(model_changes, models.c.name.label("model_name"))
        .outerjoin(models, models.c.id == model_changes.c.model_id)
        .where(model_changes.c.study_id == load_study(connection, study_id).id)
    )
    rows = connection.execute(page.of(query.order_by(model_changes.c.id.desc())))
    return [ModelChange.model_validate(row) for row in rows], count_rows(connection, query)


def _require_same_question(connection: Connection, study: Study, model_id: str) -> None:
    model = load_model(connection, model_id)
    asked = load_model(connection, study.model_id).outcomes if study.model_id else model.outcomes
    if model_for(model, asked) is None:
        raise _other_question()


def _other_question() -> Refusal:
    return Refusal("wrong_model", "This model answers another kind of question than the study asks, or other options.")


def _appraise_waiting(
    connection: Connection, study_id: str, design: Design, *, retrained: bool
) -> list[dict[str, Any]]:
    """The items that another model has, and that have not opened in any arm."""
    begun = set(connection.scalars(study_markets(study_id, items.c.item_id).where(markets.c.status != "pending")))
    stored = stored_items(connection, study_id)
    waiting = [item for item in stored if item.item_id not in begun and item.model_id != design.model_id]
    if retrained:  # It learned from items that have ended, so one that waits is at most the twin of such a one.
        waiting = [item.model_copy(update={"model_id": design.model_id}) for item in waiting]
    appraised = appraise(connection, design, waiting)
    if any(each.item.outcomes != item.outcomes for each, item in zip(appraised, waiting, strict=True)):
        raise _other_question()
    return [each.as_json() for each in appraised if each.bots]


@in_batches("give_bots", "Changing the bots")
def _give_bots(transaction: Transaction, appraised: list[dict[str, Any]]) -> None:
    connection = transaction.connection
    design = load_study(connection, transaction.study_id).design
    for each in map(AppraisedItem.from_json, appraised):
        this = select(items.c.id, items.c.shown).filter_by(study_id=transaction.study_id, item_id=each.item.item_id)
        row = connection.execute(this).first()
        states = [transaction.state(key) for key in markets_of(connection, row.id)] if row else []
        if row and each.bots and all(state.status == "pending" for state in states):
            give_bots(transaction, design, row.id, each)
            # The new model's table may show that a column gives the answer away.
            shown = [name for name in each.item.shown or () if row.shown is None or name in row.shown]
            connection.execute(update(items).filter_by(id=row.id).values(shown=shown))
