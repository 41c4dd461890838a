"""Large work as admins, participants and programs meet it."""

import io
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from hybridmarket.live.feed import channel
from hybridmarket.live.ledger.writing import backlog
from hybridmarket.store import pieces
from hybridmarket.store.tables.pieces import pieces as stored_pieces
from hybridmarket.studies.export import products
from hybridmarket.studies.items import storing
from hybridmarket.studies.running import tasks
from tests.support.live import Node
from tests.support.models import make_table
from tests.support.sockets import Trader, launch
from tests.support.studies import Study, item, ok, refusal, table

MANY = backlog.FEW + 2


@pytest.fixture(autouse=True)
def smallest_transactions(monkeypatch):
    monkeypatch.setattr(backlog, "_BATCH_SECONDS", 0)


@pytest.fixture
def server(shared_server):
    return shared_server


def test_nobody_sees_a_part_of_a_task_but_its_progress(server):
    study = launch(server.admin, markets=MANY, name="Large")
    locks = server.app.state.exchange.locks
    with Trader(server.url, study, study.people[0]) as trader, ThreadPoolExecutor(1) as pool:
        with locks._workers[study.id]:  # Nobody else can work on it meanwhile.
            with locks.enter(study.id) as transaction:
                transaction.close(study.markets)
            with locks._lock(study.id, trading=True) as transaction:
                transaction.work()
                transaction.announce("Halfway")
            reply = pool.submit(server.admin.get, f"/studies/{study.id}")
            trader.expect("announcement")
            assert ok(server.admin.get("/tasks")) == [
                {"study_id": study.id, "study_name": "Large", "doing": "Closing markets", "done": 2, "total": MANY}
            ]
            assert not reply.done()
        assert ok(reply.result())["market_counts"]["closed"] == MANY
        assert [market["status"] for market in trader.expect("markets")["markets"]] == ["closed"] * MANY
    assert ok(server.admin.get("/tasks")) == []


def test_an_export_that_starts_during_a_task_has_all_of_it(server, monkeypatch):
    study = Study(server, [item(number) for number in range(MANY)]).open()
    exchange, file = server.app.state.exchange, io.BytesIO()
    (worker := exchange.locks._workers[study.id]).acquire()  # Nobody works on it until the export has had to wait.
    with exchange.locks.enter(study.id) as transaction:
        transaction.close(study.markets)

    def sleep(_):
        worker.release()
        exchange.locks.work_off(study.id)

    monkeypatch.setattr(tasks, "time", SimpleNamespace(monotonic=time.monotonic, sleep=sleep))
    products.export(exchange.database, file, study.id, free_text=False)
    assert [bool(row["closed_at"]) for row in table(file.getvalue(), "markets.csv")] == [True] * MANY


def test_many_items_are_added_once_and_in_order_or_not_at_all(server):
    study = Study(server, [item(3)], ongoing=True).open()
    sent = [item(number, closes_at=None) for number in range(MANY)]
    late = item(99, closes_at="2020-01-01T00:00:00Z")
    assert refusal(study.send("/markets", [*sent, late])) == "time_passed"
    assert study.statuses() == ["open"]

    added = study.post("/markets", [*sent, sent[0]])
    assert added[3]["id"] == study.markets[0] and added[-1] == added[0]
    listed = study.get("/markets")["markets"]
    assert [each["id"] for each in listed] == [added[number]["id"] for number in (3, 0, 1, 2, *range(4, MANY))]
    assert study.statuses() == ["open"] * MANY
    assert Node(server.database).rows(stored_pieces) == []


def test_a_large_draft_is_built_again_with_its_exclusions_and_then_deleted(any_server):
    server = any_server
    study = Study(server, [item(number) for number in range(MANY)])
    people = study.invite(MANY)
    ok(server.admin.post(f"/participants/{people[0].id}/exclude", json={"item_id": "item-11"}))
    ok(study.change(duration_seconds=500))
    listed = study.open().get("/markets")["markets"]
    assert [each["item_id"] for each in listed] == [f"item-{number}" for number in range(MANY)]
    assert not {each["id"] for each in listed} & set(study.markets)
    study.post("/close")
    seen = [ok(server.client(each.token).get(f"/me/{each.id}/markets")) for each in people[:2]]
    assert [(page["total"], len(page["markets"])) for page in seen] == [(MANY - 1, MANY - 1), (MANY, MANY)]

    ok(server.admin.delete(study.path))
    assert refusal(server.admin.get(study.path)) == "unknown_study"
    assert server.client(people[1].token).get("/me").status_code == 401


def test_only_unfinished_markets_count_against_the_limit(server, monkeypatch):
    monkeypatch.setattr(storing, "MAX_MARKETS", 2)
    study = Study(server, [item(0), item(1)], ongoing=True).open()
    assert refusal(study.send("/markets", [item(2)])) == "too_many_markets"
    study.resolve(study.markets[0], "yes")
    study.post("/markets", [item(2)])


def test_a_snapshot_has_the_latest_finished_markets_and_the_others_can_be_asked_for(server, monkeypatch):
    monkeypatch.setattr(channel, "FINISHED_KEPT", 1)
    study, other = launch(server.admin, markets=4), launch(server.admin)
    first, second, third, running = study.markets
    person = study.people[0]

    def in_snapshot():
        with Trader(server.url, study, person) as newcomer:
            return [market["market_id"] for market in newcomer.snapshot["markets"]]

    with Trader(server.url, study, person) as trader:
        trader.ask()
        for key in (first, second, third, other.markets[0]):
            ok(server.admin.post(f"/markets/{key}/close"))
        trader.expect("markets", lambda frame: frame["markets"][-1]["market_id"] == third)
        assert in_snapshot() == [third, running]
        ok(server.admin.post(f"/markets/{first}/resolve", json={"outcome": "yes"}))
        [told] = trader.expect("markets", lambda frame: frame["markets"][0]["status"] == "resolved")["markets"]
        assert in_snapshot() == [first, running]
        assert trader.ask("watch", market_id=second)["type"] == "history"
        assert trader.ask("watch", market_id=other.markets[0])["code"] == "market_not_found"
    asked = {"market_id": [first, running, other.markets[0]]}
    assert ok(server.client(person.token).get(f"/me/{person.id}/finished-markets", params=asked)) == [told]
    assert told["holding"]["payout_micros"] > told["holding"]["stake_micros"]


def test_a_table_in_many_pieces_is_read_whole_and_deleted_whole(server, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_BYTES", 1000)
    table, stored = make_table(100), lambda: Node(server.database).rows(stored_pieces)
    dataset = ok(server.admin.post("/datasets", files={"file": ("table.csv", table.to_csv(index=False))}))
    assert len(stored()) > 4
    again = ok(server.admin.post(f"/datasets/{dataset['id']}/read-again", json={}))
    for each in (dataset, again):
        rows = ok(server.admin.get(f"/datasets/{each['id']}/rows", params={"offset": 99}))["rows"]
        assert [row["size"] for row in rows] == [pytest.approx(table["size"].iloc[-1])]
        ok(server.admin.delete(f"/datasets/{each['id']}"))
    assert stored() == []


def test_the_pages_of_a_participants_list_run_from_open_markets_to_the_first_that_closed(server):
    study = launch(server.admin, markets=5)
    for place in (1, 0, 3):
        ok(server.admin.post(f"/markets/{study.markets[place]}/close"))
    person = study.people[0]
    client = server.client(person.token)
    pages = [ok(client.get(f"/me/{person.id}/markets", params={"offset": at, "limit": 3})) for at in (0, 3, 6)]
    assert [[study.markets.index(each["id"]) for each in page["markets"]] for page in pages] == [[2, 4, 3], [0, 1], []]
    assert {page["total"] for page in pages} == {5}
