"""Designing a study and running it."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from hybridmarket.api.auth.admins import Admin, ReadingAdmin
from hybridmarket.api.dependencies import Config, Db, Live
from hybridmarket.api.downloads import attachment
from hybridmarket.api.paging import Paged
from hybridmarket.engine import Preset
from hybridmarket.studies.design import editing, launch
from hybridmarket.studies.design.influence import influence
from hybridmarket.studies.design.power import items_for_arms
from hybridmarket.studies.design.requests import (
    ArmInfluence,
    CreatedStudy,
    ItemsNeeded,
    NewStudy,
    Rehearsal,
    StudyFromFile,
)
from hybridmarket.studies.design.schemas import PANEL_FIELDS, Design, DesignFile, Rules
from hybridmarket.studies.running import control, overview
from hybridmarket.studies.running.schemas import Extension, Opening, StudyDetail, StudyPage
from hybridmarket.studies.study import load_study

router = APIRouter(tags=["studies"])


@router.post("/studies")
def create_study(admin: Admin, live: Live, body: NewStudy) -> CreatedStudy:
    """A draft, with one market for each item in each arm."""
    return launch.create_study(live, body)


@router.get("/studies")
def list_studies(admin: Admin, db: Db, page: Paged) -> StudyPage:
    with db.read() as connection:
        return overview.list_studies(connection, page)


@router.post("/studies/from-file")
def create_study_from_file(admin: Admin, live: Live, body: StudyFromFile) -> CreatedStudy:
    design = body.file.design
    return launch.create_from(live, design.model_copy(update={"model_id": body.model_id or design.model_id}))


@router.get("/studies/{study_id}")
def get_study(admin: Admin, db: Db, settings: Config, study_id: str) -> StudyDetail:
    with db.read() as connection:
        study = overview.describe_study(connection, study_id, settings.address)
    if not admin.scope.read_only:
        return study
    # These would let a reader join the study or claim its pay, and go on working once the token is revoked.
    design = study.design.model_copy(update=dict.fromkeys(PANEL_FIELDS))
    return study.model_copy(update={"design": design, "open_link": None, "prolific_link": None, "projector_link": ""})


@router.put("/studies/{study_id}")
def change_study(admin: Admin, db: Db, live: Live, settings: Config, study_id: str, body: Design) -> StudyDetail:
    """Replace the design. Once the study has been opened, its markets' settings are fixed."""
    editing.change_design(live, study_id, body)
    return get_study(admin, db, settings, study_id)


@router.delete("/studies/{study_id}", status_code=204)
def delete_study(admin: Admin, live: Live, study_id: str) -> None:
    """Delete it with its ledgers, participants and payments."""
    editing.delete_study(live, study_id)


@router.get("/studies/{study_id}/design")
def download_design(admin: Admin, db: Db, study_id: str, response: Response) -> DesignFile:
    with db.read() as connection:
        design = load_study(connection, study_id).design
    response.headers.update(attachment(f"{design.name}.design.json"))
    return DesignFile(design=design)


@router.post("/studies/{study_id}/clone")
def clone_study(admin: Admin, live: Live, study_id: str) -> CreatedStudy:
    return launch.clone_study(live, study_id)


@router.post("/studies/{study_id}/rehearse")
def rehearse_study(admin: Admin, live: Live, study_id: str, body: Rehearsal | None = None) -> CreatedStudy:
    """Open a separate, sped-up copy with simulated people."""
    return launch.rehearse(live, study_id, body or Rehearsal())


@router.post("/studies/{study_id}/open")
def open_study(
    admin: Admin, db: Db, live: Live, settings: Config, study_id: str, body: Opening | None = None
) -> StudyDetail:
    """Returns once the first round's markets have opened, or once the opening is scheduled."""
    control.open_study(live, study_id, body.at if body else None)
    return get_study(admin, db, settings, study_id)


@router.post("/studies/{study_id}/pause")
def pause_study(admin: Admin, db: Db, live: Live, settings: Config, study_id: str) -> StudyDetail:
    control.pause_study(live, study_id)
    return get_study(admin, db, settings, study_id)


@router.post("/studies/{study_id}/resume")
def resume_study(admin: Admin, db: Db, live: Live, settings: Config, study_id: str) -> StudyDetail:
    control.resume_study(live, study_id)
    return get_study(admin, db, settings, study_id)


@router.post("/studies/{study_id}/extend")
def extend_study(admin: Admin, db: Db, live: Live, settings: Config, study_id: str, body: Extension) -> StudyDetail:
    control.extend_study(live, study_id, body.seconds)
    return get_study(admin, db, settings, study_id)


@router.post("/studies/{study_id}/close")
def close_study(admin: Admin, db: Db, live: Live, settings: Config, study_id: str) -> StudyDetail:
    """Returns after every open market's closing call. Markets that have not opened become void."""
    control.close_study(live, study_id)
    return get_study(admin, db, settings, study_id)


@router.get("/designs/defaults")
def default_design(admin: Admin, preset: Preset = "balanced") -> Design:
    """A design with every rule at its preset's value."""
    design = Design(name="New study", preset=preset)
    rules = design.shared_settings().model_dump(include=set(Rules.model_fields))
    return design.model_copy(update={"rules": Rules(**rules)})


@router.post("/designs/reach")
def design_reach(admin: ReadingAdmin, db: Db, body: Design) -> list[ArmInfluence]:
    """How far one person, and all people, can move a price in each arm."""
    with db.read() as connection:
        return influence(connection, body)


@router.post("/designs/items-needed")
def design_items_needed(
    admin: ReadingAdmin, body: Design, difference: Annotated[float, Query(ge=0.001, le=0.25)] = 0.03
) -> list[ItemsNeeded]:
    """How many items it takes to find this difference in Brier score between the first arm and each other one."""
    return items_for_arms(body, difference)
