"""What a large study costs orders, in other studies and in itself, and how its snapshot grows. On SQLite.

python -m benchmarks.large_studies [--markets N] [--panel N] [--full]
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from statistics import median
from typing import Any

import httpx2
from websockets.sync.client import ClientConnection, connect

from benchmarks.dashboard import Study, milliseconds, order_times
from hybridmarket.store import Database
from hybridmarket.studies.items.schemas import MAX_ITEMS_PER_CALL
from hybridmarket.studies.items.storing import MAX_MARKETS
from tests.support.models import add_model, make_table
from tests.support.servers import ADMIN_TOKEN, ProcessServer, settings_for

LONGEST_WAIT_MS = 250
LARGEST_RATIO = 1.5
TURNS, ORDERS_PER_TURN = 10, 30


def questions(count: int, first: int = 0) -> list[dict[str, Any]]:
    rows = make_table(count, seed=first + 1).drop(columns="label").to_dict("records")
    return [{"item_id": f"q{n}", "question": "Is it large?", "features": row} for n, row in enumerate(rows, first)]


def call(url: str, method: str, path: str, **options: Any) -> Any:
    headers = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
    reply = httpx2.request(method, f"{url}/api/v1{path}", headers=headers, timeout=1200, verify=False, **options)
    return reply.raise_for_status().json() if reply.content else None


def make(url: str, model_id: str | None, markets: int, **design: object) -> tuple[str, list[str]]:
    design = {"name": f"{markets} markets", "model_id": model_id, "duration_seconds": 86_400, **design}
    created = call(url, "POST", "/studies", json=design | {"markets": questions(min(markets, MAX_ITEMS_PER_CALL))})
    made = created["markets"]
    for first in range(MAX_ITEMS_PER_CALL, markets, MAX_ITEMS_PER_CALL):
        more = questions(min(markets - first, MAX_ITEMS_PER_CALL), first)
        made += call(url, "POST", f"/studies/{created['id']}/markets", json=more)
    return created["id"], [market["id"] for market in made]


def with_trader(url: str, study_id: str, market_ids: list[str]) -> Study:
    token = invite(url, study_id, 1)
    call(url, "POST", f"/studies/{study_id}/open")
    return Study(study_id, len(market_ids), 1, 0, market_ids[0], market_ids[-1], token)


def resolve(url: str, study_id: str, markets: int) -> None:
    file = "item_id,outcome\n" + "".join(f"q{n},{('yes', 'no')[n % 2]}\n" for n in range(markets))
    call(url, "POST", f"/studies/{study_id}/outcomes", files={"file": ("outcomes.csv", file)})


def invite(url: str, study_id: str, count: int) -> str:
    """Gives one token, since passing them all back would hold up the trader's thread."""
    return str(call(url, "POST", f"/studies/{study_id}/participants", json={"count": count})[0]["token"])


def upload(url: str, rows: int) -> None:
    call(url, "POST", "/datasets", files={"file": ("table.csv", make_table(rows).to_csv(index=False))})


def time_waits(server: ProcessServer, small: Study, model_id: str, markets: int) -> None:
    print(f"\nAn order's wait while another study works on {markets:,} markets. The target is {LONGEST_WAIT_MS} ms.\n")
    print("| Meanwhile | Seconds | Median wait, ms | Longest, ms |\n|---|--:|--:|--:|")
    # The admin is another process, or building its requests would hold up the trader's thread.
    with get_context("spawn").Pool(1) as admin:
        admin.apply(questions, (10,))

        def row(name: str, work: Callable[..., Any], *arguments: object, **options: object) -> Any:
            replies, start = [], time.perf_counter()
            waits = order_times(
                server, small, lambda: replies.append(admin.apply(work, (server.url, *arguments), options))
            )
            print(
                f"| {name} | {time.perf_counter() - start:.1f} | {median(waits):.1f} | {max(waits):.0f} |", flush=True
            )
            return replies[0]

        study_id, _ = row("Making", make, model_id, markets)
        path = f"/studies/{study_id}"
        design = call(server.url, "GET", path)["design"] | {"duration_seconds": 3600}
        row("Rebuilding", call, "PUT", path, json=design)
        token = row("Inviting 20,000", invite, study_id, 20_000)
        large = replace(small, id=study_id, token=token)
        for name, action in [("Opening", "open"), ("Pausing", "pause"), ("Resuming", "resume")]:
            row(name, call, "POST", f"{path}/{action}")
        row("Extending", call, "POST", f"{path}/extend", json={"seconds": 60})
        open_kb = snapshot_kb(server, large)
        row("Closing, with forecasts", call, "POST", f"{path}/close")
        row("Resolving", resolve, study_id, markets)
        resolved_kb = snapshot_kb(server, large)
        row("Deleting", call, "DELETE", path)
        row("Uploading 100,000 rows", upload, 100_000)
    print(
        f"\nIts snapshot takes {open_kb:,.0f} kB while all are open, and {resolved_kb:,.0f} kB once they are resolved."
    )


def snapshot_kb(server: ProcessServer, study: Study) -> float:
    with socket_of(server, study) as socket:
        return len(socket.recv()) / 1000


def socket_of(server: ProcessServer, study: Study) -> ClientConnection:
    url = f"{server.url.replace('http', 'ws')}/api/v1/studies/{study.id}/ws"
    return connect(url, additional_headers={"Authorization": f"Bearer {study.token}"}, proxy=None, max_size=None)


def compare(server: ProcessServer, small: Study, large: Study, title: str) -> None:
    """In turns, so that whatever else the machine does falls on both."""
    studies, times = (small, large), {name: ([], []) for name in ("An order", "Adding an item", "Resolving it")}
    with socket_of(server, small) as first, socket_of(server, large) as second:
        sizes = [len(socket.recv()) for socket in (first, second)]
        for _ in range(TURNS):
            for place, socket in enumerate((first, second)):
                send = partial(order, socket, studies[place].open_market)
                times["An order"][place].extend(milliseconds(send) for _ in range(ORDERS_PER_TURN))
                item, path = {"item_id": f"new{time.time_ns()}"}, f"/studies/{studies[place].id}"
                add = partial(post, server, f"{path}/markets", [item | {"question": "Is it new?"}])
                times["Adding an item"][place].append(milliseconds(add))
                settle = partial(post, server, f"{path}/items/resolve", item | {"outcome": "yes"})
                times["Resolving it"][place].append(milliseconds(settle))
    for name, (few, many) in times.items():
        print(f"| {title} | {name}, ms | {median(few):.1f} | {median(many):.1f} | {median(many) / median(few):.2f} |")
    print(f"| {title} | A snapshot, kB | {sizes[0] / 1000:,.0f} | {sizes[1] / 1000:,.0f} | |", flush=True)


def post(server: ProcessServer, path: str, body: object) -> None:
    server.admin.post(path, json=body).raise_for_status()


def order(socket: ClientConnection, market_id: str) -> None:
    sent = str(time.time_ns())
    socket.send(json.dumps({"type": "order", "id": sent, "market_id": market_id, "side": "yes", "shares": 1}))
    while (reply := json.loads(socket.recv())).get("id") != sent:
        pass
    if reply["type"] != "fill":
        raise RuntimeError(reply["message"])


def time_panel(server: ProcessServer, markets: int, *, resolved_too: bool) -> None:
    small, large = (with_trader(server.url, *make(server.url, None, size, ongoing=True)) for size in (5, markets))
    print(f"\nMedians in a study of 5 markets and in one of {markets:,}. An order's target is {LARGEST_RATIO} times.\n")
    print("| The large study's markets | Measure | Small | Large | Ratio |\n|---|---|--:|--:|--:|")
    compare(server, small, large, "All open")
    if resolved_too:
        resolve(server.url, large.id, markets - 5)
        compare(server, small, large, "All but 5 resolved")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--markets", type=int, default=5_000)
    parser.add_argument("--panel", type=int, default=MAX_MARKETS - 1, help="One more is added and resolved.")
    parser.add_argument("--full", action="store_true", help="Also compare once the panel is resolved.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = settings_for(folder, orders_per_second=1_000)
        with ProcessServer(settings) as server, closing(Database(settings.database)) as database:
            model_id = add_model(database)
            if options.markets:
                time_waits(server, with_trader(server.url, *make(server.url, model_id, 5)), model_id, options.markets)
            if options.panel:
                time_panel(server, options.panel, resolved_too=options.full)


if __name__ == "__main__":
    main()
