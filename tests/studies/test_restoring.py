import time

from sqlalchemy import select

from hybridmarket.live.ledger.steps import steps_after
from hybridmarket.store import backups
from hybridmarket.store.tables.studies import roster
from hybridmarket.studies.restoring import restore
from tests.support.crowd import verify
from tests.support.models import add_model
from tests.support.servers import ThreadServer
from tests.support.studies import Study, item, ok
from tests.support.waiting import wait_for


def manage(person, action, **body):
    ok(person.study.admin.post(f"/participants/{person.id}/{action}", json=body or None))


def put_back(database, file):
    with backups.readable(file) as backup:
        return restore(database, backup)


def standings(study):
    return [(row["standing"], row["excluded_items"]) for row in study.get("/participants")["participants"]]


def test_those_who_left_or_were_excluded_since_the_backup_stay_so(any_server, tmp_path):
    study = Study.with_people(any_server, people=6, model_id=add_model(any_server.database)).open()
    erased, withdrawn, excluded, barred, readmitted, stays = study.people
    for person in study.people:
        person.forecast(study.markets[0], 0.9, rationale=f"Words of {person.id}")
    withdrawn.do({"type": "autopilot", "item": "item-1", "autopilot": {"probability": 0.9}})
    manage(readmitted, "exclude", item_id="item-0")
    manage(readmitted, "exclude")
    backups.back_up(any_server.database, tmp_path / "backup")
    manage(erased, "erase")
    withdrawn.post("/withdraw")
    manage(excluded, "exclude")
    manage(barred, "exclude", item_id="item-0")
    manage(readmitted, "exclude", excluded=False)
    manage(readmitted, "exclude", item_id="item-0", excluded=False)
    before = standings(study)

    for _ in range(2):
        put_back(any_server.database, tmp_path / "backup")
        assert standings(study) == before
    assert ok(any_server.admin.get("/tasks")) == []
    with any_server.database.read() as connection:
        assert set(connection.scalars(select(roster.c.participant_id))) == {each.id for each in study.people[1:]}
    assert erased.fetch().status_code == 401
    assert barred.ask("order", study.markets[0], side="yes", shares=5)["type"] == "refusal"
    readmitted.buy(study.markets[0])
    study.post("/close")
    views = ok(any_server.admin.get(f"/markets/{study.markets[0]}/why"))["people"]
    assert {view["participant_id"] for view in views if view["weight"]} == {readmitted.id, stays.id}
    assert f"Words of {erased.id}" not in str(views)
    verify(any_server.settings)


def test_a_market_that_has_run_out_since_the_backup_closes_without_them(settings, tmp_path, monkeypatch):
    with ThreadServer(settings) as server:
        study = Study.with_people(server, items=1, model_id=add_model(server.database)).open()
        leaves, stays = study.people
        leaves.do({"type": "autopilot", "item": "item-0", "autopilot": {"probability": 0.9}})
        stays.forecast(study.markets[0], 0.2)
        backups.back_up(server.database, tmp_path / "backup")
        leaves.post("/withdraw")
        time_ns = time.time_ns
        monkeypatch.setattr(time, "time_ns", lambda: time_ns() + 7200 * 10**9)
        put_back(server.database, tmp_path / "backup")
        wait_for(lambda: study.statuses() == ["closed"])
        with server.database.read() as connection:
            assert [step.kind for step in steps_after(connection, study.id).values()] == ["exclude", "close"]
    verify(settings)


def test_nobody_is_paid_twice(any_server, tmp_path):
    study = Study.with_people(any_server, items=1, payments={"fee_cents": 100, "bonus_cents": 100}).open()
    [market] = study.markets
    for person in study.people:
        person.forecast(market, 0.5)
    study.resolve(market, "yes")
    unpaid = study.post("/payments/batches", {"kind": "fee"})
    backups.back_up(any_server.database, tmp_path / "backup")
    ok(any_server.admin.post(f"/payments/{unpaid['id']}/cancel"))
    [later] = study.post("/markets", [item(1)])
    study.invite()[0].forecast(later["id"], 0.5)
    study.resolve(later["id"], "yes")
    for kind in ("fee", "bonus"):
        study.post("/payments/batches", {"kind": kind})

    assert put_back(any_server.database, tmp_path / "backup").dropped_payees == 1
    page = study.get("/payments")
    assert [(page[kind]["paid_cents"], page[kind]["due_cents"]) for kind in ("fee", "bonus")] == [(200, 0)] * 2
    batches = [(each["number"], each["total_cents"], bool(each["cancelled_at"])) for each in page["batches"]]
    assert batches == [(1, 200, True), (2, 200, False), (3, 200, False)]
