import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from hybridmarket.bots.folds import split
from hybridmarket.bots.metrics import score
from hybridmarket.bots.validation import hold_out
from hybridmarket.cli import app
from hybridmarket.data import load_dataset
from hybridmarket.lab.grid import Setting
from hybridmarket.lab.reproduce import published
from hybridmarket.lab.reproduce.empty_markets import f1_if_empty_markets_are_lost, split_the_fall
from hybridmarket.lab.reproduce.findings import findings_of
from hybridmarket.lab.reproduce.study import INNER_FOLDS, Study
from hybridmarket.lab.running.workers import Workers
from hybridmarket.lab.sweep import Sweep, ranked
from tests.support.models import make_table

GRID = {"liquidity": [5, 300], "arrival_rate": [1], "cash": [1, 20]}
TASKS = ("iris", "heart", "replication")


@pytest.fixture(scope="module")
def results():
    tables = {name: (name, load_dataset(make_table(40, seed), label="label")) for seed, name in enumerate(TASKS)}
    return Study(tables, GRID, repeats=1).run(Workers())


def verdicts(results):
    return {finding.claim: finding.verdict for finding in findings_of(results)}


def test_the_command_writes_every_table_and_figure_and_a_report_that_stands_alone(tmp_path):
    source, out = tmp_path / "<i>mine.csv", tmp_path / "out"
    make_table(40).to_csv(source, index=False)
    options = dict.fromkeys(TASKS, source) | {
        "out": out,
        "liquidity": "5,300",
        "arrival-rate": 1,
        "cash": 1,
        "repeats": 1,
    }
    arguments = [f"--{name}={value}" for name, value in options.items()]
    printed = CliRunner().invoke(app, ["reproduce", *arguments], catch_exceptions=False).stdout

    assert all(len(pd.read_csv(out / f"table-{number}.csv")) for number in range(1, 9))
    assert all((out / f"figure-{number}.png").read_bytes()[1:4] == b"PNG" for number in range(2, 11))
    table = pd.read_csv(out / "table-3.csv")
    assert table[["liquidity", "paper_f1"]].to_numpy().tolist() == [[5, 0], [300, 0.91]]
    assert list(table["f1"]) == list(pd.read_csv(out / "sweep-iris.csv")["f1"])
    page = (out / "report.html").read_text()
    assert re.findall(r'(?:src|href)="([^:"]*)', page) == ["data"] * 10
    assert "&lt;i&gt;mine.csv" in page
    assert "<i>" not in page
    assert page.count('class="verdict') == len(printed.splitlines()) == len(pd.read_csv(out / "findings.csv"))


def test_the_unflattered_score_chooses_each_folds_setting_without_that_fold(results):
    dataset = results.tasks["heart"].dataset
    fold, probabilities = split(dataset.labels), np.empty(len(dataset))
    for number in range(5):
        inner = Sweep(dataset.take(fold != number), GRID, folds=INNER_FOLDS).run(Workers())
        settings = Setting.of(ranked(inner).iloc[0]).market()
        held = hold_out(dataset.features, dataset.labels, fold == number, preset="paper", settings=settings)
        probabilities[held.rows] = held.model.predict(held.items)
    assert results.tasks["heart"].unflattered == score(dataset.labels, probabilities)


@pytest.mark.parametrize(("slope", "verdict"), [(0.1, "holds"), (0.01, "partly"), (-0.1, "does not hold")])
def test_a_verdict_follows_the_numbers(results, slope, verdict):
    iris = results.tasks["iris"]
    sweep = iris.sweep.assign(f1=0.5 + slope * (iris.sweep["liquidity"] == 300))
    changed = replace(results, tasks=results.tasks | {"iris": replace(iris, sweep=sweep)})
    assert verdicts(changed)["Iris: F1 rises as liquidity rises."] == verdict


def test_the_papers_own_ablation_bears_out_its_claims(results):
    table = published.F1_WITH_TRADERS[:4].set_axis(results.extremes.index).stack()
    ablations = results.ablations.assign(f1=table.to_numpy())
    found = verdicts(replace(results, ablations=ablations))
    assert [verdict for claim, verdict in found.items() if re.match(r"Adding|With|GTinv|Random", claim)] == [
        "holds"
    ] * 5


def test_the_fall_in_f1_splits_between_empty_markets_and_the_bots_own():
    labels = [1, 1, 1, 0, 0, 1, 0]
    alone = np.array([0.9, 0.9, 0.1, 0.1, 0.1, np.nan, np.nan])
    opposed = np.array([0.9, 0.4, 0.1, 0.1, 0.1, 0.4, 0.6])
    fall = split_the_fall(labels, alone, opposed)
    assert list(fall) == pytest.approx([2 / 7, 4 / 5, 4 / 7, 2 / 4, 2 / 6])

    printed = pd.DataFrame([score(labels, alone).model_dump()])
    assert f1_if_empty_markets_are_lost(printed)[0] == pytest.approx(fall["f1_empty_markets_only"])
