import json
import subprocess

import pandas as pd
import pytest
from typer.testing import CliRunner

from hybridmarket.cli import app
from hybridmarket.errors import Refusal
from hybridmarket.lab.sweep import sweep
from tests.support.models import make_table
from tests.support.servers import COMMAND
from tests.support.waiting import wait_for


@pytest.fixture
def table(tmp_path):
    make_table().to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_a_killed_sweep_resumes_to_the_same_table(table, tmp_path):
    arguments, partial = ["sweep", table, "--out", tmp_path / "out", "--cash", "2"], tmp_path / "out" / "sweep.partial"
    with subprocess.Popen([*COMMAND, *arguments, "--generations", "30", "--jobs", "1"]) as process:
        wait_for(lambda: partial.exists() and partial.read_text().count("\n") > 3)
        process.kill()
    assert not (tmp_path / "out" / "sweep.csv").exists()

    assert "Resuming" in run(*arguments, "--generations", "30").stderr
    expected = sweep(table, {"cash": 2, "generations": 30}, label="label")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out" / "sweep.csv"), expected)
    assert not partial.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sweep", "--cash", "1,two"], "--cash takes numbers"),
        (["sweep", "--jobs", "0"], "Jobs must be"),
        (["sweep", "--max-cpu-hours", "0.00001"], "CPU hours and the limit is"),
        (["ablate", "--traders", "gt:10"], "A share must be"),
        (["ablate", "--arrival-rate", "1e9"], "the limit is 10,000"),
        (["ablate", "--repeats", "0"], "Repeats must be"),
    ],
)
def test_a_refusal_writes_nothing(table, tmp_path, arguments, message):
    with pytest.raises(Refusal, match=message):
        run(*arguments, table, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_backtest_scores_the_real_forecasts(real_data):
    features = "discipline,pub_year,n_authors,n_pages,orig_effect_r,orig_p,orig_n"
    beliefs = real_data / "replication_human_beliefs.csv"
    options = ["--id", "finding_id", "--group", "paper_id", "--features", features, "--beliefs", beliefs, "--json"]
    result = json.loads(run("backtest", real_data / "replication.csv", *options).stdout)

    truth = pd.read_csv(real_data / "replication.csv").set_index("finding_id")["replicated"]
    mean_belief = pd.read_csv(beliefs).groupby("finding_id")["probability"].mean()
    assert result["people"]["brier"] == pytest.approx(((mean_belief - truth) ** 2).mean(), abs=0.003)
    assert [result[arm]["items"] for arm in ("bots", "people", "hybrid")] == [103] * 3
    assert result["hybrid"]["brier"] < (result["bots"]["brier"] + result["people"]["brier"]) / 2


def crowd(real_data, name):
    folder = real_data / "crowds" / name
    return folder / "items.csv", "--id", "item_id", "--beliefs", folder / "beliefs.csv", "--json"


def test_backtest_forecasts_real_questions_with_no_bots(real_data, tmp_path):
    times = "--closes", "closes", "--resolves", "resolves"
    arguments = "backtest", *crowd(real_data, "predictionbook"), "--no-bots", *times, "--out", tmp_path / "items.csv"
    result, items = json.loads(run(*arguments).stdout), pd.read_csv(tmp_path / "items.csv")
    assert result["bots"] is None
    assert result["forecast"]["brier"] < 0.97 * result["mean"]["brier"]
    assert list(items) == ["item_id", "bots", "people", "hybrid", "forecast"]
    assert (len(items), items["bots"].count(), items["forecast"].count()) == (1978, 0, 1978)


def test_backtest_joins_a_network_and_votes_among_ten_options(real_data):
    result = json.loads(run("backtest", *crowd(real_data, "objects"), "--forecasts", "network", "--in-turn").stdout)
    assert result["forecast"]["brier"] <= 0.030 < result["mean"]["brier"] < result["sources"]["network"]["brier"]


def test_backtest_does_not_write_over_what_it_reads(table):
    with pytest.raises(Refusal, match="would overwrite"):
        run("backtest", table, "--beliefs", "beliefs.csv", "--out", table)


def test_backtest_says_what_it_left_out_of_the_beliefs(tmp_path):
    (tmp_path / "items.csv").write_text("id,label\na,1\nb,0\nc,1\n")
    (tmp_path / "beliefs.csv").write_text("id,person_id,probability\na,ada,0.8\nb,ada,0.1\nc,ada,0.3\nTotal,,1.2\n")
    told = run("backtest", tmp_path / "items.csv", "--id", "id", "--beliefs", tmp_path / "beliefs.csv", "--no-bots")
    assert "In the beliefs: " in told.stderr
