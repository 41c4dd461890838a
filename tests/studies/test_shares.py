from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from hybridmarket.live.ledger.records import market_states
from hybridmarket.studies.people import shares
from tests.support.studies import Person, Study, item, ok, refusal, table


def items(count, first=0, **changes):
    return [item(number, **changes) for number in range(first, first + count)]


def own(person):
    """What their list has, as item ids."""
    return {f"item-{market['question'][9:-1]}" for market in person.get("/markets")["markets"]}


def answer(person, *item_ids, probability=0.8):
    person.do(*({"type": "forecast", "item": name, "probability": probability} for name in item_ids))


def spans(study):
    found = study.get("/coverage")
    return tuple(tuple(found[name].values()) for name in ("items_per_person", "people_per_item"))


def upload(study, text, step=""):
    return study.admin.post(f"{study.path}/participants/roster{step}", files={"file": ("r.csv", text.encode())})


def enrol(study, text):
    return [Person(study, **each) for each in ok(upload(study, text))]


def test_a_person_reaches_nothing_outside_their_share(any_server):
    study = Study(any_server, items(9), people_per_item=2, duration_seconds=3600)
    ada, *others = study.invite(3)
    study.open()
    mine = {ada.market(name) for name in own(ada)}
    assert len(mine) == 6 and {market["market_id"] for market in ada.snapshot()["markets"]} == mine
    [hidden, *_], [shared, *_] = sorted(set(study.markets) - mine), sorted(mine & set(map(ada.market, own(others[0]))))
    for page in ("", "/bots", "/rationales"):
        assert ada.fetch(f"/markets/{hidden}{page}").status_code == 404
    with others[0].connect() as bo, ada.connect() as trader:
        for kind, fields in [
            ("order", {"side": "yes", "shares": 1}),
            ("forecast", {"probability": 0.5}),
            ("watch", {}),
        ]:
            assert trader.ask(kind, market_id=hidden, **fields)["code"] == "market_not_found"
        for market_id in (hidden, shared):
            assert bo.ask("order", market_id=market_id, side="yes", shares=5)["type"] == "fill"
        assert [point["market_id"] for point in trader.expect("prices")["markets"]] == [shared]


def test_shares_are_level_in_each_arm_and_follow_the_seed(shared_server):
    def dealt(seed):
        study = Study(shared_server, items(20), people_per_item=3, seed=seed, arms=[{"name": "a"}, {"name": "b"}])
        first, *_ = study.invite(5) + study.invite(9)
        assert spans(study) == ((8, 9), (3, 3))
        study.open()
        return own(first)

    assert dealt(1) == dealt(1) != dealt(2)


@pytest.mark.parametrize("size", [{"people_per_item": 2}, {"items_per_person": 4}])
def test_those_who_come_first_leave_room_for_the_rest_and_keep_what_they_have(shared_server, size):
    study = Study(shared_server, items(12), expected_participants=6, duration_seconds=3600, **size).open()
    first = {}
    for _ in range(6):
        [person] = study.invite()
        first[person] = own(person)
        answer(person, min(first[person]))
    assert spans(study) == ((4, 4), (2, 2))
    leaver, *staying = first
    leaver.post("/withdraw")
    [newcomer] = study.invite()
    assert own(newcomer) == first[leaver] and all(own(person) == first[person] for person in staying)
    for number in range(12, 18):
        study.post("/markets", [item(number)])
    assert spans(study) == ((6, 6), (2, 2)) and all(own(person) > first[person] for person in staying)


def test_a_second_list_that_doubles_the_crowd_takes_over_what_the_first_has_not_answered(any_server):
    study = Study(any_server, items(12), people_per_item=2, duration_seconds=3600)
    ada, bo = study.invite(2)
    study.open()
    answer(ada, "item-0", "item-1")
    bo.buy_item("item-2", "yes", 1)
    study.invite(6)
    assert spans(study) == ((3, 3), (2, 2)) and own(ada) > {"item-0", "item-1"} and "item-2" in own(bo)
    before = own(ada)
    study.invite(4)
    assert own(ada) == before


def test_items_that_have_not_opened_pass_to_latecomers_from_those_who_have_answered(shared_server):
    markets = [*items(3), *items(9, first=3, opens_at=(datetime.now(UTC) + timedelta(days=7)).isoformat())]
    study = Study(shared_server, markets, people_per_item=1, duration_seconds=3600)
    people = study.invite(3)
    study.open()
    first = list(map(own, people))
    for person, names in zip(people, first, strict=True):
        ok(shared_server.client().post("/join", json={"token": person.token}))
        answer(person, *names)
    study.invite()
    assert spans(study) == ((3, 3), (1, 1)) and list(map(own, people)) == first


def test_an_item_that_was_filed_under_the_wrong_topic_leaves_those_who_have_not_answered_it(shared_server):
    design = {"match_column": "field", "people_per_item": 2, "duration_seconds": 3600}
    study = Study(shared_server, items(2, topics="law"), **design)
    ada, bo, cy = enrol(study, "name,field\nAda,law\nBo,law\nCy,art\n")
    study.open()
    answer(ada, "item-1"), answer(bo, "item-0")
    study.post("/items/correct", {"item_id": "item-1", "topics": "art"})
    assert (own(ada), own(bo), own(cy)) == ({"item-0", "item-1"}, {"item-0"}, {"item-1"})


def test_a_newcomer_to_a_standing_panel_gets_their_part_of_new_items_and_not_all(shared_server):
    study = Study(shared_server, items(12), people_per_item=1, ongoing=True, duration_seconds=3600)
    study.invite(3)
    study.open()
    for market_id in study.markets:
        study.resolve(market_id, "yes")
    [newcomer] = study.invite()
    study.post("/markets", items(8, first=12))
    assert len(own(newcomer)) == 2


def test_an_excluded_person_is_replaced_and_a_draft_can_change_its_shares_and_items(shared_server):
    study = Study(shared_server, items(6), people_per_item=2)
    ada, bo, *_ = study.invite(4)
    ok(study.admin.post(f"/participants/{ada.id}/exclude"))
    assert spans(study) == ((4, 4), (2, 2))
    ok(study.admin.post(f"/participants/{ada.id}/exclude", json={"excluded": False}))
    assert spans(study) == ((3, 3), (2, 2))
    for number in range(3):
        ok(study.admin.post(f"/participants/{bo.id}/exclude", json={"item_id": f"item-{number}"}))
    assert spans(study) == ((3, 3), (2, 2))
    study.post("/items/remove", {"item_id": "item-5"})
    study.post("/markets", items(3, first=6))
    assert spans(study) == ((4, 4), (2, 2))
    ok(study.change(people_per_item=None, items_per_person=2))
    assert spans(study) == ((2, 2), (1, 1))
    ok(study.change(items_per_person=None))
    assert spans(study) == ((5, 8), (3, 4))


ROSTER = 'Name,Field\nAda,social psychology\nBo,"ECONOMICS; Social  Psychology"\nCy,economics\nDi,botany\n'


def test_people_are_matched_by_a_column_and_the_admin_hears_of_what_is_left_out(shared_server):
    markets = [item(0, topics="Social Psychology"), item(1, topics=["Economics", "Law"]), item(2, topics="Law")]
    study = Study(shared_server, [*markets, item(3, features={"FIELD": "socialpsychology"})], match_column="field")
    assert refusal(upload(study, "name\nAda\n")) == "no_match_column"
    people = enrol(study, ROSTER)
    study.open()
    assert list(map(own, people)) == [{"item-0", "item-3"}, {"item-0", "item-1", "item-3"}, {"item-1"}, set()]
    found = study.get("/coverage")
    assert (found["items_without_people"], found["people_without_items"]) == (["item-2"], [people[3].id])
    assert "'item-2'" in found["notes"][0] and people[3].invitation["pseudonym"] in found["notes"][1]
    assert [row["name"] for row in study.get("/participants", only="no_items")["participants"]] == ["Di"]
    assert enrol(study, ROSTER.replace("botany", "law")) == []
    assert own(people[3]) == {"item-1", "item-2"} and study.get("/coverage")["notes"] == []


def test_an_open_item_with_a_mistyped_topic_reaches_its_people_once_that_is_corrected(shared_server):
    sent = [item(0, topics="law"), item(1, topics="lwa")]
    study = Study(shared_server, sent, match_column="field", duration_seconds=3600)
    [ada] = enrol(study, "name,field\nAda,law\n")
    study.open()
    answer(ada, "item-0")
    study.post("/items/correct", {"item_id": "item-1", "topics": "Law"})
    study.post("/markets", sent)
    assert own(ada) == {"item-0", "item-1"} and ada.get(f"/markets/{study.markets[1]}")["changes"] == []
    assert ok(study.admin.get(f"/markets/{study.markets[1]}/item"))["topics"] == ["Law"]


@pytest.mark.parametrize("size", [{"people_per_item": 1}, {"items_per_person": 2}])
def test_someone_who_is_back_from_prolific_gets_a_share_of_the_new_wave(shared_server, size):
    design = {"prolific_code": "ONE", "expected_participants": 3, "duration_seconds": 3600} | size
    study, browser = Study(shared_server, items(6), **design).open(), shared_server.client()

    def come(wave):
        link = {"code": study.code, "prolific_pid": "5f1e", "study_id": wave, "session_id": wave}
        person = ok(browser.post("/join/open", json=link))["participant_id"]
        return Person(study, person, next(iter(browser.cookies.values())), arm="main")

    ada = come("first")
    first = own(ada)
    answer(ada, *first)
    ada.post("/finish", {"answers": []})
    for market_id in study.markets:
        study.resolve(market_id, "yes")
    study.post("/markets", items(6, first=6))
    assert own(ada) == first and len(first) == len(own(come("second")) - first) == 2


def test_a_share_of_the_matching_items_comes_from_a_tables_column(shared_server):
    rows = "".join(f"q{n},Question {n}?,{'Law' if n < 8 else 'Art'}\n" for n in range(12))
    file = {"file": ("items.csv", f"id,question,Field\n{rows}".encode())}
    wanted = {"dataset_id": ok(shared_server.admin.post("/datasets", files=file))["id"], "question_column": "question"}
    study = Study(shared_server, [], match_column="field", people_per_item=1, from_dataset=wanted)
    people = enrol(study, "name,field\nAda,law\nBo,law\nCy,art\n")
    study.open()
    assert spans(study) == ((4, 4), (1, 1)) and own(people[2]) == {f"item-{n}" for n in range(8, 12)}
    export = study.export()
    assert Counter(row["topic"] for row in table(export, "topics.csv")) == {"Law": 8, "Art": 4}
    assert list(Counter(row["participant"] for row in table(export, "asked.csv")).values()) == [4, 4, 4]


@pytest.mark.parametrize(
    "design",
    [
        {"people_per_item": 2, "items_per_person": 2},
        {"match_column": "field", "open_link": True},
        {"people_per_item": 2, "quorum": 3},
    ],
)
def test_shares_that_cannot_be_dealt_are_refused(shared_server, design):
    assert shared_server.admin.post("/studies", json={"name": "s"} | design).status_code == 422


def crowds(study):
    with study.server.database.read() as connection:
        return [state.settings.expected_participants for state in market_states(connection, study.id)]


def test_a_market_is_as_deep_as_for_the_people_who_are_asked_it(shared_server):
    study = Study(shared_server, [item(0, topics="law"), item(1, topics="art")], match_column="field", ongoing=True)
    enrol(study, "name,field\n" + "".join(f"P{n},{'law' if n < 8 else 'art'}\n" for n in range(10)))
    study.open().post("/markets", [item(2, topics="art;law")])
    assert crowds(study) == [8, 2, 10]
    assert crowds(Study(shared_server, items(10), items_per_person=2, expected_participants=60).open()) == [12] * 10


def test_pay_and_progress_go_by_ones_own_share(shared_server):
    payments = {"fee_cents": 100, "bonus_cents": 1000, "minimum_trades": 5}
    design = {"private_forecast": True, "completion_code": "DONE", "duration_seconds": 3600, "payments": payments}
    study, alone = (
        Study(shared_server, items(6), items_per_person=2, **design),
        Study(shared_server, items(2), **design),
    )
    ok(alone.change(payments=payments | {"minimum_trades": 2}))
    (ada, *_), [twin] = study.invite(3), alone.invite()
    study.open(), alone.open()
    assert ada.get()["pay"]["minimum_trades"] == 2 and not ada.get()["can_finish"]
    for person in (ada, twin):
        answer(person, *own(person))
    assert ada.get()["can_finish"] and [study.get("/coverage")[name] for name in ("answered", "asked")] == [2, 6]
    assert [study.get("/participants")["participants"][0][name] for name in ("answered", "asked")] == [2, 2]
    for person in (ada, twin):
        for name in own(person):
            person.study.resolve_item(name, "yes")
    assert ada.get()["step"] == "done" and study.get("/monitor")["total"]["finished"] == 1
    study.post("/close")
    [row], [twins] = (each.get("/payments")["rows"] for each in (study, alone))
    assert row["bonus"] == twins["bonus"] and row["bonus"]["earned_cents"] > 1000 and row["fee"]["earned_cents"] == 100


def test_a_credit_is_worth_the_same_in_a_small_share_as_in_a_large_one(shared_server):
    markets = [item(0, topics="art"), *items(3, first=1, topics="law")]
    payments = {"bonus_cents": 1000, "bonus_for": "trading"}
    study = Study(shared_server, markets, match_column="field", payments=payments, duration_seconds=3600)
    small, large = enrol(study, "name,field\nAda,art\nBo,law\n")
    study.open()
    small.buy_item("item-0", "yes", 20), large.buy_item("item-1", "yes", 20)
    for market_id in study.markets:
        study.resolve(market_id, "yes")
    first, second = (row["multiple"] for row in study.get("/payments")["rows"])
    assert first == pytest.approx(second) and first > 1


def test_three_of_five_close_a_market(shared_server):
    study = Study(shared_server, items(4), people_per_item=5, quorum=3, duration_seconds=3600)
    people = study.invite(10)
    study.open()
    asked = [person for person in people if "item-0" in own(person)]
    assert len(asked) == 5
    for person in asked[:3]:
        assert study.statuses() == ["open"] * 4
        answer(person, "item-0")
    assert study.statuses() == ["closed", "open", "open", "open"]
    assert ok(study.admin.get(f"/markets/{study.markets[0]}"))["forecast"] > 0.6


def test_a_deal_that_is_worked_out_without_the_lock_is_the_same(any_server, monkeypatch):
    def dealt():
        study = Study(any_server, items(9), people_per_item=2, duration_seconds=3600)
        first, *others = study.invite(4)
        others += study.open().invite(1)
        ok(study.admin.post(f"/participants/{first.id}/exclude"))
        return list(map(own, others))

    on_the_spot = dealt()
    monkeypatch.setattr(shares, "_FEW_MARKETS_AND_PEOPLE", 0)
    assert dealt() == on_the_spot


def test_orders_go_on_during_a_deal_and_an_item_answered_meanwhile_is_kept(any_server, monkeypatch):
    study = Study(any_server, items(4), people_per_item=1, duration_seconds=3600)
    [ada, _], deal, answered = study.invite(2), shares._Arm.deal, []
    study.open()
    had = sorted(own(ada))
    with ada.connect() as trader:

        def deal_while_ada_answers(arm, *arguments):
            answered.extend(trader.ask("forecast", market_id=ada.market(name), probability=0.8) for name in had)
            return deal(arm, *arguments)

        monkeypatch.setattr(shares, "_FEW_MARKETS_AND_PEOPLE", 0)
        monkeypatch.setattr(shares._Arm, "deal", deal_while_ada_answers)
        study.invite(2)  # A list that doubles the crowd takes back what has not been answered.
    assert [reply["type"] for reply in answered] == ["noted"] * 2
    assert sorted(own(ada)) == had
