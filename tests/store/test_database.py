import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import BigInteger, Boolean, Column, Double, LargeBinary, Text, func, insert, literal, select
from sqlalchemy.exc import OperationalError

from hybridmarket.errors import Refusal
from hybridmarket.store import Database, sqlite_url
from hybridmarket.store.bulk import Bulk
from hybridmarket.store.tables import UtcDateTime, whole_schema
from hybridmarket.store.tables.ledger import study_locks
from tests.support.ports import free_port
from tests.support.waiting import wait_for

COUNT = select(func.count()).select_from(study_locks)


def test_the_migrations_build_exactly_the_tables(database):
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), whole_schema()) == []


def test_nodes_may_start_together(postgres):
    url = postgres.new_database(from_template=False)
    migrate = "import sys; from hybridmarket.store import Database; Database(sys.argv[1]).migrate()"
    nodes = [subprocess.Popen([sys.executable, "-c", migrate, url]) for _ in range(2)]
    assert [node.wait() for node in nodes] == [0, 0]


def test_a_reader_keeps_one_snapshot(database):
    with database.read() as reader:
        assert reader.scalar(COUNT) == 0
        with database.write() as writer:
            writer.execute(insert(study_locks).values(study_id="s", epoch="e"))
        assert reader.scalar(COUNT) == 0
    with database.read() as reader:
        assert reader.scalar(COUNT) == 1


def test_an_instant_survives_its_time_zone(database):
    instant = datetime(2030, 3, 31, 2, 30, tzinfo=timezone(timedelta(hours=2)))
    with database.read() as connection:
        assert connection.scalar(select(literal(instant, UtcDateTime))) == instant


@pytest.mark.parametrize("count", [0, 1, 341, 600])
def test_bulk_statements_take_any_number_of_rows(database, count):
    save = Bulk.insert(study_locks, ["study_id", "epoch", "due_at_us"], updating=["due_at_us"])
    rows = [(f"s{n}", "100% 'odd' {text}", None) for n in range(count)]
    with database.write() as connection:
        save.run(connection, rows)
        save.run(connection, [(key, "ignored", 2**40) for key, *_ in rows[::2]])
        stored = connection.execute(select(study_locks.c.study_id, study_locks.c.epoch, study_locks.c.due_at_us))
        assert set(stored) == {(key, text, None if n % 2 else 2**40) for n, (key, text, _) in enumerate(rows)}


def test_bulk_statements_keep_every_bit_of_a_value(database):
    types = Text, Double, BigInteger, LargeBinary, Boolean
    echo = Bulk("SELECT * FROM {rows}", *(Column("", kind) for kind in types))
    rows = [
        ('"null" \\u0000 %s {} \n é 🙂', 0.1 + 0.2, 2**63 - 1, bytes(range(256)), True),
        ("", 5e-324, -(2**63), b"", False),
        ("1", math.inf, 0, None, None),
        (None, None, None, b"\\x00", True),
    ]
    with database.read() as connection:
        assert list(map(tuple, echo.run(connection, rows))) == rows


@pytest.mark.parametrize("url", ["", "mysql://host/db", "sqlite://", "postgresql://user:secret@host:port/db"])
def test_an_address_that_cannot_work_is_refused(url):
    with pytest.raises(Refusal, match="must be sqlite"):
        Database(url)


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    file = tmp_path / "notes.txt"
    file.write_text("Some notes. " * 100)
    with pytest.raises(Refusal, match=r"notes\.txt cannot be used: file is not a database"):
        Database(f"sqlite:///{file}").migrate()
    assert file.read_text() == "Some notes. " * 100


def test_no_other_writer_starts_until_a_commit_and_its_checkpoint_are_over(tmp_path, monkeypatch):
    monkeypatch.setattr("hybridmarket.store.database.WAIT_SECONDS", 0.01)
    with closing(Database(sqlite_url(tmp_path))) as one, closing(Database(sqlite_url(tmp_path))) as other:
        one.migrate()
        with one.write() as connection:
            connection.connection.commit()  # SQLite's own lock is now free, as it is during a checkpoint.
            with pytest.raises(OperationalError, match="locked"), other.write():
                pass
        with other.write() as connection:
            assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
        with pytest.raises(OperationalError, match="readonly"), other.read() as connection:
            connection.execute(insert(study_locks).values(study_id="s", epoch="e"))


def test_a_writer_that_commits_again_and_again_lets_a_waiting_one_in(tmp_path):
    def write(name):
        with database.write():
            turns.append(name)

    with closing(Database(sqlite_url(tmp_path))) as database, ThreadPoolExecutor(1) as other:
        turns = []
        with database.write():
            waiter = other.submit(write, "waiting")
            wait_for(database._turnstile.locked)
        write("again")
        waiter.result()
    assert turns == ["waiting", "again"]


def shown(url, *names):
    with closing(Database(url)) as database, database.write() as connection:
        return [connection.exec_driver_sql(f"SHOW {name}").scalar() for name in names]


def test_postgresql_gets_the_users_options_beside_ours(postgres, monkeypatch):
    url = postgres.new_database()
    assert shown(f"{url}?options=-c%20search_path%3Dmine", "search_path", "lock_timeout") == ["mine", "30s"]
    monkeypatch.setenv("PGOPTIONS", "-c search_path=theirs")
    assert shown(url, "search_path") == ["theirs"]


def test_the_first_of_several_postgresql_hosts_that_answers_is_used(postgres):
    url = postgres.new_database().replace("postgres@", f"postgres:a,b/c@127.0.0.1:{free_port()},")
    assert shown(f"{url}?application_name=ours", "port", "application_name") == [str(postgres.port), "ours"]
