import os

import numpy as np
import pandas as pd
import pytest
from joblib.externals.loky import get_reusable_executor

from hybridmarket.bots.validation import cross_validate
from hybridmarket.data import load_dataset
from hybridmarket.errors import Refusal
from hybridmarket.lab import results
from hybridmarket.lab.grid import Setting, axes_of, evolution_of, settings_of
from hybridmarket.lab.running.workers import MOST_THREADS, Workers
from hybridmarket.lab.sweep import EllipsoidFold, Sweep, sweep
from tests.support.models import make_table

GRID = {"liquidity": [5, 100], "arrival_rate": [0.05, 1], "cash": [2], "duration": [5, 20], "generations": [1, 3]}


@pytest.fixture(scope="module")
def dataset():
    return load_dataset(make_table(), label="label")


@pytest.fixture(scope="module")
def table(dataset):
    return sweep(dataset, GRID, jobs=1, seed=4)


def test_the_default_grid_is_the_papers():
    settings = settings_of(axes_of({}))
    assert len(set(settings)) == 441
    assert (settings[0], settings[-1]) == ((5, 0.01, 1, 20, 5), (300, 1, 20, 20, 5))


def test_every_hyper_parameter_makes_a_difference(table):
    assert table["brier"].nunique() == len(table) == 16
    assert sweep(make_table(), GRID | {"cash": 1}, label="label", seed=4)["brier"].ne(table["brier"]).all()


@pytest.mark.parametrize("preset", ["paper", "balanced"])
def test_a_row_is_the_cross_validation_of_a_model_with_that_setting(dataset, preset):
    setting = Setting(20, 0.25, 3, 10, 2)
    [row] = sweep(dataset, setting._asdict(), preset=preset, seed=4).to_dict("records")
    options = {"preset": preset, "settings": setting.market(preset), "evolution": evolution_of(2), "seed": 4}
    expected = cross_validate(dataset.features, dataset.labels, **options).metrics
    for name in ("accuracy", "f1", "brier", "auc", "scored"):
        assert row[name] == pytest.approx(getattr(expected, name))


def test_any_number_of_workers_gives_the_same_table(dataset, table):
    pd.testing.assert_frame_equal(sweep(dataset, GRID, jobs=3, seed=4), table, check_exact=True)


def test_a_long_job_on_many_cores_runs_in_processes_with_the_same_result(dataset, table):
    plan, workers = Sweep(dataset, GRID, seed=4), Workers(jobs=MOST_THREADS + 1)

    def score_and_sign(folds, setting):
        return folds.row(setting)["brier"], os.getpid()

    [(_, (brier, process))] = workers.run(score_and_sign, plan.folds(workers), plan.settings[:1], seconds=3600)
    get_reusable_executor().shutdown()
    assert brier == table["brier"][0]
    assert process != os.getpid()


def test_a_rows_own_label_never_reaches_its_forecast(dataset):
    rows = Sweep(dataset, GRID).rows[0]
    flipped = dataset.take(np.arange(len(dataset)))
    flipped.labels[rows] ^= 1
    honest, misled = (
        next(EllipsoidFold.of(data, rows, 0).bots(Setting(5, 1, 2).market(), 3))[1] for data in (dataset, flipped)
    )
    assert np.array_equal(honest.values, misled.values)


def test_an_interrupted_sweep_resumes_without_repeating_its_work(dataset, table, tmp_path):
    def interrupt(done):
        if done > 0.8:
            raise KeyboardInterrupt

    partial, reports = tmp_path / "partial", []
    with pytest.raises(KeyboardInterrupt):
        sweep(dataset, GRID, seed=4, jobs=1, resume=partial, progress=interrupt)
    finished = len(partial.read_text().split("\n")) - 1
    partial.write_text(partial.read_text()[:-9])  # As if killed while writing.

    resumed = sweep(dataset, GRID, seed=4, resume=partial, progress=reports.append)
    pd.testing.assert_frame_equal(resumed, table, check_exact=True)
    assert len(reports) == 16 - (finished - 1) < 8
    assert reports == sorted(reports) and reports[0] > 0.7
    assert reports[-1] == pytest.approx(1)


def test_resuming_takes_nothing_from_another_seed_or_table(dataset, tmp_path):
    sweep(dataset, GRID, seed=4, resume=tmp_path / "partial")
    for data, seed in ((dataset, 5), (load_dataset(make_table(seed=1), label="label"), 4)):
        assert sweep(data, GRID, seed=seed, resume=tmp_path / "partial").equals(sweep(data, GRID, seed=seed))


def test_a_rows_markets_close_at_the_prices_that_it_scored(dataset):
    plan = Sweep(dataset, GRID, seed=4)
    probabilities, _ = plan.folds(Workers()).forecasts(plan.settings[9])
    closes = {row: run.market.price if run.market.scored else np.nan for row, run in plan.markets(9)}
    np.testing.assert_array_equal([closes[row] for row in range(len(dataset))], probabilities)
    assert np.isnan(probabilities).any()


def test_a_long_rows_list_is_cut_short_but_counts_every_item_and_holds_the_chosen_one(dataset, monkeypatch):
    monkeypatch.setattr(results, "MAX_LISTED_ITEMS", 3)
    result = results.MarketResult.among(Sweep(dataset, GRID).markets(0), dataset, dataset.ids[-1])
    assert [item.id for item in result.items] == [*dataset.ids[:3], dataset.ids[-1]]
    assert result.item_count == len(dataset)


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"speed": [1]}, "can vary liquidity"),
        ({"cash": []}, "one or more finite values of cash"),
        ({"cash": [1, np.nan]}, "one or more finite values of cash"),
        ({"liquidity": [0, 5]}, "liquidity"),
        ({"generations": [2.5]}, "whole number"),
        ({"arrival_rate": [1, 1e6]}, "20,000,000 visits a trader; the limit is 10,000"),
        ({"cash": range(1, 5000)}, "314,937 settings; the limit is 100,000"),
        ({"generations": range(500, 600)}, r"about [\d.,]+ CPU hours and the limit is 4"),
    ],
)
def test_a_bad_or_too_large_grid_is_refused(dataset, grid, message):
    with pytest.raises(Refusal, match=message):
        Sweep(dataset, grid)


def test_a_table_too_large_is_refused_with_its_cost():
    with pytest.raises(Refusal, match=r"441 settings on 50,000 rows would take about [\d,]+ CPU hours"):
        sweep(make_table(50_000), label="label")


def test_the_papers_bots_learn_iris_and_heart(real_data):
    setting = {"liquidity": 75, "arrival_rate": 0.1, "cash": 4}
    iris, heart = (sweep(load_dataset(real_data / f"{name}.csv"), setting).iloc[0] for name in ("iris", "heart"))
    assert iris["f1"] >= 0.97
    assert iris["scored"] == 1
    assert min(heart["f1"], heart["accuracy"]) >= 0.75
    assert heart["scored"] >= 0.8
