"""The one who plays for the money, against the real server."""

import random
from contextlib import ExitStack
from itertools import product

import numpy as np
import pytest
from sqlalchemy import update

from hybridmarket.store.tables.studies import studies
from tests.support.models import add_model
from tests.support.servers import ThreadServer
from tests.support.studies import Study, item, ok, refusal

BONUS_CENTS = 1_000_000
PRACTICE = [{"question": f"Practice {number}?", "answer": True} for number in range(3)]


def launch(server, model_id, bonus_for, items=2, **design):
    rules = {"bonus_cents": BONUS_CENTS, "bonus_for": bonus_for} | design.pop("payments", {})
    study = Study(server, [item(number) for number in range(items)], model_id=model_id, payments=rules, **design)
    study.openings = [market["price"] for market in study.get("/markets")["markets"]]
    return study.open()


def enter(study, practice=None):
    [person] = study.invite()
    for number in range(len(PRACTICE)) if practice is not None else ():
        person.post(f"/practice-questions/{number}", {"probability": practice})
    return person


def expected_multiples(study, chances):
    """Each person's bonus over that for breaking even, averaged over every way that the markets can end."""
    study.post("/close")
    total = 0
    for outcomes in product(("yes", "no"), repeat=len(chances)):
        for market_id, outcome, status in zip(study.markets, outcomes, study.statuses(), strict=True):
            if status == "resolved":
                ok(study.admin.post(f"/markets/{market_id}/undo"))
            study.resolve(market_id, outcome)
        weight = np.prod([p if outcome == "yes" else 1 - p for p, outcome in zip(chances, outcomes, strict=True)])
        total += weight * np.array([row["bonus"]["earned_cents"] for row in study.get("/payments")["rows"]])
    return total / BONUS_CENTS


def spend(trader, side, share):
    quote = trader.ask("quote", side=side, budget_micros=round(share * 1e9))
    if quote["type"] == "quote":
        trader.ask(side=side, shares=quote["shares"])


def sell_out(trader):
    fills = [frame["holding"] for frame in trader.frames if frame["type"] == "fill"]
    for side in ("yes", "no") if fills else ():
        if fills[-1][side]:
            trader.ask(action="sell", side=side, shares=fills[-1][side])


def pass_money(giver, taker, side, chance=None):
    """The giver buys dear what the taker bought cheap, and sells it back cheap."""
    for _ in range(4):
        spend(taker, side, 0.5)
        spend(giver, side, 1)
        sell_out(taker)
        sell_out(giver)


def act_at_random(first, second, side, chance):
    for _ in range(8):
        trader, move = chance.choice([first, second]), chance.randrange(4)
        if move == 0:
            sell_out(trader)
        elif move == 1:
            trader.ask("forecast", probability=chance.choice([0, 1, chance.random()]))
        else:
            spend(trader, chance.choice(["yes", "no"]), chance.choice([0.01, 0.3, 1]))


def group_gain(study, plan, chance, late):
    """Two accounts, of which one aces the practice and one fails it, and may come only for the second round."""
    giver, taker = enter(study, practice=1), None if late else enter(study, practice=0)
    for market_id in study.markets:
        if taker:
            with ExitStack() as sockets:
                traders = [sockets.enter_context(person.connect()) for person in (giver, taker)]
                for trader in traders:
                    trader.market_id = market_id
                plan(*traders, chance.choice(["yes", "no"]), chance)
        study.resolve(market_id, "yes")
        taker = taker or enter(study, practice=0)
    return expected_multiples(study, study.openings).mean() - 1


@pytest.fixture
def fast_server(settings):
    with ThreadServer(settings.model_copy(update={"orders_per_second": 1000})) as server:
        yield server


@pytest.mark.parametrize("bonus_for", ["accuracy", "trading"])
def test_no_group_without_knowledge_expects_more_than_breaking_even(fast_server, bonus_for):
    model_id, chance = add_model(fast_server.database), random.Random(1)
    plans = [pass_money, act_at_random, act_at_random]
    for plan, late, bots in product(plans, (False, True), (model_id, None)):
        rules = chance.choice([{}, {"liquidity": 500}])
        study = launch(fast_server, bots, bonus_for, practice_questions=PRACTICE, items_per_round=1, rules=rules)
        assert group_gain(study, plan, chance, late) < 0.02, (plan.__name__, late, bots, rules)


def test_the_search_finds_the_hole_in_the_first_rules(fast_server):
    design = {"practice_questions": PRACTICE, "items_per_round": 1, "rules": {"liquidity": 500}}
    study = launch(fast_server, None, "trading", **design)
    with fast_server.database.write() as connection:
        connection.execute(update(studies).values(pay_version=1))
    assert group_gain(study, pass_money, random.Random(1), late=True) > 0.1


@pytest.mark.parametrize("design", [{}, {"private_forecast": True}, {"shows": {"price": False}}])
def test_the_truth_pays_better_than_any_other_answer_or_none(server, model_id, design):
    study = launch(server, model_id, "accuracy", items=1, payments={"needs_answer": False}, **design)
    answers = [0.7, 0, 0.3, 0.5, 0.65, 0.75, 0.99, 1, study.openings[0]]
    for answer in answers:
        enter(study).forecast(study.markets[0], answer)
    ok(server.client().post("/join", json={"token": enter(study).token}))
    honest, *others, silent = expected_multiples(study, [0.7])
    assert honest > max(*others, silent)
    # Silence earns what an answer does that anyone could give, so it never borrows a price that is not shown.
    assert silent == pytest.approx(others[2] if design else 1, abs=1e-6)


def test_neither_order_nor_reputation_nor_repeating_changes_the_pay_for_accuracy(server, model_id):
    study = launch(server, model_id, "accuracy", practice_questions=PRACTICE, items_per_round=1)
    people = [enter(study, practice) for practice in (1, 0, 0.5)]
    people[2].forecast(study.markets[0], study.openings[0])
    study.resolve(study.markets[0], "no")
    people.append(enter(study, practice=1))
    for probability in (0.1, 0.9, 0.9):
        people[2].forecast(study.markets[1], probability)
    stakes = {each.buy(study.markets[1], shares=100, probability=0.9)["holding"]["stake_micros"] for each in people}
    study.resolve(study.markets[1], "yes")
    assert len(stakes) == 3
    earned = round(BONUS_CENTS * (1 + ((1 - study.openings[1]) ** 2 - 0.01) / 2))
    assert [row["bonus"]["earned_cents"] for row in study.get("/payments")["rows"]] == [earned] * 4


def test_a_private_forecast_counts_for_half_and_cannot_be_replaced(server):
    study = launch(server, None, "accuracy", items=1, private_forecast=True)
    person = enter(study)
    for probability in (0.2, 0.5, 0.9):
        person.forecast(study.markets[0], probability)
    assert expected_multiples(study, [1]) == pytest.approx([1.25 - (0.64 + 0.01) / 2])


def test_a_trade_alone_counts_as_the_belief_that_suits_it_whatever_others_do_next(any_server):
    study = launch(any_server, None, "accuracy", items=1)
    trader, other, undecided = study.invite(3)
    fill = trader.buy(study.markets[0], shares=300)
    other.buy(study.markets[0], "no", shares=900)
    undecided.buy(study.markets[0], shares=10)
    undecided.buy(study.markets[0], shares=10, action="sell")
    cash = fill["holding"]["cash_micros"] / 1e6
    yes, no = fill["price"] * (cash + 300), (1 - fill["price"]) * cash
    first, _, last = expected_multiples(study, [1])
    assert (first, last) == pytest.approx((1.25 - (no / (yes + no)) ** 2, 1), abs=1e-6)
    study.post("/items/undo", {"item_id": "item-0"})
    study.resolve_item("item-0", "yes")
    assert trader.get("/results")["markets"][0]["points"] == pytest.approx(100 * (first - 1), abs=1e-3)


def test_trading_has_equal_stakes_and_a_ceiling(server):
    design = {"practice_questions": PRACTICE, "rules": {"reputation": True, "liquidity": 500}}
    study = launch(server, None, "trading", items=1, **design)
    loser, winner = enter(study, practice=1), enter(study, practice=0)
    fills = loser.buy(study.markets[0], "no", 1200), winner.buy(study.markets[0], "yes", 2000)
    assert {fill["holding"]["stake_micros"] for fill in fills} == {1_000_000_000}
    assert fills[1]["holding"]["cash_micros"] > 0  # So the balance ends at over two stakes.
    assert expected_multiples(study, [1])[1] == 2
    assert refusal(study.change(payments={"bonus_for": "accuracy"})) == "study_opened"


def test_a_quorum_that_came_first_costs_neither_the_fee_nor_the_bonus(server, model_id):
    payments = {"fee_cents": 100, "minimum_trades": 3, "minimum_for": "fee_and_bonus"}
    study = launch(server, model_id, "accuracy", 3, quorum=2, private_forecast=True, payments=payments)
    ada, ben, slow, idle = study.invite(4)
    taken, last, left = study.markets

    def answer(person, market_id):
        for _ in ("private", "with the price"):
            person.forecast(market_id, study.openings[study.markets.index(market_id)])

    idle.forecast(taken, study.openings[0])
    for person, market_id in ((ada, taken), (ben, taken), (slow, last), (ada, last), (slow, left)):
        answer(person, market_id)
    assert study.statuses() == ["closed", "closed", "open"] and abs(study.openings[0] - 0.5) > 0.01
    assert expected_multiples(study, [0.9] * 3)[2] == pytest.approx(1)
    assert [row["fee"]["earned_cents"] for row in study.get("/payments")["rows"]] == [0, 0, 100, 100]
