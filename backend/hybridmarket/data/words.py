"""When two things that people typed mean the same: names, categories, yes and no, and "empty"."""

import re
import unicodedata
from collections.abc import Iterable
from numbers import Real

import numpy as np

from hybridmarket.errors import Refusal

EMPTY = frozenset({"", "?", "na", "n/a", "nan", "null", "#n/a", "<na>"})
AVERAGES = frozenset({"average", "mean", "mittelwert"})
TOTALS = frozenset({"total", "totals", "grandtotal", "sum", "summe", "gesamt"}) | AVERAGES
_YES = frozenset({"1", "yes", "y", "true", "t", "ja", "wahr", "oui", "vrai", "sí", "si", "verdadero"})
_NO = frozenset({"0", "no", "n", "false", "f", "nein", "falsch", "non", "faux", "falso"})
_PLAIN_PUNCTUATION = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2212", "''\"\"---")
_WHOLE_WITH_POINT = re.compile(r"-?\d+[.,]0{1,2}")


def spell(value: object) -> str:
    """A cell as text, without padding. The number 12.0 is "12"."""
    if isinstance(value, str):
        return value.strip() if value.isascii() else unicodedata.normalize("NFC", value).strip()
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return str(value)


def value_key(value: object) -> str:
    """What is left of a category once case, spacing, typography and a closing period are gone."""
    if isinstance(value, Real):
        return spell(value).casefold()
    text = unicodedata.normalize("NFKC", str(value)).translate(_PLAIN_PUNCTUATION)
    text = " ".join(text.casefold().split()).removesuffix(".")
    return text[:-1].rstrip("0")[:-1] if _WHOLE_WITH_POINT.fullmatch(text) else text


def name_key(name: object) -> str:
    """A column's name, such that "Pub Year", "pubYear" and "pub_year" are the same."""
    return re.sub(r"(?<!\d) | (?!\d)", "", re.sub(r"[\s_]+", " ", value_key(name)))


def is_remarks(name: object) -> bool:
    """Whether a column of this name holds words for people to read."""
    return name_key(name).removesuffix("s") in ("note", "remark", "comment", "description", "question")


def yes_no(value: object) -> bool | None:
    """True for yes, TRUE or 1, False for their opposites, and None for anything else."""
    key = value_key(value)
    return True if key in _YES else False if key in _NO else None


def listing(values: Iterable[object], most: int = 12) -> str:
    """Values quoted for a message, cut short where there are many or they are long."""
    texts = [spell(value) for value in values]
    shown = ", ".join(repr(text if len(text) <= 60 else text[:57] + "...") for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def names_in(listed: str | None) -> list[str]:
    """The names in `A,B`."""
    return [name.strip() for name in (listed or "").split(",") if name.strip()]


def find_column(names: Iterable[str], wanted: str) -> str:
    """The one of `names` that `wanted` refers to, whatever its case and padding."""
    names = list(names)
    if wanted in names:
        return wanted
    key = name_key(wanted)
    for name in names:
        if name_key(name) == key:
            return name
    raise Refusal("unknown_column", f"There is no column {listing([wanted])}; the table has {listing(names, 30)}.")
