"""People who keep trading through anything, as a well-made client does, and remember what they were told."""

import random
import subprocess
import threading
import time
from collections import Counter
from contextlib import suppress

from typer.testing import CliRunner
from websockets.exceptions import WebSocketException

from hybridmarket.cli import app
from tests.support.forks import in_a_fork
from tests.support.servers import COMMAND, environment_for
from tests.support.sockets import Trader, all_trades
from tests.support.waiting import PATIENCE_SECONDS, wait_for

_FILL = ("seq", "shares", "cost_micros", "price", "option")


class Customer(threading.Thread):
    def __init__(self, url, study, person, seed, pause_seconds):
        super().__init__(daemon=True)
        self.trader = lambda: Trader(url, study, person)
        self.study, self.person, self.pause_seconds = study, person, pause_seconds
        self.random = random.Random(seed)
        self.fills, self.fill_times = {}, []
        self.connections = self.sent = 0
        self.unanswered = self.held = None
        self.stopping = False

    def run(self):
        while self.unanswered or not self.stopping:
            with suppress(OSError, EOFError, WebSocketException), self.trader() as trader:
                self.connections += 1
                self.views = {market["market_id"]: market for market in trader.snapshot["markets"]}
                while self.unanswered or not self.stopping:
                    self._trade(trader)
            time.sleep(0.1)

    def _trade(self, trader):
        order = self.unanswered = self.unanswered or self._next_order()
        reply = trader.ask(**order)
        if reply.get("code") not in ("busy", "too_fast"):
            self.unanswered = None
        if reply["type"] == "fill":
            self.fills[order["id"]] = [reply.get(name) for name in _FILL]
            self.fill_times.append(time.monotonic())
            self.held = None if self.held else order
        time.sleep(self.pause_seconds)

    def _next_order(self):
        self.sent += 1
        if self.held:
            return self.held | {"id": f"o{self.sent}", "action": "sell"}
        market_id = self.random.choice(self.study.markets)
        market = self.views[market_id]
        if "prices" in market:
            named = {"option": self.random.choice(market.get("options") or range(len(market["prices"])))}
        else:
            named = {"side": self.random.choice(["yes", "no"])}
        return {"id": f"o{self.sent}", "market_id": market_id, "shares": self.random.randint(1, 30)} | named


class Customers:
    def __init__(self, url, study, pause_seconds=0.05):
        self.study = study
        self.customers = [Customer(url, study, person, seed, pause_seconds) for seed, person in enumerate(study.people)]

    def __enter__(self):
        for customer in self.customers:
            customer.start()
        self.carry_on()
        return self

    def __exit__(self, failure, *_):
        for customer in self.customers:
            customer.stopping = True
        for customer in self.customers if not failure else ():
            customer.join(PATIENCE_SECONDS)
            assert not customer.is_alive(), "An order was never answered."

    @property
    def connections(self):
        return sum(customer.connections for customer in self.customers)

    def carry_on(self):
        """Wait until everyone has had a fill of an order that they have not sent yet."""
        before = [len(customer.fills) for customer in self.customers]
        wait_for(lambda: all(len(c.fills) >= had + 2 for c, had in zip(self.customers, before, strict=True)))

    def check(self, admin):
        """The ledger holds each fill that was confirmed, once and as confirmed, and no other."""
        trades = [trade for market_id in self.study.markets for trade in all_trades(admin, market_id)]
        orders = [trade for trade in trades if trade["order_id"]]
        stored = {(trade["trader_id"], trade["order_id"]): [trade.get(name) for name in _FILL] for trade in orders}
        assert len(stored) == len(orders)
        assert stored == {(c.person.id, key): fill for c in self.customers for key, fill in c.fills.items()}
        assert Counter(trade["trader_kind"] for trade in trades)["bot"] > 0


def run_command(settings, *arguments):
    return subprocess.run([*COMMAND, *arguments], env=environment_for(settings), capture_output=True, text=True)


def verify(settings):
    status, output = in_a_fork(_verify, environment_for(settings))
    assert status == 0 and "All ledgers agree." in output, output


def _verify(environment):
    verdict = CliRunner().invoke(app, ["verify"], env=environment)
    return verdict.exit_code, f"{verdict.output}{verdict.exception or ''}"
