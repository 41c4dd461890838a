import io
import json
import zipfile
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest
from sqlalchemy import update

from hybridmarket.store.tables.changes import last_visits
from hybridmarket.store.tables.ledger import markets
from hybridmarket.studies.export.layout import REGISTERED
from hybridmarket.studies.export.writing import write_export
from hybridmarket.studies.study import load_study
from tests.support.models import upload
from tests.support.studies import Study, item, ok, refusal, table


@pytest.fixture
def server(shared_server):
    return shared_server


def in_days(days):
    return (datetime.now(UTC) + timedelta(days=days)).isoformat()


def detail(study, place=0):
    return ok(study.admin.get(f"/markets/{study.markets[place]}/item"))


def correction(study, number=0, **changes):
    return study.send("/items/correct", {"item_id": f"item-{number}"} | changes)


def exported(study):
    """Without the process that the route starts, which takes seconds."""
    with study.server.database.read() as connection:
        write_export(connection, load_study(connection, study.id), out := io.BytesIO(), free_text=False)
    return out.getvalue()


def registered_hash(study):
    return json.loads(zipfile.ZipFile(io.BytesIO(exported(study))).read("manifest.json"))["registration_sha256"]


def listed(person, query=""):
    return [(row["question"], row["news"]) for row in person.get(f"/markets{query}")["markets"]]


def test_a_correction_is_kept_exported_and_shown_to_those_who_answered(server):
    study = Study(server, [item(0), item(1, question="Draft?")])
    ok(correction(study, 1, question="Qestion 1?"))
    answered, other = study.open().invite(2)
    answered.buy_item("item-1", "yes", 5)
    for _ in range(2):
        ok(correction(study, 1, question="Question 1?", criteria="By the *first* report.", note="Preprints count."))
    assert listed(answered) == [("Question 1?", "changed"), ("Question 0?", None)]
    assert listed(other) == [("Question 0?", None), ("Question 1?", None)]
    page = answered.get(f"/markets/{study.markets[1]}")
    assert [(change["field"], change["before"], change["after"]) for change in page["changes"]] == [
        ("question", "Qestion 1?", "Question 1?"),
        ("criteria", "", "By the *first* report."),
        ("note", "", "Preprints count."),
    ]
    assert listed(answered) == listed(other)
    export = exported(study)
    assert [row["while_open"] for row in table(export, "corrections.csv")] == ["0", "1", "1", "1"]
    assert [row["criteria"] for row in table(export, "terms.csv")] == ["", "By the *first* report."]
    assert [(row["item_id"], row["number"]) for row in table(export, "corrections_read.csv")] == [("item-1", "4")]
    assert len(table(export, "visits.csv")) == 2
    ok(server.admin.post(f"/participants/{answered.id}/erase"))
    assert [len(table(exported(study), name)) for name in ("visits.csv", "corrections_read.csv")] == [1, 0]


def test_an_item_sent_again_is_corrected_but_undoes_no_other_correction(server):
    first = item(description="Kept.", closes_at=in_days(3))
    study = Study(server, [first]).open()
    study.post("/markets", [item(question="Better?")])
    assert (detail(study)["question"], detail(study)["description"]) == ("Better?", "Kept.")
    ok(correction(study, question="Best?", closes_at=(later := in_days(5))))
    study.post("/extend", {"seconds": 86_400})
    study.post("/markets", [first | {"question": "Better?"}])
    found = detail(study)
    assert found["question"] == "Best?"
    assert datetime.fromisoformat(found["closes_at"]) == datetime.fromisoformat(later) + timedelta(days=1)
    assert datetime.fromisoformat(found["changes"][-1]["after"]) == datetime.fromisoformat(found["closes_at"])


def test_what_cannot_change_is_refused_and_changes_nothing(server):
    colours = item(options=["Red", "Green"], closes_at=in_days(3))
    study = Study(server, [colours]).open()
    assert refusal(study.send("/markets", [item(1), colours | {"options": ["Red", "Blue"]}])) == "cannot_change"
    assert refusal(correction(study, question="New?", closes_at=in_days(-1))) == "time_passed"
    assert refusal(correction(study, opens_at=in_days(1))) == "item_opened"
    assert refusal(correction(study, closes_at=None)) == "item_opened"
    assert study.get()["items"] == 1 and detail(study)["changes"] == []


def test_the_registered_hash_covers_corrections_and_none_can_follow_it(server):
    study = Study(server, [item(0), item(1, opens_at=in_days(1))]).open()
    ok(correction(study, note="Preprints count."))
    for market_id in study.markets:
        ok(server.admin.post(f"/markets/{market_id}/close"))
    registered = registered_hash(study)
    assert {"terms.csv", "corrections.csv"} < set(REGISTERED[2])
    for number in (0, 1):
        assert refusal(correction(study, number, criteria="Otherwise.")) == "item_closed"
        assert study.post("/markets", [item(number, question="Other?")])[0]["kept"] == ["question"]
    ok(correction(study, 1, opens_at=in_days(2)))
    assert registered_hash(study) == registered


def test_a_table_gives_dates_and_criteria_and_corrects_the_rows_that_have_ids(server):
    day = (datetime.now(UTC) + timedelta(days=9)).date()
    sheet = pd.DataFrame({"id": ["a", "b"], "question": ["Rain?", "Snow?"], "rule": ["By gauge.", "By eye."]})
    sheet = sheet.assign(closes=[f"{day:%d.%m.%Y}", ""])

    def rows(sheet, **more):
        columns = {"question_column": "question", "criteria_column": "rule", "closes_column": "closes"}
        return {"dataset_id": ok(upload(server.admin, sheet, label=""))["id"], "item_ids": ["a"], **columns, **more}

    study = Study(server, [], from_dataset=rows(sheet, time_zone="Asia/Tokyo"))
    found = detail(study)
    assert (found["planned_close_at"], found["criteria"], found["features"]) == (f"{day}T14:59:59Z", "By gauge.", [])
    assert refusal(study.send("/markets/from-dataset", rows(sheet))) == "no_time_zone"
    assert refusal(study.send("/markets/from-dataset", rows(sheet, time_zone="Tokyo"))) == "unknown_time_zone"
    changed = rows(sheet.assign(question=["Any rain?", "Snow?"]), time_zone="Asia/Tokyo")
    sentence = {"question_column": None, "question": "Say: {question}"}
    for more, question in [({}, "Any rain?"), (sentence, "Any rain?"), (sentence | {"reword": True}, "Say: Any rain?")]:
        study.post("/markets/from-dataset", changed | more)
        assert detail(study)["question"] == question


def test_a_timetable_is_corrected_though_its_dates_and_criteria_were_read_as_features(server):
    def rows(days, rule):
        day = (datetime.now(UTC) + timedelta(days=days)).date()
        sheet = pd.DataFrame({"id": list("abcd"), "size": 3, "rule": [rule, "By eye."] * 2, "closes": str(day)})
        sheet.loc[2:, "closes"] = str(day + timedelta(days=1))
        dataset = ok(upload(server.admin, sheet, label=""))
        assert {column["name"]: column["role"] for column in dataset["columns"]}["rule"] == "feature"
        columns = {"criteria_column": "rule", "closes_column": "closes", "time_zone": "UTC"}
        return day, {"dataset_id": dataset["id"], "item_ids": ["a"], **columns}

    study = Study(server, [], from_dataset=rows(9, "By gauge.")[1]).open()
    day, changed = rows(12, "By radar.")
    study.post("/markets/from-dataset", changed)
    found = detail(study)
    assert (found["planned_close_at"], found["criteria"]) == (f"{day}T23:59:59Z", "By radar.")


def test_a_row_that_is_known_only_by_its_number_is_not_reworded(server):
    def rows(question):
        sheet = pd.DataFrame({"question": [question], "size": [3]})
        return {"dataset_id": ok(upload(server.admin, sheet, label=""))["id"], "question_column": "question"}

    study = Study(server, [], from_dataset=rows("Will it rain?") | {"shown_columns": ["size"]})
    study.post("/markets/from-dataset", rows("Will it snow?") | {"shown_columns": ["size"]})
    assert detail(study)["question"] == "Will it rain?"


def test_extending_one_market_moves_its_items_date_once_every_arm_has_it(server):
    closes_at = datetime.fromisoformat(in_days(3))
    study = Study(server, [item(closes_at=closes_at.isoformat())], arms=[{"name": "a"}, {"name": "b"}]).open()
    for market_id, told in zip(study.markets, [[], [closes_at + timedelta(hours=1)]], strict=True):
        ok(server.admin.post(f"/markets/{market_id}/extend", json={"seconds": 3600}))
        assert [datetime.fromisoformat(change["after"]) for change in detail(study)["changes"]] == told


def test_an_arm_with_its_own_duration_is_not_told_of_a_date_that_is_not_its_own(any_server):
    arms = [{"name": "weeks"}, {"name": "hour", "duration_seconds": 3600}]
    study = Study(any_server, [item(closes_at=in_days(3))], arms=arms).open()
    people = study.invite(2)
    for person in people:
        person.buy(person.get("/markets")["markets"][0]["id"], "yes", 5)
    ok(correction(study, closes_at=in_days(5)))
    found = {}
    for person in people:
        [row] = person.get("/markets")["markets"]
        found[row["id"]] = row["news"], len(person.get(f"/markets/{row['id']}")["changes"])
    assert [found[market_id] for market_id in study.markets] == [("changed", 1), (None, 0)]


def test_search_minds_neither_case_nor_accents(any_server):
    questions = [
        "¿Habrá ELECCIÓN?",
        "Wird Öl in der Straße teurer?",
        "Дождь (a+b) \\ [x]?",
        "会下雨吗",
        "Cafe\u0301 ouvert?",
    ]
    study = Study(any_server, [item(number, question=text) for number, text in enumerate(questions)])
    searches = {
        "elección": 0,
        "HABRA eleccion": 0,
        "öl in": 1,
        "STRASSE": 1,
        "ДОЖДЬ (a+b) \\ [": 2,
        "下雨": 3,
        "café o": 4,
    }
    for text, number in searches.items():
        assert [row["item_id"] for row in study.get("/markets", q=text)["markets"]] == [f"item-{number}"], text
    assert study.get("/markets", q=".*")["total"] == 0


def test_on_return_the_list_leads_with_news_and_can_be_searched(any_server):
    days = {"Answered": 4, "Far": 9, "Near": 5, "Closing": 1}
    old = [item(number, question=name, closes_at=in_days(left)) for number, (name, left) in enumerate(days.items())]
    study = Study(any_server, old).open()
    [person] = study.invite()
    person.buy_item("item-0", "yes", 5)
    assert listed(person) == [("Closing", None), ("Answered", None), ("Near", None), ("Far", None)]
    with any_server.database.write() as connection:  # They opened, and the person came, some days ago.
        ours = markets.c.id.in_(study.markets)
        connection.execute(update(markets).where(ours).values(opened_at_us=markets.c.opened_at_us - 3 * 86_400 * 10**6))
        connection.execute(update(last_visits).values(seen_at=datetime.now(UTC) - timedelta(days=2)))
    fresh = item(4, question="Fresh", description="On 100% far-off snow.", closes_at=in_days(20))
    study.post("/markets", [fresh, item(5, question="Far ahead", opens_at=(opens_at := in_days(2)))])
    for _ in range(2):
        assert listed(person) == [
            ("Closing", "closing"),
            ("Fresh", "new"),
            ("Near", None),
            ("Far", None),
            ("Answered", None),
        ]
    assert listed(person, "?q=FAR") == [("Fresh", "new"), ("Far", None)]
    found = person.get("/markets?q=snow+100%25")
    assert (found["total"], found["opened"], found["upcoming"]) == (1, 5, 1)
    assert datetime.fromisoformat(found["next_opens_at"]) == datetime.fromisoformat(opens_at)
