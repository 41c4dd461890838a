"""Migrating takes longer than most tests, so it is done once, and they start from copies."""

import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

from hybridmarket.store import Database, sqlite_url


@cache
def _empty_tables():
    with tempfile.TemporaryDirectory() as folder:
        with closing(Database(sqlite_url(Path(folder)))) as database:
            database.migrate()
        return database.file.read_bytes()


def copy_tables(database):
    """Give a SQLite database that does not exist yet its tables."""
    if database.file and not database.file.exists():
        database.file.parent.mkdir(parents=True, exist_ok=True)
        database.file.write_bytes(_empty_tables())
