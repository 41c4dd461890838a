"""How long orders wait while markets close, in a study of 1,000 people who all answered 1,000 resolved items.

python -m benchmarks.closing [--people N] [--items N]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np

from benchmarks.dashboard import Study, milliseconds, order_times
from hybridmarket.live import Exchange
from hybridmarket.live.requests import ForecastRequest
from hybridmarket.live.trading.orders import OrderGroup
from hybridmarket.store import Database
from tests.support.models import add_model, make_table
from tests.support.servers import ProcessServer, settings_for

CLOSES = 5
CASES = 3
TARGET_MS = 50


def build(server: ProcessServer, database: Database, people: int, items: int) -> tuple[Study, list[str], list[str]]:
    """The study, its people, and the answered markets that are still to close. One more stays open for the orders."""
    table = make_table(items + CASES * CLOSES + 1, seed=1)
    labels = table.pop("label").tolist()
    markets = [{"question": "Is it large?", "features": row} for row in table.to_dict("records")]
    design = {"name": "Closing", "model_id": add_model(database), "duration_seconds": 86_400, "markets": markets}
    created = server.admin.post("/studies", json=design).raise_for_status().json()
    study_id, market_ids = created["id"], [market["id"] for market in created["markets"]]
    invited = server.admin.post(f"/studies/{study_id}/participants", json={"count": people}).raise_for_status().json()
    server.admin.post(f"/studies/{study_id}/open").raise_for_status()
    exchange, random = Exchange(database), np.random.default_rng(0)
    for number, market_id in enumerate(market_ids[:-1]):
        beliefs = np.clip(random.normal(0.4 + 0.2 * labels[number], 0.2, people), 0, 1).tolist()
        request = partial(ForecastRequest, type="forecast", id=f"answer-{number}", market_id=market_id)
        answers = [(person["id"], request(probability=belief)) for person, belief in zip(invited, beliefs, strict=True)]
        with exchange.transaction(study_id) as transaction:
            OrderGroup(transaction, answers).run()
            if number < items:
                transaction.resolve({market_id: "yes" if labels[number] else "no"})
    study = Study(study_id, len(market_ids), people, 0, market_ids[0], market_ids[-1], invited[0]["token"])
    return study, [person["id"] for person in invited], market_ids[items:-1]


def measure(server: ProcessServer, study: Study, people: list[str], to_close: list[str]) -> None:
    def row(name: str, before: Callable[[], object]) -> None:
        closes = []

        def close_some() -> None:
            for _ in range(CLOSES):
                before()
                path = f"/markets/{to_close.pop()}/close"
                closes.append(milliseconds(lambda path=path: server.admin.post(path).raise_for_status()))
                time.sleep(0.3)

        waits = order_times(server, study, close_some)
        print(f"| {name} | {np.median(waits):.1f} | {max(waits):.1f} | {np.median(closes):.0f} | {max(closes):.0f} |")

    print(f"\nNo order should wait over {TARGET_MS} ms.\n")
    print("| While closing | Order, median ms | Order, longest ms | Close, median ms | Close, longest ms |")
    print("|---|---:|---:|---:|---:|")
    row("Just after a restart", lambda: None)
    row("As usual", lambda: None)
    row("After an exclusion", lambda: server.admin.post(f"/participants/{people.pop()}/exclude", json={}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=1_000)
    parser.add_argument("--items", type=int, default=1_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = settings_for(folder, orders_per_second=1_000)
        with ProcessServer(settings) as server, closing(Database(settings.database)) as database:
            built = build(server, database, options.people, options.items)
            server.stop()
            server.start()
            measure(server, *built)


if __name__ == "__main__":
    main()
