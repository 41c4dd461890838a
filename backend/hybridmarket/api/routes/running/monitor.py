"""Watching studies as they run: their people and large tasks from the dashboard, and their markets on a projector."""

from typing import Annotated

from fastapi import APIRouter, Header

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Config, Db, Live
from hybridmarket.studies.people.coverage import Coverage, coverage
from hybridmarket.studies.running import tasks
from hybridmarket.studies.running.control import announce
from hybridmarket.studies.running.monitor import monitor
from hybridmarket.studies.running.projector import project
from hybridmarket.studies.running.projector_schemas import Projection
from hybridmarket.studies.running.schemas import Monitor, NewAnnouncement
from hybridmarket.studies.running.tasks import Task

router = APIRouter(tags=["monitor"])


@router.get("/studies/{study_id}/monitor")
def get_monitor(admin: Admin, db: Db, study_id: str) -> Monitor:
    with db.read() as connection:
        return monitor(connection, study_id)


@router.post("/studies/{study_id}/announcements", status_code=204)
def send_announcement(admin: Admin, live: Live, study_id: str, body: NewAnnouncement) -> None:
    announce(live, study_id, body.text)


@router.get("/projector/{study_id}")
def get_projection(
    db: Db, settings: Config, study_id: str, x_projector_key: Annotated[str, Header()] = ""
) -> Projection:
    """Open to whoever has the study's projector key, so the room's computer needs no admin's session."""
    with db.read() as connection:
        return project(connection, study_id, x_projector_key, settings.address)


@router.get("/studies/{study_id}/coverage")
def get_coverage(admin: Admin, db: Db, study_id: str) -> Coverage:
    """How the items are shared out, with the items that nobody is asked and the people who have none."""
    with db.read() as connection:
        return coverage(connection, study_id)


@router.get("/tasks")
def list_tasks(admin: Admin, db: Db) -> list[Task]:
    """How far each study that is in the middle of a large task has come. Other calls about it wait for the end."""
    with db.read() as connection:
        return tasks.list_tasks(connection)
