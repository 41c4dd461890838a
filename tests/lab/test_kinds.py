"""The lab on options and on numbers."""

import numpy as np
import pandas as pd
import pytest

from hybridmarket import ablate, simulate
from hybridmarket.bots.outcomes import Range
from hybridmarket.bots.training import train
from hybridmarket.data import load_dataset, read_beliefs
from hybridmarket.engine import replay
from hybridmarket.errors import Refusal
from hybridmarket.lab.backtest import Backtest, backtest
from hybridmarket.lab.backtesting.guesses import as_bins
from hybridmarket.lab.backtesting.recorded import load_questions
from hybridmarket.lab.sweep import sweep
from tests.support.tables import make_prices, make_sizes

ITEM = {"size": 5, "weight": 9, "colour": "red"}
SIZES, PRICES = (load_dataset(make(60), label="label", kind=None) for make in (make_sizes, make_prices))
TRADERS = {"gt": 0.1, "gtinv": 0.1, "random": 0.02}


@pytest.fixture(scope="module")
def sizes():
    return train(SIZES.features, SIZES.targets, outcomes="options")


@pytest.fixture(scope="module")
def prices():
    return train(PRICES.features, PRICES.targets, outcomes="number")


def test_traders_move_the_true_option_their_own_way_in_a_market_that_replays(sizes):
    alone, helped, misled = (simulate(sizes, ITEM, "small", each) for each in ((), {"gt": 0.2}, {"gtinv": 0.2}))
    assert alone.prices["final"].tolist() == pytest.approx(sizes.predict([ITEM])[0], abs=0.002)
    assert misled.prices["final"]["Small"] < alone.prices["final"]["Small"] < helped.prices["final"]["Small"]
    assert helped.prices["final"].sum() == pytest.approx(1)
    assert set(helped.trades.query("trader_kind == 'simulated'")["option"]) == {"Small"}
    assert set(misled.trades.query("trader_kind == 'simulated'")["option"]) in ({"Medium"}, {"Large"})
    assert (helped.traders.set_index("trader_id").filter(like="gt-", axis=0)["profit_if_Small"] > 0).all()
    assert replay(misled.run.entries).matches_record


def test_traders_pull_a_number_towards_the_truth_or_the_far_end(prices):
    alone, helped, misled = (simulate(prices, ITEM, 175, each).estimate for each in ((), {"gt": 0.3}, {"gtinv": 0.3}))
    assert misled.median < alone.median < helped.median < 180


def test_an_own_trader_names_an_option_or_a_number(sizes, prices):
    def cheapest(prices):
        return min(prices, key=prices.get), 5

    market = simulate(sizes, ITEM, traders={cheapest: 0.02})
    assert market.trades.query("trader_kind == 'simulated'")["option"].iloc[0] == market.prices["opening"].idxmin()
    bought = simulate(prices, ITEM, 171, {(lambda truth: truth): 0.02}).trades.query("trader_kind == 'simulated'")
    assert bought["option"].unique() == pytest.approx([171], abs=np.diff(prices.outcomes.edges)[0] / 2)


@pytest.mark.parametrize(
    ("model", "truth", "traders", "words"),
    [
        ("sizes", "Huge", (), "one of 'Large', 'Medium', 'Small', not 'Huge'"),
        ("prices", "yes", (), "a number, not 'yes'"),
        ("sizes", None, lambda: "yes", "an option"),
        ("sizes", None, lambda price: None, "prices in place of price"),
    ],
)
def test_a_slip_in_one_market_gets_a_sentence(request, model, truth, traders, words):
    with pytest.raises(Refusal, match=words):
        simulate(request.getfixturevalue(model), ITEM, truth, traders)


@pytest.mark.parametrize(("dataset", "score"), [(SIZES, "brier"), (PRICES, "crps")])
def test_in_an_ablation_the_right_help_and_the_wrong_harm(dataset, score):
    table = ablate(dataset, TRADERS, repeats=1, together=True, progress=lambda _: None).set_index("traders")
    assert table[f"{score}_change_high"]["gt"] < 0 < table[f"{score}_change_low"]["gtinv"]
    assert table[f"forecast_{score}"]["gt"] < table[f"forecast_{score}"]["none"]
    assert table[f"forecast_{score}"]["none"] == pytest.approx(table[score]["none"], rel=0.05)
    assert not table.isna().any(axis=None)


@pytest.mark.parametrize("dataset", [SIZES, PRICES])
def test_sweeps_and_the_paper_say_that_they_take_only_yes_or_no(dataset):
    with pytest.raises(Refusal, match="A sweep takes only yes or no"):
        sweep(dataset)
    with pytest.raises(Refusal, match="The paper preset takes only yes or no"):
        ablate(dataset, preset="paper")


def test_a_backtest_of_options_runs_bots_and_three_markets():
    beliefs = pd.DataFrame(
        [
            (item, f"p{person}", truth, 0.8)
            for item, truth in zip(SIZES.ids, SIZES.truths, strict=True)
            for person in range(3)
        ],
        columns=["item_id", "person_id", "option", "probability"],
    )
    plan = Backtest(SIZES, read_beliefs(beliefs.to_csv(index=False).encode(), "item_id"), repeats=1)
    result = backtest(SIZES, read_beliefs(beliefs.to_csv(index=False).encode(), "item_id"), repeats=1)
    assert result.hybrid.brier < result.bots.brier < 2 / 3
    assert result.forecast.brier < result.bots.brier
    totals = result.items().groupby("item_id")[["bots", "people", "hybrid", "forecast"]].sum()
    assert np.allclose(totals, 1)
    _, run = next(plan.markets(2))
    assert (run.market.outcomes, len(run.market.people), replay(run.entries).matches_record) == (3, 3, True)


def test_two_options_are_forecast_as_yes_and_no_would_be():
    table = make_sizes(60).query("label != 'Medium'").assign(**{"net:small": 0.4, "net:large": 0.6})
    dataset = load_dataset(table, label="label", positive="Small")
    beliefs = pd.DataFrame({"item_id": dataset.ids, "person_id": "p", "probability": 0.7})
    plain = backtest(dataset, beliefs, repeats=1, forecasts=["net:small"])
    named = backtest(dataset, beliefs.assign(option="small"), repeats=1, forecasts=["net"])
    assert named.hybrid.brier == pytest.approx(2 * plain.hybrid.brier, rel=0.02)


def test_a_backtest_of_a_number_takes_estimates_and_is_scored_by_crps():
    noise = np.random.default_rng(0).normal(0, 4, (3, len(PRICES)))
    guesses = pd.concat(
        pd.DataFrame({"Item id": PRICES.ids, "person_id": f"p{person}", "Estimate": PRICES.answers + errors})
        for person, errors in enumerate(noise)
    )
    beliefs = read_beliefs(guesses.to_csv(index=False).encode(), "item_id")
    result = backtest(PRICES, beliefs, repeats=1)
    assert result.forecast.crps < result.bots.crps > result.hybrid.crps
    assert result.mean.coverage > 0.9
    medians = result.items().query("quantile == 0.5")["forecast"]
    assert np.abs(medians - PRICES.answers).mean() == pytest.approx(result.forecast.absolute_error)
    alone = backtest(load_questions(PRICES.frame[["label"]], "number"), beliefs, bots=False)
    assert (alone.bots, alone.mean) == (None, result.mean)


@pytest.mark.parametrize("bins", [Range(min=0, max=300, bins=200), Range(min=1, max=1000, log=True, bins=200)])
def test_a_guess_keeps_its_median_and_its_lopsided_range(bins):
    [shares] = as_bins(pd.DataFrame({"row": [0], "estimate": 50, "low": 40, "high": 120}), bins)
    assert bins.quantiles(shares, [0.05, 0.5, 0.95]) == pytest.approx([40, 50, 120], rel=0.02)


def test_beliefs_of_the_wrong_kind_or_upside_down_get_a_sentence():
    with pytest.raises(Refusal, match="no option or estimate column takes only yes or no"):
        backtest(PRICES, pd.DataFrame({"item_id": ["1"], "person_id": "p", "probability": 0.5}))
    with pytest.raises(Refusal, match="Row 2, column 'low': '9' is above the estimate"):
        read_beliefs(b"id,person_id,estimate,low,high\n1,p,5,9,2\n", "id")
