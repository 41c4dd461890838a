from sqlalchemy import update

from hybridmarket.store.tables import ledger
from hybridmarket.store.tables.studies import items
from tests.support.studies import Study, ok, table


def test_a_draft_has_an_empty_report_and_export(server):
    study = Study.with_people(server)
    report = study.get("/report")
    assert (report["resolved_items"], report["differences"]) == (0, [])
    assert report["forecasts"][0]["metrics"]["brier"] is None
    assert "nothing to score" in report["notes"][0]
    assert [market["opened_at"] for market in table(study.export(), "markets.csv")] == ["", ""]


def test_a_few_items_support_no_claim(server, model_id):
    study = Study.with_people(server, items=3, model_id=model_id)
    study.post("/open")
    for item in study.labels:
        study.people[0].buy_item(item, "yes", 500)
        study.resolve_item(item, "yes")
    report = study.get("/report")
    assert [scores["name"] for scores in report["forecasts"]] == ["main", "bots alone"]
    assert report["differences"][0]["difference"] < 0
    assert all(row["within_noise"] and "too few" in row["sentence"] for row in report["differences"])
    assert all(-1 <= row["low"] <= row["high"] <= 1 for row in report["differences"] if row["metric"] != "log_loss")


def test_markets_without_an_opinion_or_an_agreed_outcome_are_not_scored(server):
    study = Study.with_people(server, items=3, arms=[{"name": "a"}, {"name": "b"}])
    study.post("/open")
    person = study.people[0]
    price = person.buy_item("item-0", "yes", 100)["price"]
    study.resolve_item("item-0", "yes")
    study.resolve_item("item-1", "no")
    study.post("/close")
    for arm, outcome in (("a", "yes"), ("b", "no")):
        ok(server.admin.post(f"/markets/{study.market_of['item-2', arm]}/resolve", json={"outcome": outcome}))
    report = study.get("/report")
    scores = next(scores["price"] for scores in report["forecasts"] if scores["name"] == person.invitation["arm"])
    assert (scores["items"], scores["scored"], scores["brier"]) == (2, 0.5, (1 - price) ** 2)
    assert "left out: 1" in report["notes"][0]


def test_the_report_follows_each_undoing_and_exclusion(server):
    study = Study.with_people(server, items=1, private_forecast=True)
    study.post("/open")
    for person, probability in zip(study.people, (0.5, 1), strict=True):
        person.do({"type": "forecast", "item": "item-0", "probability": probability})

    def brier():
        return study.get("/report")["forecasts"][1]["metrics"]["brier"]

    study.resolve_item("item-0", "yes")
    assert brier() == 0.25**2
    study.post("/items/undo", {"item_id": "item-0"})
    study.resolve_item("item-0", "no")
    assert brier() == 0.75**2
    ok(server.admin.post(f"/participants/{study.people[0].id}/exclude", json={"item_id": "item-0"}))
    assert brier() == 1
    study.post("/items/undo", {"item_id": "item-0"})
    assert brier() is None


def test_a_program_that_only_trades_has_joined(server):
    study = Study.with_people(server, people=0)
    program, _ = study.invite(2)
    study.post("/open")
    program.buy_item("item-0", "yes", 1)
    turnout = study.get("/report")["turnout"][0]
    assert (turnout["assigned"], turnout["joined"], turnout["traded"], study.get("/payments")["total"]) == (2, 1, 1, 1)


def test_a_private_forecast_is_an_answer_and_an_order_counts_once_however_many_legs_it_has(shared_server):
    study = Study(shared_server, [{"question": "Which?", "options": list("ABCD")}], private_forecast=True).open()
    [market_id], (trader, onlooker) = study.markets, study.invite(2)
    for person in (trader, onlooker):
        assert person.ask("forecast", market_id, probabilities=[0.25] * 4)["type"] == "noted"
    assert trader.ask("order", market_id, probabilities=[0.5, 0.3, 0.15, 0.05])["type"] == "fill"
    [turnout], market = study.get("/report")["turnout"], ok(study.admin.get(f"/markets/{market_id}/item"))
    assert (turnout["traded"], turnout["orders"], turnout["people_per_market"]) == (2, 1, 1)
    assert (market["orders"], market["trades"]) == (1, 3)


def test_the_default_export_does_not_mark_an_items_author(any_server):
    study = Study.with_people(any_server)
    study.post("/open")
    study.people[1].do({"type": "forecast", "item": "item-1", "probability": 0.9})
    for person, item in zip(study.people, study.labels, strict=True):
        ok(study.admin.post(f"/participants/{person.id}/exclude", json={"item_id": item}))
    assert [row["item_id"] for row in table(study.export(), "exclusions.csv")] == ["item-1"]
    assert len(table(study.export(free_text=True), "exclusions.csv")) == 2


def test_the_report_says_what_could_bias_it(server, model_id):
    study = Study.with_people(server, model_id=model_id, arms=[{"name": "a"}, {"name": "b"}]).open()
    assert len(study.get("/report")["notes"]) == 1
    cheat = study.people[0]
    ok(study.admin.post(f"/participants/{cheat.id}/exclude", json={}))
    ok(study.admin.post(f"/participants/{cheat.id}/erase"))
    with server.database.write() as connection:
        connection.execute(update(items).filter_by(item_id="item-0").values(picked_by_doubt=True))
        connection.execute(update(ledger.markets).filter_by(id=study.markets[0]).values(late_us=1))
    _, picked, excluded, down = study.get("/report")["notes"]
    assert "doubted them: 1 of 2" in picked
    assert excluded == f"People excluded from the study: 1 in “{cheat.invitation['arm']}”."
    assert down.startswith("Markets that closed while the server was down") and down.endswith(": 1.")
    assert [row["picked_by_doubt"] == "1" for row in table(study.export(), "selection.csv")] == [True, False]
