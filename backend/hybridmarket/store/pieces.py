"""Storing much without holding up other writers: a piece in each transaction, and then all of them taken up in one."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, delete, insert, select

from hybridmarket.errors import Conflict
from hybridmarket.store.database import Database, clock_us, upsert
from hybridmarket.store.tables.pieces import loose_pieces, pieces

PIECE_BYTES = 2**20
_LOOSE_US = 3600 * 1_000_000  # After this long, whoever was writing them has been killed.


@contextmanager
def written_ahead(database: Database, key: str, contents: Iterable[bytes]) -> Iterator[None]:
    """Write pieces, which are deleted again unless a transaction within the block calls `take_up` and commits."""
    with database.write() as connection:
        connection.execute(insert(loose_pieces).values(key=key, expires_at_us=clock_us(connection) + _LOOSE_US))
    try:
        for number, data in enumerate(contents):
            with database.write() as connection:
                connection.execute(insert(pieces), {"key": key, "number": number, "data": data})
        yield
    finally:
        _delete_if_loose(database, key)


def take_up(connection: Connection, key: str) -> None:
    mine = delete(loose_pieces).where(loose_pieces.c.key == key, loose_pieces.c.expires_at_us > clock_us(connection))
    if not connection.execute(mine).rowcount:
        raise Conflict("interrupted", "The server was held up while it stored this, so nothing has changed; try again.")


def let_go(connection: Connection, key: str) -> None:
    """Leave some pieces to the next `sweep`."""
    connection.execute(upsert(connection, loose_pieces).values(key=key, expires_at_us=0).on_conflict_do_nothing())


def sweep(database: Database) -> None:
    with database.read() as connection:
        expired = select(loose_pieces.c.key).where(loose_pieces.c.expires_at_us <= clock_us(connection))
        keys = connection.scalars(expired).all()
    for key in keys:
        _delete_if_loose(database, key)


def split(content: bytes) -> Iterator[bytes]:
    return (content[start : start + PIECE_BYTES] for start in range(0, len(content), PIECE_BYTES))


def joined(connection: Connection, key: str) -> bytes:
    return b"".join(connection.scalars(select(pieces.c.data).filter_by(key=key).order_by(pieces.c.number)))


def _delete_if_loose(database: Database, key: str) -> None:
    loose = select(loose_pieces.c.key).filter_by(key=key).with_for_update()
    some = select(pieces.c.number).filter_by(key=key).limit(1).correlate(None)
    while True:
        with database.write() as connection:
            if connection.scalar(loose) is None:
                return
            if not connection.execute(delete(pieces).where(pieces.c.key == key, pieces.c.number.in_(some))).rowcount:
                connection.execute(delete(loose_pieces).filter_by(key=key))
