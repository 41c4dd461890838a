import numpy as np
import pandas as pd
import pytest

from hybridmarket.bots.folds import split
from hybridmarket.bots.validation import cross_validate, out_of_fold
from hybridmarket.data import load_dataset
from hybridmarket.engine import MarketSettings, bots_prices
from hybridmarket.errors import Refusal
from tests.bots.tables import mixed


def test_folds_are_even_and_stratified_even_when_rows_are_sorted():
    labels = np.arange(100) < 10
    fold = split(labels)
    assert np.bincount(fold).tolist() == [20] * 5 and np.bincount(fold, labels).tolist() == [2] * 5
    assert (fold == split(labels)).all() and (fold != split(labels, seed=1)).any()


def test_groups_stay_whole_and_folds_stay_alike():
    random = np.random.default_rng(0)
    groups, labels = random.integers(80, size=400), random.random(400) < 0.3
    fold = split(labels, groups=groups)
    assert (pd.Series(fold).groupby(groups).nunique() == 1).all()
    assert np.ptp(np.bincount(fold)) <= 6 and np.ptp(np.bincount(fold, labels)) <= 4


def test_too_little_to_cross_validate_is_refused():
    features, labels, _ = mixed(30)
    with pytest.raises(Refusal, match="at least 5 groups, not 3"):
        cross_validate(features, labels, groups=np.arange(30) % 3)
    with pytest.raises(Refusal, match="at least two rows"):
        cross_validate(features, np.arange(30) == 0)


def test_twins_in_one_group_cannot_give_each_other_away():
    random = np.random.default_rng(0)
    twin = np.repeat(np.arange(60), 3)
    features = pd.DataFrame(random.normal(size=(60, 6))[twin], columns=list("abcdef"))
    labels = random.integers(2, size=60)[twin]
    assert cross_validate(features, labels).metrics.brier < 0.1
    assert 0.22 < cross_validate(features, labels, groups=twin).metrics.brier < 0.3


@pytest.mark.parametrize("preset", ["balanced", "paper"])
def test_each_rows_bots_give_its_forecast(preset):
    features, labels, _ = mixed(60)
    result, settings = out_of_fold(features, labels, preset=preset), MarketSettings.preset(preset)
    prices = [bots_prices(settings, bots)[0] for bots in result.bots]
    np.testing.assert_array_equal(prices, result.probabilities)
    assert all(fold.model.rows == 48 for fold in result.folds)


def test_labels_between_yes_and_no_are_learned_from_but_not_scored():
    features, labels, truth = mixed(80)
    assert cross_validate(features, np.where(np.arange(80) < 30, labels, truth.clip(0.01, 0.99))).metrics.items == 30


def test_heart(real_data):
    heart = load_dataset(real_data / "heart.csv")
    metrics = cross_validate(heart.features, heart.labels).metrics
    assert metrics.scored == 1 and metrics.accuracy >= 0.82 and metrics.brier < 0.13
