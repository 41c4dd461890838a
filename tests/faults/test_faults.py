"""Real processes, hurt while people trade. `FAULT_ROUNDS=500` makes the long run."""

import os
import random
import resource
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest

from hybridmarket.store import Database
from hybridmarket.store.tables import ledger
from tests.support.crowd import Customers, run_command, verify
from tests.support.live import STUDY, Node, spec
from tests.support.models import add_model
from tests.support.ports import free_port
from tests.support.servers import ForkedServer, ProcessServer, settings_for
from tests.support.sockets import launch
from tests.support.waiting import wait_for

ROUNDS = int(os.environ.get("FAULT_ROUNDS", 2))
# The whole ledger is audited after each kill, so a long run is split among fresh databases.
KILLS = [min(25, ROUNDS - done) for done in range(0, ROUNDS, 25)]

# The server, on a clock that steps by ten minutes at each signal.
STEPPED_CLOCK = """
import signal, time
from hybridmarket.cli import main

real, steps = time.time_ns, []
time.time_ns = lambda: real() + sum(steps) * 600 * 10**9
signal.signal(signal.SIGUSR1, lambda *_: steps.append(1))
signal.signal(signal.SIGUSR2, lambda *_: steps.append(-1))
main()
"""

DIE_WHILE_RESOLVING = f"""
import os, signal, sys
from hybridmarket.live import Exchange
from hybridmarket.store import Database

with Exchange(Database(sys.argv[1])).transaction("{STUDY}") as transaction:
    transaction.resolve({{"m": "yes"}})
    os.kill(os.getpid(), signal.SIGKILL)
"""


@contextmanager
def under_load(server):
    """Afterwards, no confirmed fill may be lost or doubled, and the audit must pass."""
    with closing(Database(server.settings.database)) as database:
        database.migrate()
        model_id = add_model(database)
    with server:
        # Simulated people visit several times a second, so the scheduler is writing too.
        rules = {"arrival_rate": 500}
        others = [
            {"question": "Which?", "options": ["Red", "Green", "Blue"], "forecasts": {"ours": [0.5, 0.3, 0.2]}},
            {"question": "How many?", "range": {"min": 1, "max": 1000, "log": True}},
        ]
        study = launch(server.admin, model_id, markets=2, people=10, items=others, simulated_people=2, rules=rules)
        with Customers(server.url, study) as crowd:
            yield server, crowd
            crowd.carry_on()
        crowd.check(server.admin)
        verify(server.settings)


@pytest.mark.parametrize("run", range(len(KILLS)))
def test_the_server_is_killed(any_settings, run):
    chance = random.Random(run)
    with (
        under_load(ForkedServer(any_settings)) as (server, crowd),
        closing(Database(any_settings.database)) as database,
    ):
        for _ in range(KILLS[run]):
            time.sleep(chance.uniform(0, 0.3))
            server.kill()
            assert Node(database).faults(crowd.study.id) == []
            server.start()
            crowd.carry_on()


def test_postgresql_crashes_and_comes_back(tmp_path, postgres):
    with under_load(ForkedServer(settings_for(tmp_path, database_url=postgres.new_database()))) as (_, crowd):
        for _ in range(max(1, ROUNDS // 10)):
            postgres.restart()
            crowd.carry_on()
        assert crowd.connections > len(crowd.customers)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can limit a running process's files.")
def test_the_disk_fills_up(settings):
    with under_load(ProcessServer(settings)) as (server, crowd):
        # No file may grow, and the next commit has room for only a part of itself.
        log = settings.data_dir / "hybridmarket.db-wal"
        unlimited = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (log.stat().st_size // 2 + 1000, unlimited[1]))
        wait_for(lambda: crowd.connections > 3 * len(crowd.customers))
        assert server.admin.get(f"/markets/{crowd.study.markets[0]}").json()["status"] == "open"
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, unlimited)


def test_the_clock_steps_both_ways(settings):
    with under_load(ProcessServer(settings, [sys.executable, "-c", STEPPED_CLOCK, "serve"])) as (server, crowd):
        for step in (signal.SIGUSR1, signal.SIGUSR2, signal.SIGUSR2, signal.SIGUSR1):
            os.kill(server.pid, step)
            crowd.carry_on()
        last = server.admin.get(f"/markets/{crowd.study.markets[0]}/history").json()["at_ms"]
        assert last == sorted(last) and last[-1] - last[0] > 590_000


def test_a_crash_halfway_through_resolving_pays_nobody(database, any_settings):
    node = Node(database).launch(spec("m"), spec("n"))
    node.send("ada")
    crashed = subprocess.run([sys.executable, "-c", DIE_WHILE_RESOLVING, any_settings.database])
    assert crashed.returncode == -signal.SIGKILL
    assert (node.state().status, node.rows(ledger.positions)[0].payout_micros) == ("open", None)
    node.do("resolve", {"m": "no"})
    assert node.faults() == []


def test_a_second_server_on_one_folder_is_refused(server, settings):
    second = run_command(settings.model_copy(update={"port": free_port()}), "serve")
    assert second.returncode == 1
    assert second.stderr.startswith("Another server is using")
