from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from tests.support.models import upload
from tests.support.replies import refusal


@pytest.fixture
def admin(shared_server):
    return shared_server.admin


def roles(dataset):
    return {column["name"]: column["role"] for column in dataset["columns"]}


def test_a_dataset_is_uploaded_read_and_deleted(any_server, small_table):
    admin = any_server.admin
    dataset = upload(admin, small_table, label="label").raise_for_status().json()
    assert roles(dataset) == {"size": "feature", "weight": "feature", "colour": "feature", "label": "label"}
    assert (dataset["rows"], dataset["yes_rows"]) == (80, small_table.label.sum())

    path = f"/datasets/{dataset['id']}"
    assert admin.get(path).json() == dataset
    assert [row["name"] for row in admin.get("/datasets").json()] == ["table.csv"]
    page = admin.get(f"{path}/rows", params={"offset": 78}).json()
    assert page == {"total": 80, "rows": small_table[78:].to_dict("records")}

    admin.delete(path).raise_for_status()
    assert admin.get(path).status_code == admin.get(f"{path}/rows").status_code == 404


def test_a_list_of_columns_may_end_in_a_comma_as_on_the_command_line(admin, small_table):
    dataset = upload(admin, small_table, label="label", features="size, weight,").raise_for_status().json()
    assert roles(dataset) == {"size": "feature", "weight": "feature", "colour": "ignored", "label": "label"}


def test_a_label_is_suggested_but_never_assumed(admin, small_table):
    dataset = upload(admin, small_table).json()
    assert (dataset["label"], dataset["suggested_label"]) == (None, "label")
    assert refusal(admin.post("/models", json={"dataset_id": dataset["id"]}))[1] == "no_label"


def test_of_two_words_one_counts_as_yes_as_on_the_command_line(admin, small_table):
    table = small_table.assign(label=["malignant"] * 20 + ["benign"] * 59 + [None])
    dataset = upload(admin, table, label="label").raise_for_status().json()
    assert (dataset["positive"], dataset["yes_rows"], dataset["no_rows"], dataset["rows"]) == ("malignant", 20, 59, 80)
    assert any("counts as yes" in note for note in dataset["notes"])


def test_the_label_picker_offers_each_value_once_however_it_is_written(admin, small_table):
    states = ["Lost"] * 30 + ["Delivered"] * 20 + ["delivered", "DELIVERED."] * 15
    table = small_table.assign(state=states, paid=["yes", "No", "TRUE", "1"] * 20, empty=None)
    dataset = upload(admin, table, label="state", positive="delivered").raise_for_status().json()
    assert dataset["choices"]["state"] == ["Delivered", "Lost"]
    assert dataset["choices"]["paid"] == ["yes", "No"]
    assert (dataset["positive"], dataset["yes_rows"]) == ("Delivered", 50)


def test_a_label_of_three_values_is_options_until_one_is_positive(admin, small_table):
    dataset = upload(admin, small_table, label="label").json()
    path = f"/datasets/{dataset['id']}"
    assert set(dataset["choices"]["colour"]) == {"red", "green", "blue"}

    assert "colour" in refusal(admin.patch(path, json={"roles": {"colour": "label"}, "kind": "yes_no"}))[2]
    assert admin.get(path).json() == dataset
    assert admin.patch(path, json={"roles": {"colour": "label"}}).json()["options"] == ["blue", "green", "red"]

    changed = admin.patch(path, json={"roles": {"colour": "label"}, "positive": "red"}).json()
    assert changed["yes_rows"] == (small_table.colour == "red").sum()
    assert roles(changed)["label"] == "ignored"
    assert admin.patch(path, json={"roles": {"weight": "ignored"}}).json()["positive"] == "red"
    assert admin.patch(path, json={"positive": "blue"}).json()["yes_rows"] == (small_table.colour == "blue").sum()


def test_changing_one_role_leaves_the_others(admin, small_table):
    table = small_table.assign(item_id=[f"i{row}" for row in range(80)])
    dataset = upload(admin, table, label="label").json()
    changed = admin.patch(f"/datasets/{dataset['id']}", json={"roles": {"Colour ": "group"}}).json()
    assert roles(changed) == roles(dataset) | {"colour": "group"}
    assert roles(changed)["item_id"] == "id"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"roles": {"height": "feature"}}, "height"),
        ({"roles": {"size": "id", "weight": "id"}}, "Only one column"),
        ({"roles": {"colour": "id"}}, "id of an earlier row"),
        ({"positive": "maybe"}, "maybe"),
    ],
)
def test_a_bad_change_names_its_cause_and_changes_nothing(admin, small_table, change, cause):
    dataset = upload(admin, small_table, label="label").json()
    assert cause in refusal(admin.patch(f"/datasets/{dataset['id']}", json=change))[2]
    assert admin.get(f"/datasets/{dataset['id']}").json() == dataset


def test_a_bad_upload_stores_nothing(admin, small_table):
    before = admin.get("/datasets").json()
    assert "outcome" in refusal(upload(admin, small_table, label="outcome"))[2]
    assert "lable" in refusal(upload(admin, small_table, lable="label"))[2]
    assert refusal(upload(admin, pd.DataFrame(), label="label"))
    assert refusal(admin.post("/datasets", data={"label": "label"}))[2] == "'file' is required."
    assert admin.get("/datasets").json() == before


def test_the_catalogue_gives_no_way_to_the_servers_files(admin):
    assert "iris" in admin.get("/catalogue").json()
    iris = admin.post("/datasets/from-catalogue", json={"name": "iris"}).json()
    assert (iris["rows"], iris["yes_rows"]) == (150, 50)
    assert refusal(admin.post("/datasets/from-catalogue", json={"name": __file__}))[1] == "unknown_table"


def test_role_changes_sent_together_all_hold(any_server, small_table):
    table = small_table.assign(**{f"x{n}": small_table.weight + n for n in range(6)})
    path = f"/datasets/{upload(any_server.admin, table, label='label').json()['id']}"
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: any_server.admin.patch(path, json={"roles": {f"x{n}": "text"}}), range(6)))
    assert list(roles(any_server.admin.get(path).json()).values()).count("text") == 6


def test_a_label_can_be_unset(admin, small_table):
    path = f"/datasets/{upload(admin, small_table, label='label', positive='0').json()['id']}"
    dataset = admin.patch(path, json={"roles": {"label": "ignored"}}).json()
    assert (dataset["label"], dataset["positive"], dataset["yes_rows"]) == (None, None, 0)


def test_a_stored_dataset_is_never_read_again(server, small_table, monkeypatch):
    path = f"/datasets/{upload(server.admin, small_table, label='label').json()['id']}"
    for rule in ("read_table", "columns.choosing.kind_of", "columns.choosing._likely_role", "loading.choose_values"):
        monkeypatch.setattr(f"hybridmarket.data.{rule}", None)
    assert server.admin.patch(path, json={"roles": {"size": "ignored"}}).json()["yes_rows"] == small_table.label.sum()
    assert server.admin.get(f"{path}/rows", params={"limit": 80}).json()["rows"] == small_table.to_dict("records")


def test_a_file_can_be_read_again_in_its_encoding(admin):
    file = {"file": ("t.csv", "\n".join(["имя,y", "Юлия,1", "Лидия,0"]).encode("cp1251"))}
    first = admin.post("/datasets", files=file).json()
    again = admin.post(f"/datasets/{first['id']}/read-again", json={"encoding": "cp1251"}).json()
    assert admin.get(f"/datasets/{first['id']}").json() == first
    assert again["columns"] == admin.post("/datasets", files=file, data={"encoding": "cp1251"}).json()["columns"]
    assert again["columns"][0]["examples"] == ["Юлия", "Лидия"]


def test_the_list_pages_and_gives_its_total(admin, small_table):
    for _ in range(3):
        upload(admin, small_table)
    whole, page = admin.get("/datasets").json(), admin.get("/datasets", params={"offset": 1, "limit": 1})
    assert (page.json(), page.headers["X-Total-Count"]) == (whole[1:2], str(len(whole)))
