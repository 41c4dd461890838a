"""From a request to its plan, which the server checks at once, and from the plan to its result in a worker."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection

from hybridmarket.data import records
from hybridmarket.datasets.stored import load_dataset
from hybridmarket.engine import ENGINE_VERSION, MarketSettings
from hybridmarket.lab.ablation import Ablation
from hybridmarket.lab.backtest import Backtest
from hybridmarket.lab.questions import outcomes_of
from hybridmarket.lab.requests import AblationRequest, MarketChoice, MarketRequest, SimulationRequest, SweepRequest
from hybridmarket.lab.results import AblationResult, BacktestResult, MarketResult, SimulationResult, SweepResult
from hybridmarket.lab.running.workers import Workers
from hybridmarket.lab.simulation import OneMarket
from hybridmarket.lab.sweep import Sweep, ranked
from hybridmarket.models.stored import load_model
from hybridmarket.simulations.beliefs import load_beliefs

Plan = OneMarket | Sweep | Ablation | Backtest
REQUESTS: TypeAdapter[SimulationRequest] = TypeAdapter(SimulationRequest)


def plan_of(
    connection: Connection,
    request: SimulationRequest,
    roles: Mapping[str, Any] | None,
    engine_version: int = ENGINE_VERSION,
) -> Plan:
    """Raises the refusal that running the request would."""
    if isinstance(request, MarketRequest):
        model, groups = load_model(connection, request.model_id), tuple(group.traders() for group in request.traders)
        changes = {"engine_version": engine_version} | request.settings
        return OneMarket(model, request.features, request.truth, groups, request.seed, changes)
    dataset = load_dataset(connection, request.dataset_id, roles)
    if isinstance(request, SweepRequest):
        return Sweep(
            dataset,
            request.grid.model_dump(),
            request.preset,
            request.seed,
            request.max_cpu_hours,
            engine_version=engine_version,
        )
    if isinstance(request, AblationRequest):
        return Ablation(
            dataset,
            tuple(group.traders() for group in request.traders),
            request.preset,
            MarketSettings.stored_preset(request.preset, engine_version).changed(**request.settings),
            **request.model_dump(include={"repeats", "together", "generations", "seed", "max_cpu_hours"}),
        )
    beliefs = load_beliefs(connection, request.dataset_id, request.beliefs_id)
    options = request.model_dump(exclude={"kind", "name", "dataset_id", "beliefs_id"})
    return Backtest(dataset, beliefs, **options, engine_version=engine_version)


def result_of(plan: Plan, choice: MarketChoice | None, workers: Workers, folder: Path) -> SimulationResult:
    """A sweep keeps its progress in `folder`, to go on from there after a restart."""
    if isinstance(plan, OneMarket):
        return MarketResult.of(plan.run(), plan.truth)
    if choice:
        return MarketResult.among(plan.markets(choice.row), plan.dataset, choice.item_id, outcomes_of(plan.dataset))
    if isinstance(plan, Sweep):
        table = plan.run(workers, resume=folder / "sweep.partial")
        return SweepResult(rows=records(table), best_row=ranked(table).index[0])
    if isinstance(plan, Ablation):
        return AblationResult(outcomes=plan.outcomes, rows=records(plan.run(workers)))
    return BacktestResult.of(plan.run(workers))
