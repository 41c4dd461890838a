import threading

import pandas as pd
import pytest

from hybridmarket import MarketClassifier, ablate
from hybridmarket.bots.validation import cross_validate
from hybridmarket.data import load_dataset
from hybridmarket.errors import Refusal
from tests.support.models import make_table

TRADERS = "gt:0.001,gtinv:0.5,random:0.5,noisy:0.5:0.95,turncoat:0.001"


@pytest.fixture(scope="module")
def dataset():
    return load_dataset(make_table(160).sort_values("label"), label="label")


@pytest.fixture(scope="module")
def in_turn(dataset):
    return ablate(dataset, TRADERS, repeats=1).set_index("traders")


def test_the_first_row_is_the_bots_cross_validation(dataset, in_turn):
    expected = cross_validate(dataset.features, dataset.labels).metrics
    assert list(in_turn.index) == ["none", "gt", "gtinv", "random", "noisy(0.95)", "turncoat"]
    assert in_turn.loc["none", "brier"] == pytest.approx(expected.brier, abs=0.001)
    assert in_turn.loc["none", ["share", "people", "brier_change"]].eq(0).all()
    for name in ("accuracy", "f1", "brier"):
        assert (in_turn[f"{name}_low"] <= in_turn[name]).all()
        assert (in_turn[name] <= in_turn[f"{name}_high"]).all()


def test_reputation_gives_the_right_a_voice_and_silences_the_wrong(in_turn):
    assert in_turn.loc["gt", "brier_change_high"] < 0
    assert in_turn.loc["noisy(0.95)", "brier"] < in_turn.loc["none", "brier"] + 0.02
    assert in_turn.loc[["gtinv", "random"], "brier_change"].max() < 0.03
    assert in_turn.loc["turncoat", "brier"] > in_turn.loc["gt", "brier"]


@pytest.mark.parametrize("how", [{"together": True}, {"reputation": False}])
def test_without_reputation_a_trader_has_the_say_of_their_share(dataset, how):
    change = ablate(dataset, "gt:0.001,gtinv:0.5", repeats=1, **how)["brier_change"]
    assert -0.002 < change[1] < 0
    assert change[2] > 0.2


def test_the_papers_traders_are_the_default_and_fill_the_markets_that_bots_skip(dataset):
    table = ablate(dataset, preset="paper", repeats=2, jobs=1)
    none, gt, gtinv = (table.iloc[row] for row in (0, 1, 4))
    assert list(table["share"]) == [0, 0.001, 0.005, 0.01, 0.001, 0.005, 0.01, 0.01, 0.05, 0.1, 0.5]
    assert list(table["people"][[1, 3, 10]]) == [1, 6, 640]
    assert none["scored"] < gt["scored"] == 1
    assert gtinv["f1"] < gtinv["bot_scored_f1"] <= none["f1"] == none["bot_scored_f1"] <= gt["f1"]
    assert 0 < none["bots_trading"] < 640
    pd.testing.assert_frame_equal(ablate(dataset, preset="paper", repeats=2, jobs=3), table, check_exact=True)


def test_arguments_in_scikit_learns_or_simulates_order_are_refused(dataset):
    with pytest.raises(Refusal, match=r"A table is .* not MarketClassifier"):
        ablate(MarketClassifier(), {"gt": 0.1})
    with pytest.raises(Refusal, match="one table that holds the label"):
        ablate(dataset.features, pd.Series(dataset.labels))


def test_progress_shows_unless_the_caller_listens(dataset, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    heard = []
    ablate(dataset, "gt", preset="paper", repeats=1, progress=heard.append)
    assert (heard[-1], capsys.readouterr().err) == (pytest.approx(1), "")
    ablate(dataset, "gt", preset="paper", repeats=1)
    assert "Ablating" in capsys.readouterr().err


def test_an_own_trader_sees_each_item_but_not_its_label(dataset):
    seen = []

    def watcher(item):
        seen.append(tuple(item))

    table = ablate(dataset, {watcher: 0.001}, preset="paper", repeats=1)
    assert list(table["traders"]) == ["none", "watcher"]
    assert set(seen) == {("size", "weight", "colour")}
    assert len(seen) > len(dataset)


def test_the_forecast_follows_the_right_and_ignores_the_wrong(dataset, in_turn):
    assert in_turn.loc["none", "forecast_brier"] == pytest.approx(in_turn.loc["none", "brier"], abs=0.001)
    assert in_turn.loc["gt", "forecast_accuracy"] >= 0.95
    at_once = ablate(dataset, "gtinv:0.1,gtinv:0.5,random:0.1,random:0.5", repeats=1, together=True)
    assert at_once["forecast_brier_change"].max() < 0.01


def test_an_own_trader_runs_on_the_callers_thread_unless_more_are_asked_for(dataset):
    threads = set()

    def watcher():
        threads.add(threading.current_thread())

    ablate(dataset, [(watcher, 0.001), (watcher, 0.002)], preset="paper", repeats=1)
    assert threads == {threading.current_thread()}
    ablate(dataset, [(watcher, 0.001), (watcher, 0.002)], preset="paper", repeats=1, jobs=2)
    assert len(threads) > 1


def test_it_reads_a_file_in_a_named_encoding():
    file = make_table(30).rename(columns={"label": "исход"}).to_csv(index=False).encode("cp1251")
    table = ablate(file, "gt:0.01", label="исход", encoding="cp1251", repeats=1)
    assert list(table["traders"]) == ["none", "gt"]
