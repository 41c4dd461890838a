"""Changing a study's design, and deleting a study."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, delete, exists, insert, select

from hybridmarket.errors import Conflict
from hybridmarket.live import Exchange, Transaction
from hybridmarket.live.ledger.specs import RUNNING
from hybridmarket.outbound.language_models.stored import require_language_models
from hybridmarket.store.tables.studies import item_exclusions, items, participants, studies
from hybridmarket.studies.design.launch import complete, keep_consent_form
from hybridmarket.studies.design.schemas import Design, PaymentRules
from hybridmarket.studies.items.adding import AppraisedItem, appraise, store_items
from hybridmarket.studies.items.stored import find_item, item_ids, stored_items
from hybridmarket.studies.payments.rules import check_currency, with_pay_rules
from hybridmarket.studies.people.completion import note_ending
from hybridmarket.studies.people.participant import update_access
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
    with locked(exchange, study_id) as (transaction, study):
        check_currency(transaction.connection, study_id, design.payments.currency)
        note_ending(transaction, study)
        if _check_change(transaction.connection, study, design):
            _rebuild(transaction, study, design, appraised)
        update_study(transaction.connection, study_id, design=design.model_dump(mode="json"), model_id=design.model_id)
        keep_consent_form(transaction.connection, study_id, design)
        update_access(transaction, design, participants.c.study_id == study_id)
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


def _rebuild(transaction: Transaction, study: Study, design: Design, appraised: Sequence[AppraisedItem]) -> None:
    connection, in_study = transaction.connection, items.c.study_id == study.id
    if set(item_ids(connection, study.id)) != {each.item.item_id for each in appraised}:
        raise Conflict("study_changed", "Someone changed this study's items just now; try again.")
    excluded = connection.execute(
        select(item_exclusions.c.participant_id, items.c.item_id).join(items).where(in_study)
    ).all()
    connection.execute(delete(items).where(in_study))
    take_back(transaction, list(transaction.markets))
    transaction.discard(list(transaction.markets))
    store_items(transaction, replace(study, design=design), appraised)
    for participant_id, name in excluded:
        row = {"participant_id": participant_id, "item_row_id": find_item(connection, study.id, name)}
        connection.execute(insert(item_exclusions).values(row))


def delete_study(exchange: Exchange, study_id: str) -> None:
    with locked(exchange, study_id) as (transaction, study):
        if not study.rehearsal_of and any(market.status in RUNNING for market in transaction.markets.values()):
            raise Conflict("study_running", "This study has open markets; close it before deleting it.")
        transaction.connection.execute(delete(studies).where(studies.c.id == study_id))
        transaction.delete()
