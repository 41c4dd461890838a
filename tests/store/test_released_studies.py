"""Six studies, two models and two lab runs that version 0.1.0 stored must mean the same in every later one.

The fixtures hold made-up data, and are never made again. Each reading below was also taken from 0.1.0, and
`studies-1.json` has what it gave.
"""

import csv
import io
import json
import sqlite3
import time
from contextlib import closing
from copy import deepcopy

from tests.support.crowd import run_command, verify
from tests.support.frozen import (
    FIXTURES,
    digest,
    eventually,
    get,
    markets,
    near,
    order,
    payments,
    people,
    pick,
    post,
    registration_hash,
    replays,
    unpacked,
)
from tests.support.released import count_rows
from tests.support.servers import ThreadServer

FROZEN = json.loads((FIXTURES / "studies-1.json").read_text(encoding="utf-8"))
STUDIES, RELEASED = FROZEN["studies"], FROZEN["released"]


def test_stored_studies_read_as_released(any_settings, tmp_path):
    with serving(any_settings, tmp_path) as server:
        assert row_counts(server) == RELEASED["row_counts"]
        assert dataset_rows(server) == RELEASED["dataset_rows"]
        assert held_out_rows(server) == RELEASED["held_out_rows"]
        assert predictions(server) == near(RELEASED["predictions"], tolerance=1e-6)
        assert batch_files(server) == RELEASED["batch_files"]
        for name, study in STUDIES.items():
            assert markets(server, study) == near(RELEASED["markets"][name]), name
            assert replays(server, study) == near(RELEASED["replays"][name]), name
            assert people(server, study) == near(RELEASED["people"][name]), name
            assert payments(server, study) == near(payments_owed(name)), name
            assert registration_hash(server, study) == RELEASED["registration_hash"][name], name
        export = tmp_path / "export.zip"
        export.write_bytes(server.admin.get(f"/studies/{STUDIES['finished']['id']}/export").raise_for_status().content)
    assert_export_replays(any_settings, export)
    verify(any_settings)


def test_stored_studies_get_forecasts_that_are_marked_as_worked_out_afterwards(settings, tmp_path):
    study = STUDIES["finished"]
    with serving(settings, tmp_path) as server:
        rows = get(server.admin, f"/studies/{study['id']}/markets")["markets"]
        notes = get(server.admin, f"/studies/{study['id']}/report")["notes"]
        whys = [get(server.admin, f"/markets/{row['id']}/why") for row in rows]
    assert [note for note in notes if "worked out afterwards" in note]
    assert [(why["forecast"], why["worked_out_afterwards"]) for why in whys] == [
        (row["forecast"], True) for row in rows
    ]
    assert all(0 < row["forecast"] < 1 for row in rows)


def test_saving_a_stored_studys_rules_as_released_programs_do_keeps_its_terms(settings, tmp_path):
    with serving(settings, tmp_path) as server:
        for name, study in STUDIES.items():
            path = f"/studies/{study['id']}"
            design = get(server.admin, path)["design"]
            rules = pick(design["payments"], "currency fee_cents bonus_cents bonus_from minimum_trades minimum_for")
            server.admin.put(f"{path}/payments/rules", json=rules).raise_for_status()
            assert get(server.admin, path)["design"] == design, name
            assert payments(server, study) == near(payments_owed(name)), name


def test_stored_lab_runs_replay(any_settings, tmp_path):
    with serving(any_settings, tmp_path) as server:
        for kind, simulation_id in FROZEN["simulations"].items():
            again = post(server.admin, f"/simulations/{simulation_id}/replay")
            assert lab_result(server, simulation_id) == near(RELEASED["lab_result"][kind])
            assert lab_result(server, again["id"]) == near(RELEASED["lab_result"][kind] | {"matches_record": True})


def test_open_and_paused_studies_trade_on_as_released(any_settings, tmp_path):
    with serving(any_settings, tmp_path) as server:
        for name, released in RELEASED["trading_on"].items():
            assert trading_on(server, STUDIES[name]) == near(released), name
    verify(any_settings)


def test_open_markets_that_nobody_returns_to_run_out_as_released(any_settings, tmp_path):
    with serving(any_settings, tmp_path, down_seconds=FROZEN["duration_seconds"]) as server:
        for name, released in RELEASED["running_out"].items():
            assert running_out(server, STUDIES[name]) == near(released), name
    verify(any_settings)


def test_the_released_export_replays(settings):
    assert_export_replays(settings, FIXTURES / "studies-1.export.zip")


def serving(settings, folder, down_seconds=0):
    """A server on a copy of the database, as if it had been stopped for only `down_seconds`.

    A market lasts two years at most, so the open ones' clocks are moved up to today. That is done before any
    migration, and touches nothing that is hashed or replayed. No visit is due in the hour that follows.
    """
    shift = {"us": time.time_ns() // 1000 - FROZEN["stopped_at_us"] - down_seconds * 1_000_000}
    with unpacked("studies-1", settings, folder) as file, closing(sqlite3.connect(file)) as copy, copy:
        copy.execute(
            "UPDATE markets SET origin_us = origin_us + :us, due_at_us = due_at_us + :us WHERE status = 'open'", shift
        )
        copy.execute("UPDATE floors SET due_at_us = due_at_us + :us", shift)
    return ThreadServer(settings)


def assert_export_replays(settings, export):
    replayed = run_command(settings, "replay", export, "--registered", RELEASED["registration_hash"]["finished"])
    assert replayed.returncode == 0, replayed.stderr
    prices = {row["market_id"]: float(row["replayed_price"]) for row in csv.DictReader(io.StringIO(replayed.stdout))}
    assert prices == near({key: market["price"] for key, market in RELEASED["markets"]["finished"].items()})


def row_counts(server):
    with server.database.read() as connection:
        return {name: count_rows(connection, name) for name in FROZEN["tables"]}


def dataset_rows(server):
    return get(server.admin, f"/datasets/{FROZEN['dataset']}/rows", limit=1000)["rows"]


def held_out_rows(server):
    pages = {preset: get(server.admin, f"/models/{model}/items") for preset, model in FROZEN["models"].items()}
    return {preset: {item["item_id"]: item["cells"] for item in page["items"]} for preset, page in pages.items()}


def predictions(server):
    body = {"items": FROZEN["items_to_predict"]}
    return {
        preset: [reply["probability"] for reply in post(server.admin, f"/models/{model}/predict", body)]
        for preset, model in FROZEN["models"].items()
    }


def batch_files(server):
    return {
        f"{name} {layout}": server.admin.get(f"/payments/{batch}/file?layout={layout}")
        .raise_for_status()
        .text.removeprefix("\ufeff")
        for name, batch in FROZEN["batches"].items()
        for layout in ("csv", "prolific")
    }


def payments_owed(name):
    """As released, but that those who never answered are due nothing. What they were paid stands."""
    owed = deepcopy(RELEASED["payments"][name])
    for each in (each for each in FROZEN["never_answered"] if each["study"] == name):
        row = owed["people"][each["person"]]
        row |= {"multiple": None, "drawn_item_id": None}
        for kind in ("fee", "bonus"):
            row[kind] |= {"earned_cents": row[kind]["paid_cents"], "due_cents": 0}
    return owed


def lab_result(server, simulation_id):
    run = eventually(
        server.admin, f"/simulations/{simulation_id}", lambda run: run["status"] not in ("queued", "running")
    )
    assert run["status"] == "ready", run["error"]
    result = run["result"]
    if run["kind"] == "market":
        return pick(result, "matches_record final_price") | {"trades": digest(result["trades"])}
    rows = [pick(row, "traders share accuracy f1 brier") for row in result["rows"]]
    return pick(result, "matches_record") | {"rows": rows}


def trading_on(server, study):
    """Orders in a running market and the answers to them; then the round's end, and an order in the next round."""
    admin, market_id = server.admin, study["running_market"]
    status = get(admin, f"/markets/{market_id}")["status"]
    if status == "paused":
        post(admin, f"/studies/{study['id']}/resume")
    orders = [order(server, study, market_id, **deal) for deal in study["orders"]]
    for item_id, outcome in study["outcomes"].items():
        post(admin, f"/studies/{study['id']}/items/resolve", {"item_id": item_id, "outcome": outcome})
    opened = {"markets": markets(server, study), "people": people(server, study)}
    next_order = order(server, study, study["pending_market"], **study["orders"][0])
    return {"status": status, "orders": orders, **opened, "next_order": next_order, "replays": replays(server, study)}


def running_out(server, study):
    """The visits that were still to come, the closing call, and the next round's opening."""
    eventually(server.admin, f"/markets/{study['pending_market']}", lambda market: market["status"] == "open")
    return {"markets": markets(server, study), "replays": replays(server, study)}
