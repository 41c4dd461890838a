"""What has changed in a study since a version. Every node follows the store in this way."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, Table, func, select

from hybridmarket.store.bulk import AnyRow
from hybridmarket.store.tables.ledger import answers, markets, positions, study_locks, traders

Versions = dict[str, dict[str, int]]
"""By person and market, the version of the last change."""


def study_versions(connection: Connection, study_ids: Collection[str]) -> dict[str, AnyRow]:
    """Each study's `version`, `epoch` and `starts_at_us`."""
    found = connection.execute(select(study_locks).where(study_locks.c.study_id.in_(study_ids)))
    return {row.study_id: row for row in found}


def results_version(connection: Connection, study_id: str) -> tuple[object, ...]:
    """It changes only with a resolution, an undoing, or a change in who takes part."""
    epoch = select(study_locks.c.epoch).filter_by(study_id=study_id).scalar_subquery()
    access = select(func.max(traders.c.version)).filter_by(study_id=study_id).scalar_subquery()
    query = select(func.count(), func.max(markets.c.version), epoch, access)
    return tuple(connection.execute(query.where(markets.c.study_id == study_id, markets.c.status == "resolved")).one())


def new_answers(connection: Connection, market_ids: Collection[str], since: int) -> Versions:
    return _newer(connection, answers, market_ids, since)


def new_positions(connection: Connection, market_ids: Collection[str], since: int) -> Versions:
    return _newer(connection, positions, market_ids, since)


def taken_up_since(connection: Connection, study_id: str, since: int) -> list[tuple[str, int]]:
    """Each person whose answer or position has changed, with the number of that market."""
    changed = select(markets.c.id, markets.c.number).where(markets.c.study_id == study_id, markets.c.version > since)
    numbers = dict(connection.execute(changed).all())
    found = (_newer(connection, table, numbers, since) for table in (answers, positions))
    return [(person, numbers[key]) for each in found for person, keys in each.items() for key in keys]


def _newer(connection: Connection, table: Table, market_ids: Collection[str], since: int) -> Versions:
    found: Versions = defaultdict(dict)
    if market_ids:
        # In few rows: the driver gives up the interpreter at each, and at a peak it is slow to come back.
        query = select(table.c.market_id, table.c.version, func.aggregate_strings(table.c.participant_id, " "))
        newer = query.where(table.c.market_id.in_(market_ids), table.c.version > since)
        for market_id, version, people in connection.execute(newer.group_by(table.c.market_id, table.c.version)):
            for person in people.split():
                found[person][market_id] = version
    return found
