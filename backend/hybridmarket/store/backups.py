"""Backups. Whichever database is in use, a backup is one SQLite file with all of its tables."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, Table, bindparam, delete, func, insert, select, update
from sqlalchemy.exc import DatabaseError

from hybridmarket.errors import Conflict, Refusal
from hybridmarket.store.database import Database, upsert
from hybridmarket.store.tables import whole_schema
from hybridmarket.store.tables.accounts import admins, audit_log, credentials, nodes
from hybridmarket.store.tables.events import event_counters
from hybridmarket.store.tables.ledger import study_locks
from hybridmarket.store.tables.mail import mailboxes, mailed_links
from hybridmarket.store.tables.outbox import webhooks
from hybridmarket.store.tables.sources import language_models
from hybridmarket.store.tables.studies import participants
from hybridmarket.store.tokens import new_id

Progress = Callable[[float], None]

_ROWS_AT_ONCE = 2000
_BLOBS_AT_ONCE = 4


def back_up(database: Database, file: Path, progress: Progress = lambda _: None) -> None:
    """Copy one moment of the database, while its servers carry on. The file appears only when it is whole."""
    if file.exists():
        raise Conflict("file_exists", f"{file} already exists; choose another name.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, "backup")
        with closing(_in_file(draft)) as copy:
            copy.migrate()
            with database.read() as source, copy.write() as target:
                _copy(source, target, whole_schema().sorted_tables, progress)
        draft.rename(file)


@contextmanager
def readable(file: Path) -> Iterator[Database]:
    """A checked copy of a backup, brought up to this version. The file itself is left as it is."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(file, Path(folder, "backup")))
        with closing(_in_file(copy)) as backup:
            if not _sound(backup):
                raise Refusal("bad_backup", f"{file} is not a hybridmarket backup, or is damaged.")
            backup.migrate()
            yield backup


def restore(
    database: Database,
    backup: Database,
    progress: Progress = lambda _: None,
    keeping: Callable[[Connection], AbstractContextManager[object]] = nullcontext,
) -> bool:
    """Replace the data, in one transaction. Running servers drop their sockets and go on.

    Who may get in is not turned back, or revoked tokens and links would work again, and nor are language
    models' keys or who has unsubscribed. False if the backup is of another database, so that this one cannot know
    what was revoked.
    `keeping` is entered before the data is replaced and left after it, within the transaction.
    """
    database.migrate()
    tables = whole_schema().sorted_tables
    with backup.read() as source, database.write() as target, ExitStack() as stack:
        if not database.file:
            names = ", ".join(f'"{table.name}"' for table in tables)
            target.exec_driver_sql(f"LOCK TABLE study_locks, {names} IN EXCLUSIVE MODE")
        stack.enter_context(keeping(target))
        related = _share_an_admin(source, target)
        kept = {nodes, admins, credentials, audit_log, language_models} if related else {nodes}
        links = target.execute(select(participants.c.id.label("who"), participants.c.token_digest)).mappings().all()
        mail = {table: target.execute(select(table)).mappings().all() for table in (mailboxes, mailed_links)}
        tables = [table for table in tables if table not in kept]
        with _keeping_webhooks_and_event_numbers(target):
            for table in reversed(tables):
                target.execute(delete(table))
            _copy(source, target, tables, progress)
        if links:
            target.execute(update(participants).where(participants.c.id == bindparam("who")), list(map(dict, links)))
        both = {link["who"] for link in links}.intersection(target.scalars(select(participants.c.id)))
        for table, rows in mail.items() if both else ():
            target.execute(delete(table).where(table.c.participant_id == bindparam("who")), [{"who": w} for w in both])
            if theirs := [dict(row) for row in rows if row["participant_id"] in both]:
                target.execute(insert(table), theirs)
        if not related:
            target.execute(delete(credentials).where(credentials.c.kind != "token"))
        target.execute(update(study_locks).values(epoch=new_id()))
        for table in tables:
            if not database.file and (serial := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, serial.name)
                target.execute(select(func.setval(sequence, func.max(serial))))
    return related


@contextmanager
def _keeping_webhooks_and_event_numbers(target: Connection) -> Iterator[None]:
    """A deleted webhook must not be called again, and a reader would skip an event whose number they had seen."""
    known = set(target.scalars(select(study_locks.c.study_id)))
    hooks, counters = (target.execute(select(table)).mappings().all() for table in (webhooks, event_counters))
    yield
    both = known.intersection(target.scalars(select(study_locks.c.study_id)))
    target.execute(delete(webhooks).where(webhooks.c.study_id.in_(both)))
    if rows := [dict(row) for row in hooks if row["study_id"] in both]:
        target.execute(insert(webhooks), rows)
    if rows := [dict(row) for row in counters if row["study_id"] in both]:
        add = upsert(target, event_counters)
        higher = add.excluded.seq > event_counters.c.seq
        raised = add.on_conflict_do_update(index_elements=["study_id"], set_={"seq": add.excluded.seq}, where=higher)
        target.execute(raised, rows)


def _share_an_admin(one: Connection, other: Connection) -> bool:
    """A database's first server adds the operator, who is never removed, so its backups always do."""
    added = select(admins.c.id, admins.c.created_at)
    return not set(one.execute(added)).isdisjoint(other.execute(added))


def _in_file(file: Path) -> Database:
    return Database(URL.create("sqlite", database=str(file)))


def _sound(backup: Database) -> bool:
    with suppress(DatabaseError), backup.read() as connection:
        return backup.exists() and connection.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
    return False


def _copy(source: Connection, target: Connection, tables: Sequence[Table], progress: Progress) -> None:
    total = sum(source.scalar(select(func.count()).select_from(table)) or 0 for table in tables)
    done = 0
    for table in tables:
        # A row of datasets or models can be many megabytes; those of the ledger are small.
        large = any(column.type.python_type is bytes for column in table.c) and table.name != "entries"
        rows = select(table).execution_options(yield_per=_BLOBS_AT_ONCE if large else _ROWS_AT_ONCE)
        for page in source.execute(rows).mappings().partitions():
            target.execute(insert(table), [dict(row) for row in page])
            done += len(page)
            progress(done / total)
