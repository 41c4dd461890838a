"""In the code that answers participants, all prose is marked for translation, but for what only a program can meet."""

import ast
import re
from pathlib import Path

import hybridmarket

PACKAGE = Path(hybridmarket.__file__).parent
ANSWERS_PARTICIPANTS = """
    api/auth/participants.py api/routes/participant api/socket live/feed live/trading studies/mail/subscriptions.py
    studies/participant studies/people/joining.py studies/people/prolific.py studies/people/seats.py
    studies/running/projector.py studies/running/tasks.py studies/study.py
""".split()  # noqa: SIM905
# The screens send no such request, or deal with the refusal themselves.
FOR_PROGRAMS = re.compile(
    r"bad_(frame|limit|must_buy|option|probability|quote|shares|\{name\})|id_reused|too_fast|unknown_field"
)

_PROSE = re.compile(r"[A-Z].* .*[.?!]", re.DOTALL)
_UNREAD = re.compile(r"sentence|plural|Field|Query|optional|log(ger)?\.\w+|\w+Error")


def text_of(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(text_of(part) or ast.unparse(part) for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def unmarked(node):
    children = list(ast.iter_child_nodes(node))
    is_docstring = isinstance(node, ast.Expr) and text_of(node.value)
    is_unread = isinstance(node, ast.Call) and _UNREAD.fullmatch(ast.unparse(node.func))
    if _PROSE.fullmatch(text_of(node)):
        yield text_of(node)
    elif not (is_docstring or is_unread or any(FOR_PROGRAMS.fullmatch(text_of(child)) for child in children)):
        for child in children:
            yield from unmarked(child)


def test_what_participants_are_told_is_marked():
    places = [PACKAGE / place for place in ANSWERS_PARTICIPANTS]
    files = [file for place in places for file in (place.rglob("*.py") if place.is_dir() else [place])]
    found = [(file.name, text) for file in files for text in unmarked(ast.parse(file.read_text(encoding="utf-8")))]
    assert found == [], "Wrap these in `sentence`, or add their codes to FOR_PROGRAMS."


def test_prose_is_found_however_it_reaches_a_refusal():
    source = """
WHY = {"held": "You must wait."}
refuse("full", f"All {seats} are taken.")
refuse("full", sentence("All are taken."))
refuse("id_reused", "Send another id.")
"""
    assert list(unmarked(ast.parse(source))) == ["You must wait.", "All {seats} are taken."]
