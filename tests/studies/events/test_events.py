import json
import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select

from hybridmarket.live.forecasts.forecaster import Forecaster
from hybridmarket.store import backups
from hybridmarket.store.tables import whole_schema
from tests.support.receiver import Receiver
from tests.support.servers import ThreadServer, settings_for
from tests.support.studies import Study, item, ok, refusal, table
from tests.support.waiting import wait_for

MANUAL = (Path(__file__).parents[3] / "docs" / "events.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def server(request, tmp_path_factory):
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
    settings = settings_for(tmp_path_factory.mktemp("events"), database_url=url, job_workers=0)
    with ThreadServer(settings.model_copy(update={"outbound_hosts": "127.0.0.1"})) as server:
        yield server


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


def plain(number=0, **changes):
    return item(number, features={}, **changes)


def launched(server, receiver=None, markets=None, **design):
    study = Study(server, markets or [plain()], duration_seconds=3600, **design)
    if receiver:
        receiver.subscribe(server.admin, study.id)
    return study.open()


def summary(events):
    return [(e["type"], e["data"]["item_id"], e["data"]["status"], e["data"]["outcome"]) for e in events]


def deliveries(server, receiver, **query):
    return ok(server.admin.get(f"{receiver.path}/deliveries", params=query))["deliveries"]


def test_a_markets_life_is_told_as_it_was_in_the_feed_and_to_a_webhook(server, receiver):
    study = launched(server, receiver, [plain(0), plain(1)], items_per_round=1)
    first, second = study.markets
    roster = [{"name": "Given Name", "email": "given@example.org"}]
    study.post("/participants", {"roster": roster})
    stater, trader = study.invite(2)
    stater.forecast(first, 0.6, rationale="An early thought.")
    stater.forecast(first, 0.8, rationale="A large sample.")
    trader.buy(first, "yes", 20)
    study.resolve(second, "void")
    study.resolve(first, "yes")
    ok(server.admin.post(f"/markets/{first}/undo"))
    study.resolve(first, "void")

    events = study.get("/events")
    assert summary(events) == [
        ("market.opened", "item-0", "open", None),
        ("market.resolved", "item-1", "void", "void"),
        ("market.closed", "item-0", "closed", None),
        ("market.resolved", "item-0", "resolved", "yes"),
        ("market.undone", "item-0", "closed", None),
        ("market.resolved", "item-0", "void", "void"),
    ]
    assert [event["seq"] for event in events] == [1, 2, 3, 4, 5, 6]
    assert study.get("/events", after=2, limit=2) == events[2:4] and study.get("/events", after=6) == []
    assert receiver.wait_for(6) == [{name: e[name] for name in ("type", "timestamp", "data")} for e in events]

    opened, closed, market = events[0]["data"], events[2]["data"], ok(server.admin.get(f"/markets/{first}"))
    assert (opened["price"], opened["forecast"], opened["people"]) == (0.5, None, [])
    assert (closed["market_id"], closed["price"], closed["forecast"]) == (first, market["price"], market["forecast"])
    assert closed["price"] > 0.5 and closed["forecast"] > 0.5
    implied, stated = sorted(closed["people"], key=lambda person: person["stated"])
    assert (stated["probability"], stated["reason"]) == (pytest.approx(0.8), "A large sample.")
    assert implied["probability"] > 0.5 and not implied["stated"]
    assert all(event["data"]["people"] == closed["people"] for event in events[3:])
    for secret in (stater.id, stater.token, stater.invitation["pseudonym"], "Given Name", "example.org"):
        assert secret not in json.dumps(events)
    if server.database.file:
        assert {row["participant"] for row in table(study.export(), "forecasts.csv")} == {stated["pseudonym"]}


def test_options_numbers_and_arms(server):
    markets = [plain(0, options=["Red", "Green", "Blue"]), plain(1, range={"min": 0, "max": 10, "bins": 4})]
    study = launched(server, markets=markets, arms=[{"name": "one"}, {"name": "two"}])
    (person,) = study.invite()
    beliefs = {"item-0": [0.7, 0.2, 0.1], "item-1": [0.1, 0.2, 0.3, 0.4]}
    person.do(*({"type": "forecast", "item": name, "probabilities": each} for name, each in beliefs.items()))
    study.resolve_item("item-0", "Green")
    study.resolve_item("item-1", 7.5)
    resolved = [event["data"] for event in study.get("/events") if event["type"] == "market.resolved"]
    assert {(data["item_id"], data["arm"]): data["market_id"] for data in resolved} == study.market_of
    for data in resolved:
        market = ok(server.admin.get(f"/markets/{data['market_id']}"))
        for name in ("outcome", "price", "prices", "forecast", "forecasts", "options", "edges", "quantiles"):
            assert data.get(name) == market.get(name), name
        ours = data["arm"] == person.invitation["arm"]
        assert [each["probabilities"] for each in data["people"]] == [pytest.approx(beliefs[data["item_id"]])] * ours
        assert ("forecasts" in data) == ours


def test_a_close_by_the_clock_is_never_told_without_its_forecast(server, receiver, monkeypatch):
    monkeypatch.setattr(Forecaster, "run_due", lambda _: None)  # As if the node had died just after the close.
    study = launched(server, receiver)
    study.invite()[0].forecast(study.markets[0], 0.9)
    with server.app.state.exchange.locks.enter(study.id) as transaction:
        transaction.close(study.markets)
    assert study.get("/events")[1]["data"]["forecast"] == receiver.wait_for(2)[1]["data"]["forecast"] > 0.5


def test_a_change_that_is_rolled_back_tells_nobody(server, receiver):
    study = launched(server, receiver)
    with pytest.raises(ZeroDivisionError), server.app.state.exchange.transaction(study.id) as transaction:
        transaction.close(study.markets)
        raise ZeroDivisionError
    assert len(study.get("/events")) == len(deliveries(server, receiver)) == 1
    study.post("/close")
    assert [event["seq"] for event in study.get("/events")] == [1, 2]


def test_reasons_go_with_their_writers_and_an_exclusion_changes_no_earlier_event(server, receiver):
    receiver.answer = lambda call: 410
    study = launched(server, receiver)
    people = dict(zip(["erased", "withdrew", "excluded before", "excluded after"], study.invite(4), strict=True))
    for place, (name, person) in enumerate(people.items()):
        person.forecast(study.markets[0], [0.1, 0.2, 0.3, 0.4][place], rationale=f"Words of one {name}")
    ok(server.admin.post(f"/participants/{people['excluded before'].id}/exclude"))
    ok(server.admin.post(f"/markets/{study.markets[0]}/close"))
    wait_for(lambda: [each["status"] for each in deliveries(server, receiver)] == ["failed"] * 2)
    assert b"Words of one erased" in receiver.calls[1].body

    ok(server.admin.post(f"/participants/{people['erased'].id}/erase"))
    ok(server.admin.post(f"/participants/{people['excluded after'].id}/exclude"))
    people["withdrew"].post("/withdraw")
    receiver.answer = lambda call: 200
    assert ok(server.admin.post(f"{receiver.path}/resend")) == {"events": 2}
    for events in (study.get("/events"), receiver.wait_for(2)):
        said = {round(each["probability"], 1): each["reason"] for each in events[1]["data"]["people"]}
        assert said == {0.1: None, 0.2: None, 0.4: "Words of one excluded after"}
    with server.database.read() as connection:
        rows = [connection.execute(select(each)).all() for each in whole_schema().sorted_tables]
    assert not any("one erased" in str(value) for each in rows for row in each for value in row)


def test_a_failed_call_is_retried_under_its_id_and_can_be_sent_again(server, receiver):
    receiver.answer = lambda call: (302, ("Location", receiver.url)) if receiver.attempts(call) == 1 else 200
    study = launched(server, receiver)
    (row,) = wait_for(lambda: [each for each in study.get("/webhooks") if each["error"] or each["delivered"]])
    assert "secret" not in row and row["url"] == receiver.url
    assert row["delivered"] or row["error"] == "The receiver answered 302, and redirects are not followed."
    wait_for(lambda: study.get("/webhooks")[0]["delivered"])
    (delivery,) = deliveries(server, receiver)
    assert (delivery["status"], delivery["attempts"], delivery["item_id"]) == ("delivered", 2, "item-0")
    assert deliveries(server, receiver, undelivered=True) == []

    assert ok(server.admin.post(f"{receiver.path}/resend")) == {"events": 0}
    assert refusal(server.admin.post(f"{receiver.path}/resend", json={"seq": 2})) == "unknown_event"
    assert ok(server.admin.post(f"{receiver.path}/resend", json={"seq": 1})) == {"events": 1}
    wait_for(lambda: len(receiver.calls) == 3)
    assert len({(call.id, call.body) for call in receiver.calls}) == 1


def test_a_receiver_that_hangs_holds_up_no_order_and_no_other_receiver(server, receiver):
    with Receiver() as hanging:
        hanging.answer = hanging.hang
        study = Study(server, [plain()], duration_seconds=3600)
        for each in (hanging, receiver):
            each.subscribe(server.admin, study.id)
        (person,) = study.open().invite()
        wait_for(lambda: hanging.calls)
        person.buy(study.markets[0], shares=5)
        study.post("/close")
        receiver.wait_for(2)
        # The first call has not even timed out yet.
        assert [(each["attempts"], each["error"]) for each in deliveries(server, hanging)] == [(0, None), (1, None)]
        ok(server.admin.delete(hanging.path))
    assert [each["id"] for each in study.get("/webhooks")] == [receiver.id]
    assert refusal(server.admin.delete(hanging.path)) == "unknown_webhook"


def test_copies_call_nobody_and_a_deleted_study_leaves_nothing(server, receiver):
    study = launched(server, receiver)
    clone = Study.existing(server, study.post("/clone")["id"]).open()
    rehearsal = Study.existing(server, study.post("/rehearse")["id"])
    assert refusal(rehearsal.send("/webhooks", {"url": receiver.url})) == "rehearsal"
    assert clone.get("/webhooks") == rehearsal.get("/webhooks") == [] and len(clone.get("/events")) == 1
    assert refusal(server.admin.delete(f"{clone.path}/webhooks/{receiver.id}")) == "unknown_webhook"
    for each in (rehearsal, clone, study):
        each.post("/close")
    assert {event["data"]["study_id"] for event in receiver.wait_for(2)} == {study.id}
    ok(server.admin.delete(study.path))
    with server.database.read() as connection:
        for name in ("outbox", "webhooks", "market_events", "event_counters"):
            assert not connection.execute(select(whole_schema().tables[name]).filter_by(study_id=study.id)).all()


def test_a_bad_address_is_refused_at_once(server, shared_server, receiver):
    study = Study(server, [plain()])
    for url in ("", "hook", receiver.url.replace("http", "ftp"), receiver.url.replace("//", "//name:password@")):
        assert refusal(study.send("/webhooks", {"url": url})) == "bad_url"
    assert study.get("/webhooks") == []
    assert refusal(server.admin.post("/studies/none/webhooks", json={"url": receiver.url})) == "unknown_study"
    unlisted = Study(shared_server, [plain()]).send("/webhooks", {"url": receiver.url})
    assert refusal(unlisted) == "private_address" and "HYBRIDMARKET_OUTBOUND_HOSTS" in unlisted.json()["message"]


def test_the_manuals_receiver_takes_a_real_call_once_and_refuses_a_changed_one(server, receiver, monkeypatch, capsys):
    launched(server, receiver).post("/close")
    receiver.wait_for(2)
    monkeypatch.setenv("SECRET", receiver.secret)
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], example := {})
    client, closed = TestClient(example["app"]), receiver.calls[1]
    bodies = [closed.body, closed.body, closed.body.replace(b"item-0", b"item-1")]
    assert [client.post("/", content=body, headers=dict(closed.headers)).status_code for body in bodies] == [
        200,
        200,
        401,
    ]
    assert capsys.readouterr().out.count("item-0 None") == 1
    shown = json.loads(re.search(r"```json\n(.*?)```", MANUAL, re.DOTALL)[1])
    assert (shown.keys(), shown["data"].keys()) == (closed.event.keys(), closed.event["data"].keys())


def test_a_restore_gives_no_number_twice_and_revives_no_webhook(server, receiver, tmp_path):
    study = launched(server, receiver)
    backups.back_up(server.database, tmp_path / "backup")
    study.post("/close")
    ok(server.admin.delete(receiver.path))
    with backups.readable(tmp_path / "backup") as backup:
        backups.restore(server.database, backup)
    study.post("/close")
    assert [event["seq"] for event in study.get("/events")] == [1, 3]
    assert study.get("/webhooks") == []
