"""Every message is translated, and the check that says so notices when one is not."""

from io import StringIO

import pytest
from babel.messages import Catalog
from babel.messages.pofile import read_po

from translations.catalogues import TRANSLATED, faults, read
from translations.finding import find_messages, in_python

ONE, MANY = "<b>{name}</b> has {count} share.", "<b>{name}</b> has {count} shares."
GOOD = "<b>{name}</b> hat {count} Anteile."


def test_all_text_is_marked_and_translated():
    template, left = find_messages()
    for language in TRANSLATED:
        left += faults(read(language), template)
    assert not left, "Run `make messages`, and then mend these:\n" + "\n".join(left)
    assert {file.split("/")[0] for message in template for file, _ in message.locations} == {"backend", "frontend"}


@pytest.mark.parametrize(
    ("one", "many", "note", "fault"),
    [
        ("<b>{name}</b> hat einen Anteil.", GOOD, "", None),
        ("", GOOD, "", "not translated"),
        (GOOD, GOOD, "#, fuzzy", "not translated"),
        (GOOD, "<b>{name}</b> hat Anteile.", "", "placeholders"),
        ("<b>{Name}</b> hat einen Anteil.", GOOD, "", "placeholders"),
        (GOOD, "<b>{name} hat {count} Anteile.", "", "placeholders"),
        (GOOD, "<b>{name}</b> hat {count} Anteile}.", "", "placeholders"),
        (GOOD, GOOD, "#: another.py", "make messages"),
    ],
)
def test_a_faulty_translation_is_named(one, many, note, fault):
    template = Catalog()
    template.add((ONE, MANY), locations=[("a.py", None)])
    entry = f'#: a.py\n{note}\nmsgid "{ONE}"\nmsgid_plural "{MANY}"\nmsgstr[0] "{one}"\nmsgstr[1] "{many}"\n'
    found = faults(read_po(StringIO(entry), "de"), template)
    assert [fault in each for each in found] == ([True] if fault else [])


def test_a_missing_message_and_an_unused_one_are_named():
    template, catalogue = Catalog(), Catalog("de")
    template.add("New")
    catalogue.add("Old", "Alt")
    assert faults(catalogue, template) == ["de.po: not translated: New", "de.po: no longer used: Old"]


def test_a_message_that_is_put_together_is_refused():
    source, left = 'import hybridmarket.languages\nsentence(f"Hello {name}")\nplural(n, "One", "Many")', []
    assert list(in_python("a.py", source, left)) == [("a.py", ["One", "Many"])]
    assert left == ["a.py:2: a message must be a plain string, with {parameters}"]
