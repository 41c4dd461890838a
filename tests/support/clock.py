"""The clock that markets, events and mail run by on SQLite, set by a test. It runs on from wherever it is set."""

import time
from datetime import UTC, datetime

from hybridmarket.store import database


class Clock:
    def __init__(self, monkeypatch, start):
        self.set(start)
        monkeypatch.setattr(database, "time", self)

    def set(self, moment):
        self._ahead_ns = round(moment.timestamp() * 1e9) - time.time_ns()

    def time_ns(self):
        return time.time_ns() + self._ahead_ns

    @property
    def now(self):
        return datetime.fromtimestamp(self.time_ns() / 1e9, UTC)

    def __getattr__(self, name):
        return getattr(time, name)
