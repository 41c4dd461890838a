"""Dates as people write them: 2024-12-31, 31.12.2024, 31/12/2024, 8/14/23, 31 Dec 2024; perhaps with a time."""

import re
import unicodedata

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hybridmarket.data.reading.cells import Cells
from hybridmarket.data.reading.numerals import NO_NUMBER
from hybridmarket.data.reading.versions import READER_VERSION
from hybridmarket.data.words import spell, value_key

_MOMENT = "datetime64[us]"
_TIME = r"([ T]\d\d?:\d\d.*|)"
_YEAR_FIRST = re.compile(rf"\d{{4}}([-/.])\d\d?\1\d\d?{_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}){_TIME}")
_NAMED_MONTH = re.compile(rf"(?:(\d\d?)[ -]([a-z]{{3,9}})|([a-z]{{3,9}}) (\d\d?),?)[ -](\d{{4}}){_TIME}", re.IGNORECASE)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?")
_EXTRAS = re.compile(
    r"""(?i:^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\.?,?\ )
    | (?<=\d)(st|nd|rd|th)\b | (?<=[A-Za-z]{3})\.(?=\ \d) | (?<=\d)\.(?=\ [A-Za-z]{3})
    | (,|\ at)(?=\ \d\d?:\d\d)
    | \ \([A-Za-z ]+\)$ | (?<=[\dMm])\ (UTC|[A-Z]{2,3}T)$  # The name of a time zone.
    """,
    re.VERBOSE,
)
# With points, only 01.02.24: 1.2.24 is as likely a version.
_SHORT_YEAR = re.compile(r"^(\d\d?([-/])\d\d?\2|\d\d\.\d\d\.|\d\d?[ -][A-Za-z]{3,9}[ -])(\d\d)(?=$| \d\d?:)")
_HALF_DAY = re.compile(r"(?<= )(\d\d?)(:\d\d(?::[\d.]+)?) ?([apAP])\.?[mM]\.?")
_OFFSET = re.compile(r"(?<=\d) (?:GMT|UTC) ?([-+])(\d\d?):?(\d\d)?$")
_ZONE = re.compile(
    r""":\d\d(?:\.\d+)?\s*(?:[apAP]\.?[mM]\.?)?\s*
    (?: (?P<exact>Z|UTC|GMT|(?:UTC|GMT)?\s*[-+]\d\d?:?(?:\d\d)?)(?:\ \(.*\))? | \(?(?P<name>[A-Za-z ]{3,})\)? )$""",
    re.VERBOSE,
)


def is_date(value: object, version: int = READER_VERSION) -> bool:
    return _spellings(_plain(value, version)) is not None


def are_dates(cells: Cells, version: int = READER_VERSION) -> bool:
    """Whether every cell is shaped like a date, or says that there is none."""
    others = (value for value in cells.values if not is_date(value, version))
    return all(value_key(value) in NO_NUMBER for value in others) and any(
        is_date(value, version) for value in cells.values
    )


def have_year_last(cells: Cells, version: int) -> bool:
    return are_dates(cells, version) and any(_YEAR_LAST.fullmatch(_plain(value, version)) for value in cells.values)


def read_dates(column: pd.Series, version: int = READER_VERSION) -> pd.Series:
    """The column as moments, in UTC where it has time zones. The whole column decides what 01/02/2024 means."""
    if column.dtype.kind == "M":
        return pd.Series(_moments(column), index=column.index, name=column.name)
    cells = Cells(column)
    spellings = [_spellings(_plain(value, version)) or ("", "") for value in cells.values]
    day_first, month_first = (_moments(pd.Series([both[way] for both in spellings], dtype=object)) for way in (0, 1))
    either = np.fmax(day_first, month_first)
    for place in np.flatnonzero(np.isnat(either)):
        if value_key(cells.values[place]) not in NO_NUMBER:
            raise cells.refusal(place, "not_a_date", "is not a date; write it like 2024-12-31 or leave it empty")
    fitting = [reading for reading in (day_first, month_first) if (np.isnat(reading) == np.isnat(either)).all()]
    if not fitting or not np.array_equal(fitting[0], fitting[-1], equal_nan=True):
        place = np.argmax((day_first != month_first) & ~np.isnat(either))
        raise cells.refusal(place, "ambiguous_date", "could start with the day or the month; write it like 2024-12-31")
    return pd.Series(np.append(fitting[0], np.datetime64("NaT"))[cells.codes], index=column.index, name=column.name)


def has_time(value: object) -> bool:
    """A spreadsheet's own date has none if it is at midnight."""
    return value != value.normalize() if isinstance(value, pd.Timestamp) else ":" in spell(value)


def zone_of(value: object) -> str | None:
    """UTC where `read_dates` gives that. Otherwise any name that follows the time, which it passes over."""
    zone = _ZONE.search(unicodedata.normalize("NFKC", spell(value))[-80:])
    if zone is None or zone["exact"]:
        return zone and "UTC"
    name = zone["name"].strip()
    return None if name.lower() in ("am", "pm") else "UTC" if name == "GMT" else name


def with_year_first(cells: Cells, version: int) -> pd.Series:
    """Dates as text that means the same without the rest of its column."""
    read = read_dates(cells.column, version).astype("str")
    if version < 2:
        return read

    def whole(text: str, value: object) -> str:
        if not has_time(value):
            return text[:10]
        zone = zone_of(value)
        return (text if ":" in text else f"{text} 00:00:00") + ("Z" if zone == "UTC" else f" ({zone})" if zone else "")

    texts = [text if pd.isna(text) else whole(text, value) for text, value in zip(read, cells.column, strict=True)]
    return pd.Series(texts, index=read.index, name=read.name, dtype="str")


def _plain(value: object, version: int) -> str:
    """A date without what spreadsheets and survey tools add, with its whole year and a 24-hour time."""
    text = spell(value)
    if version < 2 or len(text) > 80 or _ISO.fullmatch(text):
        return text
    text = _EXTRAS.sub("", unicodedata.normalize("NFKC", text))
    text = _SHORT_YEAR.sub(lambda date: f"{date[1]}{20 if int(date[3]) < 50 else 19}{date[3]}", text)
    text = _HALF_DAY.sub(lambda time: f"{int(time[1]) % 12 + 12 * (time[3] in 'pP'):02}{time[2]}", text)
    return _OFFSET.sub(lambda zone: f"{zone[1]}{int(zone[2]):02}:{zone[3] or '00'}", text)


def _spellings(text: str) -> tuple[str, str] | None:
    """The date with its year first: as read if the day leads, and if the month does."""
    if _YEAR_FIRST.fullmatch(text):
        return text, text
    if (match := _NAMED_MONTH.fullmatch(text)) and (name := (match[2] or match[3])[:3].lower()) in _MONTHS:
        month = _MONTHS.index(name) + 1
        text = f"{match[1] or match[4]}.{month}.{match[5]}{match[6]}"
    if not (match := _YEAR_LAST.fullmatch(text)):
        return None
    first, mark, second, year, time = match.groups()
    day_first = f"{year}-{second}-{first}{time}"
    return day_first, day_first if mark == "." else f"{year}-{first}-{second}{time}"


def _moments(values: pd.Series) -> NDArray[np.datetime64]:
    return pd.to_datetime(values, format="ISO8601", errors="coerce", utc=True).dt.tz_localize(None).to_numpy(_MOMENT)
