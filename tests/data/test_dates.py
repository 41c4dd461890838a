import datetime

import pandas as pd
import pytest

from hybridmarket.data import conform, load_dataset, records, schema_of
from hybridmarket.errors import Refusal
from tests.data.test_reader import workbook

DAYS = [datetime.date(2024, 2, 1), datetime.date(2023, 12, 31), None, datetime.date(2024, 2, 1)]


def saved(layout, days=DAYS):
    rows = [f"{day.strftime(layout) if day else 'unknown'},{row},{row % 2}" for row, day in enumerate(days)]
    return "\n".join(["when,size,won", *rows]).encode()


@pytest.mark.parametrize(
    "file",
    [
        *map(saved, ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y 0:00", "%Y-%m-%dT01:00+01:00"]),
        *map(saved, ["%d-%b-%Y", '"%B %d, %Y"']),
        workbook([["when", "size", "won"], *([day, row, row % 2] for row, day in enumerate(DAYS))]),
    ],
    ids=range(9),
)
def test_dates_are_the_same_feature_however_they_are_written(file):
    dataset = load_dataset(file)
    expected = [pd.Timestamp(day) for day in DAYS]
    assert dataset.features["when"].tolist() == expected
    alone = [conform([item], schema_of(dataset.features))["when"].iloc[0] for item in records(dataset.frame)]
    assert alone == expected


def test_dates_that_read_two_ways_are_never_guessed():
    file = saved("%d/%m/%Y", [DAYS[0], datetime.date(2024, 3, 1)])
    assert "unclear dates" in load_dataset(file).notes[-1]
    with pytest.raises(Refusal, match="Row 2, column 'when': '01/02/2024' could start with the day or the month"):
        load_dataset(file, features=["when"])


@pytest.mark.parametrize("cells", [["31/12/2024", "12/31/2024"], ["2024-02-30"], ["soon"], [45_000]])
def test_what_is_no_date_is_refused(cells):
    with pytest.raises(Refusal, match=r"Item 1, column 'when'.*write it like 2024-12-31"):
        conform([{"when": cell} for cell in cells], {"when": "date"})
