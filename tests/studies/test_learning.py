import numpy as np
import pandas as pd
import pytest

from hybridmarket.bots.files import dump_model
from hybridmarket.bots.training import train
from hybridmarket.datasets.schemas import DatasetRoles
from hybridmarket.errors import Refusal
from hybridmarket.models.retraining import History, retrain
from hybridmarket.models.uploading import read_model_file
from tests.bots.tables import reviews
from tests.support.models import add_model, make_table, table_of
from tests.support.studies import THREE_ARMS, Study, item, ok, refusal, table
from tests.support.waiting import wait_for


def upload(server, model, name="theirs.model"):
    return server.admin.post("/models/from-file", files={"file": (name, dump_model(model))})


def page(study, market_id):
    return ok(study.admin.get(f"/markets/{market_id}/item"))


@pytest.fixture(scope="module")
def contrary():
    rows = make_table(seed=7)
    return train(rows[["size", "weight"]], 1 - rows["label"])


def test_an_uploaded_model_predicts_and_takes_a_tables_items(any_server, contrary):
    admin, added = any_server.admin, ok(upload(any_server, contrary))
    path, row = f"/models/{added['id']}", {"size": 9, "weight": 10}
    assert (added["name"], added["status"], added["dataset_id"]) == ("theirs", "ready", None)
    assert (added["features"], added["outcomes"]) == (["size", "weight"], {"kind": "yes_no"})
    [predicted] = ok(admin.post(f"{path}/predict", json={"items": [row]}))
    assert predicted["probability"] == pytest.approx(contrary.predict([row])[0])
    assert refusal(admin.get(f"{path}/items")) == "no_dataset"
    dataset = ok(admin.post("/datasets", files={"file": ("new.csv", make_table(8).to_csv(index=False))}))["id"]
    assert ok(admin.get(f"{path}/items", params={"dataset_id": dataset}))["total"] == 8
    study = Study(any_server, [], model_id=added["id"], from_dataset={"dataset_id": dataset})
    assert len(study.markets) == 8
    assert refusal(admin.post(f"{path}/teach", json={"study_id": study.id})) == "no_dataset"
    assert refusal(admin.post("/models/from-file", files={"file": ("a.model", b"size,weight\n")})) == "bad_model"


def test_the_rows_that_an_uploaded_model_was_trained_on_are_left_out(server, contrary):
    model_id, rows = ok(upload(server, contrary))["id"], pd.concat([make_table(8), make_table(seed=7)[::-1]])
    dataset = ok(server.admin.post("/datasets", files={"file": ("all.csv", rows.to_csv(index=False))}))["id"]
    offered = ok(server.admin.get(f"/models/{model_id}/items", params={"dataset_id": dataset}))
    assert (offered["total"], offered["trained_on"]) == (8, contrary.rows)
    assert len(Study(server, [], model_id=model_id, from_dataset={"dataset_id": dataset}).markets) == 8


def test_a_column_that_an_uploaded_model_does_not_read_is_hidden_as_it_may_be_its_label(server, contrary):
    model_id, rows = ok(upload(server, contrary))["id"], make_table(8)[["size", "weight"]]
    rows["grade"] = list("abcabcab")
    dataset = ok(server.admin.post("/datasets", files={"file": ("new.csv", rows.to_csv(index=False))}))["id"]
    typed = Study(server, [item(features=rows.to_dict("records")[0])], model_id=model_id)
    for study in (typed, Study(server, [], model_id=model_id, from_dataset={"dataset_id": dataset})):
        assert [each["name"] for each in study.get("/shown-columns") if each["shown"]] == ["size", "weight"]


def test_an_uploaded_file_cannot_name_what_the_server_fetches(monkeypatch, contrary):
    monkeypatch.setattr(type(contrary), "sentence_encoder", "someone/anything")
    with pytest.raises(Refusal, match="does not offer"):
        read_model_file(dump_model(contrary))


def test_a_change_by_hand_reaches_only_markets_yet_to_open(any_server, contrary):
    first, second = add_model(any_server.database), ok(upload(any_server, contrary))["id"]
    markets = [item(n, features={"size": 9, "weight": 10, "colour": "red"}) for n in range(30)]
    study = Study(any_server, markets, model_id=first, items_per_round=1, arms=THREE_ARMS[:2]).open()
    person = next(each for each in study.invite(2) if each.invitation["arm"] == "hybrid")
    old, new = person.market("item-0"), person.market("item-29")
    person.buy(old)
    ok(study.admin.put(f"{study.path}/model", json={"model_id": second}))

    assert [page(study, each)["model_id"] for each in (old, new)] == [first, second]
    alone = study.market_of["item-29", "people"]
    prices = [ok(study.admin.get(f"/markets/{each}"))["price"] for each in (old, new, alone)]
    assert prices[0] > 0.8 > 0.2 > prices[1]
    assert (prices[2], page(study, alone)["model_id"]) == (0.5, None)
    assert person.get(f"/markets/{old}/explanation")["explanation"]["probability"] > 0.8
    study.resolve_item("item-0", "yes")
    person.buy(person.market("item-1"))
    assert ok(study.admin.post(f"/markets/{person.market('item-1')}/replay", json={}))["matches_record"]
    assert [row["model_id"] for row in table(study.export(), "selection.csv")] == [first] + [second] * 29
    assert [each["status"] for each in study.get("/model-changes")] == ["by_hand"]
    assert refusal(study.admin.delete(f"/models/{first}")) == "model_in_use"
    assert Study.existing(any_server, study.post("/clone")["id"]).get()["design"]["model_id"] == first


def test_a_model_that_knows_a_waiting_item_is_refused(server, contrary):
    seen = make_table().drop(columns="label").to_dict("records")[:10]
    first = ok(upload(server, contrary))["id"]
    study = Study(server, [item(n, features=row) for n, row in enumerate(seen)], model_id=first, items_per_round=1)
    reply = study.open().admin.put(f"{study.path}/model", json={"model_id": add_model(server.database)})
    assert (refusal(reply), study.get()["design"]["model_id"], study.get("/model-changes")) == (
        "training_rows",
        first,
        [],
    )


def test_bots_follow_a_stream_whose_rule_changes_halfway(server):
    first, rows = add_model(server.database), make_table(240, seed=3)
    labels = rows.pop("label") ^ (rows.index >= 120)
    study = Study(server, [], model_id=first, ongoing=True, retrain_every=60, resolve_at_close=True).open()
    briers = []
    for turn in range(4):
        batch = rows[60 * turn :][:60]
        new = [item(n, features=row, label=bool(labels[n])) for n, row in batch.to_dict("index").items()]
        added = [each["id"] for each in study.post("/markets", new)]
        said = np.array([page(study, each)["opening_price"] for each in added])
        briers.append(((said - labels[batch.index]) ** 2).mean())
        if turn < 3:
            ok(study.upload_outcomes("item_id,outcome\n" + "".join(f"item-{n},{labels[n]}\n" for n in batch.index)))
            wait_for(lambda turn=turn: sum(each["status"] != "training" for each in study.get("/model-changes")) > turn)

    latest = study.get("/model-changes")[0]
    assert (latest["status"], latest["outcomes"]) == ("adopted", 180), latest
    assert "the last 60 outcomes alone" in latest["note"]
    assert page(study, added[0])["model_id"] == latest["model_id"]
    assert max(briers[0], briers[1], briers[3]) < 0.2 < 0.5 < briers[2], briers


def test_a_retrained_model_that_does_worse_is_not_adopted(server):
    rows, stream = make_table(2000, seed=5), make_table(21, seed=6)
    good = ok(upload(server, train(rows[["size", "weight"]], rows["label"])))["id"]
    markets = [item(n, features=row) for n, row in stream.drop(columns="label").to_dict("index").items()]
    study = Study(server, markets[:20], model_id=good, ongoing=True, retrain_every=20).open()
    ok(study.upload_outcomes("item_id,outcome\n" + "".join(f"item-{n},{stream.label[n]}\n" for n in range(20))))
    [change] = wait_for(lambda: [each for each in study.get("/model-changes") if each["status"] != "training"])
    assert change["status"] == "not_adopted" and change["note"].startswith("On 20 recent outcomes"), change
    assert page(study, study.post("/markets", markets[20:])[0]["id"])["model_id"] == good
    assert [each["id"] for each in ok(server.admin.get("/models"))] == [good]


@pytest.mark.parametrize("kind", ["options", "number"])
def test_options_and_numbers_are_retrained_too(kind):
    features = pd.DataFrame({"size": np.random.default_rng(0).uniform(0, 3, 120)})
    before, after = features["size"][:60].to_numpy(), 3 - features["size"][60:].to_numpy()
    if kind == "options":
        before, after = np.floor(before), np.floor(after)
    names = ["a", "b", "c"] if kind == "options" else []
    model = train(features[:60], np.take(names, before.astype(int)) if names else before, outcomes=kind)
    roles, is_test = DatasetRoles(uses=[], kind=kind, options=names), np.arange(120) >= 60
    history = History(features, np.append(before, after), np.arange(120), 60, is_test)
    assert retrain(model, roles, history, lambda _: None).rows == 60
    with pytest.raises(Refusal, match="too few"):
        retrain(model, roles, history.latest(9), lambda _: None)


@pytest.mark.parametrize("kind", ["options", "number", "text"])
def test_a_study_of_any_kind_retrains_on_its_tables_rows(server, kind):
    rows = make_table()[["label"]].join(reviews(make_table()["label"])) if kind == "text" else table_of(kind)
    admin, file = server.admin, ("rows.csv", rows.to_csv(index=False))
    dataset = ok(admin.post("/datasets", files={"file": file}, data={"label": "label"}))["id"]
    model = ok(admin.post("/models", json={"dataset_id": dataset, "hold_out": 40}))["id"]
    wait_for(lambda: ok(admin.get(f"/models/{model}"))["status"] == "ready")
    design = {"items_per_round": 15, "retrain_every": 15, "resolve_at_close": True}
    study = Study(server, [], model_id=model, from_dataset={"dataset_id": dataset}, **design).open()
    for each in study.get("/markets", status="open")["markets"]:
        ok(admin.post(f"/markets/{each['id']}/close"))
    [change] = wait_for(lambda: [each for each in study.get("/model-changes") if each["status"] != "training"])
    assert change["note"].startswith("On 15 recent outcomes"), change
    assert page(study, study.markets[-1])["model_id"] == (
        change["model_id"] if change["status"] == "adopted" else model
    )
