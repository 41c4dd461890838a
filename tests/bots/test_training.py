import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from hybridmarket.bots.ellipsoids.evolution import Evolution
from hybridmarket.bots.ensemble.money import share_money
from hybridmarket.bots.files import dump_model, load_model
from hybridmarket.bots.species.target import Target
from hybridmarket.bots.training import train
from hybridmarket.engine import Market, Open, run_market
from hybridmarket.errors import Refusal, TooLarge
from tests.bots.tables import draw, mixed


def error(model, features, truth):
    return np.sqrt(np.mean((model.predict(features) - truth) ** 2))


def frame(matrix):
    return pd.DataFrame(matrix).rename(columns=str)


def test_the_ensemble_comes_close_to_the_true_probabilities(ensemble):
    features, _, truth = mixed(1000, seed=1)
    assert error(ensemble, features, truth) < 0.08
    assert ensemble.population.count == 20 and sum(ensemble.money.values()) == pytest.approx(1)


@pytest.mark.parametrize("changes", [{"liquidity": 500}, {"opening": "even"}, {"engine_version": 1}])
def test_a_forecast_is_the_closing_price_of_a_market_that_has_to_find_it(model, changes):
    model, features = replace(model, settings=model.settings.changed(**changes)), mixed(20, seed=1)[0]
    prices = [market.price if market.scored else np.nan for market in markets_of(model, features)]
    np.testing.assert_array_equal(model.predict(features), prices)


@pytest.mark.parametrize(("name", "luck"), [("ensemble", 3e-5), ("options_model", 0.005), ("number_model", 0.005)])
def test_a_forecast_is_the_price_at_which_a_deep_market_opens_and_stays(name, luck, request):
    model, features = request.getfixturevalue(name), mixed(20, seed=1)[0]
    bots, closed = model.bots(features), markets_of(model, features)
    opened = [Market(market.spec) for market in closed]
    before, after = ([each.price if bots.outcomes == 2 else each.prices for each in own] for own in (opened, closed))
    np.testing.assert_array_equal(model.predict(features), before)
    np.testing.assert_allclose(model.predict(features), after, rtol=0, atol=luck)


def markets_of(model, features):
    bots, settings = model.bots(features), model.settings.offline()
    specs = [Open(settings, model.seed, bots[item], outcomes=bots.outcomes) for item in range(len(features))]
    return [run_market(spec).market for spec in specs]


def test_a_forecast_does_not_depend_on_the_other_rows(model):
    features = mixed(2500, seed=1)[0]
    together = model.predict(features)
    np.testing.assert_array_equal(model.predict(features[::-500]), together[::-500])
    assert model.predict(features[:0]).shape == (0,)


def test_odd_items_get_a_forecast_or_a_sentence(ensemble):
    items = [{"Size ": 1e308, "colour": "mauve"}, {"size": None, "colour": None}, {"size": -1e308, "colour": " RED"}]
    assert ((ensemble.predict(items) > 0) & (ensemble.predict(items) < 1)).all()
    with pytest.raises(Refusal, match="'size'"):
        ensemble.predict([{"size": "large"}])
    with pytest.raises(Refusal, match=r"lacks.*'noise'"):
        ensemble.predict(mixed(5)[0].drop(columns="noise"))


def test_it_learns_an_interaction_that_no_line_can():
    x = np.random.default_rng(0).normal(size=(1200, 6))
    labels = x[:, 0] * x[:, 1] > 0
    model = train(frame(x[:600]), labels[:600])
    assert error(model, frame(x[600:]), labels[600:]) < 0.2 and "regression" not in model.money


def test_it_finds_two_columns_among_more_columns_than_rows():
    x = np.random.default_rng(0).normal(size=(400, 300))
    labels = x[:, 0] + x[:, 1] > 0
    assert error(train(frame(x[:100]), labels[:100]), frame(x[100:]), labels[100:]) < 0.36


def test_it_learns_hundreds_of_levels():
    random = np.random.default_rng(0)
    town, lean = random.integers(150, size=2500), 2 * random.normal(size=150)
    features = pd.DataFrame({"town": [f"t{number}" for number in town]})
    model = train(features[:2000], draw(lean[town])[:2000])
    assert error(model, features[2000:], 1 / (1 + np.exp(-lean[town[2000:]]))) < 0.14


def test_it_stays_near_the_base_rate_on_noise_and_a_rare_outcome():
    random = np.random.default_rng(0)
    x, labels = frame(random.normal(size=(1000, 10))), random.random(600) < 0.05
    assert error(train(x[:600], labels), x[600:], labels.mean()) < 0.025


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("preset", ["balanced", "paper"])
@pytest.mark.parametrize("values", [[1, 3], [5, 5, 5, 5], [np.nan] * 6, ["a", None, "b"]])
def test_the_smallest_and_dullest_tables_train(preset, values):
    features = pd.DataFrame({"only": values})
    model = load_model(dump_model(train(features, np.arange(len(values)) % 2, preset=preset)))
    assert np.isfinite(model.bots(features).values).all()


def test_closing_prices_teach_more_than_outcomes_do():
    (features, labels, truth), (new, _, new_truth) = mixed(150), mixed(1000, seed=1)
    assert error(train(features, truth), new, new_truth) < error(train(features, labels), new, new_truth)


def test_the_seed_decides_the_model_and_the_cores_do_not(tmp_path):
    script = """
import sys
from tests.bots.tables import mixed
from hybridmarket.bots.files import dump_model
from hybridmarket.bots.training import train
sys.stdout.buffer.write(dump_model(train(*mixed(100)[:2])))
assert "sklearn" not in sys.modules
"""
    environment = os.environ | {"LOKY_MAX_CPU_COUNT": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    on_one_core = subprocess.run([sys.executable, "-c", script], env=environment, stdout=subprocess.PIPE, check=True)
    features, labels, _ = mixed(100)
    assert on_one_core.stdout == dump_model(train(features, labels))
    assert (train(features, labels, seed=1).predict(features) != train(features, labels).predict(features)).any()


def test_money_follows_skill_and_overconfidence_is_corrected():
    random = np.random.default_rng(0)
    logits = 2 * random.normal(size=4000)
    money, slopes, shifts = share_money(
        np.array([2 * logits + 1, random.normal(size=4000)]), Target(draw(logits, 1), np.ones(4000))
    )
    assert money[0] > 0.95 and (slopes[0], shifts[0]) == pytest.approx((0.5, -0.5), abs=0.1)


def test_your_own_species_earns_by_its_skill_and_cannot_be_saved():
    features, labels, _ = mixed(200)
    own = {"margin": LinearSVC(), "neighbours": KNeighborsClassifier(), "coin": DummyClassifier(strategy="uniform")}
    model = train(features, labels, species=own)
    assert model.money["coin"] < model.money["margin"] and model.bots(features).count == 35
    with pytest.raises(Refusal, match="cannot hold 'margin'"):
        dump_model(model)


def test_a_column_of_forecasts_trades_and_stands_aside_where_empty():
    features, labels, truth = mixed(600)
    table = features[["noise"]].assign(oracle=np.where(np.arange(600) % 20, truth, np.nan))
    model = load_model(dump_model(train(table, labels, forecasts=["Oracle"])))
    assert max(model.money, key=model.money.get) == "oracle"
    sure, silent = model.bots([{"noise": 0, "oracle": 0.9}, {"noise": 0, "oracle": None}]).values
    assert sure[-1] == pytest.approx(0.9, abs=0.05)
    assert silent[:-1].min() <= silent[-1] <= silent[:-1].max()
    with pytest.raises(Refusal, match="not a probability"):
        model.predict([{"noise": 0, "oracle": 90}])


@pytest.mark.parametrize(
    ("labels", "options", "code"),
    [
        ([1, 1, 1, 1], {}, "one_class"),
        ([1, 0, np.nan, 1], {}, "bad_labels"),
        ([1, 0, 2, 1], {}, "bad_labels"),
        ([1, 0], {}, "bad_labels"),
        ([1, 0, 0, 1], {"weights": [1, 0, 0, 1]}, "one_class"),
        ([1, 0, 0, 1], {"weights": [1, -1, 1, 1]}, "bad_weights"),
        ([1, 0, 0, 1], {"weights": [1, 0.5, 1, 1], "preset": "paper"}, "bad_weights"),
        ([1, 0, 0, 1], {"outcomes": "colour"}, "unknown_kind"),
        ([1, 0, 0, 1], {"outcomes": "options"}, "bad_labels"),
        (["a", "b", "c", None], {"outcomes": "options"}, "bad_labels"),
        (pd.DataFrame(np.full((4, 3), 0.5)), {"outcomes": "options"}, "bad_labels"),
        (["a", "b", "c", "a"], {"outcomes": "options", "preset": "paper"}, "needs_yes_no"),
        ([1, 2, 3, np.inf], {"outcomes": "number"}, "bad_labels"),
        ([1, 2, 3, 4], {"outcomes": "number", "forecasts": ["noise"]}, "bad_forecast"),
        ([1, 2, 3, 4], {"outcomes": "number", "species": {"mine": LinearSVC()}}, "bad_species"),
        ([1, 0, 0, 1], {"preset": "bold"}, "unknown_preset"),
        ([1, 0, 0, 1], {"preset": "paper", "forecasts": ["noise"]}, "needs_ensemble"),
        ([1, 0, 0, 1], {"species": {"extra trees": LinearSVC()}}, "repeated_species"),
    ],
)
def test_refusals(labels, options, code):
    with pytest.raises(Refusal) as refusal:
        train(mixed(4)[0], labels, **options)
    assert refusal.value.code == code


def test_evolution_that_would_take_hours_is_refused():
    with pytest.raises(TooLarge, match=r"at most [0-9,]+ rows"):
        train(*mixed(5000)[:2], preset="paper", evolution=Evolution(generations=1000))


@pytest.mark.parametrize("preset", ["balanced", "paper"])
def test_progress_rises_to_one_and_can_cancel(preset):
    features, labels, _ = mixed(60)
    heard = []
    train(features, labels, preset=preset, progress=heard.append)
    assert heard == sorted(heard) and heard[0] < 0.5 and heard[-1] == 1
    with pytest.raises(ZeroDivisionError):
        train(features, labels, preset=preset, progress=lambda _: 1 / 0)
