import datetime
import io
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybridmarket.data import limits, load_dataset, read_table
from hybridmarket.errors import Refusal, TooLarge

CLEAN = """town,size,price,pool,sold
Zürich,1200,2.5,1,1
Köln,80,-0.25,0,0
Zürich,,13.75,0,1
Köln,95,1040.5,1,0
"""
EUROPEAN = """town;size;price;pool;sold
Zürich;1.200;2,5;ja;ja
Köln;80;-0,25;nein;nein
Zürich;;13,75;nein;ja
Köln;95;1.040,5;ja;nein
"""
HEADER, *ROWS = CLEAN.splitlines()


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


CELLS = [
    ["town", "size", "price", "pool", "sold"],
    ["Zürich", 1200, 2.5, True, True],
    ["Köln", "80", -0.25, False, False],
    ["Zürich", "#N/A", "13,75", False, True],
    ["Köln", 95, 1040.5, True, False],
]
SAVED = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "European Windows": EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "separator line": "sep=;\n" + EUROPEAN,
    "title": "Houses, spring 2020\n\n" + CLEAN,
    "padded title": "Houses;;;;\nExported by:;Ada;;;\n;;;;\n" + EUROPEAN,
    "title over two lines": '"Houses\nin spring"\n' + CLEAN,
    "empty rows": "\n".join([HEADER, ROWS[0], "", "  ", ",,,,", *ROWS[1:], ",,,,", ""]),
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "padding and case": CLEAN.replace(",", " , ").replace("Köln ", "KÖLN", 1).replace("size", "Size"),
    "quoted decimal commas": CLEAN.replace("2.5", '"2,5"')
    .replace("-0.25", '"-0,25"')
    .replace("13.75", '"13,75"')
    .replace("1040.5", '"1040,5"'),
    "thousands and units": CLEAN.replace("1200", '"1,200"').replace("1040.5", '"$1,040.50"').replace("-0.25", "-25%"),
    "accounting": CLEAN.replace("-0.25", "(0.25)").replace(",,", ",-,"),
    "question mark": CLEAN.replace(",,", ", ? ,"),
    "mixed answers": CLEAN.replace("2.5,1,1", "2.5,Yes,TRUE").replace("25,0,0", "25,n, No "),
    "reversed columns": "".join(",".join(line.split(",")[::-1]) + "\n" for line in CLEAN.splitlines()),
    "no units": "\n".join([HEADER, "-,-,,[-],-", *ROWS]),
    "ruled header": workbook([CELLS[0], ["---"] * 5, *CELLS[1:]]),
    "totals": CLEAN + "Total,1375,1056.5,2,2\n",
    "Markdown fence": f"```csv\n{CLEAN}```\n",
    "footnote": CLEAN + "\nSource: the land registry\n",
    "two files joined": "\n".join([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "workbook": workbook(CELLS),
    "workbook with a cover": workbook([["Read me"]], [[], [None, "Houses"], [], *[[None, *row] for row in CELLS]]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(name):
    content = SAVED[name]
    dataset = load_dataset(content if isinstance(content, bytes) else content.encode(), label="SOLD ")
    pool, price, size, town = (column.tolist() for _, column in dataset.features.items())
    assert pool == [1, 0, 0, 1]
    assert price == [2.5, -0.25, 13.75, 1040.5]
    np.testing.assert_array_equal(size, [1200, 80, np.nan, 95])
    assert town == ["zürich", "köln", "zürich", "köln"]
    assert dataset.labels.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("content", "code", "words"),
    [
        (b"", "empty_table", "empty"),
        (b"a,b\n", "empty_table", "no rows"),
        (b"1.5,2,0\n3,4,1\n", "no_header", "Row 1"),
        (b"a,b\n1,2\n3,4\n\n5,6,7\n", "too_many_cells", "Row 5"),
        (b"a,b\n" + b"1,2\n" * 300 + b"5,6,7,8,9\n", "too_many_cells", "Row 302"),
        (b'a,b\n1,2\n3,"four\n5,6\n', "open_quote", "Row 3"),
        (b"Title\na;b\n7;1\n1.234;0\n", "ambiguous_number", "Row 4, column 'a': '1.234' could be 1.234 or 1234"),
        (b'[{"a": 1, "b": 2}]', "unreadable_file", "JSON"),
        (bytes(range(256)) * 9, "unreadable_file", "not text"),
        (workbook(CELLS)[:-40], "unreadable_file", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, code, words):
    with pytest.raises(Refusal, match=words) as refusal:
        read_table(content)
    assert refusal.value.code == code


@settings(max_examples=100)
@given(
    st.lists(st.sampled_from(["plain", "Zürich", "€5", "naïve", "“x”", "½", "µg", "Ærø"]), min_size=1),
    st.sampled_from(["utf-8", "cp1252", "utf-16"]),
)
def test_accents_and_symbols_survive_each_encoding(words, encoding):
    content = "name;x\r\n" + "".join(f"{word}_;1\r\n" for word in words)
    assert read_table(content.encode(encoding))["name"].tolist() == [f"{word}_" for word in words]


def test_other_columns_settle_what_a_point_means():
    assert read_table(b"a;b\n1.234;0.5\n")["a"].tolist() == [1.234]
    assert read_table(b"a;b\n1.234;0,5\n")["a"].tolist() == [1234]


def test_codes_keep_their_digits():
    frame = read_table(b"zip,card,version\n01234,12345678901234567891,1.10\n99999,7,1.1\n", text=["Version"])
    assert frame.to_numpy().tolist() == [["01234", "12345678901234567891", "1.10"], ["99999", "7", "1.1"]]


def test_a_surprise_below_the_first_rows_is_still_read():
    frame = read_table(b"a,b\n" + b"1.5,2\n" * 500 + b'"1,200.5",n.a.\n')
    assert frame["a"].iloc[-1] == 1200.5
    assert frame["b"].isna().tolist() == [False] * 500 + [True]


def test_a_fence_is_no_part_of_a_list_and_moves_no_row():
    found = read_table(b"```\r\nquestion\r\nRain?\r\nSnow?\r\n```\r\n")
    assert found["question"].to_dict() == {3: "Rain?", 4: "Snow?"}


def test_one_column_is_a_table():
    assert read_table(b"question\nWill it rain, or snow?\nWill it hail?\nWill it thaw?\n").shape == (3, 1)


def test_a_workbook_keeps_dates_and_says_which_sheet_was_read():
    frame = read_table(workbook([["when", "n"], [datetime.date(2020, 3, 1), 1.234]], [["a note"]]))
    assert frame.to_numpy().tolist() == [["2020-03-01", 1.234]]
    assert "'Sheet1'" in frame.attrs["notes"][0]


@pytest.mark.parametrize(
    ("build", "unit"),
    [
        (lambda: b"a\n" + b"1\n" * (limits.MAX_ROWS + 1), "rows"),
        (lambda: b"a," * (limits.MAX_COLUMNS + 1) + b"\n1\n", "columns"),
        (lambda: b"a,b\n" + b"1,2\n" * 300 + b"," * limits.MAX_CELLS + b"1\n", "cells"),
    ],
)
def test_a_table_past_a_limit_is_refused(build, unit):
    with pytest.raises(TooLarge, match=unit):
        read_table(build())


def test_a_huge_file_is_refused_without_being_read(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(10 * limits.MAX_BYTES)
    tracemalloc.start()
    with pytest.raises(TooLarge, match="bytes"):
        read_table(tmp_path / "huge.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


def test_a_workbook_that_unpacks_to_gigabytes_is_refused():
    file = io.BytesIO(workbook(CELLS))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("xl/padding.xml", b"")
        archive.getinfo("xl/padding.xml").file_size = 3_000_000_000
    with pytest.raises(TooLarge, match="unpacked"):
        read_table(file.getvalue())


def test_a_workbook_that_understates_its_size_is_refused():
    file = io.BytesIO(workbook(CELLS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 5_000_000)
        archive.getinfo("xl/padding.xml").file_size = 10
    with pytest.raises(Refusal, match="damaged"):
        read_table(file.getvalue())


@pytest.mark.parametrize("corner", ["ZZ100000", "XFD1048576"])
def test_a_cell_in_the_far_corner_does_not_exhaust_memory(corner):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[corner] = "a", "b"
    file = io.BytesIO()
    book.save(file)
    with pytest.raises(TooLarge, match="far outside"):
        read_table(file.getvalue())


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.sampled_from([",.", ";,", "\t,"]))
def test_numbers_survive_exactly(numbers, style):
    frame = pd.DataFrame({"x": numbers, "y": 0.5})
    read = read_table(frame.to_csv(index=False, sep=style[0], decimal=style[1]).encode())
    assert read["x"].tolist() == numbers


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*',,,;\t\n\n\n"  .-01ab?é', "yes", "1,234", "1e999", "id", "Total", "²"])))
def test_any_text_gives_a_dataset_or_a_refusal(pieces):
    try:
        dataset = load_dataset(("a,b,c\n" * (len(pieces) % 2) + "".join(pieces)).encode())
    except Refusal as refusal:
        assert refusal.message.endswith(".")
    else:
        assert set(dataset.labels) == {0, 1}


@pytest.mark.parametrize("save", [workbook, lambda rows: "\n".join(",".join(map(str, row)) for row in rows).encode()])
def test_a_list_of_people_is_read_verbatim(save):
    frame = read_table(save([["name", "room"], ["Na", 12], [" Null ", ""], ["Sum", 7]]), verbatim=True)
    assert frame.fillna("blank").to_numpy().tolist() == [["Na", "12"], ["Null", "blank"], ["Sum", "7"]]


@pytest.mark.parametrize(
    "footer",
    [
        "Total;1.375;;;\nAverage;458,3;264,1;0,5;0,5\n",
        "\nSource: our survey\nN = 4\n",
        "Sum;1.375;;;\n;;;;\n;In euros;;;\n",
    ],
)
def test_totals_and_footnotes_are_left_out_with_a_note(footer):
    frame = read_table((EUROPEAN + footer).encode())
    pd.testing.assert_frame_equal(frame, read_table(EUROPEAN.encode()))
    assert "left out" in frame.attrs["notes"][0]


@pytest.mark.parametrize("last", ["Average,3,Bonn", "New York,,", "\nBonn,,"])
def test_a_last_row_that_only_resembles_a_footer_is_kept(last):
    assert len(read_table(f"rating,size,town\nGood,1,Köln\nPoor,2,Ulm\n{last}\n".encode())) == 3
