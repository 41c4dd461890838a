"""A study on the live runtime with no server around it, and a clock that tests can wind on."""

import json
from itertools import count
from types import SimpleNamespace

from pydantic import TypeAdapter
from sqlalchemy import select, update

from hybridmarket.engine import Bots, MarketSettings, Open
from hybridmarket.live import Access, Exchange, MarketSpec
from hybridmarket.live.forecasts.audit import forecast_faults
from hybridmarket.live.frames import as_text
from hybridmarket.live.ledger import audit, records
from hybridmarket.live.requests import ClientMessage
from hybridmarket.live.trading.orders import OrderGroup
from hybridmarket.store.tables import ledger

STUDY = "study"
PEOPLE = ("ada", "ben", "cy")
BOTS = Bots.kelly([0.3, 0.45, 0.6, 0.7], [1, 2, 2, 1])
REQUESTS = TypeAdapter(ClientMessage)

_ids = count()


def spec(market_id="m", settings=None, bots=BOTS, simulated=(), **options):
    return MarketSpec(market_id, Open(settings or MarketSettings(duration_seconds=3600), 7, bots, simulated), **options)


def request(type="order", market_id="m", **fields):
    defaults = {"side": "yes", "shares": 10} if type == "order" else {}
    return REQUESTS.validate_python({"type": type, "id": f"r{next(_ids)}", "market_id": market_id} | defaults | fields)


class Node:
    """A new one on the same database is a restart, or a second node."""

    def __init__(self, database):
        self.database = database
        self.exchange = Exchange(database)

    def transaction(self):
        return self.exchange.transaction(STUDY)

    def launch(self, *specs, people=PEOPLE):
        with self.transaction() as transaction:
            transaction.create(specs or [spec()])
            transaction.set_access(Access(person) for person in people)
            transaction.start()
        return self

    def batch(self, *requests):
        with self.transaction() as transaction:
            replies = OrderGroup(transaction, requests).run()
        return [json.loads(as_text(reply), object_hook=lambda fields: SimpleNamespace(**fields)) for reply in replies]

    def send(self, person, type="order", **fields):
        return self.batch((person, request(type, **fields)))[0]

    def do(self, action, *arguments):
        with self.transaction() as transaction:
            getattr(transaction, action)(*arguments)

    def wind(self, seconds):
        """Move every stored time back, which is to say that this much time has passed."""
        with self.database.write() as connection:
            version = connection.scalar(select(ledger.study_locks.c.version)) + 1
            for table in (ledger.study_locks, ledger.markets):
                times = {c.name: c - round(seconds * 1e6) for c in table.c if c.name.endswith(("at_us", "origin_us"))}
                connection.execute(update(table).values(version=version, **times))

    def wake(self, after_seconds=0):
        self.wind(after_seconds)
        while self.exchange.locks.run_due():
            pass

    def state(self, market_id="m"):
        with self.database.read() as connection:
            return records.market_state(connection, market_id)

    def entries(self, market_id="m"):
        with self.database.read() as connection:
            return list(records.entries(connection, market_id))

    def rows(self, table, **where):
        with self.database.read() as connection:
            return connection.execute(select(table).filter_by(**where)).all()

    def faults(self, study_id=STUDY):
        with self.database.read() as connection:
            states = records.market_states(connection, study_id)
            assert states or not connection.execute(select(ledger.markets)).first()
            found = [fault for state in states for fault in audit.market_faults(connection, state)]
            return [*found, *audit.trader_faults(connection, study_id), *forecast_faults(connection, study_id)]
