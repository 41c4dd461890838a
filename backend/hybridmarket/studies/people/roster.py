"""Reading a roster: a table of names and e-mail addresses, and of whatever else is known of those people."""

import re
from functools import cache

import pandas as pd
from babel import Locale
from pydantic import Field
from sqlalchemy import Connection

from hybridmarket.data import read_table, records
from hybridmarket.data.words import listing, name_key, spell, value_key
from hybridmarket.errors import Refusal, TooLarge
from hybridmarket.languages.locales import LANGUAGES, time_zone_named
from hybridmarket.schemas import Reply
from hybridmarket.studies.design.schemas import MAX_PARTICIPANTS
from hybridmarket.studies.people.contacts import (
    already_enrolled,
    changed_details,
    details_of,
    erased_it_may_list,
    require_match_column,
)
from hybridmarket.studies.people.schemas import Contact
from hybridmarket.studies.study import load_study

# For each part of a name, its headings from the best to the worst.
_HEADINGS = {
    "name": ("fullname", "name", "displayname", "participant", "student"),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "familyname", "surname"),
}
_LOCALE_HEADINGS = {"language": ("preferredlanguage", "locale", "lang", "language"), "time_zone": ("tz", "timezone")}
_NOT_KNOWN = {
    "language": f"which is not one of the languages offered ({', '.join(LANGUAGES)}). Such people get their browser's.",
    "time_zone": "which is no time zone's name, as Europe/Madrid is. Such people get their browser's.",
}
_PERSONS = "(student|participant|pupil|learner|member|attendee|respondent|employee|your)('?s)?"
_WHOSE = re.compile(rf"^{_PERSONS}(?=.*name$)(?!urname)")
_MAIL = re.compile("mail|correo|courriel|邮箱|邮件")
_OWN_ADDRESS = re.compile(rf"({_PERSONS})?e?mail(address)?")
_ANOTHERS = re.compile("supervisor|advis[eo]r|manager|parent|guardian|teacher|tutor|instructor|assistant|emergency")
_LONGEST = 200


class RosterRow(Reply):
    name: str | None
    email: str | None
    arm: str | None
    details: dict[str, str]
    enrolled: bool = Field(description="The study has them already, so they get no second link.")
    changed: bool = Field(description="The study has other details for them, which these replace.")


class RosterPreview(Reply):
    people: list[RosterRow]
    notes: list[str]
    erased: int = Field(description="Erased people who could be among its new ones. If any, it needs `without_erased`.")


def preview_roster(connection: Connection, study_id: str, content: bytes, encoding: str | None) -> RosterPreview:
    table, design = read_table(content, verbatim=True, encoding=encoding), load_study(connection, study_id).design
    contacts, notes = _contacts(table)
    known = already_enrolled(connection, study_id, contacts)
    changes = changed_details(design, contacts, known)
    require_match_column(design, [contact for contact, row in zip(contacts, known, strict=True) if row is None])
    people = [
        RosterRow(
            **dict(contact) | {"details": details_of(contact)},
            enrolled=row is not None,
            changed=row is not None and row.participant_id in changes,
        )
        for contact, row in zip(contacts, known, strict=True)
    ]
    erased = erased_it_may_list(connection, study_id, known)
    return RosterPreview(people=people, notes=[*table.attrs.get("notes", []), *notes], erased=erased)


def read_roster(content: bytes, encoding: str | None = None) -> list[Contact]:
    contacts, _ = _contacts(read_table(content, verbatim=True, encoding=encoding))
    return contacts


def _contacts(table: pd.DataFrame) -> tuple[list[Contact], list[str]]:
    """With notes on the cells that could not be used."""
    if len(table) > MAX_PARTICIPANTS:
        raise TooLarge("too_many_participants", f"A study takes at most {MAX_PARTICIPANTS:,} participants.")
    keys = {_WHOSE.sub("", name_key(column).replace("-", "")): column for column in reversed(table.columns)}
    columns = {part: keys[key] for part, headings in _HEADINGS.items() for key in headings[::-1] if key in keys}
    if addresses := _address_columns(table, keys):
        columns["email"] = addresses[0]
    if not columns:
        raise Refusal(
            "no_roster_columns",
            f"A roster needs a column headed name or email; this table has {listing(table.columns)}.",
        )
    if "arm" in keys:
        columns["arm"] = keys["arm"]
    others = [str(column) for column in table.columns if column not in columns.values()]
    columns |= {part: keys[key] for part, headings in _LOCALE_HEADINGS.items() for key in headings if key in keys}
    contacts, notes = [], dict[str, str]()
    if addresses[1:]:
        notes["email"] = f"People's addresses are read from {listing(addresses[:1])}, and not {listing(addresses[1:])}."
    for number, row in zip(table.index, records(table), strict=True):
        cells = {part: spell(row[column]) for part, column in columns.items() if row[column] is not None}
        if not any(letter.isalnum() for cell in row.values() if cell is not None for letter in spell(cell)):
            continue  # A rule or a fence under the table is nobody.
        name, email = " ".join(_full_name(cells).split()), cells.get("email", "")
        email = email if "@" in email else ""  # Such as "n/a".
        if max(len(name), len(email), len(cells.get("arm", ""))) > _LONGEST:
            raise Refusal("bad_contact", f"Row {number} has a name, address or arm of over {_LONGEST} characters.")
        if not name and not email:
            raise Refusal("bad_contact", f"Row {number} has neither a name nor an e-mail address.")
        locale = {
            "language": _languages().get(value_key(re.split(r"[-_(]", cells.get("language", ""))[0])),
            "time_zone": time_zone_named(cells.get("time_zone", "")),
        }
        for part in (part for part, found in locale.items() if cells.get(part) and not found):
            notes.setdefault(part, f"Row {number} has {listing([cells[part]])}, {_NOT_KNOWN[part]}")
        given = {"name": name or None, "email": email or None, "arm": cells.get("arm") or None}
        contacts.append(Contact.model_validate(given | locale | {"details": {each: row[each] for each in others}}))
    return contacts, list(notes.values())


def _address_columns(table: pd.DataFrame, keys: dict[str, str]) -> list[str]:
    """From the likeliest to be people's own. A link that goes to a supervisor or a parent signs in the wrong person."""

    def doubt(key: str) -> tuple[bool, bool, bool]:
        repeats = table[keys[key]].dropna().duplicated().any()
        return bool(_ANOTHERS.search(key)), not _OWN_ADDRESS.fullmatch(key), bool(repeats)

    found = [
        key for key in reversed(keys) if _MAIL.search(key) and table[keys[key]].astype(str).str.contains("@").any()
    ]
    return [keys[key] for key in sorted(found, key=doubt)]


@cache
def _languages() -> dict[str, str]:
    """By their codes, and their names in any of them."""
    names = {Locale(reader).languages[code]: code for reader in LANGUAGES for code in LANGUAGES}
    return {value_key(name): code for name, code in (names | {code: code for code in LANGUAGES}).items()}


def _full_name(cells: dict[str, str]) -> str:
    """Beside a first name, a column headed "name" may hold the whole name or only the last."""
    first, rest = cells.get("first", ""), cells.get("last") or cells.get("name", "")
    if "last" in cells or first not in rest.split():
        return f"{first} {rest}".strip()
    return rest
