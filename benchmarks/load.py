"""A thousand people at once, against a bare server in the same run: `python -m benchmarks.load [PART ...]`.

Servers run with default settings, in their own processes, on loopback. The parts `postgres`, `failover` and
`soak` run only when named.
"""

import argparse
import asyncio
import resource
import signal
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from types import SimpleNamespace
from typing import Any

import numpy as np
import psutil
import uvloop

from benchmarks.load_client import Crowd, Person, connected
from benchmarks.load_frames import by_probability, by_side
from hybridmarket.settings import Settings
from tests.support.crowd import Customers
from tests.support.models import finished, make_table, upload
from tests.support.nodes import two_nodes
from tests.support.postgres import Postgres
from tests.support.servers import ProcessServer, settings_for
from tests.support.sockets import launch

PEOPLE, MARKETS = 1000, 5
STEADY_ORDERS_PER_SECOND = 500
ROUNDS = 3
PARTS = ("answers", "peak", "latency", "hold", "restart", "postgres", "failover", "soak")


def row(measure: str, value: str, target: str = "") -> None:
    print(f"| {measure} | {value} | {target} |", flush=True)


@contextmanager
def product(**changes: Any) -> Iterator[ProcessServer]:
    niceness = Settings.model_fields["job_niceness"].default
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessServer(settings_for(folder, job_niceness=niceness, **changes)) as server,
    ):
        yield server


def train(server: ProcessServer, rows: int) -> str:
    dataset = upload(server.admin, make_table(rows), label="label").raise_for_status().json()
    return str(server.admin.post("/models", json={"dataset_id": dataset["id"]}).raise_for_status().json()["id"])


@asynccontextmanager
async def trading(server: ProcessServer, people: int = PEOPLE, markets: int = MARKETS) -> AsyncIterator[Crowd]:
    model_id = finished(server.admin, f"/models/{train(server, 200)}")["id"]
    study = launch(server.admin, model_id, markets, people, duration_seconds=86_400)
    async with connected(server.settings.port, study, markets) as crowd:
        yield crowd


async def flat_out(crowd: Crowd, seconds: float) -> tuple[float, float]:
    """Fills a second, and the price updates a second of the socket that got fewest, after a second's warming."""
    crowd.eager = True
    for person in crowd.people:
        person.order()
    await asyncio.sleep(1)
    crowd.reset()
    await asyncio.sleep(seconds)
    rates = len(crowd.latencies) / seconds, min(person.price_updates for person in crowd.people) / seconds
    crowd.eager = False
    await crowd.answered()
    return rates


async def steadily(crowd: Crowd, seconds: float) -> str:
    crowd.reset()
    due = start = time.perf_counter()
    while (due := due + crowd.random.expovariate(STEADY_ORDERS_PER_SECOND)) < start + seconds:
        await asyncio.sleep(max(0, due - time.perf_counter()))
        crowd.random.choice(crowd.people).order(min(due, time.perf_counter()))
    await crowd.answered()
    middle, p99 = np.percentile(crowd.latencies, [50, 99]) * 1000
    return f"p99 {p99:.0f} ms, median {middle:.0f} ms, {crowd.refusals.total()} refused"


async def at_once(crowd: Crowd, send: Callable[[Person, str], None], markets: list[str]) -> float:
    """The seconds until the last reply, when everyone does something in each of some markets."""
    await asyncio.sleep(0.5)  # For the feed to finish with what came before.
    start = time.perf_counter()
    for person in crowd.people:
        for market in markets:
            send(person, market)
    await crowd.answered()
    return crowd.last_reply_at - start


@asynccontextmanager
async def bare() -> AsyncIterator[Crowd]:
    with tempfile.TemporaryDirectory() as folder:
        settings = settings_for(folder)
        command = [sys.executable, "-m", "benchmarks.bare_server", str(settings.port), str(Path(folder, "bare.db"))]
        people = [SimpleNamespace(token=f"{n:020}") for n in range(PEOPLE)]
        study = SimpleNamespace(id="bare", markets=[f"{n:020}" for n in range(MARKETS)], people=people)
        with ProcessServer(settings, command):
            async with connected(settings.port, study, MARKETS) as crowd:
                yield crowd


async def answers(_: float, name: str = "SQLite", **changes: Any) -> None:
    """The two servers take turns, so that a change in the machine's speed falls on both."""
    ways = {
        "by side and amount": (by_side, 3),
        "by probability": (by_probability, 3),
        "by probability, with autopilot": (partial(by_probability, autopilot=True), 4),
    }
    with product(**changes) as server:
        async with bare() as plain, trading(server, markets=len(ways) * ROUNDS * MARKETS) as crowd:
            for way, (answer, most) in ways.items():
                crowd.reset()
                ours, theirs = [], []
                for _round in range(ROUNDS):
                    fresh = [crowd.markets.pop() for _ in range(MARKETS)]
                    theirs.append(await at_once(plain, lambda person, _: person.order(), fresh))
                    ours.append(await at_once(crowd, partial(Person.answer, way=answer), fresh))
                refused = crowd.refusals.total() / (ROUNDS * MARKETS * PEOPLE)
                row(
                    f"{PEOPLE:,} people answer {MARKETS} markets at once on {name}, {way}",
                    f"{median(ours):.2f} s, {median(ours) / median(theirs):.1f} times the bare server's"
                    f" {median(theirs):.2f} s for orders alone; {refused:.1%} refused",
                    f"at most {most} times" if name == "SQLite" else "",
                )


async def peak(seconds: float, name: str = "SQLite", **changes: Any) -> None:
    with product(**changes) as server:
        async with bare() as plain, trading(server) as crowd:
            turns = [[await flat_out(each, seconds / ROUNDS) for each in (plain, crowd)] for _ in range(ROUNDS)]
    (most, _), (fills, updates) = np.median(turns, axis=0)
    target = "at least 0.7 of bare" if name == "SQLite" else ""
    row(f"Peak on {name}", f"{fills:,.0f} fills/s, {fills / most:.2f} of the bare server's {most:,.0f}", target)
    row("Price updates at that peak, slowest socket", f"{updates:.1f} a second", "at least 3")


async def postgres(seconds: float) -> None:
    with Postgres() as cluster:
        for part in (answers, peak):
            await part(seconds, "PostgreSQL", database_url=cluster.new_database())


async def latency(seconds: float) -> None:
    with product() as server:
        async with trading(server) as crowd:
            for person in crowd.people:
                person.order()
            await crowd.answered()
            slowest = f"last of {len(crowd.latencies):,} fills after {max(crowd.latencies):.2f} s"
            row("Everyone clicks at once, for the first time", slowest, "at most 0.5 s")
            row(f"{STEADY_ORDERS_PER_SECOND} orders/s", await steadily(crowd, seconds), "p99 at most 25 ms")
            model_id = train(server, 100_000)
            while_training = await steadily(crowd, seconds)
            status = server.admin.get(f"/models/{model_id}").json()["status"]
            row(f"The same while a model trains (still {status} at the end)", while_training, "p99 at most 50 ms")


async def hold(seconds: float) -> None:
    with product() as server:
        async with trading(server, people=5000, markets=1000) as crowd:
            process = psutil.Process(server.pid)
            await asyncio.sleep(2)
            process.cpu_percent()
            await asyncio.sleep(max(seconds, 20))  # Long enough for a round of the sockets' keep-alive pings.
            load, megabytes = process.cpu_percent(), process.memory_info().rss / 1e6
            held = sum(not person.transport.is_closing() for person in crowd.people)
    row(f"{held:,} sockets held, 1,000 quiet markets", f"{megabytes:,.0f} MB, {load:.1f}% of a core", "1,000 MB, 5%")


async def restart(seconds: float) -> None:
    def started(server: ProcessServer) -> float:
        server.kill()
        began = time.perf_counter()
        server.start()
        return time.perf_counter() - began

    with product() as server:
        empty = started(server)
        model_id = finished(server.admin, f"/models/{train(server, 200)}")["id"]
        study = launch(server.admin, model_id, MARKETS, PEOPLE, duration_seconds=86_400)
        async with connected(server.settings.port, study, MARKETS) as crowd:
            while sum(server.admin.get(f"/markets/{market}").json()["seq"] for market in study.markets) < 1_001_000:
                await flat_out(crowd, 2)
        full, began = started(server), time.perf_counter()
        study.people = study.people[:50]
        async with connected(server.settings.port, study, MARKETS) as crowd:
            for person in crowd.people:
                person.order()
            await crowd.answered()
        full += time.perf_counter() - began
    measured = f"{full:.1f} s to the first fills, {full / empty:.2f} of an empty start's {empty:.1f} s"
    row("Restart after kill -9 with a million trades", measured, "at most 3")


async def failover(_: float) -> None:
    for name, harm in (("killed", signal.SIGKILL), ("frozen", signal.SIGSTOP)):
        with (
            Postgres() as database,
            tempfile.TemporaryDirectory() as folder,
            two_nodes(Path(folder), database.new_database()) as cluster,
        ):
            sound, harmed = cluster.nodes
            with Customers(cluster.url, launch(sound.admin, cluster.model_id, people=20)) as people:
                harmed.process.send_signal(harm)
                people.carry_on()
            harmed.kill()
            people.check(sound.admin)
        longest = max(np.diff(customer.fill_times).max() for customer in people.customers)
        row(f"One of two nodes {name}", f"longest wait for a fill {longest:.1f} s", "at most 5 s")


async def soak(_: float) -> None:
    with product() as server:
        async with trading(server) as crowd:
            megabytes = []
            for _minute in range(20):
                last = await steadily(crowd, 60)
                megabytes.append(psutil.Process(server.pid).memory_info().rss / 1e6)
    sizes = ", ".join(f"{megabytes[minute - 1]:.0f}" for minute in (1, 5, 10, 15, 20))
    row("Memory after 1, 5, 10, 15 and 20 minutes at 500 orders/s", f"{sizes} MB (last minute: {last})", "flat")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seconds", type=float, default=8, help="How long each rate is measured.")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"There is no part called {unknown.pop()}.")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    print("| Measure | Result | Target |\n|---|---|---|")
    for part in options.parts or PARTS[:5]:
        uvloop.run(globals()[part](options.seconds))


if __name__ == "__main__":
    main()
