"""What a worker makes for the server. In a thread these would hold Python's lock, and so delay live orders."""

from typing import IO

from hybridmarket.store import Database
from hybridmarket.studies.export.writing import hash_to_register, write_export
from hybridmarket.studies.running.tasks import read_between_tasks
from hybridmarket.studies.study import load_study


def export(database: Database, out: IO[bytes], study_id: str, *, free_text: bool) -> None:
    with read_between_tasks(database, study_id) as connection:
        write_export(connection, load_study(connection, study_id), out, free_text=free_text)


def registration(database: Database, study_id: str) -> str:
    with read_between_tasks(database, study_id) as connection:
        return hash_to_register(connection, load_study(connection, study_id))
