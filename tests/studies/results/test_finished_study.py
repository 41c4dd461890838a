"""One three-arm study from its opening to its export, on each database."""

import csv
import hashlib
import io
import json
import subprocess
import zipfile
from collections import defaultdict
from statistics import mean

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from hybridmarket.errors import Refusal
from hybridmarket.studies.export.replaying import Export
from tests.support.models import add_model
from tests.support.servers import COMMAND, ThreadServer, settings_for
from tests.support.studies import THREE_ARMS, Study, ok, table

WORDS = '=cmd("my, own\nwords") <script>'


def trade(study):
    """People who are mostly right state a private forecast, buy, and now and then sell or set an autopilot."""
    random = np.random.default_rng(0)
    for number, person in enumerate(study.people):
        messages = []
        for item, label in study.labels.items():
            belief = float(np.clip(0.3 + 0.4 * label + random.normal(0, 0.25), 0.02, 0.98))
            order = {"type": "order", "item": item, "side": "yes" if belief > 0.5 else "no"}
            messages.append({"type": "forecast", "item": item, "probability": belief, "rationale": WORDS})
            messages.append(order | {"shares": int(random.integers(20, 200)), "max_cost_micros": 10**9})
            if item == f"item-{number}":
                messages.append(order | {"shares": 7, "action": "sell", "min_proceeds_micros": 1, "probability": 0.5})
                messages.append({"type": "autopilot", "item": item, "autopilot": {"probability": belief}})
        person.do(*messages)


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def study(request, tmp_path_factory):
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
    with ThreadServer(
        settings_for(tmp_path_factory.mktemp("study"), database_url=url, orders_per_second=1000)
    ) as server:
        study = Study.with_people(
            server,
            items=16,
            people=6,
            model_id=add_model(server.database),
            arms=THREE_ARMS,
            private_forecast=True,
            exit_questions=[{"question": "Fun?", "choices": ["yes", "no"]}, {"question": "Why?"}],
            payments={"fee_cents": 300, "bonus_cents": 1000},
        )
        study.post("/open")
        trade(study)
        study.post("/extend", {"seconds": 60})
        study.post("/close")
        study.registered = study.get("/registration")
        first, second, third, *_ = study.people
        ok(server.client(first.token).post(f"/me/{first.id}/finish", json={"answers": ["yes", WORDS]}))
        ok(server.admin.post(f"/participants/{second.id}/exclude", json={}))
        ok(server.admin.post(f"/participants/{first.id}/exclude", json={"item_id": "item-3"}))
        ok(server.admin.post(f"/participants/{third.id}/erase"))
        outcomes = {item: int(label) for item, label in study.labels.items()} | {"item-15": "void"}
        ok(study.upload_outcomes("item_id,outcome\n" + "".join(f"{item},{end}\n" for item, end in outcomes.items())))
        study.post("/payments/batches", {"kind": "fee"})
        study.names = [row["export_name"] for row in study.get("/payments")["rows"]]
        study.zip = study.export()
        yield study


def forecasts_in(export):
    """Each arm's forecasts and the mean private forecast, by item, with the outcomes."""
    markets = {row["market_id"]: row for row in table(export, "markets.csv")}
    outcomes = {row["market_id"]: row["outcome"] for row in table(export, "outcomes.csv")}
    truth = {markets[market]["item_id"]: end == "yes" for market, end in outcomes.items() if end != "void"}
    forecasts = defaultdict(dict)
    for result in table(export, "results.csv"):
        forecasts[result["arm"]][result["item_id"]] = float(result["forecast"])
    gone = {row["participant"] for row in table(export, "participants.csv") if row["standing"] != "active"}
    barred = {(row["participant"], row["item_id"]) for row in table(export, "exclusions.csv")}
    private = defaultdict(list)
    for row in table(export, "forecasts.csv"):
        item = markets[row["market_id"]]["item_id"]
        if row["private"] == "1" and row["participant"] not in gone and (row["participant"], item) not in barred:
            private[item].append(float(row["probability"]))
    forecasts["mean private forecast"] = {item: mean(stated) for item, stated in private.items()}
    return np.array([*truth.values()]), {name: np.array([of[item] for item in truth]) for name, of in forecasts.items()}


def test_the_report_equals_what_other_code_finds_in_the_export(study):
    truth, forecasts = forecasts_in(study.zip)
    expected = {
        name: {
            "brier": metrics.brier_score_loss(truth, probabilities),
            "log_loss": metrics.log_loss(truth, probabilities),
            "accuracy": metrics.accuracy_score(truth, probabilities > 0.5),
            "auc": metrics.roc_auc_score(truth, probabilities),
        }
        for name, probabilities in forecasts.items()
    }
    report = study.get("/report")
    assert (report["items"], report["resolved_items"]) == (16, 15)
    assert {scores["name"] for scores in report["forecasts"]} == {"hybrid", "people", "bots", "mean private forecast"}
    for scores in report["forecasts"]:
        wanted, probabilities = expected[scores["name"]], forecasts[scores["name"]]
        assert {metric: scores["metrics"][metric] for metric in wanted} == pytest.approx(wanted)
        bands = [(probabilities * 10).astype(int) == band for band in range(10)]
        assert [(band["items"], band["observed"]) for band in scores["calibration"]] == [
            (rows.sum(), pytest.approx(truth[rows].mean())) for rows in bands if rows.any()
        ]
    assert len(report["differences"]) == 6 * 4
    for row in report["differences"]:
        first, second = row["first"], row["second"]
        assert row["difference"] == pytest.approx(expected[first][row["metric"]] - expected[second][row["metric"]])
        assert row["within_noise"] == (row["low"] <= 0 <= row["high"]) == ("within noise" in row["sentence"])
        if row["metric"] == "brier":
            by_t = stats.ttest_rel((forecasts[first] - truth) ** 2, (forecasts[second] - truth) ** 2)
            low, high = by_t.confidence_interval()
            assert row["high"] - row["low"] == pytest.approx(high - low, rel=0.2)
            if not row["within_noise"]:
                assert row["sentence"].startswith(f"“{first if by_t.statistic < 0 else second}” beat")
    orders = sum(row["kind"] == "person" for row in table(study.zip, "trades.csv"))
    assert [(arm["arm"], arm["joined"], arm["traded"], arm["orders"]) for arm in report["turnout"]] == [
        ("hybrid", 3, 3, orders / 2),
        ("people", 3, 3, orders / 2),
    ]


def test_the_joined_table_agrees_with_the_tables_that_it_joins(study):
    joined = table(study.zip, "answers.csv")
    assert len(joined) == len({(row["participant"], row["item_id"]) for row in joined}) == 6 * 16
    said = defaultdict(list)
    for row in table(study.zip, "forecasts.csv"):
        said[row["market_id"], row["participant"]].append(row)
    held = {(row["market_id"], row["participant"]): row for row in table(study.zip, "positions.csv")}
    results = {row["market_id"]: row for row in table(study.zip, "results.csv")}
    for row in joined:
        key, result = (row["market_id"], row["participant"]), results[row["market_id"]]
        assert (row["arm"], row["item_id"], row["answered"]) == (result["arm"], result["item_id"], "1")
        assert (row["orders"], row["payout_micros"]) == (held[key]["orders"], held[key]["payout_micros"])
        expected = {
            "private_probability": float(said[key][0]["probability"]),
            "probability": float(said[key][-1]["probability"]),
            "forecast": float(result["forecast"]),
        }
        if row["outcome"] == "void":
            assert row["score"] == row["forecast_score"] == ""
        else:
            truth = study.labels[row["item_id"]]
            expected["score"] = (expected["probability"] - truth) ** 2
            expected["forecast_score"] = (expected["forecast"] - truth) ** 2
        assert {name: float(row[name]) for name in expected} == pytest.approx(expected, abs=1e-6)
    assert [row["item_id"] for row in joined if row["excluded"] == "1"] == ["item-3"]


def test_bonuses_equal_what_other_code_finds_in_the_export(study):
    truths = {row["market_id"]: row["outcome"] for row in table(study.zip, "outcomes.csv")}
    markets = {row["market_id"]: row for row in table(study.zip, "markets.csv")}
    said = defaultdict(list)
    for row in table(study.zip, "forecasts.csv"):
        said[row["participant"], row["market_id"]].append(float(row["probability"]))
    expected = {}
    for person in study.names:
        [arm] = {markets[market_id]["arm"] for who, market_id in said if who == person}
        multiples = []
        for market_id, market in markets.items():
            if market["arm"] == arm and (person, market["item_id"]) != (study.names[0], "item-3"):
                given, truth = said.get((person, market_id), [0.5]), truths[market_id] == "yes"
                errors = [(p - truth) ** 2 for p in (float(market["opening_price"]), given[0], given[-1])]
                multiples.append(1 if truths[market_id] == "void" else 1 + errors[0] - (errors[1] + errors[2]) / 2)
        expected[person] = 0 if person == study.names[1] else round(1000 * sum(multiples) / len(multiples))
    assert {row["export_name"]: row["bonus"]["due_cents"] for row in study.get("/payments")["rows"]} == expected
    assert {row["participant"]: int(row["bonus_cents"]) for row in table(study.zip, "payments.csv")} == expected


def test_the_manifest_counts_every_row_and_the_codebook_explains_every_column(study):
    archive = zipfile.ZipFile(io.BytesIO(study.zip))
    files = json.loads(archive.read("manifest.json"))["files"]
    assert {*files, "manifest.json"} == set(archive.namelist())
    explained = {(row["file"], row["column"]) for row in table(study.zip, "codebook.csv") if row["meaning"]}
    for name in (name for name in files if name.endswith(".csv")):
        header, *rows = csv.reader(io.StringIO(archive.read(name).decode(), newline=""))
        assert len(rows) == files[name]["rows"]
        assert all(len(row) == len(header) for row in rows)
        assert {(name, column) for column in header} <= explained
    assert files["trades.csv"]["rows"] == sum(market["trades"] for market in study.get("/markets?limit=100")["markets"])


def test_the_export_names_nobody_and_holds_no_words_unless_asked(study):
    archive = zipfile.ZipFile(io.BytesIO(study.zip))
    everything = b"".join(map(archive.read, archive.namelist())).decode()
    for person in study.people:
        for word in (person.id, person.token, *map(person.invitation.get, ("name", "email", "pseudonym"))):
            assert word not in everything
    assert "cmd(" not in everything
    assert [row["answer"] for row in table(study.zip, "exit_answers.csv")] == ["yes"]
    worded = study.export(free_text=True)
    assert [row["answer"] for row in table(worded, "exit_answers.csv")] == ["yes", "'" + WORDS]
    rationales = table(worded, "rationales.csv")
    assert {row["rationale"] for row in rationales} == {"'" + WORDS}
    assert {row["participant"] for row in rationales} == set(study.names) - {study.names[2]}
    assert [row["participant"] for row in table(study.zip, "participants.csv")] == sorted(study.names)


def test_the_registered_hash_outlasts_outcomes_exclusions_and_erasure(study):
    assert (study.registered["unfinished_markets"], study.registered["resolved_markets"]) == (0, 0)
    archive = zipfile.ZipFile(io.BytesIO(study.zip))
    listing = "".join(
        f"{hashlib.sha256(archive.read(name)).hexdigest()}  {name}\n" for name in study.registered["files"]
    )
    assert hashlib.sha256(listing.encode()).hexdigest() == study.registered["sha256"]


def test_one_command_replays_the_export(study, tmp_path):
    (tmp_path / "study.zip").write_bytes(study.zip)
    command = [*COMMAND, "replay", "study.zip", "--registered", study.registered["sha256"]]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert {row["market_id"]: float(row["replayed_price"]) for row in csv.DictReader(io.StringIO(done.stdout))} == {
        market["id"]: market["price"] for market in study.get("/markets?limit=100")["markets"]
    }


def test_an_edited_export_does_not_pass(study, tmp_path):
    zipfile.ZipFile(io.BytesIO(study.zip)).extractall(tmp_path)
    inputs = tmp_path / "inputs.csv"
    checked = Export(tmp_path)
    inputs.write_bytes(inputs.read_bytes().replace(b",-7,", b",-6,", 1))
    assert sum(not market.matches_record for market in checked.replay()) == 1
    with pytest.raises(Refusal, match=r"inputs\.csv has been changed"):
        Export(tmp_path)
    (tmp_path / "cut.zip").write_bytes(study.zip[:-100])
    with pytest.raises(Refusal, match="not a whole"):
        Export(tmp_path / "cut.zip")
