"""Making a study: from a design, as a copy or a rehearsal of another; and changing or deleting one."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, delete, exists, insert, select

from hybridmarket.errors import Conflict, Refusal
from hybridmarket.live import Exchange, Floor
from hybridmarket.live.specs import RUNNING
from hybridmarket.store import new_id, upsert
from hybridmarket.store.models import load_model
from hybridmarket.store.tables.studies import consent_forms, item_exclusions, items, participants, studies
from hybridmarket.store.tokens import new_token
from hybridmarket.studies.admin_schemas import CreatedStudy, NewItem, NewStudy, Rehearsal
from hybridmarket.studies.control import open_study
from hybridmarket.studies.dataset_items import items_from_dataset
from hybridmarket.studies.design import Design
from hybridmarket.studies.items import AppraisedItem, appraise, find_item, store_items, stored_items
from hybridmarket.studies.participant import reseat
from hybridmarket.studies.study import Study, load_study, locked, update_study

# A join code gets typed in from a projector, so it has no look-alike characters.
_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_SHORTEST_REHEARSAL_SECONDS = 2


def create_study(exchange: Exchange, wanted: NewStudy) -> CreatedStudy:
    with exchange.database.read() as connection:
        design = complete(connection, Design(**wanted.model_dump(exclude={"markets", "from_dataset"})))
        from_table = items_from_dataset(connection, design, wanted.from_dataset) if wanted.from_dataset else []
    return create_from(exchange, design, [*wanted.markets, *from_table])


def create_from(
    exchange: Exchange, design: Design, new: Sequence[NewItem] = (), rehearsal_of: str | None = None
) -> CreatedStudy:
    with exchange.database.read() as connection:
        design = complete(connection, design)
        appraised = appraise(connection, design, new)
    study_id = new_id()
    with exchange.floor(study_id) as floor:
        floor.connection.execute(
            insert(studies).values(
                id=study_id,
                model_id=design.model_id,
                design=design.model_dump(mode="json"),
                join_code="".join(secrets.choice(_CODE_LETTERS) for _ in range(10)),
                secret=new_token(),
                rehearsal_of=rehearsal_of,
                created_at=floor.now,
            )
        )
        _keep_consent_form(floor.connection, study_id, design)
        markets = store_items(floor, load_study(floor.connection, study_id), appraised)
    return CreatedStudy(id=study_id, markets=markets)


def complete(connection: Connection, design: Design) -> Design:
    """The design with its preset and seed filled in. Refuses one whose markets could not run."""
    model = load_model(connection, design.model_id) if design.model_id is not None else None
    preset = design.preset or (model.preset if model else "balanced")
    if model and model.preset == "paper" and preset != "paper":
        raise Refusal("wrong_preset", "This model's ellipsoid bots can only trade under the paper preset.")
    seed = secrets.randbelow(2**32) if design.seed is None else design.seed
    design = design.model_copy(update={"preset": preset, "seed": seed})
    for number, arm in enumerate(design.arms):
        settings = design.market_settings(number)
        if arm.people and design.price_view(number) == "hidden" and not settings.autopilot:
            raise Refusal("needs_autopilot", "People who cannot see the price need the autopilot to trade for them.")
    return design


def clone_study(exchange: Exchange, study_id: str) -> CreatedStudy:
    """The same design and items as a draft, with nobody in it."""
    with exchange.database.read() as connection:
        design, copied = load_study(connection, study_id).design, stored_items(connection, study_id)
    # A completion code belongs to one study on Prolific.
    changes = {"name": f"{design.name[:190]} (copy)", "prolific_code": None}
    return create_from(exchange, design.model_copy(update=changes), copied)


def rehearse(exchange: Exchange, study_id: str, rehearsal: Rehearsal) -> CreatedStudy:
    """Open a sped-up copy with simulated people. It is a study of its own, so the real one's data stays clean."""
    with exchange.database.read() as connection:
        design, copied = load_study(connection, study_id).design, stored_items(connection, study_id)
    if not copied:
        raise Conflict("no_items", "This study has no items to rehearse.")

    def faster(seconds: float) -> float:
        return max(seconds / rehearsal.speed, min(seconds, _SHORTEST_REHEARSAL_SECONDS))

    arms = [
        a.model_copy(update={"duration_seconds": faster(a.duration_seconds)}) if a.duration_seconds else a
        for a in design.arms
    ]
    changes = {
        "name": f"{design.name[:185]} (rehearsal)",
        "duration_seconds": faster(design.duration_seconds),
        "arms": arms,
        "simulated_people": rehearsal.people,
        "resolve_at_close": True,
        "close_when_all_answered": False,
        "ongoing": False,
        "open_link": False,
        "prolific_code": None,
    }
    created = create_from(exchange, design.model_copy(update=changes), copied, rehearsal_of=study_id)
    open_study(exchange, created.id)
    return created


def change_design(exchange: Exchange, study_id: str, design: Design) -> None:
    """A draft's markets are built again, under new ids, when a setting of theirs changes."""
    with exchange.database.read() as connection:
        before = load_study(connection, study_id)
        if design.seed is None:
            design = design.model_copy(update={"seed": before.design.seed})
        design = complete(connection, design)
        rebuilt = _check_change(connection, before, design)
        appraised = appraise(connection, design, stored_items(connection, study_id)) if rebuilt else []
    with locked(exchange, study_id) as (floor, study):
        if _check_change(floor.connection, study, design):
            _rebuild(floor, study, design, appraised)
        update_study(floor.connection, study_id, design=design.model_dump(mode="json"), model_id=design.model_id)
        _keep_consent_form(floor.connection, study_id, design)
        reseat(floor, design, participants.c.study_id == study_id)
        floor.touch()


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
        if "practice_questions" in changes and connection.scalar(
            select(exists().where(participants.c.study_id == study.id, participants.c.joined_at.is_not(None)))
        ):
            raise Conflict("people_joined", "People have joined, so the practice questions can no longer change.")
    return bool(changes)


def _rebuild(floor: Floor, study: Study, design: Design, appraised: Sequence[AppraisedItem]) -> None:
    connection, in_study = floor.connection, items.c.study_id == study.id
    if set(connection.scalars(select(items.c.name).where(in_study))) != {each.item.item_id for each in appraised}:
        raise Conflict("study_changed", "Someone changed this study's items just now; try again.")
    excluded = connection.execute(
        select(item_exclusions.c.participant_id, items.c.name).join(items).where(in_study)
    ).all()
    connection.execute(delete(items).where(in_study))
    floor.discard(list(floor.markets))
    store_items(floor, replace(study, design=design), appraised)
    for participant_id, name in excluded:
        row = {"participant_id": participant_id, "item_id": find_item(connection, study.id, name)}
        connection.execute(insert(item_exclusions).values(row))


def _keep_consent_form(connection: Connection, study_id: str, design: Design) -> None:
    if design.consent:
        form = {"study_id": study_id, "version": design.consent_version, "text": design.consent}
        connection.execute(upsert(connection, consent_forms).values(form).on_conflict_do_nothing())


def delete_study(exchange: Exchange, study_id: str) -> None:
    with locked(exchange, study_id) as (floor, study):
        if not study.rehearsal_of and any(market.status in RUNNING for market in floor.markets.values()):
            raise Conflict("study_running", "This study has open markets; close it before deleting it.")
        floor.connection.execute(delete(studies).where(studies.c.id == study_id))
        floor.delete()
