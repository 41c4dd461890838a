import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from hybridmarket.studies.design.schemas import Arm, Design
from hybridmarket.studies.people.assignment import arms_for, pseudonym_for
from tests.support.studies import Person, Study, ok, refusal


def join(browser, code, **fields):
    return browser.post("/join/open", json={"code": code} | fields)


def test_a_mail_scanner_does_not_use_a_link_up(server):
    study = Study(server)
    [person] = study.invite()
    scanner, browser = server.client(), server.client()
    scanner.get(person.invitation["link"])
    assert study.get("/monitor")["total"]["joined"] == 0

    ok(scanner.post("/join", json={"token": person.token}))
    joined = browser.post("/join", json={"token": person.token})

    assert ok(joined)["participant_id"] == ok(browser.get(f"/me/{person.id}"))["id"] == person.id
    assert "HttpOnly" in joined.headers["set-cookie"]
    assert refusal(browser.post("/join", json={"token": person.token[:-1]})) == "unknown_link"


def test_two_people_share_a_browser_and_neither_is_the_other(server):
    first, second, stranger = Study(server).invite(3)
    browser = server.client()
    for person in (first, second):
        ok(browser.post("/join", json={"token": person.token}))
    assert [ok(browser.get(f"/me/{person.id}"))["id"] for person in (first, second)] == [first.id, second.id]
    assert refusal(browser.get("/me")) == refusal(browser.get(f"/me/{stranger.id}")) == "not_signed_in"

    renamed = {"Cookie": f"hm_p_{stranger.id}={first.token}"}
    assert refusal(server.client().get(f"/me/{stranger.id}", headers=renamed)) == "not_signed_in"
    assert refusal(first.client.post(f"/me/{stranger.id}/withdraw")) == "not_signed_in"
    assert ok(first.client.get("/me"))["id"] == first.id


def test_the_open_link_gives_a_browser_one_seat_unless_it_asks_for_another(server):
    study = Study(server, open_link=True, seats=2)
    browser, code = server.client(), study.code
    first, again = ok(join(browser, code)), ok(join(browser, code.upper()))
    second = ok(join(browser, code, someone_else=True))
    assert again == first | {"returning": True, "may_share": True}
    assert second["participant_id"] != first["participant_id"]
    assert refusal(join(server.client(), code)) == "study_full"

    ok(study.change(open_link=False, seats=None))
    assert refusal(join(server.client(), code)) == "link_off"
    assert ok(join(browser, code))["participant_id"] == second["participant_id"]
    assert refusal(join(browser, "wrong")) == "unknown_link"


@pytest.mark.parametrize("design", [{"arms": [{"name": "a"}, {"name": "b"}]}, {"payments": {"fee_cents": 100}}])
def test_outside_a_classroom_a_browser_has_one_seat(server, design):
    study = Study(server, open_link=True, prolific_code="C0DE", **design)
    browser, code = server.client(), study.code
    first = ok(join(browser, code))
    assert ok(join(browser, code, someone_else=True)) == first | {"returning": True, "may_share": False}
    assert refusal(join(browser, code, prolific_pid="5f1e", session_id="s")) == "browser_has_joined"
    ok(server.admin.post(f"/participants/{first['participant_id']}/erase"))
    assert refusal(join(browser, code)) == "browser_has_joined"
    ok(study.change(shared_computers=True))
    assert not ok(join(browser, code))["returning"]


def test_one_address_takes_only_so_many_seats_of_a_paid_study(server):
    study = Study(server, open_link=True, expected_participants=2, payments={"fee_cents": 100})
    browsers, code = [server.client() for _ in range(5)], study.code
    assert [join(each, code).status_code for each in browsers] == [200] * 4 + [429]
    assert ok(join(browsers[0], code))["returning"]
    ok(study.change(seats_per_address=10))
    ok(join(browsers[4], code))


def test_whoever_leaves_with_pay_keeps_their_seat(server):
    study = Study(server, open_link=True, seats=1).open()
    for answers in (False, True):
        browser = server.client()
        me = ok(join(browser, study.code))["participant_id"]
        person = Person(study, me, browser.cookies[f"hm_p_{me}"])
        if answers:
            person.forecast(study.markets[0], 0.6)
        person.post("/withdraw")
    assert refusal(join(server.client(), study.code)) == "study_full"


def test_coming_back_through_prolific_gives_the_same_place_and_code(any_server):
    study = Study(any_server, prolific_code="C0DE").open()
    code, browser, visit = study.code, any_server.client(), {"prolific_pid": "5f1e", "session_id": "first"}
    me = ok(join(browser, code, **visit))["participant_id"]
    assert "C0DE" not in browser.get(f"/me/{me}").text

    assert ok(join(browser, code, prolific_pid="5f1e", session_id="later"))["participant_id"] == me
    assert ok(join(any_server.client(), code, **visit))["participant_id"] == me
    assert refusal(join(any_server.client(), code, prolific_pid="5f1e", session_id="guess")) == "prolific_id_taken"
    assert ok(join(browser, code, prolific_pid="77aa", session_id="first"))["participant_id"] != me
    assert refusal(join(any_server.client(), code)) == "link_off"
    assert refusal(join(any_server.client(), code, prolific_pid="99bb")) == "no_session_id"

    study.post("/close")
    assert ok(join(any_server.client(), code, **visit))["participant_id"] == me
    assert ok(browser.get(f"/me/{me}"))["completion_url"] == "https://app.prolific.com/submissions/complete?cc=C0DE"
    assert refusal(join(any_server.client(), code, prolific_pid="99bb", session_id="late")) == "study_closed"


def test_a_crowd_from_one_address_fills_the_seats_in_balanced_arms(any_server):
    study = Study(any_server, open_link=True, seats=201, arms=[{"name": name} for name in "abc"]).open()
    code = study.code
    with ThreadPoolExecutor(50) as crowd:
        replies = list(crowd.map(lambda _: join(any_server.client(), code), range(210)))
    assert Counter(reply.status_code for reply in replies) == {200: 201, 409: 9}
    assert [arm["joined"] for arm in study.get("/monitor")["arms"]] == [67, 67, 67]


def test_a_double_click_on_prolifics_link_makes_one_participant(any_server):
    study = Study(any_server, prolific_code="C0DE")
    code, browsers = study.code, [any_server.client() for _ in range(8)]
    with ThreadPoolExecutor(8) as clicks:
        replies = list(clicks.map(lambda each: ok(join(each, code, prolific_pid="5f1e", session_id="s")), browsers))
    assert len({reply["participant_id"] for reply in replies}) == study.get()["participants"] == 1


def test_assignment_is_seeded_balanced_and_skips_arms_without_people():
    def arms(seed):
        chosen = [Arm(name="a"), Arm(name="bots", people=False), Arm(name="b")]
        return arms_for(Design(name="s", model_id="m", seed=seed, arms=chosen), {}, [None] * 40)

    assert arms(1) == arms(1) != arms(2)
    assert all(sorted(arms(1)[first : first + 2]) == [0, 2] for first in range(0, 40, 2))


def test_no_two_people_share_a_pseudonym():
    design = Design(name="s", seed=12345)
    assert len({pseudonym_for(design, number) for number in range(20_000)}) == 20_000


def test_a_crowd_waiting_to_join_leaves_the_server_its_threads(server):
    study = Study(server, open_link=True)
    [inside], code = study.invite(), study.code
    arrivals = [HTTPConnection("127.0.0.1", server.settings.port) for _ in range(60)]
    with server.app.state.exchange.transaction(study.id):
        for each in arrivals:
            each.request("POST", "/api/v1/join/open", json.dumps({"code": code}), {"Content-Type": "application/json"})
        for _ in arrivals:
            assert inside.get()["step"] == "trading"
    for each in arrivals:
        with closing(each):
            assert each.getresponse().status == 200
