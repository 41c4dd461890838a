"""The forecast as admins, participants and reviewers meet it."""

import hashlib
import io
import re
import zipfile
from pathlib import Path

import pytest
from sqlalchemy import select

from hybridmarket.demo.study import Demo
from hybridmarket.store.tables.studies import items
from hybridmarket.studies.export.replaying import Export
from hybridmarket.studies.study import load_study
from tests.support.studies import Study, item, ok, table

RESULTS_PAGE = Path(__file__).parents[3] / "docs" / "results.md"


def say(person, item_id, probability, **fields):
    person.do({"type": "forecast", "item": item_id, "probability": probability} | fields)


def admins_view(study, market_id, path=""):
    return ok(study.admin.get(f"/markets/{market_id}{path}"))


def participants_views(person, market_id):
    """The market's forecast by every way that a participant has to it."""
    study, projector = person.study, person.study.get()["projector_link"].split("#")[1]
    room = ok(person.client.get(f"/projector/{study.id}", headers={"x-projector-key": projector}))
    markets = [
        ok(person.client.get(f"/markets/{market_id}")),
        person.get(f"/markets/{market_id}"),
        *person.get("/markets")["markets"],
        *person.snapshot()["markets"],
        *room["current"],
        *room["finished"],
    ]
    return [market["forecast"] for market in markets]


def test_only_admins_see_it_before_the_close(server, model_id):
    study = Study.with_people(server, items=1, model_id=model_id).open()
    [market_id], person = study.markets, study.people[0]
    bots = admins_view(study, market_id)["forecast"]
    assert bots == pytest.approx(admins_view(study, market_id)["price"], abs=0.002)
    say(person, "item-0", 0.02 if bots > 0.5 else 0.98)
    now = admins_view(study, market_id)["forecast"]
    assert abs(now - bots) > 0.02
    assert study.get("/markets")["markets"][0]["forecast"] == admins_view(study, market_id, "/item")["forecast"] == now
    assert participants_views(person, market_id) == [None] * 5
    assert person.client.get(f"/markets/{market_id}/why").status_code in (401, 403)
    study.post("/close")
    assert participants_views(person, market_id) == pytest.approx([now] * 5)
    study.resolve(market_id, "yes")
    results = person.get("/results")
    assert (results["markets"][0]["forecast"], results["forecast"]["brier"]) == pytest.approx((now, (1 - now) ** 2))


def test_a_hidden_price_hides_it_for_good(server):
    study = Study.with_people(server, items=1, shows={"price": False}).open()
    say(study.people[0], "item-0", 0.9)
    study.resolve_item("item-0", "yes")
    assert participants_views(study.people[1], study.markets[0]) == [None] * 5
    assert study.people[0].get("/results")["markets"][0]["forecast"] is None


def test_a_socket_is_sent_it_when_the_time_runs_out(server, model_id):
    study = Study.with_people(server, items=1, model_id=model_id, duration_seconds=0.5)
    with study.people[0].connect() as trader:
        study.open()
        while (view := trader.expect("markets")["markets"][0])["forecast"] is None:
            pass
    assert (view["status"], view["forecast"]) == ("closed", admins_view(study, study.markets[0])["forecast"])


def test_under_paper_it_is_the_price(server):
    study = Study.with_people(server, items=1, preset="paper").open()
    price = study.people[0].buy(study.markets[0], shares=1, probability=0.99)["price"]
    assert admins_view(study, study.markets[0])["forecast"] == price
    study.resolve_item("item-0", "yes")
    why = admins_view(study, study.markets[0], "/why")
    assert (why["forecast"], why["is_price"], why["people"][0]["weight"]) == (price, True, None)
    assert study.get("/report")["forecasts"][0]["metrics"]["brier"] == (1 - price) ** 2


def test_an_admin_sees_why(server, model_id):
    study = Study.with_people(server, items=1, people=3, model_id=model_id, private_forecast=False).open()
    (writer, trader, cheat), [market_id] = study.people, study.markets
    seen = admins_view(study, market_id)["price"]
    say(writer, "item-0", 0.1, rationale="Forged payslip")
    trader.buy(market_id, "no", 100)
    say(cheat, "item-0", 1)
    ok(study.admin.post(f"/participants/{cheat.id}/exclude", json={}))
    study.post("/close")
    why = admins_view(study, market_id, "/why")
    first, second, third = why["people"]
    assert [person["participant_id"] for person in why["people"]] == [writer.id, trader.id, cheat.id]
    assert (first["name"], first["rationale"], first["stated"]) == ("Person 0", "Forged payslip", True)
    assert (first["probability"], first["price_seen"], why["bots"]) == pytest.approx((0.1, seen, seen), abs=0.002)
    assert (second["stated"], second["probability"] < second["price_seen"]) == (False, True)
    assert (third["weight"], third["excluded"]) == (None, True)
    assert why["bots_weight"] + first["weight"] + second["weight"] == pytest.approx(1)


def test_practice_counts_and_the_report_scores_each_person(server):
    questions = [{"question": f"Practice {number}?", "answer": bool(number % 2)} for number in range(6)]
    study = Study.with_people(server, practice_questions=questions)
    good, bad = study.people
    for number, question in enumerate(questions):
        good.post(f"/practice-questions/{number}", {"probability": 0.9 if question["answer"] else 0.1})
        bad.post(f"/practice-questions/{number}", {"probability": 0.1 if question["answer"] else 0.9})
    study.open()
    for item_id in study.labels:
        say(good, item_id, 0.8)
        say(bad, item_id, 0.1)
    study.post("/close")
    assert admins_view(study, study.markets[0])["forecast"] > 0.6
    study.resolve_item("item-0", "yes")
    first, second = study.get("/report/people")["people"]
    fields = ("answered", "resolved", "brier", "confidence", "accuracy")
    assert [first[field] for field in fields] == pytest.approx([2, 1, 0.04, 0.8, 1])
    assert [second[field] for field in fields] == pytest.approx([2, 1, 0.81, 0.9, 0])
    assert (first["participant_id"], first["weight"] > 1 > second["weight"]) == (good.id, True)


def test_what_happens_after_the_close_changes_neither_the_hash_nor_the_replay(server, model_id, tmp_path):
    practice = [{"question": "Is it?", "answer": True}]
    study = Study.with_people(
        server, items=3, people=3, model_id=model_id, items_per_round=1, practice_questions=practice
    )
    first, second, author = study.people
    for person in study.people:
        person.post("/practice-questions/0", {"probability": 0.7})
    ok(study.admin.post(f"/participants/{author.id}/exclude", json={"item_id": "item-1"}))
    study.open()
    for item_id in study.labels:
        say(first, item_id, 0.9)
        second.buy_item(item_id, "no", 80)
        ok(study.admin.post(f"/markets/{first.market(item_id)}/close"))
        study.post("/items/undo", {"item_id": "item-0"})
        study.resolve_item("item-0", "no" if item_id == "item-0" else "yes")
    registered, before = study.get("/registration"), study.get("/markets")["markets"]
    assert study.get("/report")["forecasts"][0]["without_excluded"] is None

    study.post("/items/undo", {"item_id": "item-0"})
    for item_id in study.labels:
        study.resolve_item(item_id, "no")
    ok(study.admin.post(f"/participants/{first.id}/exclude", json={}))
    ok(study.admin.post(f"/participants/{author.id}/erase"))
    assert study.get("/registration")["sha256"] == registered["sha256"]
    assert "results.csv" in registered["files"]
    report = study.get("/report")
    scores = report["forecasts"][0]
    assert scores["metrics"]["brier"] == pytest.approx(sum(market["forecast"] ** 2 for market in before) / 3)
    assert scores["price"]["brier"] == pytest.approx(sum(market["price"] ** 2 for market in before) / 3)
    assert scores["without_excluded"]["brier"] < scores["metrics"]["brier"]
    assert "People excluded from the study: 1." in report["notes"]

    export = study.export()
    assert "exclude" not in {step["kind"] for step in table(export, "steps.csv")}
    zipfile.ZipFile(io.BytesIO(export)).extractall(tmp_path)
    checked = Export(tmp_path)
    assert (checked.manifest.version, checked.manifest.engine_version) == (2, study_engine(server, study))
    assert [(market.matches_record, market.replayed_forecast) for market in checked.replay()] == [
        (True, pytest.approx(market["forecast"])) for market in before
    ]
    steps = tmp_path / "steps.csv"
    steps.write_bytes(steps.read_bytes().replace(b",,,,1\r", b",,,,0\r"))
    assert [market.matches_record for market in checked.replay()] == [True, True, False]


def study_engine(server, study):
    with server.database.read() as connection:
        return load_study(connection, study.id).engine_version


def test_three_people_who_read_the_demos_digits_win_the_first_markets(server):
    study = Study.existing(server, Demo(server.app.state.exchange).study.id)
    study.post("/extend", {"seconds": 3600})
    readers, first = study.invite(3), study.get("/markets", status="open")["markets"]
    first = [market for market in first if not market.get("prices")]
    assert first
    with server.database.read() as connection:
        odd = dict(connection.execute(select(items.c.item_id, items.c.label)).all())
    for reader in readers:
        for market in first:
            reader.forecast(market["id"], 0.9 if odd[market["item_id"]] else 0.1)
    closed = [ok(study.admin.post(f"/markets/{market['id']}/close")) for market in first]
    assert [market["forecast"] > 0.5 for market in closed] == [odd[market["item_id"]] for market in first]


@pytest.mark.parametrize("voided", [False, True])
def test_looking_at_a_market_before_it_opens_loses_none_of_its_answers(server, voided):
    study = Study.with_people(server, items=1, people=1)
    if voided:
        study.resolve_item("item-0", "void")
    assert admins_view(study, study.markets[0], "/why")["total"] == 0
    study.post("/items/undo", {"item_id": "item-0"})
    say(study.open().people[0], "item-0", 0.9)
    study.post("/close")
    assert admins_view(study, study.markets[0])["forecast"] == pytest.approx(0.9)


def test_the_hash_is_the_one_that_the_docs_give_and_covers_an_orders_terms(server):
    study = Study(server, [item(shown=["size"])]).open()
    study.invite()[0].ask("order", study.markets[0], probability=0.8125, side=None, shares=None)
    study.post("/close")
    export = study.export()
    [names] = re.findall(r"^sha256sum (.*) \| sha256sum$", RESULTS_PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    files = {name: zipfile.ZipFile(io.BytesIO(export)).read(name) for name in names.split()}
    listing = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
    assert hashlib.sha256(listing.encode()).hexdigest() == study.get("/registration")["sha256"]
    assert b"0.8125" in files["order_terms.csv"]
    assert [row["feature"] for row in table(export, "features.csv") if row["shown"] == "1"] == ["size"]
