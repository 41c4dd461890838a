"""Connections and transactions. Whatever differs between SQLite and PostgreSQL is in this file."""

import re
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, inspect, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from hybridmarket.errors import Conflict, Refusal

# A wheel carries the migrations inside the package; a checkout has them at its top.
_PACKAGE = Path(__file__).resolve().parents[1]
MIGRATIONS = next(p for p in (_PACKAGE / "migrations", _PACKAGE.parents[1] / "migrations") if p.is_dir())

WAIT_SECONDS = 30
_MIGRATION_LOCK = 0x68796272

# On macOS a plain fsync leaves a commit in the drive's cache; elsewhere fullfsync changes nothing.
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",
    "foreign_keys=ON",
    "secure_delete=ON",
    "journal_size_limit=67108864",
)
# A group of orders dirties pages all over the indexes. With these, it is neither spilled before its commit nor
# copied out of the log after every other one.
_WRITER_PRAGMAS = (*_PRAGMAS, "cache_size=-32768", "wal_autocheckpoint=4000")
_SEVERAL_HOSTS = re.compile(r"(postgres[\w+]*://(?:[^@]*@)?+)([^/?]*,[^/?]*)(.*)")


def sqlite_url(data_dir: Path) -> str:
    """The address of the database that lives in a data folder."""
    return URL.create("sqlite", database=str(data_dir.resolve() / "hybridmarket.db")).render_as_string()


class Database:
    """A SQLite file or a PostgreSQL database. Nothing connects until it is first used."""

    def __init__(self, url: str | URL) -> None:
        self.url = _parse(url)
        self.file = Path(self.url.database or "") if self.url.drivername == "sqlite" else None
        self._write_lock: Engine | None = None
        self._turnstile = threading.Lock()
        if self.file:
            # Before 3.51.3, SQLite can lose a commit that meets another connection's checkpoint ("the WAL-reset
            # bug"). A checkpoint follows a commit once SQLite's own write lock is free again, so writers in all
            # processes also hold the lock of this empty file, until both are over.
            lock_url = self.url.set(database=f"{self.file}.write-lock")
            self._write_lock = _sqlite(
                lock_url, "BEGIN EXCLUSIVE", ["journal_mode=MEMORY"], pool_size=1, max_overflow=0
            )
            self._writer = _sqlite(self.url, "BEGIN IMMEDIATE", _WRITER_PRAGMAS, pool_size=1, max_overflow=0)
            self._reader = _sqlite(self.url, "BEGIN", [*_PRAGMAS, "query_only=ON"], pool_size=8, max_overflow=-1)
        else:
            self._writer = _postgresql(self.url, "READ COMMITTED", idle_seconds=WAIT_SECONDS)
            self._reader = _postgresql(self.url, "REPEATABLE READ", idle_seconds=0)

    def __str__(self) -> str:
        return str(self.file or f"{self.url.host or self.url.query.get('host', '')}/{self.url.database}")

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot. It neither waits for writers nor holds them up."""
        with self._reader.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, on disk when the block ends. Never nest two: SQLite has one writer."""
        with self._turn(self._write_lock) if self._write_lock else nullcontext(), self._writer.begin() as connection:
            yield connection

    @contextmanager
    def _turn(self, write_lock: Engine) -> Iterator[None]:
        # Whoever is next holds the turnstile, so a thread that commits again and again cannot keep others waiting.
        if not self._turnstile.acquire(timeout=WAIT_SECONDS):
            raise PoolTimeout("Other writers have kept the database busy.")
        try:
            lock = write_lock.connect()
        finally:
            self._turnstile.release()
        with lock:
            lock.begin()
            yield

    def exists(self) -> bool:
        """Whether it has our tables. Asking creates nothing."""
        if self.file and not self.file.exists():
            return False
        with self.read() as connection:
            return inspect(connection).has_table("studies")

    def migrate(self) -> None:
        """Create the tables, or bring them up to this version."""
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        if self.file:
            self.file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.file.touch(mode=0o600)
        with self.explaining_failures(), self.write() as connection:
            if not self.file:  # Nodes that start together take turns.
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise Conflict(
                    "newer_database", "This database was written by a newer version of hybridmarket."
                ) from error

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Keep a second server off a SQLite file. The lock ends with the process, however that ends."""
        if not self.file:
            yield
            return
        with closing(sqlite3.connect(f"{self.file}.lock", timeout=0, check_same_thread=False)) as lock:
            try:
                lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise Conflict(
                    "already_serving",
                    f"Another server is using {self.file.parent}; stop it, or use PostgreSQL to run several.",
                ) from None
            yield

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        """For a command that cannot go on without the database: its errors become one sentence."""
        try:
            yield
        except DBAPIError as error:
            cause = str(error.orig).splitlines()[0].rstrip(".")
            raise Refusal("database_unusable", f"The database at {self} cannot be used: {cause}.") from None

    def close(self) -> None:
        self._reader.dispose()
        self._writer.dispose()
        if self._write_lock:
            self._write_lock.dispose()


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def clock_us(connection: Connection) -> int:
    """Microseconds since 1970, on the one clock that all nodes share."""
    if connection.dialect.name == "sqlite":
        return time.time_ns() // 1000
    return int(connection.exec_driver_sql("SELECT extract(epoch FROM clock_timestamp()) * 1e6").scalar_one())


def bound_stalls(connection: Connection, seconds: float) -> None:
    """Have the database end this transaction if its node falls silent, so that its locks pass to others."""
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{seconds}s'")


def _parse(address: str | URL) -> URL:
    try:
        url = _with_hosts(*found.groups()) if (found := _SEVERAL_HOSTS.match(str(address))) else make_url(address)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise Refusal("bad_database_url", "The database address must be sqlite:///FILE or postgresql://USER@HOST/DATABASE.")


def _with_hosts(before: str, hosts: str, after: str) -> URL:
    """PostgreSQL's `@one:5432,two:5432/`, which SQLAlchemy takes only as parameters. Standbys are passed over."""
    places = [make_url(f"postgresql://{host}") for host in hosts.split(",")]
    url = make_url(before + after)
    listed = {
        "host": ",".join(place.host or "" for place in places),
        "port": ",".join(str(place.port or "") for place in places),
    }
    return url.set(query={"target_session_attrs": "read-write", **url.query, **listed})


def _sqlite(url: URL, begin: str, pragmas: Sequence[str], **pool: int) -> Engine:
    engine = create_engine(
        url, connect_args={"timeout": WAIT_SECONDS}, pool_timeout=WAIT_SECONDS, hide_parameters=True, **pool
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # The driver's own BEGIN comes too late to lock or to snapshot.
        connection.executescript("".join(f"PRAGMA {pragma};" for pragma in pragmas))

    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    return engine


def _postgresql(url: URL, isolation: str, idle_seconds: int) -> Engine:
    """Nothing outlasts a transaction, since a pooler such as PgBouncer may give the next one another session."""
    engine = create_engine(
        url.set(query={"connect_timeout": "5", **url.query}),
        connect_args={"prepare_threshold": None},
        pool_size=8,
        max_overflow=12,
        pool_timeout=WAIT_SECONDS,
        pool_pre_ping=True,
        hide_parameters=True,
        isolation_level=isolation,
    )
    bounds = (
        f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'; SET LOCAL idle_in_transaction_session_timeout = '{idle_seconds}s'"
    )
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(bounds))
    return engine
