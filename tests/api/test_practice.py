import pytest

from tests.support.studies import Study, ok, refusal


def frame(kind, **fields):
    return {"type": kind, "id": "a", "market_id": "practice"} | fields


@pytest.fixture
def person(server, model_id):
    return Study(server, model_id=model_id).invite()[0]


def test_a_practice_order_fills_as_quoted_and_leaves_nothing_behind(person):
    opening = person.post("/practice", {"quote": frame("quote", probability=0.8)})
    quote = opening["quote"]
    order = frame("order", side=quote["side"], shares=quote["shares"], probability=0.8)
    after = person.post("/practice", {"instructions": [order]})

    assert opening["market"]["price"] < after["market"]["price"] == quote["settled_price"] < quote["price"]
    assert after["receipt"]["cost_micros"] == quote["cost_micros"]
    assert after["market"]["holding"]["probability"] == 0.8
    assert person.post("/practice", {})["market"] == opening["market"]
    assert person.get("/portfolio")["holdings"] == []


def test_practice_follows_the_studys_own_rules(server):
    [person] = Study(server, preset="paper").invite()
    assert refusal(person.send("/practice", {"instructions": [frame("order", side="yes", shares=2)]})) == "one_share"
    state = ok(person.send("/practice", {"instructions": [frame("order", side="yes", shares=1)]}))
    assert [trade["trader_kind"] for trade in state["trades"]] == ["person"]
