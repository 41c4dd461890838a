"""Telling NA, for Namibia or North America, from NA for a missing value."""

from collections.abc import Iterable

from babel.core import get_global

from hybridmarket.data.words import EMPTY, spell

_REGIONS = frozenset({"EU", "EMEA", "APAC", "LATAM"})
_FEWEST_COUNTRIES = 3


def na_is_a_place(values: Iterable[object]) -> bool:
    """Whether a column's other values are all codes, of countries or with a region among them."""
    codes = set()
    for text in map(spell, values):
        if text.lower() not in EMPTY:
            if not (2 <= len(text) <= 5 and text.isalpha() and text.isupper()):
                return False
            codes.add(text)
    if codes & _REGIONS:
        return len(codes) > 1
    return len(codes) >= _FEWEST_COUNTRIES and codes <= {"UK", *get_global("territory_languages")}
