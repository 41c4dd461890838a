"""What all of an export's files start from: one snapshot of the database, and people's names in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, exists, select

from hybridmarket.live.ledger.relations import has_answered, has_position, markets
from hybridmarket.store.tables.studies import participants
from hybridmarket.studies.export.layout import Version
from hybridmarket.studies.study import Study

Rows = Iterator[tuple[object, ...]]


@dataclass(frozen=True, slots=True)
class Lines:
    """Rows that are CSV already, but for their line ends. All text in them must have been through `text_cell`.

    It is for the files with a row for each order, where looking at every cell would take most of an export's time.
    """

    lines: Iterator[str]


def took_part(person: ColumnElement[str], market_id: ColumnElement[str]) -> ColumnElement[bool]:
    return has_answered(person, market_id) | has_position(person, market_id)


def export_version(connection: Connection, study_id: str) -> Version:
    began_without = exists().where(markets.c.study_id == study_id, markets.c.forecast_afterwards)
    return 1 if connection.scalar(select(began_without)) else 2


class Snapshot:
    def __init__(self, connection: Connection, study: Study, *, free_text: bool) -> None:
        self._connection, self._study, self._free_text = connection, study, free_text
        self.version = export_version(connection, study.id)
        self._arms = [arm.name for arm in study.design.arms]
        people = connection.execute(select(participants).filter_by(study_id=study.id)).all()
        self._names = {person.id: study.export_name(person.id) for person in people}
        self._people = sorted(people, key=lambda person: self._names[person.id])  # Never in the roster's order.
        self._withdrawn = {person.id for person in self._people if person.standing == "withdrawn"}

    def _stream(self, query: Select[*tuple[Any, ...]]) -> Iterator[Any]:
        yield from self._connection.execute(query.execution_options(yield_per=1_000))
