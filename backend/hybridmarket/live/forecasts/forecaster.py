"""Working out the forecasts of markets that have closed, outside the study's lock, and storing them."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress

from cachetools import LRUCache
from sqlalchemy import Connection

from hybridmarket.engine import Belief
from hybridmarket.errors import NotFound
from hybridmarket.forecasting import Forecast
from hybridmarket.live.forecasts.study import StudyForecasts
from hybridmarket.live.ledger.changes import study_versions
from hybridmarket.live.ledger.forecasts import studies_due
from hybridmarket.live.ledger.writing.locks import StudyLocks
from hybridmarket.live.outcomes import belief_of
from hybridmarket.store import Database
from hybridmarket.store.bulk import AnyRow

_STUDIES_KEPT = 16
# Orders wait while forecasts are stored, so one transaction stores few. A market costs as much as 200 people's weights.
_WEIGHTS_PER_MARKET, _WEIGHTS_PER_TRANSACTION = 200, 5_000


class Forecaster:
    """Steps and closed markets never change, so any node gets the same forecast, however much later it looks."""

    def __init__(self, database: Database, locks: StudyLocks) -> None:
        self._database = database
        self._locks = locks
        self._studies: LRUCache[tuple[str, str], StudyForecasts] = LRUCache(_STUDIES_KEPT)
        self._studies_guard = threading.Lock()
        self._guards: dict[str, threading.Lock] = defaultdict(threading.Lock)

    @contextmanager
    def reading(self, study_id: str) -> Iterator[StudyForecasts]:
        """The study as it stands, with a forecast for every closed market. Never call it under the study's lock."""
        with self._guards[study_id], self._snapshot(study_id) as (connection, row):
            with self._studies_guard:
                study = self._studies.pop((study_id, row.epoch), None) or StudyForecasts(study_id)
            found, weights = {}, 0
            for market_id, forecast in study.catch_up(connection):
                found[market_id] = forecast
                weights += _WEIGHTS_PER_MARKET + len(forecast.people if forecast else ())
                if weights >= _WEIGHTS_PER_TRANSACTION:
                    self._store(study, row.epoch, found)
                    found, weights = {}, 0
            if found:
                self._store(study, row.epoch, found)
            yield study
            # Not reached after a failure, which may have left it halfway through the steps.
            with self._studies_guard:
                self._studies[study_id, row.epoch] = study

    def store_due(self, study_id: str) -> None:
        with self.reading(study_id):
            pass

    def run_due(self) -> None:
        """For the markets that closed by the clock, or on a node that then stopped."""
        with self._database.read() as connection:
            due = studies_due(connection)
        failures = []
        for study_id in due:
            try:
                with suppress(NotFound):
                    self.store_due(study_id)
            except Exception as failure:  # One broken study must not keep the others from their forecasts.
                failures.append(failure)
        if failures:
            raise failures[0]

    def for_admins(self, study_id: str, market_ids: Collection[str]) -> dict[str, Belief | None]:
        """Each market's forecast: as it was stored at the close, or as of now while it runs."""
        with self.reading(study_id) as study:
            found = {key: study.markets[key].forecast_at for key in market_ids if key in study.markets}
            for key, now in study.as_of_now(market_ids).items():
                found[key] = belief_of(study.markets[key].outcomes, now.probabilities) if now else None
            return found

    @contextmanager
    def _snapshot(self, study_id: str) -> Iterator[tuple[Connection, AnyRow]]:
        """Markets that close together count each other's answers, so none is looked at until all have closed."""
        while True:
            with self._database.read() as connection:
                row = study_versions(connection, [study_id]).get(study_id)
                if row is None:
                    raise NotFound("unknown_study", "There is no such study.")
                if not row.halted:
                    yield connection, row
                    return
            self._locks.work_off(study_id)

    def _store(self, study: StudyForecasts, epoch: str, found: Mapping[str, Forecast | None]) -> None:
        with self._locks.enter(study.study_id, trading=True) as transaction:
            if transaction.epoch == epoch:  # Otherwise a restore has come between, and they are still due.
                transaction.store_forecasts(found)
        for market_id, forecast in found.items():
            study.markets[market_id].forecast = list(forecast.probabilities) if forecast else None
