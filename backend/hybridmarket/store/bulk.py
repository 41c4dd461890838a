"""Statements over many rows at once, for the paths where a round trip a row would set the pace."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from operator import itemgetter
from typing import Any, Self

from pydantic_core import to_json
from sqlalchemy import Column, ColumnElement, Connection, Row, Table, delete, select, tuple_
from sqlalchemy.dialects import postgresql

from hybridmarket.store.tables import Packed

Values = tuple[Any, ...]
AnyRow = Row[*Values]

# Few sizes, so that SQLite parses each statement once.
_SQLITE_CHUNKS = (256, 64, 16, 4, 1)
_DELETED_AT_ONCE = 500


class Bulk:
    """SQL in which `{rows}` stands for a table of the given rows, named `given`, with `column1`, `column2`...

    `executemany` would give up the interpreter at every row, and then wait for it behind the event loop.
    """

    def __init__(self, sql: str, *columns: Column[Any]) -> None:
        self.sql = sql
        self.columns = columns
        self._packed = [(place, each.type) for place, each in enumerate(columns) if isinstance(each.type, Packed)]

    @classmethod
    def insert(cls, table: Table, names: Sequence[str], *, updating: Collection[str] = ()) -> Self:
        """Insert rows. With `updating`, one whose key exists has those columns replaced instead."""
        sql = f"INSERT INTO {table.name} ({_quoted(names)}) SELECT * FROM {{rows}} WHERE true"
        if updating:
            changes = ", ".join(f'"{name}" = excluded."{name}"' for name in updating)
            sql += f" ON CONFLICT ({_quoted(table.primary_key.columns.keys())}) DO UPDATE SET {changes}"
        return cls(sql, *(table.c[name] for name in names))

    @classmethod
    def update(cls, table: Table, key: str, names: Sequence[str]) -> Self:
        """Update the rows whose `key` is each given row's first value."""
        changes = ", ".join(f'"{name}" = column{number}' for number, name in enumerate(names, start=2))
        sql = f"UPDATE {table.name} SET {changes} FROM {{rows}} WHERE {key} = column1"
        return cls(sql, *(table.c[name] for name in (key, *names)))

    def run(self, connection: Connection, rows: Sequence[Values]) -> list[AnyRow]:
        found: list[AnyRow] = []
        if not rows:
            return found
        for place, packed in self._packed:
            if any(map(itemgetter(place), rows)):
                pack, dialect = packed.process_bind_param, connection.dialect
                rows = [(*row[:place], pack(row[place], dialect), *row[place + 1 :]) for row in rows]
        for source, values in self._sources(connection, rows):
            result = connection.exec_driver_sql(self.sql.format(rows=source), values)
            if result.returns_rows:
                found += result.all()
        return found

    def _sources(self, connection: Connection, rows: Sequence[Values]) -> Iterator[tuple[str, Values]]:
        if connection.dialect.name == "sqlite":
            start = 0
            for size in _SQLITE_CHUNKS:
                while len(rows) - start >= size:
                    yield _values(size, len(self.columns)), tuple(chain(*rows[start : start + size]))
                    start += size
        else:
            # As one JSON text, since the driver takes longer over arrays than the engine over the orders in them.
            # The limit only tells the planner how many rows there are.
            source = f"(SELECT {self._from_json} FROM jsonb_array_elements(%s::jsonb) AS one LIMIT %s) AS given"
            yield source, (to_json(rows, bytes_mode="hex", inf_nan_mode="strings").decode(), len(rows))

    @cached_property
    def _from_json(self) -> str:
        fields = []
        for place, column in enumerate(self.columns):
            # Without its length, since a cast to VARCHAR(n) would cut a longer value short in silence.
            kind, text = column.type.compile(postgresql.dialect()).split("(")[0], f"one ->> {place}"  # type: ignore[no-untyped-call]
            value = f"decode({text}, 'hex')" if kind == "BYTEA" else f"({text})::{kind}"
            fields.append(f"{value} AS column{place + 1}")
        return ", ".join(fields)


def delete_some(connection: Connection, table: Table, which: ColumnElement[bool]) -> bool:
    """Delete no more rows than take a moment. Gives whether more may be left."""
    key = table.primary_key.columns
    some = select(*key).where(which).limit(_DELETED_AT_ONCE).correlate(None)
    return connection.execute(delete(table).where(tuple_(*key).in_(some))).rowcount == _DELETED_AT_ONCE


@cache
def _values(rows: int, columns: int) -> str:
    row = f"({','.join('?' * columns)})"
    return f"(VALUES {','.join([row] * rows)}) AS given"


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
