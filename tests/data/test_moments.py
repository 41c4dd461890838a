import io
from datetime import date, time
from zoneinfo import ZoneInfo

import pandas as pd
import pytest

from hybridmarket.data import read_table
from hybridmarket.data.reading.moments import read_moments
from hybridmarket.errors import Refusal

BERLIN = ZoneInfo("Europe/Berlin")


def in_utc(file, zone=BERLIN):
    moments = read_moments(read_table(file)["closes"], zone, time(23, 59))
    return [moment and moment.strftime("%m-%d %H:%M") for moment in moments]


def csv(*cells):
    return (
        pd.DataFrame({"question": [f"Q{n}?" for n in range(len(cells))], "closes": cells}).to_csv(index=False).encode()
    )


@pytest.mark.parametrize(
    "cell",
    [
        *("2030-05-21 17:00", "2030-05-21T15:00:00Z", "2030-05-21 11:00-04:00", "2030-05-21 17:00 CEST"),
        *("21.05.2030 17:00", "5/21/30 5:00 PM", "21/05/2030 11:00 -04:00", "21/05/2030 15:00 UTC"),
        *("May 21, 2030 at 5:00 pm", "21 May 2030 15:00 GMT", "2030/05/21 6:00:00 PM GMT+3", "21.05.2030 17:00 CEST"),
    ],
)
def test_one_instant_as_people_write_it(cell):
    assert in_utc(csv(cell, "")) == ["05-21 15:00", None]


def test_a_date_alone_takes_the_usual_time_even_beside_midnight():
    assert in_utc(csv("01/02/2030", "21/05/2030 00:00")) == ["02-01 22:59", "05-20 22:00"]


def test_a_workbooks_dates_that_lost_their_format_on_the_way_to_a_csv():
    assert in_utc(csv("47515", "47624.70833", "")) == ["02-01 22:59", "05-21 15:00", None]


@pytest.mark.parametrize("cells", [[date(2030, 2, 1)], [date(2030, 2, 1), pd.Timestamp("2030-05-21 17:00")]])
def test_a_workbooks_own_dates(cells):
    pd.DataFrame({"question": "Q?", "closes": cells}).to_excel(file := io.BytesIO(), index=False)
    assert in_utc(file.getvalue()) == ["02-01 22:59", "05-21 15:00"][: len(cells)]


@pytest.mark.parametrize(
    ("cell", "zone", "cause"),
    [
        ("01/02/2030", BERLIN, "could start with the day or the month"),
        ("next Friday", BERLIN, "is not a date"),
        ("2030", BERLIN, "is not a date"),
        ("2030-05-21 17:00", None, "has no time zone"),
        ("2030-05-21 17:00 EST", BERLIN, "is not in the time zone Europe/Berlin"),
        ("5/21/2030 5:00 PM EST", BERLIN, "is not in the time zone Europe/Berlin"),
        ("2030-03-31 02:30", BERLIN, "when the clocks change"),
        ("2030-10-27 02:30", BERLIN, "when the clocks change"),
    ],
)
def test_a_doubtful_date_is_refused_with_its_row_and_cause(cell, zone, cause):
    with pytest.raises(Refusal, match=f"Row 2, column 'closes': .*{cause}"):
        in_utc(csv(cell), zone)
