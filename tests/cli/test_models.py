import io
import json
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from hybridmarket.bots.files import load_model
from hybridmarket.cli import main
from tests.bots.tables import graded, priced, reviews
from tests.support.models import make_table


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder with `past.csv` and `new.csv`, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    for name, seed in (("past", 0), ("new", 1)):
        table = make_table(seed=seed)
        table.insert(0, "case", [f"{number:03}x" for number in range(len(table))])
        table.insert(1, "llm", (table["size"] / 10).clip(0, 1).round(2))
        (table if name == "past" else table.drop(columns="label")).to_csv(f"{name}.csv", index=False)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["hybridmarket", *shlex.split(line)])
        with pytest.raises(SystemExit) as ended:
            main()
        assert not ended.value.code, ended.value.code
        return capsys.readouterr()

    return run


def read(printed):
    return pd.read_csv(io.StringIO(printed.out))


def test_train_then_predict_in_the_rows_order(run):
    trained = run("train past.csv --label label --out m")
    assert trained.out == "" and "an id: 'case'" in trained.err and "20 bots on 80 rows" in trained.err
    expected = load_model(Path("m").read_bytes()).predict(pd.read_csv("new.csv"))
    assert read(run("predict m new.csv"))["probability"].to_numpy() == pytest.approx(expected, abs=1e-6)
    assert np.mean((expected - make_table(seed=1)["label"]) ** 2) < 0.125  # Half of what guessing scores.


def test_the_file_holds_the_training_rows_only_on_request(run):
    run("train past.csv --out bare")
    run("train past.csv --out full --training-rows")
    assert load_model(Path("bare").read_bytes()).cases is None
    assert len(load_model(Path("full").read_bytes()).cases.rows) == 80


def test_a_european_spreadsheet_gives_the_same_forecasts(run):
    run("train past.csv --out m")
    pd.read_csv("new.csv").iloc[:, ::-1].rename(columns=str.upper).to_csv("eu.csv", sep=";", decimal=",", index=False)
    assert run("predict m eu.csv").out == run("predict m new.csv").out


def test_an_unscored_row_is_empty_and_comes_first_by_doubt(run):
    run("train past.csv --preset paper --ignore llm --out m")
    Path("far.csv").write_text("case,size,weight,colour\n007,8,10,red\n008,900,10,red\n")
    header, far, near = run("predict m far.csv --id case --by-doubt --explain").out.splitlines()
    assert (header, far[:12], near[:6]) == ("case,probability,doubt,unusual,reasons", "008,,1.0,yes", "007,0.")
    assert "size 8: +" in near


def test_evaluate_prints_the_same_scores_either_way(run):
    scores = json.loads(run("evaluate past.csv --json --seed 3").out)
    assert scores["scored"] == 1 and scores["auc"] > 0.85 and scores["referral"][-1]["share_sent"] == 1
    lines = [line.split() for line in run("evaluate past.csv --seed 3").out.splitlines()]
    assert all([name, f"{scores[name]:.4f}"] in lines for name in ("accuracy", "f1", "brier", "auc", "scored"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("predict past.csv new.csv", "not a model file"),
        ("predict absent new.csv", "No such file"),
        ("train past.csv --out past.csv", "would overwrite"),
        ("train past.csv --out absent/m", "folder that exists"),
        ("train past.csv --forecasts size --out m", "not a probability"),
        ("train past.csv --label colour --preset paper --out m", "only yes or no"),
        ("train past.csv --label colour --kind number --out m", "is not a number"),
        ("train past.csv --label size --kind options --out m", "hardly repeats"),
        ("train past.csv --label colour --kind options --positive red --out m", "makes the label yes or no"),
        ("evaluate past.csv --label outcome", "outcome"),
    ],
)
def test_a_refusal_names_the_cause_and_writes_nothing(run, line, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(AssertionError, match=cause):
        run(line)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_documented_commands(run):
    page = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")
    printed = [run(line) for line in re.findall(r"^hybridmarket (.*)", page, re.MULTILINE)]
    assert len(printed) == 5 and "llm" in printed[-1].err


def test_outside_forecasts_need_not_be_listed_among_the_features(run):
    assert "llm" in run("train past.csv --features size --forecasts llm --out m").err
    assert load_model(Path("m").read_bytes()).features == ["llm", "size"]


def test_nor_need_their_columns_for_each_option(run):
    table = pd.read_csv("past.csv")
    table["label"] = np.array(list("abc"))[table.index % 3]
    table.assign(**{f"net:{name}": 0.1 + 0.7 * (table["label"] == name) for name in "abc"}).to_csv("three.csv")
    assert "net" in run("train three.csv --label label --features size --forecasts net --out m").err
    assert load_model(Path("m").read_bytes()).features == ["net:a", "net:b", "net:c", "size"]


def test_predict_says_which_rows_it_left_out(run):
    run("train past.csv --features size --out m")
    Path("few.csv").write_text("case,size\na,3\nb,8\nTotal,11\n")
    printed = run("predict m few.csv")
    assert len(read(printed)) == 2 and "Row 4 holds totals" in printed.err


def test_whole_numbers_are_guessed_to_be_options_and_can_be_a_number_or_a_yes(run):
    features, grades, _ = graded(90)
    features.assign(stars=pd.Series(grades).map({"bad": 2, "fair": 9, "good": 10})).to_csv("stars.csv", index=False)
    assert "read as 3 options: '2', '9', '10'. To change that" in run("train stars.csv --out m").err
    forecasts = read(run("predict m stars.csv"))
    assert list(forecasts) == ["option", "probability", "doubt", "probability:2", "probability:9", "probability:10"]
    assert np.mean((forecasts["option"] == 2) == (grades == "bad")) > 0.8
    run("train stars.csv --kind number --out m")
    assert list(read(run("predict m stars.csv"))) == ["median", "low", "high", "mean", "doubt"]
    run("train stars.csv --positive 10 --out m")
    assert list(read(run("predict m stars.csv"))) == ["probability", "doubt"]


def test_a_quantity_is_evaluated_and_rows_without_one_are_left_out(run):
    features, prices, _ = priced(80)
    features.assign(price=["pending", *prices[1:].round()]).to_csv("prices.csv", index=False)
    printed = run("evaluate prices.csv --json")
    scores = json.loads(printed.out)
    assert "read as a quantity" in printed.err and scores["items"] == 79 and scores["crps_ratio"] < 0.6


@pytest.mark.parametrize("command", ["train {} --out m", "evaluate {} --json"])
def test_a_table_with_nothing_to_learn_is_said_to_be_one(run, command):
    make_table().assign(size=1, weight=2).to_csv("noise.csv", index=False)
    assert "nothing to learn" in run(command.format("noise.csv")).err
    assert "nothing to learn" not in run(command.format("past.csv")).err


def test_text_alone_is_read_and_text_that_gives_the_label_away_is_pointed_out(run):
    labels = np.arange(120) % 2
    table = reviews(labels).assign(label=labels)
    table.to_csv("reviews.csv", index=False)
    assert "label away" not in run("train reviews.csv --out m").err
    Path("one.csv").write_text("id,review\n1,a superb kettle\n")
    assert read(run("predict m one.csv --explain"))["words"][0].startswith("superb: +")
    table["review"] += [" Refunded." if label else " Kept it." for label in labels]
    table.to_csv("reviews.csv", index=False)
    assert "give the label away: 'review'" in run("train reviews.csv --out m").err
