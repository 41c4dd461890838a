import sqlite3
from contextlib import closing

import pytest

from hybridmarket.errors import Refusal
from hybridmarket.store import Database, backups, sqlite_url
from tests.support.live import Node


@pytest.fixture
def backup(tmp_path):
    with closing(Database(sqlite_url(tmp_path / "source"))) as source:
        source.migrate()
        Node(source).launch().send("ada", id="first", shares=100, probability=0.7, rationale="Naïve 🙂")
        backups.back_up(source, tmp_path / "backup")
        with pytest.raises(Refusal, match="already exists"):
            backups.back_up(source, tmp_path / "backup")
    return tmp_path / "backup"


def test_a_backup_moves_a_running_study_to_either_database(backup, database):
    with backups.readable(backup) as source:
        backups.restore(database, source)
    node = Node(database)
    assert node.send("ada", id="first", shares=100).holding.orders == 1
    assert node.send("ada").holding.yes == 110
    assert node.faults() == []


def test_only_its_owner_can_read_a_backup_or_any_file_of_a_database_in_an_open_folder(backup, tmp_path):
    folder = tmp_path / "open"
    folder.mkdir(mode=0o755)
    with closing(Database(sqlite_url(folder))) as database, backups.readable(backup) as source:
        backups.restore(database, source)
        files = [backup, source.file.parent, *(file for file in folder.iterdir() if file.stat().st_size)]
        assert {file.name for file in files} > {"hybridmarket.db", "hybridmarket.db-wal"}
        assert [file for file in files if file.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: b"a,b\n1,2\n", lambda data: data[: len(data) // 2]])
def test_a_damaged_backup_is_refused(backup, damage):
    backup.write_bytes(damage(backup.read_bytes()))
    with pytest.raises(Refusal, match="not a hybridmarket backup"), backups.readable(backup):
        pass


def test_a_backup_from_a_newer_version_is_refused(backup):
    with closing(sqlite3.connect(backup)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refusal, match="newer version"), backups.readable(backup):
        pass
