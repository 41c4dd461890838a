from dataclasses import replace

import numpy as np
import pytest

from hybridmarket.bots.arrays import sigmoid, softmax
from hybridmarket.bots.cores import all_cores
from hybridmarket.bots.encoding.fitting import fit_robust
from hybridmarket.bots.ensemble.training import LEARNERS
from hybridmarket.bots.species.growing import bin_inputs, boost, grow_forest
from hybridmarket.bots.species.learner import Part, TrainingSet
from hybridmarket.bots.species.logistic import fit_logistic
from hybridmarket.bots.species.target import Target
from hybridmarket.bots.species.trees import Trees, join_trees
from tests.bots.tables import draw, draw_options, mixed

KINDS = ["yes_no", "options", "number"]


def test_bins_count_the_edges_below_each_value():
    random = np.random.default_rng(0)
    inputs = np.column_stack(
        [random.normal(size=2000), random.integers(3, size=2000), random.normal(size=2000).clip(max=0)]
    )
    bins, edges = bin_inputs(inputs)
    assert bins.max(axis=1)[:2].tolist() == [255, 2]
    for values, own, cuts in zip(inputs.T, bins, edges, strict=True):
        assert (np.searchsorted(cuts[: own.max()], values) == own).all()


def target_of(kind, logits):
    """Labels that follow these log odds, and what the labels are expected to be."""
    if kind == "number":
        labels, truth = (logits + np.random.default_rng(0).normal(size=len(logits))) / 3, logits / 3
    elif kind == "options":
        labels, truth = np.eye(3)[draw_options(logits)], softmax(logits[:, None] * [-1, 0, 1])
    else:
        labels, truth = draw(logits).astype(float), sigmoid(logits)
    return Target(labels, np.ones(len(logits)), kind == "number"), truth


@pytest.mark.parametrize("kind", KINDS)
def test_stored_trees_give_what_boosting_computed(kind):
    inputs = np.random.default_rng(0).normal(size=(301, 4))
    target, _ = target_of(kind, 3 * inputs[:, 0] * inputs[:, 1])
    (bins, edges), scores = bin_inputs(inputs), np.zeros(target.columns.shape)
    data = (bins, target.columns, target.weights, target.is_number, scores, np.arange(200))
    trees = Trees(*join_trees([boost(*data, 10, 2, 3, 4, 0.1, seed) for seed in (1, 2)], edges))
    trees.check(4, target.shape)
    assert trees.logits(inputs) == pytest.approx(scores.squeeze(), abs=1e-5) and scores.std() > 0.2


def test_deep_trees_lead_each_row_to_its_own_leaf():
    random = np.random.default_rng(0)
    inputs, labels = random.normal(size=(250, 3)), random.normal(size=(250, 1))
    bins, edges = bin_inputs(inputs)
    trees = Trees(*join_trees([grow_forest(bins, labels, np.ones(250), np.arange(250), 5, 3, 1.0, 0)], edges, 1 / 5))
    assert trees.logits(inputs) == pytest.approx(labels[:, 0], abs=1e-5)
    for count in (0, 1, 3, 8, 50):
        np.testing.assert_array_equal(trees.logits(inputs[:count]), trees.logits(inputs)[:count])


def test_the_regression_recovers_true_weights_and_shrinks_noise():
    design = np.random.default_rng(0).normal(size=(5000, 3)) + 1
    weights, intercept = fit_logistic(design, Target(draw(design @ [2, -1, 0] + 0.5, 1), np.ones(5000)))
    assert [*weights, intercept] == pytest.approx([2, -1, 0, 0.5], abs=0.15)
    noise = np.random.default_rng(1).normal(size=(100, 40))
    assert (noise @ fit_logistic(noise, Target(np.arange(100) % 2, np.ones(100)))[0]).std() < 0.6


def learn_alone(name, inputs, target, rows):
    part = Part(np.arange(rows), np.arange(rows, len(inputs)), np.random.default_rng(0), np.ones(inputs.shape[1]))
    with all_cores() as pool:
        (bot,) = LEARNERS[name](TrainingSet(inputs, target, *bin_inputs(inputs), [part], pool, lambda _: None))
    return target.expected(bot.logits(inputs[rows:]))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", LEARNERS)
def test_every_species_learns_alone(name, kind):
    features, labels, chances = mixed(900)
    target, truth = target_of(kind, np.log(chances / (1 - chances)))
    expected = learn_alone(name, fit_robust(features, labels).transform(features), target, 600)
    assert np.mean((expected - truth[600:]) ** 2) < truth.var(axis=0).mean() / (2.5 if kind == "options" else 3)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", LEARNERS)
def test_every_species_heeds_the_heavier_rows(name, kind):
    inputs, heavy = np.random.default_rng(0).integers(-2, 3, size=(600, 1)).astype(float), np.arange(600) % 2
    target, truth = target_of(kind, np.where(heavy, 2, -2) * inputs[:, 0])
    expected = learn_alone(name, inputs, replace(target, weights=np.where(heavy, 1.9, 0.1)), 400)
    assert np.mean((expected - truth[400:])[1::2] ** 2) < truth.var(axis=0).mean() / 5


def test_a_sample_of_a_long_table_aims_the_regression_as_well_as_all_of_it(monkeypatch):
    random = np.random.default_rng(0)
    design = np.column_stack([random.normal(size=(20_000, 5)), random.random((20_000, 20)) < 0.001])
    target = Target(draw(design @ random.normal(size=25) * 2), np.ones(20_000))
    sampled = fit_logistic(design, target)[0]
    monkeypatch.setattr("hybridmarket.bots.species.logistic.CURVATURE_ROWS", 20_000)
    assert sampled == pytest.approx(fit_logistic(design, target)[0], abs=0.05)
