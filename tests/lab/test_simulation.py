import numpy as np
import pytest

from hybridmarket import MarketClassifier, simulate
from hybridmarket.bots.files import dump_model
from hybridmarket.engine import MarketSettings, replay
from hybridmarket.errors import Refusal
from hybridmarket.lab.simulated.crowd import head_count, house_stakes
from hybridmarket.lab.simulated.traders import Traders, as_groups
from tests.support.models import make_model

A_FEW_SHARES = 3e-5
"""A forecast is the opening price of a deep market, which the bots' own trades leave this near."""
ITEM = {"size": 5.2, "weight": 9, "colour": "red"}
FAR_AWAY = {"size": 500, "weight": 900, "colour": "red"}


@pytest.mark.parametrize("preset", ["balanced", "paper"])
def test_bots_alone_close_at_the_models_forecast(preset):
    model = make_model(preset)
    closed, forecast = simulate(model, ITEM, seed=model.seed).final_price, model.predict([ITEM])[0]
    assert abs(closed - forecast) <= (A_FEW_SHARES if preset == "balanced" else 0)


@pytest.mark.parametrize("preset", ["balanced", "paper"])
@pytest.mark.parametrize("truth", [True, False])
def test_gt_pulls_toward_the_truth_and_gtinv_away(preset, truth):
    right, alone, wrong = (
        simulate(make_model(preset), ITEM, truth, traders).final_price for traders in ("gt:0.2", (), "gtinv:0.2")
    )
    assert right > alone > wrong if truth else right < alone < wrong


def test_a_lone_trader_decides_a_market_that_the_papers_bots_skip():
    model = make_model("paper")
    assert not simulate(model, FAR_AWAY).scored
    market = simulate(model, FAR_AWAY, True, "gtinv:0.001")
    assert market.scored
    assert market.final_price < 0.5
    assert list(market.traders["trader_id"]) == ["gtinv-1"]


def test_the_seed_decides_the_trades(small_model):
    first, again, other = (simulate(small_model, ITEM, traders="random:0.3", seed=seed).trades for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_it_takes_a_model_file_or_a_classifier(small_model, small_table, tmp_path):
    (tmp_path / "model").write_bytes(dump_model(small_model))
    assert simulate(tmp_path / "model", ITEM).final_price == simulate(small_model, ITEM).final_price
    x = small_table[["size", "weight"]].to_numpy()
    classifier = MarketClassifier().fit(x, small_table["label"])
    assert simulate(classifier, x[0]).final_price == pytest.approx(
        classifier.predict_proba(x[:1])[0, 1], abs=A_FEW_SHARES
    )


def test_an_array_has_the_columns_in_the_order_that_they_were_fitted_in(small_table):
    table = small_table[["size", "weight", "colour"]]
    classifier = MarketClassifier(features=["colour", "weight", "size"]).fit(table, small_table["label"])
    assert simulate(classifier, table.to_numpy()[0]).opening_price == simulate(classifier, table[:1]).opening_price
    with pytest.raises(Refusal, match="as a dict"):
        simulate(classifier.model_, table.to_numpy()[0])


def test_a_share_is_of_the_heads_under_paper_and_of_the_money_under_balanced():
    groups = [Traders("gt", 0.001)], [Traders("gt", 0.01)], [Traders("random", 0.5)]
    paper, balanced = MarketSettings.preset("paper"), MarketSettings.preset("balanced")
    assert [head_count(group, paper, 400) for group in groups] == [[(1, 1)], [(4, 1)], [(400, 1)]]
    for group in groups:
        [(heads, stakes)] = head_count(group, balanced, 20)
        assert heads * stakes / (heads * stakes + house_stakes(balanced)) == pytest.approx(group[0].share)


@pytest.mark.parametrize(
    "written",
    [
        "gt:0.01, noisy:0.5",
        "GT:1%,noisy:50%:0.7",
        {"gt": 0.01, "noisy": 0.5},
        [("gt", 0.01), {"kind": "noisy", "share": 0.5}],
    ],
)
def test_traders_can_be_written_several_ways(written):
    assert as_groups(written) == (Traders("gt", 0.01), Traders("noisy", 0.5))


@pytest.mark.parametrize("written", ["oracle:0.1", "gt:lots", "gt:5", "gt:0", "gt:nan", "gt:0.1:0.9", "noisy:0.1:2"])
def test_bad_traders_are_refused(written):
    with pytest.raises(Refusal) as refusal:
        as_groups(written)
    assert refusal.value.code == "bad_traders"


def test_an_own_trader_sees_the_market_and_is_filled_by_the_engine(small_model):
    visits = []

    def buy_then_sell(price, time, cash, position, item, truth, generator):
        visits.append((time, cash, position["yes"]))
        assert (item, truth, type(generator)) == (ITEM, True, np.random.Generator)
        assert 0 < price < 1
        return {1: ("yes", 100), 2: ("yes", -(10**9))}.get(len(visits))

    market = simulate(small_model, ITEM, True, {buy_then_sell: 1 / 46})
    own = market.trades.query("trader_kind == 'simulated'")
    assert list(own["shares"]) == [100, -100]
    assert [visit[1:] for visit in visits[:2]] == [
        (1000, 0),
        (pytest.approx(1000 - own["cost_micros"].iloc[0] / 1e6), 100),
    ]
    assert visits == sorted(visits, key=lambda visit: visit[0])
    assert replay(market.run.entries).matches_record


@pytest.mark.parametrize("preset", ["balanced", "paper"])
def test_gt_written_by_hand_moves_the_price_as_the_built_in_one_does(preset):
    def by_hand(truth):
        return "yes" if truth else "no"

    model = make_model(preset)
    own, built_in = (
        np.mean([simulate(model, ITEM, False, {kind: 0.05}, seed=seed).final_price for seed in range(30)])
        for kind in (by_hand, "gt")
    )
    assert own == pytest.approx(built_in, abs=0.1 * abs(built_in - simulate(model, ITEM).final_price))


@pytest.mark.parametrize("trader", [lambda volume: None, lambda: "maybe", lambda: ("yes", np.nan), lambda: True])
def test_a_faulty_own_trader_is_named(small_model, trader):
    with pytest.raises(Refusal, match="A trader"):
        simulate(small_model, ITEM, traders=trader)
