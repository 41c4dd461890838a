"""Which of a table's rows may become items, what their labels mean, and what people see of them."""

import io

import pandas as pd
import pytest
from PIL import Image

from hybridmarket.datasets.schemas import UploadOptions
from hybridmarket.datasets.uploading import read_upload, store_upload
from hybridmarket.models.stored import add_trained_model
from hybridmarket.models.training import fit
from hybridmarket.studies.items.stored import stored_items
from tests.support.models import as_csv, make_table, upload
from tests.support.studies import Study, item, ok, refusal
from tests.support.tables import make_reviews


@pytest.fixture
def server(shared_server):
    return shared_server


def trained(server, table, hold_out=0, **options):
    read = read_upload(as_csv(table), UploadOptions(label="label", **options))
    values = {"preset": "balanced", "seed": 0, "hold_out": hold_out}
    model = fit(read.table, **values)
    with server.database.write() as connection:
        return add_trained_model(connection, store_upload(connection, "t", read), "m", **values, **model)


def added(server, table, **form):
    return ok(upload(server.admin, table, **form))["id"]


def offered(server, model_id, dataset_id):
    return ok(server.admin.get(f"/models/{model_id}/items", params={"dataset_id": dataset_id}))


def items_of(study):
    with study.server.database.read() as connection:
        return stored_items(connection, study.id)


def test_training_rows_are_known_in_a_sheet_that_was_sorted_extended_and_saved_another_way(server, model_id):
    held_out = {row["cells"]["size"] for row in offered(server, model_id, None)["items"]}
    new = make_table(5, seed=9)
    sheet = pd.concat([make_table(), new]).sort_values("weight").assign(note="x")
    file = sheet.assign(colour=sheet.colour.str.upper()).to_csv(index=False, sep=";", decimal=",").encode()
    page = offered(server, model_id, ok(server.admin.post("/datasets", files={"file": ("t.csv", file)}))["id"])
    assert (page["total"], page["trained_on"]) == (25, 60)
    assert {row["cells"]["size"] for row in page["items"]} == held_out | set(new["size"])


def test_where_all_rows_have_twins_new_ones_are_not_taken_for_training_rows(server):
    table, new = (make_table(rows, seed)[["colour", "label"]] for rows, seed in ((60, 0), (10, 1)))
    model_id = trained(server, table)
    assert offered(server, model_id, added(server, new))["total"] == 10
    extended = offered(server, model_id, added(server, pd.concat([table, new])))
    assert sorted(int(row["item_id"]) for row in extended["items"]) == list(range(61, 71))


def test_a_draft_cannot_switch_to_a_model_that_learned_its_items_and_loses_no_features(server, model_id):
    study = Study(server, [], model_id=model_id, from_dataset={})
    before = [each.features for each in items_of(study)]
    assert refusal(study.change(model_id=trained(server, make_table()))) == "training_rows"
    ok(study.change(model_id=trained(server, make_table(40, seed=5), features="size")))
    ok(study.change(model_id=model_id))
    assert [each.features for each in items_of(study)] == before


def test_a_second_tables_unknown_labels_are_not_no_until_the_admin_says(server):
    words = {1: "krank", 0: "gesund"}
    model_id = trained(server, make_table().replace({"label": words}))

    def labels(dataset_id):
        found = items_of(Study(server, [], model_id=model_id, from_dataset={"dataset_id": dataset_id}))
        return [each.label for each in sorted(found, key=lambda each: each.item_id)]

    mixed = added(server, make_table(5, seed=2).assign(label=["Krank", "gesund", "1", "TBD", "wohl"]))
    assert labels(mixed) == [True, False, None, None, None]
    assert set(offered(server, model_id, mixed)["unknown_labels"]) == {"1", "TBD", "wohl"}
    ok(
        server.admin.patch(
            f"/datasets/{mixed}", json={"roles": {"label": "label"}, "positive": "krank", "negative": ["wohl"]}
        )
    )
    assert labels(mixed) == [True, False, None, None, False]
    digits = make_table(2, seed=3).assign(label=[1, 0])
    assert labels(added(server, digits, label="label")) == [None, None]
    assert labels(added(server, digits, label="label", positive="1")) == [True, False]


def test_without_a_model_one_of_several_other_values_is_not_known_to_be_no(server):
    table = make_table(3).assign(label=["sick", "healthy", "withdrawn"])
    study = Study(server, [], from_dataset={"dataset_id": added(server, table, label="label", positive="sick")})
    assert {each.item_id: each.label for each in items_of(study)} == {"1": True, "2": None, "3": None}


def test_people_see_what_the_bots_do_not_use_but_nothing_that_tells_the_answer(server):
    table = make_table().assign(treated=lambda table: table.label * 5, site="a")
    model_id = trained(server, table, hold_out=10, ignore="site")
    story = [f"The long story of thing number {row}, in its own words" for row in range(12)]
    second = make_table(12, seed=4).assign(
        treated=0, site="a", story=story, final_outcome="x", notes="ill", ward=list("abc") * 4
    )
    source = {"dataset_id": added(server, second)}
    study = Study(server, [], model_id=model_id, from_dataset=source).open()
    assert items_of(study)[0].shown == ["size", "weight", "colour", "story", "ward"]

    ok(server.admin.put(f"{study.path}/shown-columns", json={"shown": ["Treated", "ward"]}))
    assert items_of(study)[0].shown == ["treated", "ward"]
    without_bots = Study(server, [], from_dataset=source)
    assert "treated" in items_of(without_bots)[0].shown
    ok(without_bots.change(model_id=model_id))
    assert "treated" not in items_of(without_bots)[0].shown
    chosen = Study(server, [], model_id=model_id, from_dataset=source | {"shown_columns": ["notes"]})
    assert items_of(chosen)[0].shown == ["notes"]
    assert refusal(chosen.send("/markets/from-dataset", source | {"shown_columns": ["label"]})) == "label_shown"


def test_hidden_features_reach_no_participant(server, model_id):
    features = {"size": 8.125, "weight": 9, "colour": "red", "outcome": "leak", "age": 3}
    markets = [item(features=features, shown=["weight", "age"]), item(2, features=features)]
    study = Study.with_people(server, people=1, markets=markets, model_id=model_id, shows={"training_rows": True})
    study.post("/open")
    person = study.people[0]
    chosen, usual = (f"/markets/{market['id']}" for market in study.get("/markets")["markets"])
    assert [each["label"] for each in person.get(usual)["features"]] == ["size", "weight", "colour", "age"]
    assert [each["label"] for each in person.get(chosen)["features"]] == ["weight", "age"]
    assert "size" in str(person.get(f"{usual}/explanation")) and "size" not in str(person.get(f"{chosen}/explanation"))


def test_the_words_that_mattered_are_marked_only_in_text_that_people_see(server):
    model_id, review = trained(server, make_reviews()), "A splendid pool"
    asked = ({}, {"shown": []}, {"shown": [], "description": review})
    markets = [item(number, features={"review": review}, **own) for number, own in enumerate(asked)]
    study = Study.with_people(server, people=1, markets=markets, model_id=model_id)
    study.post("/open")
    shown, hidden, described = (
        study.people[0].get(f"/markets/{market['id']}/explanation")["explanation"]
        for market in study.get("/markets")["markets"]
    )
    assert shown["texts"] == described["texts"] == {"review": review}
    assert shown["words"][0]["word"] == "splendid" and "splendid" not in str(hidden)


def test_a_models_categories_are_read_as_written_in_a_table_that_has_them_as_numbers_or_dates(server):
    """Release 0.1.0 took any column of bounds or of short dates for categories, as today one with many words."""
    p, day = ["<.05", ".05", "ns", "n.r."] * 20, ["12/31/24", "1/15/24", "soon", "later"] * 20
    model_id = trained(server, pd.DataFrame({"p": p, "day": day, "label": [1, 0, 0, 0] * 20}))
    new = pd.DataFrame({"p": ["<.05", ".05", "0.3", "0.4", "0.5", "0.6"], "day": ["12/31/24", *["1/15/24"] * 5]})
    dataset = ok(upload(server.admin, new))
    assert [column["kind"] for column in dataset["columns"]] == ["number", "date"]
    direct = ok(server.admin.post(f"/models/{model_id}/predict", json={"items": new.to_dict("records")}))
    listed = sorted(offered(server, model_id, dataset["id"])["items"], key=lambda each: each["item_id"])
    assert [each["probability"] for each in listed] == [each["probability"] for each in direct]
    assert listed[0]["probability"] > 0.8 > 0.2 > listed[1]["probability"]
    study = Study(server, [], model_id=model_id, from_dataset={"dataset_id": dataset["id"]})
    assert {"p": "<.05", "day": "12/31/24"} in [each.features for each in items_of(study)]


def test_a_last_column_is_hidden_only_while_it_may_be_the_label(server):
    def shown(dataset_id):
        return items_of(Study(server, [], from_dataset={"dataset_id": dataset_id}))[0].shown

    table = make_table(12).drop(columns="label")
    assert shown(added(server, table)) == ["size", "weight", "colour"]
    two_valued = added(server, table.assign(smokes=["yes", "no"] * 6))
    assert "smokes" not in shown(two_valued)
    ok(server.admin.patch(f"/datasets/{two_valued}", json={"roles": {"smokes": "feature"}}))
    assert "smokes" in shown(two_valued)


def test_picking_by_doubt_is_recorded(server, model_id):
    for source, expected in (({}, False), ({"most_doubted": 3}, True), ({"most_doubted": 20}, False)):
        study = Study(server, [], model_id=model_id, from_dataset=source)
        assert {each.picked_by_doubt for each in items_of(study)} == {expected}


def test_rounds_survive_a_removal_in_a_clone_and_when_the_design_is_saved(server):
    study = Study(server, [item(number) for number in range(5)], items_per_round=2)

    def rounds(study_id):
        return [market["round"] for market in ok(server.admin.get(f"/studies/{study_id}/markets"))["markets"]]

    study.send("/items/remove", {"item_id": items_of(study)[1].item_id}).raise_for_status()
    first, second, third, last = before = rounds(study.id)
    assert first < second == third < last
    ok(study.change(duration_seconds=77))
    assert rounds(study.id) == rounds(study.post("/clone")["id"]) == before
    ok(study.change(items_per_round=4))
    assert len(set(rounds(study.id))) == 1


def test_rows_get_the_pictures_that_a_column_names(server):
    def picture(colour):
        file = io.BytesIO()
        Image.new("RGB", (4, 4), colour).save(file, "PNG")
        return ok(server.admin.post("/pictures", files={"file": ("p.png", file.getvalue())}))["id"]

    pictures = {"Cat.PNG": picture("red"), "dog.png": picture("blue")}
    table = make_table(3).assign(file=["photos\\cat.png", "dog", None])
    source = {"dataset_id": added(server, table, label="label"), "picture_column": "file", "pictures": pictures}
    study = Study(server, [], from_dataset=source)
    assert {each.item_id: each.picture_id for each in items_of(study)} == dict(
        zip("123", [*pictures.values(), None], strict=True)
    )
    assert "file" not in items_of(study)[0].shown
    study = Study(server, [])
    assert refusal(study.send("/markets/from-dataset", source | {"pictures": {}})) == "missing_picture"
    alike = added(server, table.assign(file=["a/dog.png", "b/dog.png", None]), label="label")
    assert refusal(study.send("/markets/from-dataset", source | {"dataset_id": alike})) == "unclear_picture"
