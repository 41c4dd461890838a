import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.support.prolific import Prolific, new_id
from tests.support.studies import Person, Study, item, ok, refusal

RULES = {"currency": "GBP", "fee_cents": 425, "bonus_cents": 1000}


@pytest.fixture
def prolific():
    with Prolific() as stand_in:
        yield stand_in


def launch(server, prolific, places=5, **design):
    study = Study(server, **{"prolific_code": "C0DE", "payments": RULES} | design).open()
    return study, prolific.publish(study.get()["prolific_link"], "C0DE", places)


def follow(browser, link):
    """What the page behind the link sends."""
    address = urlsplit(link)
    body = {name.lower(): value for name, value in parse_qsl(address.query)}
    return browser.post("/join/open", json=body | {"code": address.path.rpartition("/")[2]})


def start(prolific, wave, who, browser):
    return follow(browser, browser.get(f"{prolific.url}/start?wave={wave.id}&person={who}").headers["Location"])


def arrive(study, prolific, wave, who, browser=None):
    browser = browser or study.server.client()
    person_id = ok(start(prolific, wave, who, browser))["participant_id"]
    return Person(study, person_id, browser.cookies[f"hm_p_{person_id}"])


def complete(prolific, wave, who, person):
    back = urlsplit(person.post("/finish", {})["completion_url"])
    ok(person.study.server.client().get(f"{prolific.url}{back.path}?{back.query}&wave={wave.id}&person={who}"))


def file(study, batch, **params):
    return study.admin.get(f"/payments/{batch['id']}/file", params={"layout": "prolific"} | params)


def pay(study, kind):
    return file(study, study.post("/payments/batches", {"kind": kind})).raise_for_status().text


def test_a_returned_place_goes_to_the_replacement_and_no_preview_is_paid(any_server, prolific):
    study, wave = launch(any_server, prolific, places=1, seats=1)
    ok(follow(any_server.client(), wave.preview()))
    researcher = any_server.client()
    ok(researcher.post("/session/link", json={"token": ok(study.admin.post("/tokens", json={"label": "a"}))["token"]}))
    previewing = ok(follow(researcher, wave.preview()))["participant_id"]
    Person(study, previewing, researcher.cookies[f"hm_p_{previewing}"]).forecast(study.markets[0], 0.8)
    returner, sleeper, worker = new_id(), new_id(), new_id()
    for who, status in ((returner, "returned"), (sleeper, "timed out")):
        arrive(study, prolific, wave, who)
        wave.submissions[who].status = status
    person = arrive(study, prolific, wave, worker)
    person.forecast(study.markets[0], 0.8)
    complete(prolific, wave, worker, person)
    assert refusal(follow(any_server.client(), wave.preview())) == "study_full"

    study.resolve(study.markets[0], "yes")
    wave.approve(pay(study, "fee"))
    wave.pay_bonuses(pay(study, "bonus"))
    assert (wave.submissions[worker].status, wave.bonuses) == ("approved", {worker: Decimal("12.10")})


@pytest.mark.parametrize("same_browser", [True, False])
def test_each_wave_of_an_ongoing_study_takes_work_and_earns_a_fee(any_server, prolific, same_browser):
    study, first = launch(any_server, prolific, ongoing=True, seats=1)
    who, browser = new_id(), any_server.client()
    person = arrive(study, prolific, first, who, browser)
    assert refusal(person.send("/finish", {})) == "not_finished"
    person.forecast(study.markets[0], 0.8)
    complete(prolific, first, who, person)
    first.approve(pay(study, "fee"))

    second = prolific.publish(first.link, "C0DE", 1)
    assert refusal(start(prolific, second, who, any_server.client())) == "prolific_id_taken"  # No wave has begun.
    [added] = study.post("/markets", [item(1)])
    again = arrive(study, prolific, second, who, browser if same_browser else None)
    assert (again.id, again.get()["step"], again.get()["completion_code"]) == (person.id, "trading", None)
    assert refusal(again.send("/finish", {})) == "not_finished"
    assert study.get("/payments")["fee"] == {
        "earned_cents": 425,
        "paid_cents": 425,
        "due_cents": 0,
        "overpaid_cents": 0,
    }
    made_up = prolific.publish(first.link, "C0DE", 1)
    assert refusal(start(prolific, made_up, who, any_server.client())) == "prolific_id_taken"

    again.forecast(added["id"], 0.3)
    complete(prolific, second, who, again)
    for wave in (first, second):  # Neither link starts anything a second time.
        assert arrive(study, prolific, wave, who).get()["step"] == "done"
    second.approve(pay(study, "fee"))
    assert study.get("/payments")["fee"]["earned_cents"] == 850


def test_made_up_waves_earn_no_fee_until_there_is_new_work(any_server, prolific):
    study, first = launch(any_server, prolific, ongoing=True)
    who, browser = new_id(), any_server.client()

    def fees_after_a_wave(meanwhile=lambda: study.markets[0]):
        person = arrive(study, prolific, prolific.publish(first.link, "C0DE", 1), who, browser)
        person.forecast(meanwhile(), 0.8)
        person.post("/finish", {})
        return study.get("/payments")["fee"]["earned_cents"] / 425

    assert [fees_after_a_wave() for _ in range(3)] == [1, 1, 1]
    assert fees_after_a_wave(lambda: study.post("/markets", [item(1)])[0]["id"]) == 2
    assert fees_after_a_wave() == 2
    ok(study.change(prolific_code="NEW"))
    assert fees_after_a_wave() == 3


def test_a_wave_that_closes_before_any_work_gives_no_code_and_no_fee(server, prolific):
    study, first = launch(server, prolific, exit_questions=[{"question": "Fun?"}])
    who, browser = new_id(), server.client()
    person = arrive(study, prolific, first, who, browser)
    person.forecast(study.markets[0], 0.8)
    person.post("/finish", {"answers": ["Very"]})
    arrive(study, prolific, prolific.publish(first.link, "C0DE", 1), who, browser)
    assert not person.get()["can_finish"]
    study.post("/close")
    assert (person.get()["step"], person.get()["completion_code"]) == ("done", None)
    assert study.get("/payments")["fee"]["earned_cents"] == 425


@pytest.mark.parametrize("excluded", [False, True])
def test_an_erased_id_is_gone_and_still_cannot_join_again(server, prolific, excluded):
    study, wave = launch(server, prolific)
    who = new_id()
    person = arrive(study, prolific, wave, who)
    person.forecast(study.markets[0], 0.8)
    complete(prolific, wave, who, person)
    fees = study.post("/payments/batches", {"kind": "fee"})
    if excluded:
        ok(server.admin.post(f"/participants/{person.id}/exclude"))
        assert refusal(file(study, fees)) == "batch_changed"
        assert file(study, fees, despite_changes=True).text.split() == [who]
    ok(server.admin.post(f"/participants/{person.id}/erase"))

    assert refusal(start(prolific, wave, who, server.client())) == "prolific_id_taken"
    assert refusal(file(study, fees)) == "batch_changed"
    with closing(sqlite3.connect(server.settings.data_dir / "hybridmarket.db")) as stored:
        everything = "".join(stored.iterdump())
    assert who not in everything
    assert wave.submissions[who].id not in everything


@pytest.mark.parametrize(("ours", "theirs"), [("EUR", {}), ("USD", {"currency": "GBP"})])
def test_bonuses_in_another_currency_are_not_given_to_prolific(server, prolific, ours, theirs):
    study, wave = launch(server, prolific, payments=RULES | {"currency": ours})
    arrive(study, prolific, wave, new_id()).forecast(study.markets[0], 0.8)
    study.resolve(study.markets[0], "no")
    assert refusal(file(study, study.post("/payments/batches", {"kind": "bonus"}), **theirs)) == "wrong_currency"


@pytest.mark.parametrize("dated", [False, True])
def test_nobody_from_prolific_waits_days_for_the_next_round(server, prolific, dated):
    later = item(1, opens_at=(datetime.now(UTC) + timedelta(days=1)).isoformat() if dated else None)
    rounds = {} if dated else {"items_per_round": 1, "duration_seconds": 86_400}
    study, wave = launch(server, prolific, markets=[item(0), later], **rounds)
    person = arrive(study, prolific, wave, new_id())
    person.forecast(study.markets[0], 0.8)
    assert person.post("/finish", {})["completion_code"] == "C0DE"


def test_any_study_can_send_people_back_to_their_panel(server):
    back = {"completion_code": "XYZ", "return_url": "https://panel.example/done?s=1"}
    study = Study(server, ongoing=True, **back).open()
    [person] = study.invite()
    person.forecast(study.markets[0], 0.8)
    assert person.get()["completion_code"] is person.get()["completion_url"] is None
    done = person.post("/finish", {})
    assert [done["completion_code"], done["completion_url"]] == list(back.values())
    assert refusal(study.change(return_url="javascript:alert(1)")) == "invalid_request"
    clone = Study.existing(server, study.post("/clone")["id"]).get()["design"]
    assert clone["completion_code"] is clone["return_url"] is None
