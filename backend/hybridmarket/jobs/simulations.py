"""The job that runs a simulation."""

import json
from typing import Any

from hybridmarket.jobs.worker import Job
from hybridmarket.lab.requests import MarketChoice
from hybridmarket.lab.running.provenance import engine_of
from hybridmarket.lab.running.workers import Workers
from hybridmarket.simulations.plans import REQUESTS, plan_of, result_of
from hybridmarket.simulations.stored import result_json, simulation_row


def run(job: Job) -> dict[str, Any]:
    with job.database.read() as connection:
        row = simulation_row(connection, job.id)
        # A backtest that was stored with no `repeats` drew its folds once.
        request = {"repeats": 1} | row.request if row.request["kind"] == "backtest" else row.request
        plan = plan_of(connection, REQUESTS.validate_python(request), row.roles, engine_of(row.version))
        recorded = json.loads(result_json(connection, row.replay_of))
    choice = None if row.parent_row is None else MarketChoice(row=row.parent_row, item_id=row.item_id)
    workers = Workers(scheduler=job.settings.scheduler, progress=job.report)
    result = result_of(plan, choice, workers, job.folder).model_dump(mode="json")
    if recorded:
        result["matches_record"] = _matches(result, recorded | {"matches_record": None})
    return {"result": result}


def _matches(result: Any, recorded: Any) -> bool:
    """Whether all that was recorded came out the same. A later version may report more."""
    if isinstance(recorded, dict) and isinstance(result, dict):
        return all(name in result and _matches(result[name], value) for name, value in recorded.items())
    if isinstance(recorded, list) and isinstance(result, list):
        return len(result) == len(recorded) and all(map(_matches, result, recorded))
    return bool(result == recorded)
