"""Telling NA, for Namibia or North America, from NA for a missing value."""

from collections.abc import Iterable

from babel.core import get_global

from hybridmarket.data.words import EMPTY, TOTALS, name_key, value_key

_REGIONS = frozenset({"EU", "EMEA", "APAC", "LATAM"})
_FEWEST_COUNTRIES = 3


def na_is_a_place(values: Iterable[object]) -> bool:
    """Whether a column's other values are all codes, of countries or with a region among them."""
    codes = set()
    for key in map(value_key, values):
        if key not in EMPTY and name_key(key).removesuffix(":") not in TOTALS:
            if not (2 <= len(key) <= 5 and key.isalpha()):
                return False
            codes.add(key.upper())
    if codes & _REGIONS:
        return len(codes) > 1
    return len(codes) >= _FEWEST_COUNTRIES and codes <= {"UK", *get_global("territory_languages")}
