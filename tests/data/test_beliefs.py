import pytest

from hybridmarket.data import read_beliefs
from hybridmarket.errors import Refusal


def test_the_last_word_stands_and_unnamed_people_stay_apart():
    content = b"Probability;item;person_id\n0,2;007;1\n70%;007;1\n;007;2\n0;8;\n1;8;\n"
    beliefs = read_beliefs(content, "Item")
    assert beliefs["item_id"].tolist() == ["007", "8", "8"]
    assert beliefs["probability"].tolist() == [0.7, 0, 1]
    assert beliefs["person_id"].nunique() == 3


def test_a_probability_out_of_range_is_named():
    with pytest.raises(Refusal, match="Row 3, column 'probability': '70' is not a probability"):
        read_beliefs(b"id,person_id,probability\na,b,0.5\na,c,70\n", "id")


def test_the_price_seen_and_the_option_are_kept():
    content = b"id,person_id,Option,probability,Price_Seen\na,p,Red,0.5,\na,p,Blue,0.2,30%\na,p, red,0.6,\n"
    beliefs = read_beliefs(content, "id").set_index("option")
    assert beliefs["probability"].to_dict() == {"blue": 0.2, "red": 0.6}
    assert beliefs["price_seen"].dropna().to_dict() == {"blue": 0.3}
    with pytest.raises(Refusal, match=r"Row 5, column 'Option'.*needs an option"):
        read_beliefs(content + b"b,p,,0.5,\n", "id")


def test_rows_without_a_probability_or_a_person_are_counted_in_the_notes():
    file = b"id,person_id,probability\na,ada,0.8\nb,ada,#DIV/0!\nb,,0.4\nc,,0.3\nc,,\n"
    assert read_beliefs(file, "id").attrs["notes"][-2:] == [
        "Rows left out for having no probability: 2.",
        "Rows with no person_id, each taken to be from another person: 2.",
    ]
