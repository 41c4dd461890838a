"""Questions with options, and questions about a number, from their making to their export."""

import csv
import io
import zipfile

import numpy as np
import pytest

from hybridmarket.studies.export.replaying import Export
from tests.support.live import Node
from tests.support.models import add_model, finished, table_of, upload
from tests.support.sockets import Trader, all_trades, bearer, launch
from tests.support.waiting import wait_for

COLOURS = {"item_id": "colour", "question": "Which colour?", "options": ["Red", "Green", "Blue"]}
PAIR = {"item_id": "pair", "question": "Who wins?", "options": ["Home", "Away"]}
HEIGHT = {"item_id": "height", "question": "How tall?", "range": {"min": 0, "max": 100, "bins": 10, "unit": "m"}}


def near(place, count=10):
    shares = np.exp(-np.abs(np.arange(count) - place))
    return (shares / shares.sum()).tolist()


CASES = {
    "options": (COLOURS, [0.1, 0.7, 0.2], "Green", 1),
    "two options": (PAIR, [0.8, 0.2], "Home", 0),
    "number": (HEIGHT, near(0), 0, 0),
}


def asking(admin, *items, **design):
    return launch(admin, markets=0, items=items, expected_participants=3, **design)


def get(admin, path, person=None):
    return admin.get(path, headers=bearer(person) if person else {}).raise_for_status().json()


def mine(admin, person, page):
    return get(admin, f"/me/{person.id}/{page}", person)


def resolve(admin, market_id, outcome):
    return admin.post(f"/markets/{market_id}/resolve", json={"outcome": outcome})


def exported(admin, study, folder):
    zipfile.ZipFile(io.BytesIO(admin.get(f"/studies/{study.id}/export").content)).extractall(folder)
    return Export(folder)


def test_a_study_of_every_kind_from_first_order_to_export(any_server, tmp_path):
    admin, cases = any_server.admin, list(CASES.values())
    items = [case[0] for case in cases] + [{"question": "Yes?"}]
    study = asking(admin, *items, people=3, simulated_people=2, payments={"bonus_cents": 1000})
    ada, ben, cy = study.people
    for market_id, (item, belief, outcome, place) in zip(study.markets, cases, strict=False):
        option, at = item["options"][place] if "options" in item else place, {"market_id": market_id}
        with Trader(any_server.url, study, ada) as first, Trader(any_server.url, study, ben) as second:
            pilot = {"probabilities": belief, "cap_micros": 900_000_000}
            fill = first.ask(id=market_id, probabilities=belief, rationale="Seen it", autopilot=pilot, **at)
            assert fill["holding"]["probabilities"] == fill["holding"]["autopilot"]["probabilities"] == belief
            bought = second.ask(option=option, shares=50, **at)
            assert (bought["option"], bought["holding"]["shares"][place]) == (option, 50)
            again = first.ask(id=market_id, probabilities=belief, rationale="Seen it", autopilot=pilot, **at)
            assert again | {"holding": None} == fill | {"holding": None}
            assert [mark["option"] for mark in second.ask("watch", **at)["own_trades"]] == [option]
        with Trader(any_server.url, study, cy) as third:
            assert third.ask(probabilities=belief[::-1], **at)["type"] == "fill"
            assert not any(third.ask(action="sell_all", **at)["holding"]["shares"])
        market = get(admin, f"/markets/{market_id}")
        assert sum(market["prices"]) == pytest.approx(1) == sum(market["forecasts"])
        held = {each["market_id"]: each for each in mine(admin, ben, "portfolio")["holdings"]}[market_id]
        assert held["shares"][place] == 50 and abs(held["profit_micros"]) < 0.5 * bought["cost_micros"]
        resolved = resolve(admin, market_id, outcome).raise_for_status().json()
        assert (resolved["status"], resolved["outcome"]) == ("resolved", outcome)
        assert admin.post(f"/markets/{market_id}/replay", json={}).json()["matches_record"]
        [trade] = [trade for trade in all_trades(admin, market_id) if trade["trader_id"] == ben.id]
        assert (trade["option"], trade["price"]) == (option, pytest.approx(bought["price"]))
        why = {view["participant_id"]: view for view in get(admin, f"/markets/{market_id}/why")["people"]}
        assert why[ada.id]["probabilities"] == pytest.approx(belief)
        assert why[ben.id]["prices_seen"][place] == pytest.approx(bought["price"])
        assert why[ben.id]["probabilities"][place] > bought["price"]
        path = get(admin, f"/markets/{market_id}/path")
        assert len(path["lines"]["price"]) == len(path["option"]) + 1
        assert path["lines"]["price"][-1] == pytest.approx(max(resolved["prices"]), abs=1e-4)
    resolve(admin, study.markets[-1], "yes")

    report = get(admin, f"/studies/{study.id}/report")
    assert (report["resolved_items"], report["options"]["resolved_items"], report["numbers"]["resolved_items"]) == (
        1,
        2,
        1,
    )
    forecasts = [get(admin, f"/markets/{market_id}")["forecasts"] for market_id in study.markets[:2]]
    briers = [np.square(each - np.eye(len(each))[case[3]]).sum() for each, case in zip(forecasts, cases, strict=False)]
    assert report["options"]["forecasts"][0]["metrics"]["brier"] == pytest.approx(np.mean(briers))
    assert len(get(admin, f"/studies/{study.id}/report/people")["people"]) == 3
    assert [place["is_me"] for place in mine(admin, ada, "leaderboard")["places"]][::2] == [True, False]
    results = mine(admin, ada, "results")
    assert results["options"]["mine"] == pytest.approx((0.07 + 0.04) / 2)
    assert [each["mine"] for each in results["markets"]] == [near(0)[0], 0.8, 0.7]
    assert all(each["profit_micros"] > 0 for each in mine(admin, ben, "portfolio")["holdings"])
    assert Node(any_server.database).faults(study.id) == []
    assert [market.matches_record for market in exported(admin, study, tmp_path).replay()] == [True] * 4
    with (tmp_path / "options.csv").open() as file:
        assert [row["option"] or row["low"] for row in csv.DictReader(file)][3:7] == ["Home", "Away", "0.0", "10.0"]
    with (tmp_path / "answers.csv").open() as file:
        joined = list(csv.DictReader(file))
    assert [row["answered"] for row in joined] == ["1"] * 9 + ["0"] * 3
    [his] = [row for row in joined[:3] if row["stated"] == "0"]
    implied = np.array(his["probability"].split(), float)
    assert float(his["score"]) == pytest.approx(np.square(implied - np.eye(3)[cases[0][3]]).sum() / 2, abs=1e-5)


@pytest.mark.parametrize("kind", CASES)
def test_a_quote_is_its_fill_and_the_chart_follows(server, kind):
    item, belief, _, place = CASES[kind]
    study = asking(server.admin, item)
    with Trader(server.url, study, study.people[0]) as trader:
        assert trader.snapshot["markets"][0]["prices"] == pytest.approx([1 / len(belief)] * len(belief))
        for stated in (belief[::-1], belief):
            quote = trader.ask("quote", probabilities=stated, max_cost_micros=200_000_000)
            fill = trader.ask(probabilities=stated, max_cost_micros=200_000_000)
            assert [quote[name] for name in ("legs", "option", "price")] == [
                fill[name] for name in ("legs", "option", "price")
            ]
            assert quote["cost_micros"] <= 200_000_000
            held = fill["holding"]
            assert quote["balances_micros"] == [held["cash_micros"] + 10**6 * count for count in held["shares"]]
        prices = get(server.admin, f"/markets/{study.markets[0]}")["prices"]
        assert quote["prices"] == pytest.approx(prices) and fill["price"] == pytest.approx(prices[place])
        trader.expect("prices", lambda frame: frame["markets"][0]["prices"] == prices)
        watched = trader.ask("watch")
    assert [mark["shares"] for mark in watched["trades"]][1:] == [fill["shares"]]
    assert watched["trades"][1]["cost_micros"] - watched["trades"][1]["proceeds_micros"] == fill["cost_micros"]
    if kind == "number":
        medians = watched["history"]["quantiles"]["0.5"]
        assert medians[0] == pytest.approx(50) and medians[-1] < 50
    else:
        assert [line[-1] for line in watched["history"]["prices"]] == pytest.approx(prices, abs=1e-5)


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ({"options": ["Red", " VOID "]}, "named void"),
        ({"options": ["Red", "red"]}, "named alike"),
        ({"options": ["Red"]}, "from 2 to 30"),
        ({"options": list(range(31))}, "from 2 to 30"),
        ({"options": ["Red", "Green"], "label": "Blue"}, "one of its options"),
        ({"range": {"min": 5, "max": 5}}, "end above its start"),
        ({"range": {"min": 9, "max": 1}}, "end above its start"),
        ({"range": {"min": 0, "max": 9, "log": True}}, "start above 0"),
        ({"range": {"min": 0, "max": 9}, "label": True}, "must be a number"),
        ({"range": {"min": 0, "max": 9}, "options": ["a", "b"]}, "not both"),
    ],
)
def test_a_bad_item_gets_a_sentence(shared_server, item, words):
    admin = shared_server.admin
    study = asking(admin, COLOURS)
    reply = admin.post(f"/studies/{study.id}/markets", json=[HEIGHT, {"question": "?"} | item])
    assert reply.status_code == 422 and words in reply.json()["message"]
    assert get(admin, f"/studies/{study.id}")["items"] == 1


def test_bad_requests_get_a_sentence_and_change_nothing(server):
    admin = server.admin
    study = asking(admin, COLOURS, HEIGHT, {"question": "Yes?"})
    colour, height, plain = study.markets
    good = [0.2, 0.3, 0.5]
    with Trader(server.url, study, study.people[0]) as trader:
        for fields, words in [
            ({"probabilities": [0.5, 0.4, 0.3]}, "add up to 1, not 1.2"),
            ({"type": "forecast", "probabilities": [0.5, 0.5]}, "needs 3 probabilities"),
            ({"type": "forecast", "probabilities": [2, -1, 0]}, "field probabilities"),
            ({"type": "forecast", "probability": 0.5}, "a list of 3"),
            ({"probabilities": good, "autopilot": {"probabilities": [1, 1, 1]}}, "add up to 1"),
            ({"option": "Pink", "shares": 1, "probabilities": good}, "no option 'Pink'"),
            ({"option": True, "shares": 1}, "field option"),
            ({"side": "no", "shares": 1}, "not yes or no"),
            ({"action": "sell_all"}, "no shares"),
            ({"market_id": height, "option": 10, "shares": 1}, "from 0 to 9"),
            ({"market_id": plain, "probabilities": [0.5, 0.5]}, "is yes or no"),
        ]:
            assert words in trader.ask(**fields)["message"]
    for market_id, outcome in [(colour, "Pink"), (colour, "yes"), (height, "tall"), (height, "nan"), (plain, 1)]:
        assert resolve(admin, market_id, outcome).json()["code"] == "bad_outcome"
    for market_id in (colour, height):
        assert resolve(admin, market_id, True).json()["code"] == "bad_outcome"
    for market_id in study.markets:
        market = get(admin, f"/markets/{market_id}")
        assert (market["status"], market["seq"], market["forecast"]) == ("open", 1, None)


def test_an_outcome_of_yes_or_no_may_be_a_boolean_or_in_any_case(admin):
    items = [{"item_id": name, "question": "Will it?"} for name in "ab"]
    created = admin.post("/studies", json={"name": "S", "markets": items}).json()
    first, second = (market["id"] for market in created["markets"])
    admin.post(f"/studies/{created['id']}/open")
    assert resolve(admin, first, "Yes").json()["outcome"] == "yes"
    admin.post(f"/studies/{created['id']}/items/resolve", json={"item_id": "b", "outcome": False})
    assert get(admin, f"/markets/{second}")["outcome"] == "no"


@pytest.mark.parametrize("rules", [{}, {"people_share": 0.5}])
def test_the_paper_preset_stays_yes_or_no(admin, rules):
    reply = admin.post("/studies", json={"name": "S", "preset": "paper", "rules": rules, "markets": [PAIR]})
    assert reply.json()["message"].startswith("The paper preset takes only questions of yes or no")


def test_yes_or_no_gains_no_fields(server):
    study = launch(server.admin)
    with Trader(server.url, study, study.people[0]) as trader:
        trader.ask("quote", probability=0.8), trader.ask(probability=0.8), trader.ask("watch"), trader.expect("prices")
    sent = str([trader.frames, get(server.admin, f"/markets/{study.markets[0]}")])
    assert not [name for name in ("option", "options", "prices", "probabilities", "quantiles") if f"'{name}':" in sent]


@pytest.mark.parametrize("design", [{"private_forecast": True}, {"shows": {"price": False}}])
def test_a_price_that_is_not_shown_never_leaves(server, design):
    admin = server.admin
    study = asking(admin, HEIGHT, COLOURS, items_per_round=1, **design)
    ada, ben = study.people
    height, waiting = study.markets
    with Trader(server.url, study, ada) as first, Trader(server.url, study, ben) as second:
        noted = first.ask("forecast", probabilities=near(7), autopilot={"probabilities": near(7)})
        assert ("shares" in noted["holding"]) == ("private_forecast" in design)
        second.ask("watch"), second.ask("quote", probabilities=near(1))
        second.ask(market_id=waiting, option="Pink", shares=1)
    pages = [mine(admin, ben, page) for page in ("markets", f"markets/{height}", "portfolio")]
    sent = str([second.frames, pages, [get(admin, f"/markets/{each}", ben) for each in study.markets]])
    assert "'edges'" in sent
    assert not [word for word in ("'prices':", "'quantiles':", "'forecasts':", "Green") if word in sent]
    assert np.argmax(get(admin, f"/markets/{height}")["prices"]) == 7
    resolve(admin, height, 75)
    scores = {
        each["kind"]: each["metrics"] for each in get(admin, f"/studies/{study.id}/report")["numbers"]["forecasts"]
    }
    assert scores["private" if "private_forecast" in design else "arm"]["coverage"] == 1
    assert Node(server.database).faults(study.id) == []


def test_a_near_miss_pays_better_than_a_far_one_and_follows_a_correction(server):
    admin = server.admin
    study = asking(admin, HEIGHT, people=3, payments={"bonus_cents": 1000})
    for person, place in zip(study.people, (9, 7, 1), strict=True):
        with Trader(server.url, study, person) as trader:
            trader.ask("forecast", probabilities=np.eye(10)[place].tolist())

    def bonuses():
        paid = {
            each["participant_id"]: each["bonus"]["earned_cents"]
            for each in get(admin, f"/studies/{study.id}/payments")["rows"]
        }
        return [paid[person.id] for person in study.people]

    assert resolve(admin, study.markets[0], 250).json()["outcome"] == 250
    blind = sum((step / 10) ** 2 for step in range(10)) / 9
    assert bonuses() == [round(1000 * (1 + blind - miss / 9)) for miss in (0, 2, 8)]
    assert resolve(admin, study.markets[0], 250.0).status_code == 200
    assert resolve(admin, study.markets[0], 12).json()["code"] == "already_resolved"
    admin.post(f"/markets/{study.markets[0]}/undo").raise_for_status()
    resolve(admin, study.markets[0], 12)
    assert bonuses() == sorted(bonuses())
    assert Node(server.database).faults(study.id) == []


def test_a_number_on_an_edge_is_in_the_bin_above(admin):
    tenths = {"question": "?", "range": {"min": 0, "max": 1, "bins": 10}}
    study = asking(admin, tenths, {"question": "?", "range": {"min": 1, "max": 1000, "bins": 3, "log": True}})
    even, logarithmic = (get(admin, f"/markets/{market_id}") for market_id in study.markets)
    assert even["edges"] == [step / 10 for step in range(11)]
    assert logarithmic["edges"] == [1, 10, 100, 1000]
    assert logarithmic["quantiles"]["0.5"] == pytest.approx(1000**0.5)


@pytest.mark.parametrize("at_close", [True, False])
def test_known_labels_resolve(admin, at_close):
    items = COLOURS | {"label": "red"}, HEIGHT | {"label": 0}, {"question": "Yes?", "label": False}
    study = asking(admin, *items, resolve_at_close=at_close)
    clone = admin.post(f"/studies/{study.id}/clone").raise_for_status().json()
    assert get(admin, f"/markets/{clone['markets'][1]['id']}")["range"]["unit"] == "m"
    admin.post(f"/studies/{study.id}/close")
    admin.post(f"/studies/{study.id}/resolve-known")
    assert [market["outcome"] for market in get(admin, f"/studies/{study.id}/markets")["markets"]] == ["Red", 0, "no"]


@pytest.mark.parametrize("kind", ["options", "number"])
def test_a_feature_that_tells_a_typed_items_label_is_hidden(admin, kind):
    asked = {"options": ["small", "middling", "large"]} if kind == "options" else {"range": {"min": 0, "max": 150}}
    items = [
        {"question": "?", "features": {"weight": row.weight, "copy": row.label}, "label": row.label} | asked
        for row in table_of(kind).itertuples()
    ]
    columns = get(admin, f"/studies/{asking(admin, *items).id}/shown-columns")
    assert {column["name"]: column["shown"] for column in columns} == {"weight": True, "copy": False}


def test_a_word_above_numbers_in_a_file_is_an_outcome_and_no_header(admin):
    study = asking(admin, COLOURS, *(HEIGHT | {"item_id": name} for name in "abc"))
    file = b"item_id,outcome\ncolour,Red\na,1\nb,2.5\nc,3\n"
    done = admin.post(f"/studies/{study.id}/outcomes", files={"file": file}).json()
    assert [row["outcome"] for row in done["items"]] == ["Red", 1, 2.5, 3]


def test_one_file_resolves_every_kind(admin):
    study = asking(admin, COLOURS, HEIGHT, PAIR, {"item_id": "plain", "question": "Yes?"})

    def send(colour, height):
        text = f"id;answer\ncolour;{colour}\nheight;{height}\npair;void\nplain;1\n"
        return admin.post(f"/studies/{study.id}/outcomes", files={"file": text.encode()}).json()

    assert "is not one of that item's options" in send("Pink", "12")["message"]
    assert "is not a number" in send("Red", "tall")["message"]
    assert "could be 1250 or 1.25" in send("Red", "1,250")["message"]
    assert get(admin, f"/studies/{study.id}")["market_counts"]["open"] == 4
    done = send("green ", "12,5 m")
    assert [row["outcome"] for row in done["items"]] == ["Green", 12.5, "void", "yes"]
    assert (done["others"], done["yes"], done["void"]) == (2, 1, 1)
    template = admin.get(f"/studies/{study.id}/outcomes/template").content
    assert admin.post(f"/studies/{study.id}/outcomes", files={"file": template}).json()["unchanged"] == 4


@pytest.mark.parametrize("kind", ["options", "number"])
def test_bots_trade_a_tables_rows_and_learn_from_them(server, kind, tmp_path):
    admin, model_id = server.admin, add_model(server.database, kind=kind)
    design = {"from_dataset": {"most_doubted": 12}, "resolve_at_close": True, "shows": {"training_rows": True}}
    study = asking(admin, {"question": "Yes?"}, model_id=model_id, **design)
    plain, market_id = study.markets[:2]
    person, opened = study.people[0], get(admin, f"/markets/{market_id}")
    assert mine(admin, person, f"markets/{plain}/explanation")["explanation"] is None
    explained = mine(admin, person, f"markets/{market_id}/explanation")["explanation"]
    assert explained["probabilities"] == pytest.approx(opened["prices"], abs=0.01)
    assert opened["forecasts"] == pytest.approx(opened["prices"], abs=0.02)
    with Trader(server.url, study, person) as trader:
        fill = trader.ask(market_id=market_id, probabilities=near(0, len(opened["prices"])))
        assert "bot" in {trade["trader_kind"] for trade in all_trades(admin, market_id) if trade["seq"] > fill["seq"]}
    admin.post(f"/studies/{study.id}/close")

    what_if = admin.post(f"/markets/{market_id}/replay", json={"without": ["people"], "seeds": 2}).json()
    assert what_if["final_prices"] == pytest.approx(opened["prices"], abs=0.01) and what_if["overlay"]["effect"]
    part = get(admin, f"/studies/{study.id}/report")["options" if kind == "options" else "numbers"]
    bots = part["forecasts"][1]["metrics"]
    assert bots["items"] == 12 and (bots["brier"] < 0.6 if kind == "options" else bots["crps"] < 8)
    assert {difference["items"] for difference in part["differences"]} == {12}
    assert Node(server.database).faults(study.id) == []
    assert all(market.matches_record for market in exported(admin, study, tmp_path).replay())
    taught = admin.post(f"/models/{model_id}/teach", json={"study_id": study.id}).json()
    assert finished(admin, f"/models/{taught['id']}")["report"]["taught_rows"] == 12


def test_an_item_may_reorder_the_bots_options_but_not_rename_them(server):
    admin, model_id = server.admin, add_model(server.database, kind="options")
    item = {"question": "?", "features": {"size": 1, "weight": 10, "colour": "red"}}
    study = asking(admin, item, item | {"options": ["Small", "Large", "Middling"]}, model_id=model_id)
    theirs, ours = (get(admin, f"/markets/{market_id}") for market_id in study.markets)
    assert (theirs["options"][np.argmax(theirs["prices"])], np.argmax(ours["prices"])) == ("small", 0)
    explained = mine(admin, study.people[0], f"markets/{study.markets[1]}/explanation")["explanation"]
    assert np.argmax(explained["probabilities"]) == 0
    refused = admin.post(f"/studies/{study.id}/markets", json=[item | {"options": ["small", "big", "middling"]}])
    assert refused.json()["code"] == "wrong_options"


@pytest.mark.parametrize("kind", ["options", "number"])
def test_a_table_gives_items_without_a_model(admin, kind):
    table = table_of(kind).head(40)
    dataset = upload(admin, table, label="label").json()
    study = asking(admin, from_dataset={"dataset_id": dataset["id"]}, resolve_at_close=True)
    admin.post(f"/studies/{study.id}/close")
    markets = get(admin, f"/studies/{study.id}/markets")["markets"]
    assert dataset["kind"] == kind
    assert sorted(market["outcome"] for market in markets) == sorted(table["label"])


@pytest.mark.parametrize(("traders", "rises"), [("gt", True), ("gtinv", False)])
def test_what_if_adds_traders_who_know_the_option(server, traders, rises):
    study = asking(server.admin, COLOURS, duration_seconds=0.2)
    wait_for(lambda: get(server.admin, f"/markets/{study.markets[0]}")["status"] == "closed")
    body = {"traders": [{"kind": traders, "share": 0.3}], "truth": "Blue", "seeds": 2}
    result = server.admin.post(f"/markets/{study.markets[0]}/replay", json=body).json()
    assert (result["final_prices"][2] > 1 / 3, result["overlay"]["effect"] > 0) == (rises, rises)
    assert result["overlay"]["option"] == "Blue"


def test_the_practice_market_teaches_the_studys_kinds(server, model_id):
    study = asking(server.admin, COLOURS, HEIGHT, model_id=model_id)
    person = study.people[0]
    assert get(server.admin, "/me", person)["kinds"] == ["options", "number"]
    for kind, belief in {"options": [0.1, 0.1, 0.8], "number": near(25, 30)}.items():
        order = {"type": "order", "id": "1", "market_id": "practice", "probabilities": belief}
        before, after = (
            server.admin.post(f"/me/{person.id}/practice", json=body, headers=bearer(person)).json()
            for body in ({"kind": kind}, {"kind": kind, "instructions": [order]})
        )
        place = np.argmax(belief)
        assert after["market"]["prices"][place] > before["market"]["prices"][place] + 0.03
        assert [trade["trader_kind"] for trade in after["trades"]][-2:] == ["person", "bot"]


def test_an_option_named_like_an_empty_cell_resolves_from_a_file(admin):
    regions = {"question": "Where?", "options": ["NA", "EU", "N/A", "'90s"]}
    study = asking(admin, COLOURS, *(regions | {"item_id": name} for name in "abcd"))
    file = b"item_id,outcome\ncolour,NA\na,NA\nb,n/a\nc,'90s\nd,\n"
    done = admin.post(f"/studies/{study.id}/outcomes", files={"file": file}).json()
    assert [row["outcome"] for row in done["items"]] == [None, "NA", "N/A", "'90s", None]
    template = admin.get(f"/studies/{study.id}/outcomes/template").content
    assert admin.post(f"/studies/{study.id}/outcomes", files={"file": template}).json()["unchanged"] == 3


@pytest.mark.parametrize(("outcome", "place"), [(0, 0), (-5, 0), (100, 9), (105, 9)])
def test_an_interval_that_reaches_an_end_covers_it(admin, outcome, place):
    study = asking(admin, HEIGHT | {"forecasts": {"ours": near(place)}})
    resolve(admin, study.markets[0], outcome)
    forecasts = get(admin, f"/studies/{study.id}/report")["numbers"]["forecasts"]
    assert {each["metrics"]["coverage"] for each in forecasts if each["metrics"]} == {1}


@pytest.mark.parametrize(
    ("wanted", "form", "winners"),
    [
        ({"options": ["Red", "Green", "Blue"]}, {}, ["Red", "Green"]),
        ({}, {"forecasts": "net"}, ["Red", "Green"]),
        ({"range": {"min": 0, "max": 9}}, {}, [0, 1]),
    ],
)
def test_a_table_in_which_only_two_answers_occur_can_ask_for_more(admin, wanted, form, winners):
    file = "id,net:Red,net:Green,net:Blue,winner\na,.5,.3,.2,{}\nb,.2,.2,.6,{}\n".format(*winners).encode()
    dataset = admin.post("/datasets", files={"file": file}, data={"label": "winner"} | form).json()
    study = asking(admin, from_dataset={"dataset_id": dataset["id"]} | wanted, resolve_at_close=True)
    admin.post(f"/studies/{study.id}/close")
    markets = get(admin, f"/studies/{study.id}/markets")["markets"]
    assert {market["item_id"]: market["outcome"] for market in markets} == dict(zip("ab", winners, strict=True))
