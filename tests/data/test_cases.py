"""Files as researchers export them, each of which stands for a kind."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from hybridmarket.data import conform, load_dataset, read_table, storing
from hybridmarket.errors import Refusal

CASES = Path(__file__).with_name("cases")


def notes(dataset):
    return " ".join(dataset.notes)


def column_of(cells, others="{row}.5"):
    """A dataset with these cells as `x`, beside a column of decimals."""
    rows = [f'"{cell}",{others.format(row=row)},{row % 2}' for row, cell in enumerate(cells)]
    return load_dataset("\n".join(["x,size,won", *rows]).encode(), features=["x"])


def test_answers_to_select_all_are_categories():
    dataset = load_dataset(CASES / "select-all.csv", label="voted")
    assert "1,3" in set(dataset.features["sources"]) and dataset.features["trust"].max() <= 1
    assert "lists of choices" in notes(dataset)
    assert column_of(["1", "2,3,4", "1,4", "2"], others="a").features["x"].tolist() == ["1", "2,3,4", "1,4", "2"]


@pytest.mark.parametrize("cells", [["1", "1,5", "2,5", "5", "2"], ["4,9", "5,1", "5", "4"], ["0,25", "1", "2", "1,2"]])
def test_decimal_commas_are_no_lists(cells):
    assert column_of(cells, others="a").features["x"].tolist() == [float(cell.replace(",", ".")) for cell in cells]


def test_two_digit_years_are_dates():
    assert load_dataset(CASES / "two-digit-years.csv").features["opened"].iloc[0] == pd.Timestamp("2023-08-14")


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("14.08.23", "2023-08-14"),
        ("14-Aug-23", "2023-08-14"),
        ("8/14/68", "1968-08-14"),
        ("8/14/23 15:05", "2023-08-14 15:05"),
        ("8/14/2023 3:05:09 PM", "2023-08-14 15:05:09"),
        ("8/14/2023, 12:05\u202fam", "2023-08-14 00:05"),
        ("2023/08/14 3:05:09 PM GMT+2", "2023-08-14 13:05:09"),
        ("2023-08-14 15:05:09 UTC", "2023-08-14 15:05:09"),
        ("Monday, August 14th, 2023 at 3:05 PM", "2023-08-14 15:05"),
        ("Aug. 14, 2023", "2023-08-14"),
    ],
)
def test_dates_as_spreadsheets_and_survey_tools_write_them(written, moment):
    assert column_of([written] * 2).features["x"].tolist() == [pd.Timestamp(moment)] * 2


def test_dates_that_lost_their_format_get_a_note():
    assert "dates as numbers" in read_table(b"Start date,y\n45356,1\n45400,0\n").attrs["notes"][0]
    assert "notes" not in read_table(b"income,y\n45356,1\n45400,0\n").attrs


def test_times_are_seconds_and_versions_are_no_dates():
    assert load_dataset(b"t,y\n0:01:30,1\n1:00 PM,0\n").features["t"].tolist() == [90, 13 * 3600]
    assert column_of(["1.2.10", "1.13.11"]).features["x"].tolist() == ["1.2.10", "1.13.11"]


@pytest.mark.parametrize("name", ["few-bounds.csv", "many-bounds.csv"])
def test_bounds_are_numbers(name):
    dataset = load_dataset(CASES / name, label="replicated")
    written = pd.read_csv(CASES / name)["p"]
    assert dataset.features["p"].tolist() == written.str.removeprefix("<").astype(float).tolist()
    assert "bound is read as its number" in notes(dataset)
    assert conform([{"p": "p < .01"}], {"p": "number"})["p"].tolist() == [0.01]


@pytest.mark.parametrize("cells", [["<18", "18-64", "65+"], ["<5", ">5", "5"], ["<=50K", ">50K"]])
def test_ranges_stay_categories(cells):
    assert column_of(cells * 2).features["x"].nunique() == len(cells)


@pytest.mark.parametrize("marker", ["ND", "refused", "-999", "none"])
def test_a_marker_that_repeats_is_empty_with_a_note(marker):
    dataset = column_of([*range(100, 400, 10), marker, marker])
    np.testing.assert_array_equal(dataset.features["x"], [*range(100, 400, 10), np.nan, np.nan])
    assert marker in notes(dataset)


def test_a_slip_beside_a_marker_is_the_one_refused():
    with pytest.raises(Refusal, match="'4O' is not a number"):
        column_of(["ND", "ND", *range(100, 400, 10), "4O"])


@pytest.mark.parametrize(
    ("cells", "words"),
    [(["NA", "UP", "DOWN"], "empty: 'NA'"), (["45%", "45"], "percent sign"), (["$5", "€5"], "currency")],
)
def test_a_value_that_becomes_another_gets_a_note(cells, words):
    assert words in notes(column_of(cells * 2))


@pytest.mark.parametrize("others", [["EU", "APAC"], ["eu", "Apac."], ["NO", "ZA", "DE"]])
def test_na_among_the_codes_of_places_is_one(others):
    codes = ["NA", *others]
    rows = [f"{code},{code},{row}.5" for row, code in enumerate([*codes, "N/A"] * 5)]
    dataset = load_dataset("\n".join(["from,to,size", *rows]).encode(), label="to", kind="options")
    assert dataset.truths == dataset.frame["from"].tolist() == codes * 5
    assert "codes of places" in notes(dataset)
    alone = conform([{"from": "NA", "size": 0.5}], dataset.schema)
    assert alone["from"].isna().iloc[0] == dataset.features["from"].isna().iloc[0]
    with_total = "\n".join(["code,size", *(f"{code},1" for code in codes), "Total,9"]).encode()
    assert read_table(with_total)["code"].tolist() == codes
    by_id = "\n".join(["code,size", *(f"{code},1.5" for code in codes)]).encode()
    assert load_dataset(by_id, id="code", unlabelled=True).ids == codes


@pytest.mark.parametrize("others", [["YES", "NO"], ["M", "F"], ["AA", "BB", "CC"], ["EU", "Elsewhere"], ["DE", "FR"]])
def test_na_among_other_values_is_empty(others):
    assert column_of(["NA", *others] * 2).frame["x"].isna().sum() == 2


def test_a_survey_tools_further_headers_are_left_out():
    dataset = load_dataset(CASES / "three-header-rows.csv", label="Q2")
    assert len(dataset) == 60 and dataset.features["Q1"].iloc[0] == 23
    assert "left out: 2 and 3" in notes(dataset)


@pytest.mark.parametrize(
    ("row", "rows"), [("kg,cm,", 4), ("Your weight?,Your height?,Ill?", 4), ("n/a,unknown,yes", 5), ("heavy,,no", 5)]
)
def test_a_row_under_the_header_is_left_out_only_if_it_describes_the_columns(row, rows):
    assert len(read_table(f"weight,height,ill\n{row}\n60,170,yes\n70,180,no\n80,175,no\n65,160,yes\n".encode())) == rows


def test_repeated_names_are_told_apart():
    dataset = load_dataset(CASES / "repeated-name.csv", label="replicated", features=["n", "effect"])
    assert list(dataset.frame) == ["n", "Kind of test", "effect", "Kind of test (2)", "replicated"]
    assert list(read_table(b"a,A ,a (2)\n1,2,3\n")) == ["a", "A (3)", "a (2)"]


def test_a_file_that_is_not_unicode_shows_a_word_and_takes_an_encoding():
    file = CASES / "roster-cp1251.csv"
    assert "'Ìàðèÿ'" in read_table(file).attrs["notes"][0]
    named = read_table(file, encoding="cp1251")
    assert (named["name"].iloc[0], named.attrs.get("notes")) == ("Мария Орлова", None)
    for encoding, code in (("utf-8", "wrong_encoding"), ("cp9999", "unknown_encoding"), ("zlib", "unknown_encoding")):
        with pytest.raises(Refusal) as refusal:
            read_table(file, encoding=encoding)
        assert refusal.value.code == code


@pytest.mark.parametrize("file", sorted(CASES.glob("*.csv")), ids=lambda file: file.stem)
def test_a_stored_table_comes_back_as_it_was_read(file):
    frame = read_table(file)
    again = storing.load_table(storing.dump_table(frame))
    pd.testing.assert_frame_equal(again, frame)
    assert again.attrs == frame.attrs
