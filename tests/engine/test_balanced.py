"""Each rule of the balanced preset, against the fault that it answers."""

import numpy as np
import pytest

from benchmarks import mechanism
from hybridmarket.engine import (
    MICROS,
    TRADER_KINDS,
    Close,
    MarketSettings,
    Order,
    Pilot,
    SetAutopilot,
    forecast,
    next_reputation,
    quote,
    suggest,
)
from hybridmarket.errors import Refusal
from tests.engine.markets import ellipsoid_bots, kelly_bots, opened


@pytest.mark.parametrize("belief", [0.03, 0.4, 0.9])
def test_bots_alone_close_at_their_money_weighted_belief(belief):
    bots = kelly_bots(belief)
    assert forecast(MarketSettings(), bots).prices[0] == pytest.approx(bots.values @ bots.weights, abs=0.004)


def test_bots_answer_inside_the_order_and_then_the_market_is_quiet():
    market = opened(kelly_bots())
    before = market.price
    trades = market.apply(Order("a", "yes", 200)).trades
    assert [TRADER_KINDS[kind] for kind in np.unique(trades["kind"])] == ["bot", "person"]
    assert before < market.price < trades["price"][0]
    assert market.next_due_us is None


@pytest.mark.parametrize("people", [1, 3, 30, 300])
@pytest.mark.parametrize("seconds", [mechanism.TWO_MINUTES, mechanism.TWO_WEEKS])
def test_people_have_about_half_the_say_however_many_come(people, seconds):
    assert 0.35 <= mechanism.peoples_say(0, people, seconds) <= 0.6


@pytest.mark.parametrize("with_bots", [True, False])
def test_a_last_second_bet_hardly_moves_the_forecast(with_bots):
    assert mechanism.last_second_move(0, with_bots) <= 0.03


@pytest.mark.parametrize("strategy", mechanism.STRATEGIES)
def test_trading_with_no_knowledge_does_not_pay(strategy):
    assert np.mean([mechanism.earnings(seed, strategy) for seed in range(10)]) < 0.02


@pytest.mark.parametrize(("closing_call", "least", "most"), [(True, 0.5, 0.53), (False, 0.9, 1)])
def test_the_closing_call_answers_a_last_bet_where_answers_are_slow(closing_call, least, most):
    market = opened(instant_answers=False, closing_call=closing_call)
    for person in range(29):
        market.apply(SetAutopilot(str(person), Pilot(0.5)))
    market.apply(Order("late", "yes", 1300))
    market.apply(Close())
    assert least < market.price < most


def test_an_autopilot_keeps_within_its_cap_and_a_plain_order_stops_it():
    market = opened(kelly_bots(0.2))
    market.apply(SetAutopilot("a", Pilot(0.95, 100 * MICROS)))
    market.apply(Order("b", "no", 900))
    assert 900 * MICROS <= market.position("a").balance_micros("no") < 901 * MICROS
    market.apply(Order("a", "no", 1))
    stopped = market.position("a")
    market.apply(Order("c", "yes", 1500))
    assert stopped.pilot is None
    assert market.position("a") == stopped


def test_an_autopilot_that_changes_its_mind_sells_before_it_buys_the_other_side():
    market = opened(kelly_bots())
    market.apply(SetAutopilot("a", Pilot(0.9)))
    market.apply(SetAutopilot("a", Pilot(0.1)))
    assert market.position("a").yes_shares == 0 < market.position("a").no_shares


@pytest.mark.parametrize("probability", [0.05, 0.55, 0.8])
def test_the_suggested_order_maximises_expected_log_wealth(probability):
    market = opened()
    order = suggest(market, "a", probability)

    def utility(shares):
        after = quote(market, Order("a", order.side, shares)).position
        return np.log([after.balance_micros("yes"), after.balance_micros("no")]) @ [probability, 1 - probability]

    assert utility(order.shares) > max(utility(order.shares - 2), utility(order.shares + 2))
    market.apply(order)
    assert suggest(market, "a", probability) is None
    assert suggest(market, "a", 1 - probability).sell


def test_a_suggestion_with_an_autopilot_keeps_to_its_cap():
    market = opened(kelly_bots())
    order = suggest(market, "a", 0.9, pilot=Pilot(0.9, 20 * MICROS))
    assert 980 * MICROS <= quote(market, order).position.balance_micros("no") < 981 * MICROS


def test_reputation_carries_half_the_return_within_bounds():
    assert [next_reputation(1, growth) for growth in (0, 1, 2)] == [0.5, 1, 1.5]
    assert next_reputation(0.01, 0) == 0.01
    assert next_reputation(100, 3) == 120


def test_bots_are_topped_up_so_that_people_hold_at_most_four_fifths():
    market = opened(kelly_bots())
    market.apply(Order("star", "yes", 1, stake_micros=40_000 * MICROS))
    bots = sum(position.stake_micros for name, position in market.positions() if name != "star")
    assert bots == pytest.approx(10_000 * MICROS)


def test_bad_settings_and_the_wrong_bots_are_refused_in_a_sentence():
    with pytest.raises(Refusal, match="setting liquidity is not valid"):
        MarketSettings.preset(liquidity=0)
    with pytest.raises(Refusal, match="the limit is 10,000"):
        MarketSettings.preset("paper", arrival_rate=1e6)
    with pytest.raises(Refusal, match="at most 100,000"):
        MarketSettings.preset(lot_share=0, cash=10_000).offline()
    with pytest.raises(Refusal, match="only trade under the paper preset"):
        opened(ellipsoid_bots())
