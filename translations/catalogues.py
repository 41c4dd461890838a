"""Reading, updating and checking the catalogues."""

import re
from io import BytesIO

from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po

from hybridmarket.languages import LANGUAGES, Language
from hybridmarket.languages.reader import catalogue_path

TRANSLATED = [language for language in LANGUAGES if language != "en"]

_MARKUP = re.compile(r"\{\w+\}|</?\w+>|[{}]")
# Dates, names and versions would change with each run, and say nothing.
_IDLE_HEADERS = re.compile(r'^"(Project-Id|Report-Msgid|POT?-|Last-Trans|Language-Team|Generated-By).*\n', re.MULTILINE)


def read(language: Language) -> Catalog:
    path = catalogue_path(language)
    if not path.exists():
        return Catalog(language, header_comment="# Translated by machine.", fuzzy=False)
    with path.open("rb") as file:
        return read_po(file)


def updated(language: Language, template: Catalog) -> Catalog:
    """A reworded message starts empty, since a near translation would be a wrong one."""
    catalogue = read(language)
    catalogue.update(template, no_fuzzy_matching=True)
    for message in catalogue:
        message.flags -= {"python-format", "python-brace-format"}
    return catalogue


def write(language: Language, catalogue: Catalog) -> None:
    written = BytesIO()
    write_po(written, catalogue, width=0, sort_by_file=True, ignore_obsolete=True, include_lineno=False)
    text = _IDLE_HEADERS.sub("", written.getvalue().decode())
    catalogue_path(language).write_text(text.rstrip() + "\n", encoding="utf-8", newline="\n")


def faults(catalogue: Catalog, template: Catalog) -> list[str]:
    found = []
    for wanted in filter(lambda message: message.id, template):
        if fault := _fault(wanted, catalogue.get(wanted.id)):
            found.append(f"{catalogue.locale}.po: {fault}: {_forms(wanted.id)[0]}")
    gone = [message for message in catalogue if message.id and message.id not in template]
    return found + [f"{catalogue.locale}.po: no longer used: {_forms(message.id)[0]}" for message in gone]


def _fault(wanted: Message, message: Message | None) -> str | None:
    if not message or _forms(message.id) != _forms(wanted.id) or message.fuzzy or not all(_forms(message.string)):
        return "not translated"
    # They decide which messages a browser is sent.
    if {file for file, _ in message.locations} != {file for file, _ in wanted.locations}:
        return "its files have changed, so run make messages"
    expected = set(_MARKUP.findall(_forms(wanted.id)[-1]))
    *fewer, general = (set(_MARKUP.findall(form)) for form in _forms(message.string))
    # A form for one thing may say "a" or "one".
    if general != expected or any(form ^ expected not in (set(), {"{count}"}) for form in fewer):
        return "its placeholders differ from the English"
    return None


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text or ""] if text is None or isinstance(text, str) else list(text)
