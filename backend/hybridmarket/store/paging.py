"""Long lists are searched, counted and sent a page at a time."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, or_, select

_ACCENTS = "[\u0300-\u036f]"


@dataclass(frozen=True, slots=True)
class Page:
    offset: int
    limit: int

    def of(self, query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
        return query.offset(self.offset).limit(self.limit)


def count_rows(connection: Connection, query: Select[*tuple[Any, ...]]) -> int:
    return connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()


def matching(text: str, *columns: ColumnElement[str]) -> ColumnElement[bool]:
    """Whatever the case and the accents. SQLite knows only ASCII's cases, and PostgreSQL only its locale's."""
    pattern = "".join(map(_any_spelling, re.findall("ss|.", _bare(text.strip()), re.DOTALL)))
    return or_(*(column.regexp_match(pattern) for column in columns))


def _bare(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub(_ACCENTS, "", unicodedata.normalize("NFD", text.casefold())))


def _any_spelling(bare: str) -> str:
    if bare == "ss":
        return f"(?:{_any_spelling('s') * 2}|[ßẞ])"
    return f"[{_spellings()[bare]}]{_ACCENTS}*" if bare in _spellings() else re.escape(bare)


@cache
def _spellings() -> dict[str, str]:
    """The letters of the alphabets that have cases, by what is left of each without its case and accents."""
    found: dict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, range(0x2000))):
        found[_bare(letter)] += letter
    return dict(found)
