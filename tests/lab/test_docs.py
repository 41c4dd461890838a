import json
import re
import shlex
from pathlib import Path

import pandas as pd
from typer.testing import CliRunner

from hybridmarket.cli import app

PAGE = (Path(__file__).parents[2] / "docs" / "lab.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_own_trader_example():
    (example,) = blocks("python")
    exec(example, names := {})
    assert "gardener-1" in set(names["market"].trades["trader_id"])
    alone, gardener, _ = names["table"]["brier"]
    assert gardener < alone


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command in blocks("sh"):
        CliRunner().invoke(app, shlex.split(command)[1:], catch_exceptions=False)
    sweep, ablation = pd.read_csv("results/sweep.csv"), pd.read_csv("results/ablation.csv")
    metrics = {"accuracy", "f1", "brier", "auc", "scored"}
    assert len(sweep) == 8
    assert set(sweep) > metrics | {"liquidity", "arrival_rate", "cash"}
    assert set(ablation) > metrics | {"share"}
    assert list(ablation["traders"]) == ["none", "gt", "gtinv", "noisy(0.8)"]
    assert json.loads(Path("results/sweep.json").read_text())["settings"]["generations"] == [1, 5]
    assert {path.suffix for path in Path("results").iterdir()} == {".csv", ".json"}
