"""Stored simulations."""

import json
from typing import Any

from sqlalchemy import Connection, Row, Text, cast, insert, select

from hybridmarket.data import spreadsheet_csv
from hybridmarket.errors import Conflict, NotFound
from hybridmarket.lab.requests import MarketChoice
from hybridmarket.lab.results import SimulatedTrade
from hybridmarket.lab.running.provenance import VERSION
from hybridmarket.schemas import JobReply
from hybridmarket.simulations.schemas import SimulationRow
from hybridmarket.store import jobs as queue
from hybridmarket.store.paging import Page, count_rows
from hybridmarket.store.tables.jobs import jobs
from hybridmarket.store.tables.simulations import simulations

_SIMULATIONS = select(
    *(column for column in simulations.c if column.name != "result"),
    *(jobs.c.status, jobs.c.progress, jobs.c.error, jobs.c.created_at, jobs.c.started_at, jobs.c.finished_at),
).join(jobs)


def add_simulation(connection: Connection, version: str = VERSION, **values: Any) -> str:
    """Queue a simulation, given the values of its row."""
    simulation_id = queue.enqueue(connection, "simulation")
    connection.execute(insert(simulations).values(id=simulation_id, version=version, **values))
    return simulation_id


def simulation_row(connection: Connection, simulation_id: str) -> Row[*tuple[Any, ...]]:
    """Everything but the result, with the state of its job."""
    if (row := connection.execute(_SIMULATIONS.where(simulations.c.id == simulation_id)).first()) is None:
        raise NotFound("unknown_simulation", "There is no such simulation.")
    return row


def result_json(connection: Connection, simulation_id: str | None) -> str:
    """A result as it is stored, or `null`. It may be many megabytes, which take long to parse."""
    stored = select(cast(simulations.c.result, Text)).where(simulations.c.id == simulation_id)
    return connection.scalar(stored) or "null"


def finished_row(connection: Connection, simulation_id: str) -> Row[*tuple[Any, ...]]:
    row = simulation_row(connection, simulation_id)
    if row.status != "ready":
        raise Conflict("simulation_not_ready", f"This simulation has no result: it is {row.status}.")
    return row


def result_csv(connection: Connection, simulation_id: str) -> bytes:
    """The result's rows, or a market's trades."""
    is_market = finished_row(connection, simulation_id).kind == "market"
    result = json.loads(result_json(connection, simulation_id))
    rows = result["trades"] if is_market else result["rows"] + result.get("forecast_rows", [])
    always = [name for name, field in SimulatedTrade.model_fields.items() if field.is_required()]
    header = list(dict.fromkeys(name for row in rows for name in row)) or always
    return spreadsheet_csv(header, (map(row.get, header) for row in rows))


def list_simulations(connection: Connection, page: Page) -> tuple[list[SimulationRow], int]:
    """A page of them, newest first, and how many there are. The markets opened from a result are not listed."""
    listed = _SIMULATIONS.where(simulations.c.parent_id.is_(None))
    rows = connection.execute(page.of(listed.order_by(jobs.c.created_at.desc(), jobs.c.id)))
    return [SimulationRow.model_validate(row) for row in rows], count_rows(connection, listed)


def find_market(connection: Connection, simulation_id: str, choice: MarketChoice) -> JobReply | None:
    """One of a simulation's markets, if it has been asked for already and has not failed."""
    query = _SIMULATIONS.where(
        jobs.c.status.in_(["queued", "running", "ready"]),
        simulations.c.parent_id == simulation_id,
        simulations.c.parent_row == choice.row,
        simulations.c.item_id == choice.item_id,
    )
    row = connection.execute(query).first()
    return None if row is None else JobReply.model_validate(row)


def cancel_simulation(connection: Connection, simulation_id: str) -> JobReply:
    queue.cancel(connection, simulation_row(connection, simulation_id).id)
    return JobReply.model_validate(simulation_row(connection, simulation_id))


def delete_simulation(connection: Connection, simulation_id: str) -> None:
    simulation_row(connection, simulation_id)
    markets = connection.scalars(select(simulations.c.id).where(simulations.c.parent_id == simulation_id))
    for job_id in (*markets, simulation_id):
        queue.remove(connection, job_id)
