import multiprocessing

import pandas as pd
import pytest

from hybridmarket.bots.files import load_model
from hybridmarket.data import Roles
from hybridmarket.jobs.offloading import LIGHT_BYTES
from hybridmarket.models.candidates import load_items
from hybridmarket.studies.learning.teaching import taught_items
from tests.support.models import add_model, finished, make_table, upload
from tests.support.replies import refusal
from tests.support.servers import ThreadServer
from tests.support.sockets import Trader, launch


@pytest.fixture
def server(shared_server):
    return shared_server


def train(admin, table, form=None, **options):
    dataset = upload(admin, table, label="label", **form or {}).raise_for_status().json()
    job = admin.post("/models", json={"dataset_id": dataset["id"], **options}).raise_for_status().json()
    return finished(admin, f"/models/{job['id']}")


def test_a_model_is_trained_scored_asked_and_downloaded(any_server, small_table):
    admin = any_server.admin
    model = train(admin, small_table, hold_out=10)
    report, path = model["report"], f"/models/{model['id']}"
    assert (model["status"], report["rows"], report["unseen_rows"]) == ("ready", 70, 10)
    assert report["evaluation"]["metrics"]["items"] == 70
    assert report["evaluation"]["metrics"]["auc"] > 0.8
    assert report["evaluation"]["referral"][-1]["accuracy"] == 1

    items = [{"size": 1, "colour": "mauve"}, {"size": 5, "weight": None}, {" Size": "9,5"}]
    small, middling, large = admin.post(f"{path}/predict", json={"items": items}).json()
    assert small["probability"] < middling["probability"] < large["probability"]
    assert middling["doubt"] > max(small["doubt"], large["doubt"])
    assert admin.post(f"{path}/explain", json={"items": items}).json()[2]["reasons"][0]["feature"] == "size"
    handed_out = load_model(admin.get(f"{path}/file").content)
    assert handed_out.predict(items)[2] == large["probability"] and handed_out.cases is None
    assert len(load_model(admin.get(f"{path}/file", params={"training_rows": True}).content).cases.rows) == 70

    assert refusal(admin.delete(f"/datasets/{model['dataset_id']}"))[1] == "dataset_in_use"
    study = admin.post("/studies", json={"name": "s", "model_id": model["id"]}).raise_for_status().json()
    assert refusal(admin.delete(path))[1] == "model_in_use"
    admin.delete(f"/studies/{study['id']}").raise_for_status()
    admin.delete(path).raise_for_status()
    assert admin.post(f"{path}/predict", json={"items": items}).status_code == 404


def test_unseen_items_are_whole_groups_and_rows_without_a_label_ranked_by_doubt(admin, small_table):
    table = small_table.assign(row_id=[f"r{row}" for row in range(80)], family=[f"f{row // 4}" for row in range(80)])
    table["label"] = table.label.astype("Int64").mask(table.family == "f0")
    model = train(admin, table, {"group": "family"}, hold_out=0.2)

    items = admin.get(f"/models/{model['id']}/items").json()["items"]
    assert len(items) == 4 + 16 == 80 - model["report"]["rows"]
    assert {item["item_id"] for item in items} == set(
        table.row_id[table.family.isin({i["cells"]["family"] for i in items})]
    )
    assert {item["cells"]["family"] for item in items if not item["has_label"]} == {"f0"}
    assert all("label" not in item["cells"] for item in items)
    assert [item["doubt"] for item in items] == sorted((item["doubt"] for item in items), reverse=True)


def test_a_second_tables_yes_means_what_it_meant_in_training(server, admin, small_table):
    model = train(admin, small_table, {"positive": "0"})
    second = make_table(10, seed=1).rename(columns={"label": "Label"})
    labelled, unlabelled, ignored = (
        upload(admin, second, **form) for form in ({"label": "label"}, {}, {"ignore": "Label"})
    )
    with server.database.read() as connection:
        for dataset in (labelled, unlabelled, ignored):
            assert list(load_items(connection, model["id"], dataset.json()["id"]).labels) == list(1 - second.Label)


def test_the_training_file_uploaded_again_offers_only_the_unseen_rows(admin, model_id, small_table):
    again = {"dataset_id": upload(admin, small_table).json()["id"]}
    assert admin.get(f"/models/{model_id}/items", params=again).json()["total"] == 20


@pytest.mark.parametrize(("rows", "options", "cause"), [(3, {}, "rows"), (80, {"hold_out": 80}, "leaves none")])
def test_training_that_cannot_work_fails_with_its_cause(admin, rows, options, cause):
    model = train(admin, make_table(rows), **options)
    assert model["status"] == "failed"
    assert cause in model["error"]
    assert refusal(admin.post(f"/models/{model['id']}/predict", json={"items": []}))[1] == "model_not_ready"


@pytest.mark.parametrize(("item", "cause"), [({"size": "large"}, "large"), ({"sise": 1, "weight": 1}, "sise")])
def test_a_bad_item_is_named(admin, model_id, item, cause):
    assert cause in refusal(admin.post(f"/models/{model_id}/predict", json={"items": [item]}))[2]


def test_a_study_teaches_the_bots(server, admin):
    model_id = add_model(server.database)
    held_out = admin.get(f"/models/{model_id}/items").json()["items"][0]["cells"]
    # In this study the heaviest things turn out yes although they are small, which the table never showed.
    novel = [{"size": 1 + number / 20, "weight": 40 + number, "colour": "red"} for number in range(15)]
    markets = [{"question": "?", "features": features} for features in [*novel, held_out, {"size": 2}, {"size": 3}]]
    study = admin.post("/studies", json={"name": "s", "model_id": model_id, "markets": markets}).json()

    def teach():
        return admin.post(f"/models/{model_id}/teach", json={"study_id": study["id"]})

    admin.post(f"/studies/{study['id']}/open").raise_for_status()
    admin.post(f"/studies/{study['id']}/close").raise_for_status()
    assert refusal(teach())[1] == "nothing_to_teach"
    for market, outcome in zip(study["markets"], ["yes"] * 16 + ["void"], strict=False):
        admin.post(f"/markets/{market['id']}/resolve", json={"outcome": outcome}).raise_for_status()

    taught = finished(admin, f"/models/{teach().json()['id']}")
    assert [taught["report"][count] for count in ("rows", "taught_rows", "unseen_rows")] == [76, 16, 19]
    item = {"items": [{"size": 1.3, "weight": 45.5, "colour": "red"}]}
    before, after = (admin.post(f"/models/{each}/predict", json=item).json()[0] for each in (model_id, taught["id"]))
    assert before["probability"] < 0.5 < after["probability"]
    again = {"dataset_id": upload(admin, pd.DataFrame([*novel, {"size": 4, "weight": 4}])).json()["id"]}
    assert admin.get(f"/models/{taught['id']}/items", params=again).json()["total"] == 1


def test_until_there_are_outcomes_the_bots_learn_from_the_forecasts(server, admin):
    model_id = add_model(server.database)
    rows = make_table().drop(columns="label").to_dict("records")
    held_out = {int(item["item_id"]) for item in admin.get(f"/models/{model_id}/items").json()["items"]}
    trained_on = min(set(range(1, 81)) - held_out)
    items = [{"item_id": row, "question": "?", "features": rows[row - 1]} for row in (min(held_out), trained_on)]
    items.append(items[1] | {"item_id": "its twin"})
    study = launch(admin, model_id, markets=1, ongoing=True)
    study.markets = [market["id"] for market in admin.post(f"/studies/{study.id}/markets", json=items).json()]
    with Trader(server.url, study, study.people[0]) as trader:
        assert {trader.ask(market_id=market_id, shares=1)["type"] for market_id in study.markets} == {"fill"}
    admin.post(f"/studies/{study.id}/close").raise_for_status()

    with server.database.read() as connection:
        taught = taught_items(connection, [study.id], {"size": "number"}, Roles(uses=[]))
    assert list(taught.labels) == [admin.get(f"/markets/{market_id}").json()["forecast"] for market_id in study.markets]
    job = admin.post(f"/models/{model_id}/teach", json={"study_id": study.id}).json()
    report = finished(admin, f"/models/{job['id']}")["report"]
    assert (report["rows"], report["unseen_rows"], report["evaluation"]["metrics"]["items"]) == (62, 19, 60)


def test_a_large_request_is_answered_by_a_worker_as_a_small_one_is_here(any_server):
    admin, path = any_server.admin, f"/models/{add_model(any_server.database)}/predict"
    items = [{"size": size, "note": "x" * (LIGHT_BYTES // 2)} for size in (-1, 0, 1)]
    before = set(multiprocessing.active_children())
    singly = [admin.post(path, json={"items": [item]}).json()[0] for item in items]
    assert set(multiprocessing.active_children()) <= before
    assert admin.post(path, json={"items": items}).json() == singly
    (worker,) = set(multiprocessing.active_children()) - before

    assert refusal(admin.post(path, json={"items": [*items, {"size": "large"}]}))[:2] == (422, "not_a_number")
    assert "'items[3]'" in refusal(admin.post(path, json={"items": [*items, 5]}))[2]
    assert refusal(admin.post("/models/unknown/predict", json={"items": items}))[0] == 404

    worker.kill()
    worker.join()  # One that died while it was idle costs nobody a request.
    assert admin.post(path, json={"items": items}).json() == singly


def test_one_worker_reads_a_large_upload_trains_on_it_and_predicts(settings, monkeypatch):
    table, before = make_table(), set(multiprocessing.active_children())
    with ThreadServer(settings) as server:
        admin = server.admin
        here = upload(admin, table, label="label", ignore="colour").json()
        monkeypatch.setattr("hybridmarket.jobs.offloading.LIGHT_BYTES", 0)
        monkeypatch.setattr("hybridmarket.jobs.uploads.read_upload", None)
        there = upload(admin, table, label="label", ignore="colour").json()
        assert there == here | {"id": there["id"], "created_at": there["created_at"]}
        assert refusal(upload(admin, table, label="absent"))[0] == 422

        path = f"/models/{admin.post('/models', json={'dataset_id': there['id']}).json()['id']}"
        assert finished(admin, path)["status"] == "ready"
        few = admin.post(f"{path}/predict", json={"items": [{"size": -1}, {"size": 0}, {"size": 1}]}).json()
        assert admin.post(f"{path}/predict", json={"items": [{"size": -1}, {"size": 0}, {"size": 1}] * 700}).json() == (
            few * 700
        )
        assert admin.post(f"{path}/predict", json={"items": []}).json() == []
        (worker,) = set(multiprocessing.active_children()) - before
    assert not worker.is_alive()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not valid JSON"),
        (b'{"items": [{"size": NaN}]}', "'items[0].size' should be a finite number, text"),
        (b'{"items": [{"size": [1]}]}', "'items[0].size' should be a finite number, text"),
    ],
)
def test_a_malformed_request_for_predictions_is_refused(admin, model_id, body, cause):
    assert cause in refusal(admin.post(f"/models/{model_id}/predict", content=body))[2]


def test_an_item_with_no_features_is_one_whose_features_are_all_empty(admin, model_id):
    left_out, empty = admin.post(f"/models/{model_id}/predict", json={"items": [{}, {"size": None}]}).json()
    assert left_out == empty


def test_a_table_with_nothing_to_learn_from_gets_a_note(admin, model_id, small_table):
    assert "nothing to learn" in train(admin, small_table.assign(size=1, weight=2, colour="red"))["report"]["notes"][0]
    assert "nothing to learn" not in str(admin.get(f"/models/{model_id}").json()["report"]["notes"])


def test_a_model_stays_while_a_lab_run_needs_it(any_server):
    admin, model_id = any_server.admin, add_model(any_server.database)
    run = admin.post("/simulations", json={"kind": "market", "model_id": model_id, "features": {"size": 5}}).json()
    assert refusal(admin.delete(f"/models/{model_id}"))[1] == "model_in_use"
    admin.delete(f"/simulations/{run['id']}").raise_for_status()
    admin.delete(f"/models/{model_id}").raise_for_status()
