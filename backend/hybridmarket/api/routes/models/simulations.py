"""Offline runs: one market, a sweep, an ablation or a backtest."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from hybridmarket.api.auth.admins import Admin, ReadingAdmin
from hybridmarket.api.dependencies import Db, Jobs
from hybridmarket.api.downloads import attachment
from hybridmarket.api.paging import with_total
from hybridmarket.lab.requests import MarketChoice, SimulationRequest
from hybridmarket.schemas import JobReply
from hybridmarket.simulations import requesting, stored
from hybridmarket.simulations.schemas import CostEstimate, SimulationDetail, SimulationRow
from hybridmarket.store.paging import Page

router = APIRouter(tags=["simulations"])


@router.post("/simulations")
def start_simulation(_: Admin, request: SimulationRequest, db: Db, jobs: Jobs) -> JobReply:
    """A request that is wrong or too large is refused at once."""
    with db.read() as connection:
        values, _seconds = requesting.planned(connection, request)
    return _queue(db, jobs, values)


@router.post("/simulations/estimate")
def estimate_simulation(_: ReadingAdmin, request: SimulationRequest, db: Db, jobs: Jobs) -> CostEstimate:
    """What a simulation would cost, or why it would be refused."""
    jobs.expect("simulation")
    with db.read() as connection:
        return CostEstimate(cpu_seconds=requesting.planned(connection, request)[1])


@router.get("/simulations")
def list_simulations(
    _: Admin,
    db: Db,
    response: Response,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
) -> list[SimulationRow]:
    """Newest first."""
    with db.read() as connection:
        return with_total(response, *stored.list_simulations(connection, Page(offset, limit)))


@router.get("/simulations/{simulation_id}", response_model=SimulationDetail)
def get_simulation(_: Admin, simulation_id: str, db: Db) -> Response:
    with db.read() as connection:
        row, result = stored.simulation_row(connection, simulation_id), stored.result_json(connection, simulation_id)
    detail = SimulationDetail(**row._mapping, seed=row.request["seed"], result=None)
    # The worker checked the result. Parsing it again here would hold up live orders.
    fields = detail.model_dump_json(exclude={"result"}).removesuffix("}")
    return Response(f'{fields},"result":{result}}}', media_type="application/json")


@router.get("/simulations/{simulation_id}/download", response_class=Response)
def download_simulation(_: Admin, simulation_id: str, db: Db) -> Response:
    """The result's rows, or a market's trades, as CSV."""
    with db.read() as connection:
        kind, file = stored.simulation_row(connection, simulation_id).kind, stored.result_csv(connection, simulation_id)
    return Response(file, media_type="text/csv", headers=attachment(f"{kind}.csv"))


@router.post("/simulations/{simulation_id}/replay")
def replay_simulation(_: Admin, simulation_id: str, db: Db, jobs: Jobs) -> JobReply:
    """Run it again from its stored request. The new simulation's result has `matches_record`."""
    with db.read() as connection:
        values = requesting.replayed(connection, simulation_id)
    return _queue(db, jobs, values)


@router.post("/simulations/{simulation_id}/markets")
def open_simulated_market(_: Admin, simulation_id: str, choice: MarketChoice, db: Db, jobs: Jobs) -> JobReply:
    """One of the markets behind a row of the result, run again with its trades kept, as a simulation of its own."""
    with db.read() as connection:
        values = requesting.one_market(connection, simulation_id, choice)
        known = stored.find_market(connection, simulation_id, choice)
    return known or _queue(db, jobs, values)


@router.post("/simulations/{simulation_id}/cancel")
def cancel_simulation(_: Admin, simulation_id: str, db: Db) -> JobReply:
    with db.write() as connection:
        return stored.cancel_simulation(connection, simulation_id)


@router.delete("/simulations/{simulation_id}", status_code=204)
def delete_simulation(_: Admin, simulation_id: str, db: Db) -> None:
    with db.write() as connection:
        stored.delete_simulation(connection, simulation_id)


def _queue(db: Db, jobs: Jobs, values: dict[str, Any]) -> JobReply:
    with db.write() as connection:
        simulation_id = stored.add_simulation(connection, **values)
    jobs.wake()
    return JobReply(id=simulation_id, status="queued")
