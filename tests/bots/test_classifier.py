import doctest
import re
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from hybridmarket import MarketClassifier, MarketRegressor
from hybridmarket.bots.estimators import classifier, regressor
from hybridmarket.bots.explaining.explanation import explain
from hybridmarket.bots.files import dump_model, load_model
from hybridmarket.errors import Refusal
from tests.bots.tables import graded, mixed


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("estimator", [MarketClassifier(), MarketClassifier("paper"), MarketRegressor()], ids=repr)
def test_scikit_learns_checks(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert [each["check_name"] for each in results if each["status"] != "passed"] in ([], ["check_array_api_input"])


@pytest.mark.filterwarnings("ignore:These columns each give")
def test_a_grid_search_over_a_pipeline():
    x = np.random.default_rng(0).normal(size=(90, 3)) * [5, 1, 1]
    grid = {"marketclassifier__preset": ["balanced", "paper"], "marketclassifier__liquidity": [50, 500]}
    search = GridSearchCV(make_pipeline(PCA(2), MarketClassifier()), grid, cv=2, scoring="neg_brier_score")
    search.fit(x, x[:, 0] > 0)
    assert search.best_score_ > -0.1 and len(set(search.cv_results_["mean_test_score"])) == 4


def test_a_frame_with_text_and_empty_cells_is_matched_by_name():
    (features, labels, _), (new, new_labels, _) = mixed(300), mixed(300, seed=1)
    words = np.array(["healthy", "ill"])
    fitted = MarketClassifier().fit(features, words[labels])
    assert fitted.score(new, words[new_labels]) > 0.75
    assert (fitted.predict_proba(new.iloc[:, ::-1].assign(extra=1)) == fitted.predict_proba(new)).all()


def test_an_array_with_text_gives_what_the_frame_gives():
    features, labels, _ = mixed(80)
    from_array = MarketClassifier().fit(features.to_numpy(), labels).forecast(features.to_numpy())
    assert (from_array == MarketClassifier().fit(features, labels).forecast(features)).all()


@pytest.mark.parametrize("dtype", [float, np.float32, int])
def test_an_array_of_numbers_gives_what_its_lists_give(dtype):
    numbers = np.random.default_rng(0).integers(20, size=(60, 12)).astype(dtype)
    labels = numbers[:, 2] + numbers[:, 0] > numbers[:, 10] + 9
    classifier = MarketClassifier(features=["x2", "x10", "x0"]).fit(numbers, labels)
    assert (classifier.forecast(numbers) == classifier.forecast(numbers.tolist())).all()
    with pytest.raises(ValueError, match="infinity"):
        classifier.forecast(numbers + np.inf)
    with pytest.raises(ValueError, match="expecting 12"):
        classifier.forecast(numbers[:, :11])


def test_ids_and_useless_text_are_left_out_and_a_give_away_is_pointed_out():
    features, labels, _ = mixed(80)
    table = features.assign(patient_id=np.arange(80) * 7, note=[f"seen on day {n}" for n in range(80)], cured=labels)
    with pytest.warns(UserWarning) as heard:
        fitted = MarketClassifier().fit(table, labels)
    assert [str(each.message) for each in heard] == fitted.notes_
    assert re.search("an id: 'patient_id'.*free text: 'note'.*label away: 'cured'", " ".join(fitted.notes_))
    assert fitted.model_.features == [*features, "cured"]
    assert MarketClassifier(features=["patient_id"]).fit(table, labels).model_.features == ["patient_id"]


def test_the_order_of_the_rows_changes_nothing_but_which_are_named_as_similar():
    features, labels, _ = graded(90)
    forwards, backwards = (MarketClassifier().fit(features[::step], labels[::step]) for step in (1, -1))
    assert (forwards.predict_proba(features) == backwards.predict_proba(features)).all()
    assert [each.explain(features[:1])[0].similar[0].row for each in (forwards, backwards)] == [1, 90]
    assert forwards.classes_.tolist() == ["bad", "fair", "good"] and forwards.score(features, labels) > 0.7


def test_copies_of_rows_do_not_make_noise_look_learnable():
    random = np.random.default_rng(0)
    x, labels = random.normal(size=(300, 5)), random.integers(2, size=100)
    fitted = MarketClassifier().fit(x[:100].repeat(5, axis=0), labels.repeat(5))
    assert fitted.model_.rows == 100 and fitted.forecast(x[100:]).std() < 0.1


def test_rows_that_are_alike_by_chance_all_count():
    x = np.arange(200)[:, None] % 4
    with pytest.warns(UserWarning, match="label away"):
        assert MarketClassifier().fit(x, x[:, 0] % 2).forecast(x[:4]) == pytest.approx([0, 1, 0, 1], abs=0.05)


def test_an_unscored_item_is_even_and_most_doubted():
    features, labels, _ = mixed(80)
    fitted, far = MarketClassifier("paper").fit(features, labels), features[:1].assign(noise=1000)
    assert np.isnan(fitted.forecast(far)[0])
    assert (fitted.predict_proba(far).tolist(), fitted.doubt(far).tolist()) == ([[0.5, 0.5]], [1])


def test_the_documented_examples(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    source = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(source, {}, "python.md", None, 0))
    assert results.attempted > 20 and results.failed == 0
    assert doctest.testmod(classifier) == (0, 2) and doctest.testmod(regressor) == (0, 4)


DAYS = np.random.default_rng(0).integers(0, 900, 80)
LATE = DAYS + np.random.default_rng(1).normal(0, 100, 80) > 450
DATES = pd.Timestamp("2020-01-01") + pd.to_timedelta(DAYS, unit="D")


@pytest.mark.parametrize(
    "column",
    [DATES, DATES.tz_localize("Asia/Tokyo"), DATES.date, DATES - DATES[0], [Decimal(int(day)) / 10 for day in DAYS]],
    ids=["dates", "zoned", "objects", "durations", "decimals"],
)
def test_dates_durations_and_decimals_are_learned_from_like_numbers(column):
    plain, frame = pd.DataFrame({"when": DAYS}), pd.DataFrame({"when": column})
    expected = MarketClassifier().fit(plain, LATE).forecast(plain)
    assert MarketClassifier().fit(frame, LATE).forecast(frame) == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("preset", ["balanced", "paper"])
def test_a_saved_model_takes_dates_as_text_and_explains_them_as_dates(preset):
    frame = pd.DataFrame({"when": DATES})
    fitted = MarketClassifier(preset).fit(frame, LATE)
    last = DATES.max()
    (told,) = explain(
        load_model(dump_model(fitted.model_, training_rows=True)), [{"when": f"{last:%d.%m.%Y}"}], cases=True
    )
    assert told.probability == fitted.forecast(pd.DataFrame({"when": [last]}))[0] > 0.5
    assert told.reasons[0].value == told.similar[0].features["when"] == f"{last:%Y-%m-%d}"


@pytest.mark.parametrize("names", [[5, 3], ["day", 3], [("a", "b"), ("a", "c")]])
def test_columns_are_matched_by_names_that_are_not_text(names):
    frame = pd.DataFrame(dict(zip(names, [DAYS, DAYS % 7], strict=True)))
    fitted = MarketClassifier().fit(frame, LATE)
    assert (fitted.forecast(frame.iloc[:, ::-1]) == fitted.forecast(frame)).all()


def test_two_columns_of_one_name_are_refused():
    with pytest.raises(Refusal, match="Two columns are named 'day'"):
        MarketClassifier().fit(pd.DataFrame(np.c_[DAYS, DAYS], columns=["day", "day"]), LATE)
