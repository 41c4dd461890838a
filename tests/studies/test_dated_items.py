from datetime import UTC, datetime, timedelta

import pytest

from tests.support import replies
from tests.support.studies import Study, item, ok, refusal
from tests.support.waiting import wait_for


@pytest.fixture
def server(shared_server):
    return shared_server


def in_days(days):
    return (datetime.now(UTC) + timedelta(days=days)).isoformat()


def rows(study):
    return study.get("/markets")["markets"]


def at(text):
    return datetime.fromisoformat(text)


def test_an_item_opens_and_closes_on_its_dates_and_the_study_ends_with_the_last(server):
    study = Study(server, [item(0)]).open()
    opens_at, closes_at = in_days(1 / 86_400), in_days(2 / 86_400)
    sent = [item(1, opens_at=opens_at, closes_at=closes_at, criteria="As **published**.")]
    [added] = study.post("/markets", sent)
    ok(server.admin.post(f"/markets/{study.markets[0]}/close"))
    assert study.get()["status"] == "open"
    wait_for(lambda: study.get()["status"] == "ended")
    found = ok(server.admin.get(f"/markets/{added['id']}/item"))
    assert at(found["opens_at"]) >= at(opens_at) and at(found["closes_at"]) == at(closes_at)
    assert found["criteria_html"] == "<p>As <strong>published</strong>.</p>"
    assert study.post("/markets", sent) == [added]


@pytest.mark.parametrize(
    ("dates", "words"),
    [
        ({"closes_at": -1}, "closing date of 'Question 2?' has already passed"),
        ({"opens_at": -1, "closes_at": 1}, "opening date of 'Question 2?' has already passed"),
        ({"opens_at": 3, "closes_at": 2}, "must be later than its opening date"),
        ({"closes_at": 900}, "at most two years ahead"),
        ({"closes_at": "2031-05-01T17:00"}, "needs its time and its time zone"),
        ({"opens_at": "0001-01-01T00:00+05:00"}, "cannot be in the year 1"),
    ],
)
def test_a_bad_date_gets_a_sentence_and_nothing_is_added(server, dates, words):
    study = Study(server)
    dates = {name: date if isinstance(date, str) else in_days(date) for name, date in dates.items()}
    reply = study.send("/markets", [item(1), item(2, **dates)])
    assert replies.refusal(reply)[0] < 500 and words in reply.json()["message"]
    assert len(rows(study)) == 1


def test_a_study_does_not_open_after_an_items_close(server):
    study = Study(server, [item(closes_at=in_days(1))])
    assert refusal(study.send("/open", {"at": in_days(2)})) == "closes_before_opening"
    study.post("/open", {"at": in_days(0.5)})
    assert refusal(study.send("/markets", [item(1, closes_at=in_days(0.25))])) == "closes_before_opening"


def test_arms_with_their_own_duration_keep_it(server, model_id):
    arms = [{"name": "weeks"}, {"name": "hour", "duration_seconds": 3600}, {"name": "bots", "people": False}]
    closes_at = in_days(14)
    weeks, hour, bots = rows(Study(server, [item(closes_at=closes_at)], model_id=model_id, arms=arms).open())
    assert at(weeks["closes_at"]) == at(closes_at)
    assert [(at(row["closes_at"]) - at(row["opens_at"])).total_seconds() for row in (hour, bots)] == [3600, 1]


def test_a_rehearsal_runs_the_calendar_in_minutes(server):
    planned = [
        item(0, opens_at=in_days(30), closes_at=in_days(37)),
        item(1, opens_at=in_days(37), closes_at=in_days(44)),
    ]
    first, second = rows(Study.existing(server, Study(server, planned).post("/rehearse", {})["id"]))
    assert (first["status"], second["status"]) == ("open", "pending")
    start = at(first["opens_at"])
    seconds = [(at(date) - start).total_seconds() for date in (first["closes_at"], second["planned_close_at"])]
    assert seconds == pytest.approx([300, 600], abs=0.1)


def test_a_clone_moves_passed_dates_on_by_whole_weeks(server):
    dates = in_days(0.7 / 86_400), in_days(3)
    study = Study(server, [item(number, closes_at=date) for number, date in enumerate(dates)])
    wait_for(lambda: datetime.now(UTC) > at(dates[0]))
    assert "after the closing date of 'Question 0?'" in study.send("/open").json()["message"]
    clone = Study.existing(server, study.post("/clone")["id"]).open()
    assert [at(row["closes_at"]) for row in rows(clone)] == [at(date) + timedelta(weeks=1) for date in dates]


def test_a_program_reads_back_what_it_asked_and_a_participant_reads_nothing_early(server):
    terms = {"opens_at": in_days(1), "closes_at": in_days(2), "criteria": "By gauge."}
    study = Study(server, [item(**terms)]).open()
    study.post("/markets", [item(question="Corrected?")])
    path, [person] = f"/markets/{study.markets[0]}", study.invite()
    found = ok(server.admin.get(path))
    assert (found["item_id"], found["question"], found["criteria"]) == ("item-0", "Corrected?", "By gauge.")
    assert [at(found[name]) for name in ("opens_at", "closes_at")] == [at(terms["opens_at"]), at(terms["closes_at"])]
    theirs = ok(server.client().get(path, headers={"Authorization": f"Bearer {person.token}"}))
    assert {theirs[name] for name in (*terms, "item_id", "question")} == {None}


def test_a_market_closes_on_its_quorum(server):
    study = Study(server, quorum=2).open()
    for person, status in zip(study.invite(5), ["open", "closed"], strict=False):
        person.buy_item("item-0", "yes", 5)
        assert study.statuses() == [status]
