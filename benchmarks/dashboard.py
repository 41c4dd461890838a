"""The dashboard and the export on a large study, beside a study a tenth its size, and what they cost live orders.

python -m benchmarks.dashboard
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from itertools import count, cycle

import numpy as np
import psutil
from websockets.sync.client import connect

from hybridmarket.live import Exchange, MarketState, Transaction
from hybridmarket.live.requests import Change, ForecastRequest, OrderRequest
from hybridmarket.live.trading.orders import OrderGroup
from hybridmarket.store import Database
from tests.support.models import add_model, make_table
from tests.support.servers import ProcessServer, settings_for

ROUNDS = 10
TRADES_PER_ITEM = 4_000
REPEATS = 21
_ids = map(str, count())


@dataclass
class Study:
    id: str
    markets: int
    participants: int
    trades: int
    resolved_market: str
    open_market: str
    token: str

    @property
    def pages(self) -> dict[str, str]:
        study = f"/studies/{self.id}"
        return {
            "Study": study,
            **{page.capitalize(): f"{study}/{page}" for page in ("markets", "participants", "monitor")},
            **{page.capitalize(): f"{study}/{page}" for page in ("report", "payments")},
            "One market": f"/markets/{self.resolved_market}/item",
            "Replay": f"/markets/{self.resolved_market}/path",
        }


def build(server: ProcessServer, database: Database, markets: int, participants: int) -> Study:
    """Two arms in ten rounds, of which the last is still open. Orders take the server's own path, less the socket."""
    table = make_table(markets // 2, seed=1)
    labels = table.pop("label")
    items = zip(table.to_dict("records"), labels, strict=True)
    design = {
        "name": f"{markets} markets",
        "model_id": add_model(database),
        "seed": 0,
        "duration_seconds": 86_400,
        "arms": [{"name": "hybrid"}, {"name": "people", "bots": False}],
        "items_per_round": -(-len(table) // ROUNDS),
        "private_forecast": True,
        "resolve_at_close": True,
        "payments": {"fee_cents": 500, "bonus_cents": 1000},
        "markets": [{"question": "Is it large?", "features": row, "label": bool(label)} for row, label in items],
    }
    study_id = server.admin.post("/studies", json=design).raise_for_status().json()["id"]
    people = server.admin.post(f"/studies/{study_id}/participants", json={"count": participants}).json()
    for person in people:
        server.admin.post("/join", json={"token": person["token"]}).raise_for_status()
        server.admin.cookies.clear()
    server.admin.post(f"/studies/{study_id}/open").raise_for_status()
    exchange, random = Exchange(database), np.random.default_rng(0)
    with exchange.transaction(study_id) as transaction:
        in_order, trades = list(transaction.markets), 0
    for hybrid_id, people_id in zip(in_order[::2], in_order[1::2], strict=True):
        with exchange.transaction(study_id) as transaction:
            if transaction.markets[hybrid_id].status == "pending":
                transaction.close(transaction.markets.having("open"))
        with exchange.transaction(study_id) as transaction:
            pair = [transaction.markets[hybrid_id], transaction.markets[people_id]]
            while sum(state.trades for state in pair) < TRADES_PER_ITEM:
                for state in pair:
                    trade(transaction, state, random)
            trades += sum(state.trades for state in pair)
    token = next(person["token"] for person in people if person["arm"] == "hybrid")
    return Study(study_id, markets, participants, trades, in_order[0], in_order[-2], token)


def trade(transaction: Transaction, market: MarketState, random: np.random.Generator) -> None:
    allowed = [person for person, access in transaction.access.items() if access.belongs(market)]
    requests: list[tuple[str, Change]] = []
    for place in random.integers(len(allowed), size=25):
        side, shares = ("yes", "no")[random.integers(2)], int(random.integers(5, 150))
        forecast = ForecastRequest(type="forecast", id=next(_ids), market_id=market.id, probability=random.random())
        order = OrderRequest(type="order", id=next(_ids), market_id=market.id, side=side, shares=shares)
        requests += [(allowed[place], forecast), (allowed[place], order)]
    OrderGroup(transaction, requests).run()


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def time_pages(server: ProcessServer, small: Study, large: Study, title: str, pages: Iterable[str]) -> None:
    print(
        f"\n| {title} | Tenth, ms | Large, ms | Ratio | First visit, tenth and large, ms |\n|---|---:|---:|---:|---:|"
    )
    for page in pages:
        visits = [lambda path=study.pages[page]: server.admin.get(path).raise_for_status() for study in (small, large)]
        times = np.array([[milliseconds(visit) for visit in visits] for _ in range(REPEATS)])
        tenth, whole = np.median(times, axis=0)
        print(f"| {page} | {tenth:.1f} | {whole:.1f} | {whole / tenth:.1f} | {times[0, 0]:.0f}, {times[0, 1]:.0f} |")


def export(server: ProcessServer, study: Study) -> tuple[int, int]:
    """The export's bytes, and the most memory that the server and its children held meanwhile beyond their start."""
    parent = psutil.Process(server.pid)

    def memory() -> int:
        total = 0
        for process in [parent, *parent.children()]:
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total

    size, start = 0, memory()
    peak = start
    with server.admin.stream("GET", f"/studies/{study.id}/export", timeout=600) as reply:
        for chunk in reply.raise_for_status().iter_raw(1 << 18):
            size, peak = size + len(chunk), max(peak, memory())
    return size, peak - start


def time_exports(server: ProcessServer, *studies: Study) -> None:
    print("\n| Export | Trades | Seconds | Zip, MB | Added memory, MB |\n|---|---:|---:|---:|---:|")
    for study in studies:
        start = time.perf_counter()
        size, memory = export(server, study)
        seconds = time.perf_counter() - start
        print(f"| {study.markets} markets | {study.trades:,} | {seconds:.1f} | {size / 1e6:.0f} | {memory / 1e6:.0f} |")


def order_times(server: ProcessServer, study: Study, meanwhile: Callable[[], object]) -> list[float]:
    """From order to fill, a hundred times a second, for as long as something else is going on."""
    url = f"{server.url.replace('http', 'ws')}/api/v1/studies/{study.id}/ws"
    headers = {"Authorization": f"Bearer {study.token}"}
    with connect(url, additional_headers=headers, proxy=None) as socket, ThreadPoolExecutor(1) as pool:

        def send(**message: object) -> None:
            sent = next(_ids)
            socket.send(json.dumps({"id": sent, "market_id": study.open_market, **message}))
            while (reply := json.loads(socket.recv())).get("id") != sent:
                pass
            if reply["type"] == "refusal":
                raise RuntimeError(reply["message"])

        send(type="forecast", probability=0.5)
        times, actions, other = [], cycle(["buy", "sell"]), pool.submit(meanwhile)
        while not other.done():
            times.append(milliseconds(lambda: send(type="order", side="yes", shares=1, action=next(actions))))
            time.sleep(0.01)
        other.result()
    return times


def time_orders(server: ProcessServer, study: Study) -> None:
    def browse() -> None:
        for path in [*study.pages.values()] * 5:
            server.admin.get(path).raise_for_status()
            time.sleep(0.2)

    def refetch() -> None:
        """What every participant's page asks for when a round opens, from half of them at a time."""
        headers = {"Authorization": f"Bearer {study.token}"}
        me = f"/api/v1/me/{server.client(study.token).get('/me').json()['id']}"
        for path in [me, f"{me}/markets"] * 2:
            pages = [HTTPConnection("127.0.0.1", server.settings.port) for _ in range(study.participants // 2)]
            for page in pages:
                page.request("GET", path, headers=headers)
            for page in pages:
                with closing(page):
                    if (status := page.getresponse().status) != 200:
                        raise RuntimeError(f"{path} answered {status}.")

    print("\n| Order to fill | Median, ms | p99, ms | Median over idle |\n|---|---:|---:|---:|")
    loads = {
        "Idle": lambda: time.sleep(8),
        "Five pages a second": browse,
        "Exporting": lambda: export(server, study),
        "Every participant's page refetching": refetch,
    }
    times = {name: np.quantile(order_times(server, study, load), [0.5, 0.99]) for name, load in loads.items()}
    for name, (median, p99) in times.items():
        print(f"| {name} | {median:.1f} | {p99:.1f} | {median / times['Idle'][0]:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--markets", type=int, default=500)
    parser.add_argument("--participants", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = settings_for(folder, orders_per_second=1000, job_niceness=10)
        with ProcessServer(settings) as server, closing(Database(settings.database)) as database:
            small = build(server, database, options.markets // 10, options.participants // 10)
            large = build(server, database, options.markets, options.participants)
            print(f"Large: {large.markets} markets, {large.participants:,} participants, {large.trades:,} trades.")
            time_pages(server, small, large, "Page, while trading", large.pages)
            time_exports(server, small, large)
            time_orders(server, large)
            for study in (small, large):
                server.admin.post(f"/studies/{study.id}/close").raise_for_status()
            time_pages(server, small, large, "Page, once resolved", ["Report", "Payments"])


if __name__ == "__main__":
    main()
