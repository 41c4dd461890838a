"""What a new simulation's row holds: from a request, as a replay, or as one market of a finished simulation."""

import hashlib
import json
from typing import Any

from sqlalchemy import Connection

from hybridmarket.datasets.stored import dataset_row
from hybridmarket.errors import Conflict, NotFound
from hybridmarket.lab.requests import BacktestRequest, MarketChoice, MarketRequest, SimulationRequest
from hybridmarket.lab.running.provenance import data_hash, engine_of, version_with
from hybridmarket.lab.simulation import OneMarket
from hybridmarket.lab.sweep import Sweep
from hybridmarket.models.stored import model_file, model_row
from hybridmarket.simulations.beliefs import latest_beliefs_id
from hybridmarket.simulations.plans import plan_of
from hybridmarket.simulations.stored import finished_row, result_json

_REPEATED = ("kind", "name", "dataset_id", "data_hash", "roles", "request", "settings")
_OF_A_MARKET = ("parent_id", "parent_row", "item_id")


def planned(connection: Connection, request: SimulationRequest) -> tuple[dict[str, Any], float]:
    """The values of a new simulation's row, and its estimated cost in seconds."""
    values: dict[str, Any]
    if isinstance(request, MarketRequest):
        source = model_row(connection, request.model_id)
        values = {}
    else:
        source = dataset_row(connection, request.dataset_id)
        values = {"dataset_id": source.id, "roles": source.roles}
    if isinstance(request, BacktestRequest) and request.beliefs_id is None:
        request = request.model_copy(update={"beliefs_id": latest_beliefs_id(connection, source.id)})
    plan = plan_of(connection, request, values.get("roles"))
    if isinstance(plan, OneMarket):
        values["data_hash"] = hashlib.sha256(model_file(connection, source.id)).hexdigest()
    else:
        values["data_hash"] = data_hash(plan.dataset)
    values["settings"] = plan.axes if isinstance(plan, Sweep) else plan.settings.model_dump()
    return values | {
        "kind": request.kind,
        "name": request.name or source.name,
        "request": request.model_dump(),
    }, plan.seconds


def replayed(connection: Connection, simulation_id: str) -> dict[str, Any]:
    row = finished_row(connection, simulation_id)
    again = {"replay_of": simulation_id, "version": version_with(engine_of(row.version))}
    return {name: row._mapping[name] for name in (*_REPEATED, *_OF_A_MARKET)} | again


def one_market(connection: Connection, simulation_id: str, choice: MarketChoice) -> dict[str, Any]:
    row = finished_row(connection, simulation_id)
    if row.kind == "market" or choice.row >= len(json.loads(result_json(connection, simulation_id))["rows"]):
        raise NotFound("unknown_row", "The result has no such row.")
    if row.version != version_with(engine_of(row.version)):
        raise Conflict("other_version", f"Version {row.version} ran this: replay it, and open the replay's markets.")
    market = {"kind": "market", "parent_id": simulation_id, "parent_row": choice.row, "item_id": choice.item_id}
    return {name: row._mapping[name] for name in (*_REPEATED, "version")} | market
