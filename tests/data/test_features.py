import json

import numpy as np
import pytest

from hybridmarket.data import conform, read_table, records
from hybridmarket.errors import Refusal

SCHEMA = {"weight_kg": "number", "smoker": "number", "grade": "category"}


def test_a_second_table_is_matched_by_name():
    table = read_table(b"GRADE;extra;Smoker; Weight kg\n1;x;yes;70,5\n2;y;No;\n")
    assert records(conform(table, SCHEMA)) == [
        {"weight_kg": 70.5, "smoker": 1, "grade": "1"},
        {"weight_kg": None, "smoker": 0, "grade": "2"},
    ]


def test_items_may_be_typed_loosely_and_leave_columns_out():
    items = [{"Weight_KG ": "70,5", "smoker": True, "grade": 1.0}, {"grade": " A ", "id": 7}]
    assert records(conform(items, SCHEMA)) == [
        {"weight_kg": 70.5, "smoker": 1, "grade": "1"},
        {"weight_kg": None, "smoker": None, "grade": "a"},
    ]
    assert conform([], SCHEMA).shape == (0, 3)


@pytest.mark.parametrize(
    ("items", "words"),
    [
        (read_table(b"grade,smoker\na,1\n"), "lacks .*'weight_kg'"),
        ([{"height": 1}], "Item 1 has none"),
        ([{"grade": "a"}, {"grade": "a", "wieght_kg": 3}], "Item 2 has 'wieght_kg' but not 'weight_kg'"),
        ([{"weight_kg": 1}, {"weight_kg": "heavy"}], "Item 2, column 'weight_kg': 'heavy' is not a number"),
        ([{"weight_kg": np.inf}], "not a number"),
        ([{"weight_kg": 10**400}], "not a number"),
        ([{"weight_kg": [1]}], "must be numbers"),
    ],
)
def test_what_does_not_match_is_refused(items, words):
    with pytest.raises(Refusal, match=words):
        conform(items, SCHEMA)


def test_records_are_json():
    assert json.dumps(records(read_table(b"a,b,c\n1,0.5,x\n2,,\n"))) == (
        '[{"a": 1, "b": 0.5, "c": "x"}, {"a": 2, "b": null, "c": null}]'
    )
