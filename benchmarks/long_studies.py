"""Each step of a study that runs for weeks, at a usual size and at ten times that, with its longest write. On SQLite.

python -m benchmarks.long_studies [--items N] [--people N]
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from sqlalchemy import Connection, update

from hybridmarket.live import Exchange
from hybridmarket.live.requests import Change, ForecastRequest
from hybridmarket.live.trading.orders import OrderGroup
from hybridmarket.store import Database
from hybridmarket.store.tables.mail import mailboxes
from tests.support.mail import Inbox
from tests.support.receiver import Receiver
from tests.support.servers import ProcessServer, settings_for
from tests.support.studies import Person, Study, ok
from tests.support.waiting import wait_for

LONGEST_WRITE_MS = 250
FIELDS, PEOPLE_PER_ITEM, NEWCOMERS = 5, 6, 100
PATIENCE_SECONDS = 600


class Wait(NamedTuple):
    seconds: float
    longest_write_ms: float


class Stopwatch:
    def __init__(self, log: Path) -> None:
        self.waits: dict[str, Wait] = {}
        self._log = log

    @contextmanager
    def __call__(self, step: str) -> Iterator[None]:
        self._log.write_text("")
        started = time.perf_counter()
        yield
        seconds = time.perf_counter() - started
        self.waits[step] = Wait(seconds, 1000 * max(map(float, self._log.read_text().split()), default=0))


def serve(log: Path) -> None:
    """The usual server, which also notes how long each transaction keeps other writers out."""
    from hybridmarket.cli import main as command

    write = Database.write

    @contextmanager
    def timed_write(database: Database) -> Iterator[Connection]:
        with write(database) as connection:
            started = time.perf_counter()
            yield connection
        print(time.perf_counter() - started, file=notes)

    with log.open("a", buffering=1) as notes, patch.object(Database, "write", timed_write):
        sys.argv[1:] = ["serve"]
        command()


def dated_items(count: int, first: int = 0) -> list[dict[str, Any]]:
    """One in ten opens tomorrow, and they close over two weeks."""
    now = datetime.now(UTC)
    return [
        {"item_id": f"q{n}", "question": f"Will finding {n} replicate?", "criteria": "By the **first** report."}
        | {"topics": [f"field {n % FIELDS}"], "closes_at": (now + timedelta(days=2 + n % 14)).isoformat()}
        | ({"opens_at": (now + timedelta(days=1)).isoformat()} if n // FIELDS % 10 == 9 else {})
        for n in range(first, first + count)
    ]


def enrol(study: Study, count: int, first: int = 0) -> list[Person]:
    rows = (f"Expert {n},expert{n}@example.org,field {n % FIELDS}\n" for n in range(first, first + count))
    file = ("roster.csv", "name,email,field\n" + "".join(rows))
    reply = study.admin.post(f"{study.path}/participants/roster", files={"file": file})
    return [Person(study, **each) for each in ok(reply)]


def answer_all(database: Database, study: Study) -> None:
    """Everyone answers their share, by the server's own path less the socket."""
    exchange, random = Exchange(database), np.random.default_rng(0)
    with exchange.transaction(study.id) as transaction:
        requests: list[tuple[str, Change]] = []
        for market in transaction.markets.states(transaction.markets.having("open")):
            said = {"type": "forecast", "id": market.id, "market_id": market.id, "rationale": "A small sample."}
            requests += [
                (person, ForecastRequest.model_validate(said | {"probability": random.uniform(0.1, 0.9)}))
                for person, access in transaction.access.items()
                if access.belongs(market)
            ]
        OrderGroup(transaction, requests).run()


def run_study(server: ProcessServer, inbox: Inbox, timing: Stopwatch, items: int, people: int) -> None:
    design = {"match_column": "field", "people_per_item": PEOPLE_PER_ITEM, "expected_participants": people}
    with timing("Create, with dated items"):
        study = Study(server, dated_items(items), **design, payments={"fee_cents": 500, "bonus_cents": 1000})
    with timing("Upload the roster, and deal the shares"):
        first, *_, last = enrol(study, people)
    with timing("Open"):
        study.open()
    with timing("Mail the invitations, until the last arrives"):
        study.post("/mail/invitations")
        wait_for(lambda: len(inbox.mails) >= people, timeout=PATIENCE_SECONDS)
    with closing(Database(server.settings.database)) as database:
        with timing("Mail a morning's digests, until the last arrives"):
            with database.write() as connection:
                connection.execute(update(mailboxes).values(digest_due_at=datetime.now(UTC)))
            wait_for(lambda: len(inbox.mails) >= 2 * people, timeout=PATIENCE_SECONDS)
        answer_all(database, study)
    change_while_open(study, timing, last, items, people)
    look(study, timing, first)
    finish(study, timing, items)


def change_while_open(study: Study, timing: Stopwatch, leaving: Person, items: int, people: int) -> None:
    with timing("Enrol one more person"):
        enrol(study, 1, people)
    with timing("Exclude one"):
        ok(study.admin.post(f"/participants/{leaving.id}/exclude"))
    with timing("Add one item"):
        study.post("/markets", dated_items(1, items))
    with timing("Correct one item"):
        study.post("/items/correct", {"item_id": "q0", "note": "The second report counts too."})
    with timing("Send all items again, with new criteria"):
        study.post("/markets", [each | {"criteria": "By either report."} for each in dated_items(items)])


def look(study: Study, timing: Stopwatch, person: Person) -> None:
    with timing("A participant's list"):
        person.get("/markets")
    with timing("Search it"):
        person.get("/markets?q=finding+1")
    with timing("Their socket's snapshot"):
        person.snapshot()
    with timing("The shares' coverage"):
        study.get("/coverage")


def finish(study: Study, timing: Stopwatch, items: int) -> None:
    with Receiver() as receiver, timing("Close, until the last webhook arrives"):
        receiver.subscribe(study.admin, study.id)
        study.post("/close")
        wait_for(lambda: len(receiver.calls) > items, timeout=PATIENCE_SECONDS)
    ok(study.admin.delete(receiver.path))
    with timing("Upload the outcomes"):
        opened = (each["item_id"] for each in dated_items(items + 1) if "opens_at" not in each)
        ok(study.upload_outcomes("item_id,outcome\n" + "".join(f"{name},yes\n" for name in opened)))
    with timing("Read the whole event feed"):
        after = 0
        while events := study.get("/events", after=after):
            after = events[-1]["seq"]
    with timing("Record the bonuses, with no page seen first"):
        study.post("/payments/batches", {"kind": "bonus"})
    with timing("Export, with `answers.csv`"):
        study.export()


def join_one_by_one(server: ProcessServer, timing: Stopwatch, items: int) -> None:
    design = {"people_per_item": PEOPLE_PER_ITEM, "expected_participants": NEWCOMERS, "open_link": True}
    code, browser = Study(server, dated_items(items), **design).open().code, server.client()
    with timing(f"{NEWCOMERS} join a study of twice the items, one by one"):
        for _ in range(NEWCOMERS):
            ok(browser.post("/join/open", json={"code": code}))
            browser.cookies.clear()


def measure(items: int, people: int) -> dict[str, Wait]:
    with tempfile.TemporaryDirectory() as folder, Inbox() as inbox:
        log, mail = Path(folder, "writes.log"), {"smtp_url": inbox.url, "mail_from": "study@example.org"}
        command = [sys.executable, "-m", "benchmarks.long_studies", "--serve", str(log)]
        with ProcessServer(settings_for(folder, outbound_hosts="127.0.0.1", **mail), command) as server:
            server.admin.timeout, timing = PATIENCE_SECONDS, Stopwatch(log)
            run_study(server, inbox, timing, items, people)
            join_one_by_one(server, timing, 2 * items)
    return timing.waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100, help="Of the smaller study; at most 250.")
    parser.add_argument("--people", type=int, default=50)
    parser.add_argument("--serve", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        serve(options.serve)
        return
    print(f"{options.items:,} items and {options.people:,} people. No write should take over {LONGEST_WRITE_MS} ms.\n")
    usual, large = (measure(scale * options.items, scale * options.people) for scale in (1, 10))
    print(
        "| Step | Seconds | At ten times the size | Longest write, ms | At ten times the size |\n|---|--:|--:|--:|--:|"
    )
    for step, (seconds, write_ms) in usual.items():
        print(f"| {step} | {seconds:.2f} | {large[step].seconds:.2f} | {write_ms:.0f} | {large[step][1]:.0f} |")


if __name__ == "__main__":
    main()
