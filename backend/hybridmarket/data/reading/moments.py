"""A column of opening or closing dates as instants. Unlike a feature's dates, these need their time zone."""

from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pandas as pd

from hybridmarket.data.reading.cells import cell_refusal
from hybridmarket.data.reading.dates import has_time, read_dates, zone_of
from hybridmarket.data.reading.markers import are_day_counts
from hybridmarket.data.words import spell

_DAY_ZERO = pd.Timestamp("1899-12-30")


def read_moments(column: pd.Series, zone: ZoneInfo | None, usual_time: time) -> list[datetime | None]:
    """`zone` is that of the cells that name none, and `usual_time` that of the dates that have none."""
    numbers = pd.to_numeric(column, errors="coerce") if column.dtype.kind != "M" else None
    if numbers is not None and numbers.count() == column.count() and are_day_counts(numbers):
        # A CSV has too few digits for the seconds.
        column = _DAY_ZERO + pd.to_timedelta((numbers * 24 * 60).round(), unit="min")

    def moment(place: int, read: datetime) -> datetime:
        cell = column.iloc[place]
        named = zone_of(cell)
        if named == "UTC":
            return read.replace(tzinfo=UTC)
        if zone is None:
            problem = f"has the ambiguous time zone {named}" if named else "has no time zone"
            raise cell_refusal(column, place, "no_time_zone", f"{problem}; give the table's, such as Europe/Berlin")
        if not has_time(cell):
            return datetime.combine(read, usual_time, zone).astimezone(UTC)
        both = [read.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
        fitting = [each for each in both if named in (None, each.tzname())]
        if not fitting:
            problem = f"is not in the time zone {zone.key}; choose the right one, or write an offset such as -05:00"
            raise cell_refusal(column, place, "other_time_zone", problem)
        if len({each.utcoffset() for each in fitting}) > 1:
            problem = f"is skipped or repeated when the clocks change in {zone.key}; add an offset such as +02:00"
            raise cell_refusal(column, place, "ambiguous_time", problem)
        return fitting[0].astimezone(UTC)

    found: list[datetime | None] = []
    for place, read in enumerate(read_dates(column)):
        if not pd.isna(read) and not 1900 < read.year < 9000:
            raise cell_refusal(column, place, "not_a_date", f"is in the year {spell(read.year)}; correct it")
        found.append(None if pd.isna(read) else moment(place, read.to_pydatetime()))
    return found
