"""Changing a study's design, and deleting a study."""

from dataclasses import replace

from sqlalchemy import Connection, delete, exists, insert, select

from hybridmarket.errors import Conflict
from hybridmarket.live import Exchange, Transaction
from hybridmarket.live.ledger.specs import RUNNING
from hybridmarket.live.ledger.writing.backlog import in_batches
from hybridmarket.outbound.language_models.stored import require_language_models
from hybridmarket.store.bulk import delete_some
from hybridmarket.store.tables import whole_schema
from hybridmarket.store.tables.studies import item_exclusions, items, participants, studies
from hybridmarket.studies.design.launch import complete, keep_consent_form
from hybridmarket.studies.design.schemas import Design, PaymentRules
from hybridmarket.studies.items.adding import appraise
from hybridmarket.studies.items.stored import find_item, stored_items
from hybridmarket.studies.items.storing import Plan, planned, store_items
from hybridmarket.studies.payments.rules import check_currency, with_pay_rules
from hybridmarket.studies.people.completion import note_ending
from hybridmarket.studies.people.participant import update_many
from hybridmarket.studies.people.shares import share_out, take_back
from hybridmarket.studies.study import Study, load_study, locked, update_study


def change_design(exchange: Exchange, study_id: str, design: Design) -> None:
    """A draft's markets are built again, under new ids, when a setting of theirs changes."""
    with exchange.database.read() as connection:
        before = load_study(connection, study_id)
        if design.seed is None:
            design = design.model_copy(update={"seed": before.design.seed})
        design = with_pay_rules(complete(connection, design), before)
        rebuilt = _check_change(connection, before, design)
        require_language_models(connection, set(design.language_models) - set(before.design.language_models))
        appraised = appraise(connection, design, stored_items(connection, study_id)) if rebuilt else []
    with (
        planned(exchange.database, design, before.engine_version, appraised) as plan,
        locked(exchange, study_id) as (transaction, study),
    ):
        connection = transaction.connection
        check_currency(connection, study_id, design.payments.currency)
        note_ending(transaction, study)
        rebuilt = _check_change(connection, study, design)
        update_study(connection, study_id, design=design.model_dump(mode="json"), model_id=design.model_id)
        keep_consent_form(connection, study_id, design)
        if rebuilt:
            _rebuild(transaction, replace(study, design=design), plan)
        update_many(transaction, connection.scalars(select(participants.c.id).filter_by(study_id=study_id)).all())
        share_out(transaction, replace(study, design=design))
        transaction.touch()


def change_payments(exchange: Exchange, study_id: str, rules: PaymentRules) -> PaymentRules:
    with exchange.database.read() as connection:
        design = load_study(connection, study_id).design
    change_design(exchange, study_id, design.model_copy(update={"payments": rules}))
    with exchange.database.read() as connection:
        return load_study(connection, study_id).design.payments


def _check_change(connection: Connection, study: Study, design: Design) -> bool:
    """Whether the markets must be built again."""
    changes = design.changes_from(study.design)
    if changes and study.opens_at:
        raise Conflict("study_opened", f"The study has been opened, so '{changes[0]}' can no longer change.")
    if connection.scalar(select(exists().where(participants.c.study_id == study.id))):
        if design.arms_with_people != study.design.arms_with_people or "seed" in changes:
            raise Conflict(
                "people_assigned", "People have been assigned by this study's arms and seed; clone it instead."
            )
        asked = [name.replace("_", " ") for name in ("entry_questions", "practice_questions") if name in changes]
        if asked and connection.scalar(
            select(exists().where(participants.c.study_id == study.id, participants.c.joined_at.is_not(None)))
        ):
            raise Conflict("people_joined", f"People have joined, so the {asked[0]} can no longer change.")
    return bool(changes)


def _rebuild(transaction: Transaction, study: Study, plan: Plan) -> None:
    connection, in_study = transaction.connection, items.c.study_id == study.id
    row_ids = dict(connection.execute(select(items.c.item_id, items.c.id).where(in_study)).all())
    if row_ids.keys() != set(plan.names):
        raise Conflict("study_changed", "Someone changed this study's items just now; try again.")
    excluded = select(item_exclusions.c.participant_id, items.c.item_id).join(items).where(in_study)
    exclusions, market_ids = list(map(tuple, connection.execute(excluded))), list(transaction.markets)
    take_back(transaction, market_ids)
    _delete_items(transaction, list(row_ids.values()))
    transaction.discard(market_ids)
    store_items(transaction, study, plan, afresh=True)
    _exclude(transaction, exclusions)


@in_batches("delete_items", "Removing items")
def _delete_items(transaction: Transaction, row_ids: list[str]) -> None:
    transaction.connection.execute(delete(items).where(items.c.id.in_(row_ids)))


@in_batches("exclude", "Keeping exclusions")
def _exclude(transaction: Transaction, exclusions: list[tuple[str, str]]) -> None:
    for participant_id, name in exclusions:
        row_id = find_item(transaction.connection, transaction.study_id, name)
        transaction.connection.execute(
            insert(item_exclusions).values(participant_id=participant_id, item_row_id=row_id)
        )


def delete_study(exchange: Exchange, study_id: str) -> None:
    with locked(exchange, study_id) as (transaction, study):
        if not study.rehearsal_of and transaction.markets.any_having(*RUNNING):
            raise Conflict("study_running", "This study has open markets; close it before deleting it.")
        _delete_study(transaction, [None])
        transaction.delete()


@in_batches("delete_study", "Deleting a study", halts=True)
def _delete_study(transaction: Transaction, _: list[None]) -> bool:
    """Its row would take all the others with it, but in one long statement."""
    connection, study_id = transaction.connection, transaction.study_id
    for table in reversed(whole_schema().sorted_tables):
        for key in table.foreign_keys:
            cascades = key.references(studies) and key.ondelete == "CASCADE"
            if cascades and delete_some(connection, table, key.parent == study_id):
                return True
    connection.execute(delete(studies).where(studies.c.id == study_id))
    return False
