import numpy as np
import pandas as pd
import pytest

from hybridmarket.data import load_dataset
from hybridmarket.data.beliefs import kind_of_beliefs
from hybridmarket.errors import Refusal
from hybridmarket.lab.backtest import Backtest, backtest
from hybridmarket.lab.backtesting.recorded import load_questions
from hybridmarket.lab.running.workers import Workers
from tests.support.models import make_table


@pytest.fixture(scope="module")
def dataset():
    return load_dataset(make_table(), label="label")


def crowd(dataset, items=50, people=12):
    """Each person has their own noisy glimpse of the outcome."""
    random = np.random.default_rng(0)
    rows = [
        (dataset.ids[row], f"p{person}", 1 / (1 + np.exp(1 - 2 * dataset.labels[row] + random.normal())))
        for row in range(items)
        for person in range(people)
    ]
    return pd.DataFrame(rows, columns=["item_id", "person_id", "probability"])


def test_people_close_near_their_mean_belief_and_the_hybrid_halfway_to_the_bots(dataset):
    beliefs = crowd(dataset)
    bots, people, hybrid = Backtest(dataset, beliefs, repeats=1, engine_version=1).prices(Workers()).values()
    mean = beliefs.groupby("item_id", sort=False)["probability"].mean().to_numpy()
    np.testing.assert_allclose(people, mean, atol=0.03)
    np.testing.assert_allclose(hybrid, (bots + mean) / 2, atol=0.03)

    # From version 2 each person trades once, so with no bots the last to come count for more.
    bots, people, hybrid = Backtest(dataset, beliefs, repeats=1).prices(Workers()).values()
    np.testing.assert_allclose(hybrid, (bots + mean) / 2, atol=0.03)
    assert np.abs(people - mean).mean() < np.abs(0.5 - mean).mean() / 4


@pytest.mark.parametrize("preset", ["balanced", "paper"])
def test_it_scores_only_items_with_beliefs_whatever_the_files_order(dataset, preset):
    beliefs = pd.concat(
        [crowd(dataset), pd.DataFrame([{"item_id": "elsewhere", "person_id": "p", "probability": 1.0}])]
    )
    result = backtest(dataset, beliefs, preset=preset, repeats=2)
    assert (result.bots.items, result.beliefs, result.unmatched_beliefs) == (50, 600, 1)
    assert result.hybrid.accuracy > result.bots.accuracy
    assert backtest(dataset, beliefs[::-1], preset=preset, repeats=2, jobs=1) == result
    if preset == "balanced":
        gap = result.differences[0]
        assert (gap.against, gap.metric) == ("bots", "brier")
        assert gap.interval.mean == pytest.approx(result.hybrid.brier - result.bots.brier)


def test_beliefs_about_other_items_are_refused(dataset):
    with pytest.raises(Refusal, match="such as 'x1'"):
        backtest(dataset, crowd(dataset).assign(item_id="x1"))


def test_the_forecast_beats_the_price_and_its_items_give_its_score(dataset):
    result = backtest(dataset, crowd(dataset), in_turn=True, repeats=2)
    items = result.items()
    assert list(items.columns) == ["item_id", "bots", "people", "hybrid", "forecast"]
    for name in items.columns[1:]:
        assert ((items[name] - dataset.labels[:50]) ** 2).mean() == pytest.approx(getattr(result, name).brier)
    assert result.forecast.brier < result.hybrid.brier
    assert sum(result.weights.values()) == pytest.approx(1)


def test_a_small_table_averages_several_draws_of_the_folds(dataset):
    beliefs = crowd(dataset, people=1)
    assert Backtest(dataset, beliefs).repeats == 5
    assert Backtest(load_dataset(make_table(1500), label="label"), beliefs).repeats == 1
    one, two = (Backtest(dataset, beliefs, repeats=n).prices(Workers())["bots"] for n in (1, 2))
    second = 2 * two - one
    assert 0.005 < np.abs(second - one).mean() < 0.2


def questions(count=40, **columns):
    outcomes = np.random.default_rng(3).integers(2, size=count)
    return pd.DataFrame({"id": [f"q{n}" for n in range(count)], **columns, "outcome": outcomes})


def without_bots(table, beliefs=None, **options):
    items = load_questions(table, "yes_no" if beliefs is None else kind_of_beliefs(beliefs), id="id")
    beliefs = crowd(load_questions(questions(len(table)), id="id"), len(table), 3) if beliefs is None else beliefs
    return backtest(items, beliefs, bots=False, **options)


@pytest.mark.parametrize(
    "as_time", [lambda days: days, lambda days: (pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")).astype(str)]
)
def test_an_outcome_changes_only_the_forecasts_that_close_after_it_is_known(as_time):
    closes = np.random.default_rng(0).permutation(40)
    table = questions(closes=as_time(closes), resolves=as_time(closes + 7))
    flipped = table.assign(outcome=table["outcome"] ^ (closes == 12))
    one, other = (without_bots(each, closes="closes", resolves="resolves") for each in (table, flipped))
    assert one.bots is None
    assert ((one.items()["forecast"] != other.items()["forecast"]) == (closes > 19)).all()


def test_in_turn_follows_the_rows_and_otherwise_no_outcome_helps():
    table = questions()
    flipped = table.assign(outcome=table["outcome"] ^ (table.index == 12))
    for in_turn in (True, False):
        one, other = (without_bots(each, in_turn=in_turn).items()["forecast"] for each in (table, flipped))
        assert ((one != other) == (table.index > 12) & in_turn).all()


def test_the_times_are_hidden_from_the_bots():
    table = make_table().assign(closes=range(len(make_table())), resolves=lambda t: t["closes"] + 500 * t["label"])
    items = load_dataset(table, label="label", features=["size", "closes", "resolves"])
    plan = Backtest(items, crowd(items), closes="closes", resolves="resolves")
    assert list(plan.dataset.features) == ["size"]


def test_sources_are_scored_and_weighed_and_may_skip_items():
    table = questions(80)
    table.insert(1, "good", (0.1 + 0.8 * table["outcome"]).mask(table.index < 8))
    table.insert(1, "guess", np.random.default_rng(0).random(80))
    result = without_bots(table, forecasts=["good", "guess"], in_turn=True)
    assert (result.sources["good"].brier, result.sources["good"].scored) == pytest.approx((0.01, 0.9))
    assert result.weights["source:good"] > result.weights["source:guess"]
    assert result.hybrid != result.people


def test_a_price_that_was_seen_counts():
    table = questions(2, model=0.5)
    beliefs = pd.DataFrame({"item_id": ["q0", "q1"], "person_id": "p", "probability": 0.7, "price_seen": [0.3, None]})
    against_the_price, private = without_bots(table, beliefs, forecasts=["model"]).items()["forecast"]
    assert against_the_price > private > 0.5


COLOURS = pd.DataFrame(
    {
        "id": ["a", "b"],
        "net:Red": [0.5, 0.2],
        "net:Green": [0.3, 0.2],
        "net:Blue": [0.2, 0.6],
        "colour": ["Red", "Blue"],
    }
)


def votes(*rows):
    return pd.DataFrame(rows, columns=["item_id", "person_id", "option", "probability"])


def test_options_left_out_share_what_is_left_and_the_brier_score_is_summed():
    result = without_bots(COLOURS, votes(("a", "p", "red", 0.8), ("b", "p", "green", 1)), forecasts=["net"])
    items = result.items().set_index(["item_id", "option"])
    people = items.loc["a", "people"]
    assert 0.8 > people["red"] > 1 / 3 > people["green"] == pytest.approx(people["blue"], abs=0.001)
    assert result.mean.brier == pytest.approx((0.06 + 2) / 2)
    assert result.sources["net"].brier == pytest.approx((0.38 + 0.24) / 2)
    assert items["forecast"].groupby("item_id").sum().tolist() == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("beliefs", "options", "words"),
    [
        (votes(("a", "p", "red", 0.8), ("a", "p", "blue", 0.8)), {}, "'p' on item 'a' add up to 1.6"),
        (votes(("a", "p", "red", 1), ("b", "p", "bleu", 1)), {"forecasts": ["net"]}, "no option 'bleu'"),
        (votes(("a", "p", "rouge", 1)), {}, "None of the beliefs' options"),
        (votes(("a", "p", "red", 1)), {"forecasts": ["other"]}, "other:OPTION"),
        (votes(("a", "p", "red", 1)), {"preset": "paper"}, "balanced preset"),
        (votes(("a", "p", "red", 1)), {"closes": "net:Red"}, "both columns"),
    ],
)
def test_a_slip_gets_a_sentence(beliefs, options, words):
    with pytest.raises(Refusal, match=words):
        without_bots(COLOURS, beliefs, **options)
