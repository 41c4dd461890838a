"""Large tasks in progress."""

from fastapi import APIRouter

from hybridmarket.api.auth.admins import Admin
from hybridmarket.api.dependencies import Db
from hybridmarket.studies.running import tasks
from hybridmarket.studies.running.tasks import Task

router = APIRouter(tags=["studies"])


@router.get("/tasks")
def list_tasks(admin: Admin, db: Db) -> list[Task]:
    """How far each study that is in the middle of a large task has come. Other calls about it wait for the end."""
    with db.read() as connection:
        return tasks.list_tasks(connection)
