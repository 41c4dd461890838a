from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from hybridmarket.data import UNKNOWN, load_dataset, select_features
from hybridmarket.errors import Refusal


@pytest.fixture
def visits():
    random = np.random.default_rng(0)
    rows = np.arange(120)
    return pd.DataFrame(
        {
            "line": rows + 1,
            "visitId": random.permutation(rows) * 7,
            "patient_id": rows // 3,
            "ward_id": rows % 4,
            "story": [f"Came in on day {row} and felt unwell" for row in rows],
            "age": random.integers(20, 90, 120),
            "colour": random.choice(["Red", "red ", "Blue"], 120),
            "nothing": np.nan,
            "ill": random.choice(["yes", "no"], 120),
        }
    )


def roles(dataset):
    return {column.name: column.role for column in dataset.columns}


def labels_of(values, **options):
    return load_dataset(pd.DataFrame({"x": 1.5, "y": values}), label="y", **options).labels.tolist()


def test_ids_and_free_text_are_left_out_with_a_note(visits):
    dataset = load_dataset(visits)
    assert roles(dataset) == {
        "line": "ignored",
        "visitId": "id",
        "patient_id": "group",
        "ward_id": "feature",
        "story": "text",
        "age": "feature",
        "colour": "feature",
        "nothing": "ignored",
        "ill": "label",
    }
    assert set(dataset.features["colour"]) == {"red", "blue"}
    assert dataset.groups.tolist() == visits["patient_id"].tolist()
    for name in ("line", "visitId", "patient_id", "story", "nothing", "ill"):
        assert repr(name) in " ".join(dataset.notes)


def test_any_frame_gets_the_same_rule(visits):
    features, notes = select_features(visits.drop(columns="ill"), visits["ill"].to_numpy(), "yes_no", read_text=True)
    assert list(features) == [name for name in visits if name in ("ward_id", "age", "colour", "story")]
    assert "'story'" in " ".join(notes)


def test_a_lone_run_of_numbers_is_a_feature():
    frame, labels = pd.DataFrame({"x0": np.arange(50)}), np.arange(50) % 2
    assert select_features(frame, labels, "yes_no", read_text=True)[0].shape == (50, 1)


def test_named_roles_win(visits):
    dataset = load_dataset(visits, features=["AGE", "line", "ward_id"], id="story", group="ward_id")
    assert list(dataset.features) == ["age", "line", "ward_id"]
    assert dataset.ids[1] == "Came in on day 1 and felt unwell"
    assert dataset.groups[:5].tolist() == [0, 1, 2, 3, 0]
    assert "age" not in load_dataset(visits, ignore=["age"]).features


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"label": "sick"}, "unknown_column"),
        ({"label": "ill", "features": ["ill"]}, "two_roles"),
        ({"features": ["age"], "ignore": ["age"]}, "two_roles"),
        ({"id": "patient_id"}, "repeated_id"),
        ({"id": "nothing"}, "missing_id"),
        ({"ignore": ["age", "colour", "ward_id", "story"]}, "no_features"),
        ({"label": "ward_id"}, "many_classes"),
        ({"label": "ill", "positive": "maybe"}, "unknown_positive"),
        ({"label": "nothing"}, "one_class"),
    ],
)
def test_choices_that_cannot_work_are_refused(visits, options, code):
    with pytest.raises(Refusal) as refusal:
        load_dataset(visits, **options)
    assert refusal.value.code == code


@pytest.mark.parametrize(
    "leak",
    [
        lambda ill, noise: np.where(ill, "treated", "sent home"),
        lambda ill, noise: noise - 2 * ill,
        lambda ill, noise: np.where(ill, noise, np.nan),
    ],
)
def test_a_column_that_gives_the_label_away_is_pointed_out(visits, leak):
    visits.insert(0, "after", leak(visits["ill"] == "yes", np.random.default_rng(1).random(120)))
    dataset = load_dataset(visits)
    assert [column.name for column in dataset.columns if column.gives_away] == ["after"]
    assert "label away: 'after'" in " ".join(dataset.notes)


def test_a_slip_among_numbers_is_named_and_makes_no_categories(visits):
    content = visits.astype({"age": object})
    content.loc[10, "age"] = "4O"
    with pytest.raises(Refusal, match="Row 12, column 'age': '4O' is not a number"):
        load_dataset(content.to_csv(index=False).encode())


@pytest.mark.parametrize(
    ("values", "positive", "expected"),
    [
        (["No", "YES", "true", "0"], None, [0, 1, 1, 0]),
        ([1, 0, 1], "no", [0, 1, 0]),
        ([-1, 1, 1], None, [0, 1, 1]),
        ([2, 10, 10], None, [0, 1, 1]),
        (["spam", "spam", "not spam"], None, [1, 1, 0]),
        (["good", "Good ", "bad"], None, [0, 0, 1]),
        (["a", "b", "c"], " B", [0, 1, 0]),
        ([0.0, 1.0, 2.0], "2", [0, 0, 1]),
    ],
)
def test_the_positive_value(values, positive, expected):
    assert labels_of(values, positive=positive) == expected


def test_a_mistyped_label_is_named():
    with pytest.raises(Refusal, match="Row 4, column 'y': 'yse'"):
        labels_of(["yes", "no", "yes", "no", "yse"])


def test_rows_without_a_label_are_left_out_unless_they_are_items_to_forecast():
    content = b"x,y\n5,1\n6,\n7,0\n"
    dataset = load_dataset(content)
    assert (dataset.ids, dataset.labels.tolist()) == (["1", "3"], [1, 0])
    assert "row 3" in " ".join(dataset.notes)
    items = load_dataset(content, label="y", unlabelled=True)
    assert items.labels.tolist() == [1, UNKNOWN, 0]
    assert items.take([2]).ids == ["3"]
    assert load_dataset(content, unlabelled=True).label is None


@pytest.mark.parametrize(
    ("name", "shape", "positive", "group"),
    [
        ("iris", (150, 4), "1", None),
        ("heart", (303, 13), "1", None),
        ("replication", (214, 8), "1", "paper_id"),
        ("replication_wide", (131, 27), "1", "paper_id"),
        ("titanic", (1309, 3), "yes", None),
        ("credit_scoring", (4454, 13), "bad", None),
        ("wdbc", (569, 30), "malignant", None),
        ("spambase", (4601, 57), "spam", None),
        ("credit_default", (30000, 23), "1", None),
    ],
)
def test_real_tables_need_no_options(real_data, name, shape, positive, group):
    dataset = load_dataset(real_data / f"{name}.csv")
    assert (dataset.features.shape, dataset.positive, dataset.group) == (shape, positive, group)
    european = dataset.frame.to_csv(index=False, sep=";", decimal=",").encode("utf-16")
    pd.testing.assert_frame_equal(load_dataset(european).features, dataset.features)


def test_the_example_in_the_manual_runs(capsys):
    page = (Path(__file__).parents[2] / "docs" / "tables.md").read_text(encoding="utf-8")
    exec(page.split("```python\n")[1].split("```")[0], {})
    assert "petal_length_cm" in capsys.readouterr().out


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.drop(index=[3, 50]),
        lambda table: table.sort_values("age"),
        lambda table: table.assign(line=table["line"] + 1000),
        lambda table: table.assign(ill=table["ill"].where(table["line"] % 3 == 0)),
    ],
    ids=["rows deleted", "sorted", "from 1001", "most without a label"],
)
def test_row_numbers_are_no_feature_once_the_table_is_edited(visits, change):
    dataset = load_dataset(change(visits).to_csv(index=False).encode())
    assert "line" not in dataset.features and "age" in dataset.features


def test_ranks_and_years_are_no_row_numbers(visits):
    table = visits.assign(rank=visits["line"], year=visits["line"] + 1900)
    assert {"rank", "year"} <= set(load_dataset(table, label="ill").features)


def test_remarks_after_the_label_are_not_taken_for_it(visits):
    assert load_dataset(visits.assign(Notes=["checked", "see file", None] * 40)).label == "ill"


def test_a_note_lists_the_labels_that_count_as_no(visits):
    assert not any("count as no" in note for note in load_dataset(visits, positive="yes").notes)
    notes = load_dataset(visits, label="ward_id", positive="3").notes
    assert any("count as no: '0', '1', '2'" in note for note in notes)


@pytest.mark.parametrize(
    ("values", "positive", "expected"),
    [
        (["yes", "no", "pending", "TRUE", "withdrawn"], "yes", [1, 0, UNKNOWN, 1, UNKNOWN]),
        (["yes", "no", "TBD"], None, [1, 0, UNKNOWN]),
        (["sick", "healthy", "sikc", "pending", "sick"], "sick", [1, 0, UNKNOWN, UNKNOWN, 1]),
        (["sick", "AMBIGUOUS"], "sick", [1, UNKNOWN]),
    ],
)
def test_a_word_that_is_not_known_to_mean_no_is_no_label(values, positive, expected):
    assert labels_of(values, positive=positive, unlabelled=True) == expected


@pytest.mark.parametrize(("yes", "no"), [("passed", "failed"), ("krank", "gesund"), ("sick", "well"), ("b", "a")])
def test_which_of_two_words_is_yes_does_not_depend_on_their_counts(yes, no):
    assert labels_of([yes, no, no, no]) == [1, 0, 0, 0]
    assert labels_of([no, yes, yes, yes]) == [0, 1, 1, 1]


def test_a_row_of_units_does_not_change_what_a_thousands_separator_means():
    incomes = [900 + 517 * row for row in range(30)]
    rows = [f"{income:,};0_{row}5;{row % 2}".translate(str.maketrans(",_", ".,")) for row, income in enumerate(incomes)]
    dataset = load_dataset("\n".join(["income;rate;won", "EUR;;", *rows]).encode())
    assert dataset.features["income"].tolist() == incomes


@pytest.mark.parametrize("features", [None, ["self", "age"]])
def test_free_text_may_be_called_self(features):
    told = [f"I am someone who has lived in {count} towns" for count in range(12)]
    table = pd.DataFrame({"self": told, "age": [30, 41, 52] * 4, "label": [0, 1] * 6})
    assert list(load_dataset(table, features=features).features_for("balanced")["self"]) == told
