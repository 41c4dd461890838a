"""Stored forecasts, each with how much everyone counted in it."""

import json
from collections.abc import Sequence

from sqlalchemy import Connection, select, update

from hybridmarket.forecasting import Forecast
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.specs import MarketState
from hybridmarket.live.ledger.writing.journal import SAVE_BLOBS
from hybridmarket.store.bulk import Bulk
from hybridmarket.store.tables.ledger import markets, study_locks

_MARK_DUE = Bulk.update(markets, "id", ["forecast_due"])
_HALTED = select(study_locks.c.study_id).filter_by(halted=True)
_STUDIES_DUE = select(markets.c.study_id).filter_by(forecast_due=True).distinct().except_(_HALTED)


def mark_due(connection: Connection, closed: Sequence[MarketState]) -> None:
    for state in closed:
        state.forecast_due = True
    _MARK_DUE.run(connection, [(state.id, True) for state in closed])


def studies_due(connection: Connection) -> Sequence[str]:
    return connection.scalars(_STUDIES_DUE).all()


def save_forecast(connection: Connection, state: MarketState, forecast: Forecast | None, version: int) -> None:
    state.forecast = list(forecast.probabilities) if forecast else None
    state.forecast_due, state.version = False, version
    values = {"forecast": state.forecast, "forecast_due": False, "version": version}
    connection.execute(update(markets).filter_by(id=state.id), values)
    if forecast:
        weights = {"bots": forecast.bots, "sources": forecast.sources, "people": forecast.people}
        SAVE_BLOBS.run(connection, [(state.id, "weights", 0, json.dumps(weights).encode())])


def stored_forecast(connection: Connection, state: MarketState) -> Forecast | None:
    weights = records.blob(connection, state.id, "weights")
    if state.forecast is None or weights is None:
        return None
    return Forecast(tuple(state.forecast), **json.loads(bytes(weights.data)), version=state.forecast_method)
