"""Which of the roster's other cells an export may hold. It names nobody, and must not point at anybody either."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from hybridmarket.data.words import value_key

SMALLEST_GROUP = 3
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_NAMING = re.compile(
    r".*(names?|mail|phone|address|birth.*|orcid|passport|postcode|zipcode)"
    r"|ids?|[us]id|(user|student|net|worker)id|identifier|no|nr|number|login|user|handle|initials|mobile|tel|street|zip"
    r"|dob|ssn|ip|url|website|homepage|iban|account|token|password"
    r"|first|last|given|family|nombres?|apellidos?|nom|pr[eé]nom|(sobre)?nome|apelido|t[eé]l[eé]fon[eo]?|téléphone"
    r"|.*(姓|名字|电话|手机|地址|学号|证).*"
)
_ADDRESS = re.compile(r"@|://|www\.")
_SERIAL = re.compile(r"(?<![\d.,])\d([ /-]?\d){4,}|\d{1,2}\.\d{1,2}\.\d{2,4}")


def common(values: Mapping[str, str], *, free_text: bool) -> dict[str, str]:
    """By person, the values that enough people have to hide among, or with free text all."""
    sharing = Counter(map(value_key, values.values()))
    return {who: value for who, value in values.items() if free_text or sharing[value_key(value)] >= SMALLEST_GROUP}


def exportable(
    details: Mapping[str, Mapping[str, str]], names: Mapping[str, str], *, free_text: bool
) -> Iterator[tuple[str, str, str]]:
    """Each as its person, heading and value. A column that looks like a name, address or id is left out whole.

    `names` is what each person is known by.
    """
    columns: dict[str, dict[str, str]] = defaultdict(dict)
    for person, row in details.items():
        for heading, value in row.items():
            columns[heading][person] = value
    for heading, values in columns.items():
        shared = len(common(values, free_text=False))
        # Several people can have one supervisor, whose address is no less an address for that.
        if any(map(_ADDRESS.search, values.values())):
            continue
        # "Course name" and "Group number" sort people into a few groups, whatever their headings suggest.
        if shared < len(values) and _identifies(heading, values, names):
            continue
        # Under a heading that gives nothing away, these may be surnames, of which three people happen to share one.
        if 2 * shared <= len(values) and not free_text:
            continue
        yield from ((person, heading, value) for person, value in common(values, free_text=free_text).items())


def _identifies(heading: str, values: Mapping[str, str], names: Mapping[str, str]) -> bool:
    def names_them(person: str, value: str) -> bool:
        return any(len(part) > 2 and part in _words(value) for part in _words(names[person]))

    return (
        any(map(_NAMING.fullmatch, _words(heading)))
        or any(map(_SERIAL.search, values.values()))
        or 2 * sum(names_them(*each) for each in values.items()) > len(values)
    )


def _words(text: str) -> list[str]:
    return [word.casefold() for word in _WORDS.findall(text)]
