"""The messages that are marked in the server and in the screens."""

import ast
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog

ROOT = Path(__file__).parents[1]
_TEXT_ARGUMENTS = {"sentence": slice(0, 1), "plural": slice(1, 3)}

Marked = tuple[str, list[str]]
"""A file, and a message's one or two English forms."""


def find_messages() -> tuple[Catalog, list[str]]:
    """Every message, and the faults: text that is not marked, or is marked so that it cannot be translated."""
    listed = subprocess.run(["node", "tools/messages.mjs"], cwd=ROOT / "frontend", stdout=subprocess.PIPE, check=True)
    screens = json.loads(listed.stdout)
    template, faults = Catalog(), screens["faults"]
    marked = list(screens["messages"])
    for path in sorted((ROOT / "backend").rglob("*.py")):
        marked += in_python(path.relative_to(ROOT).as_posix(), path.read_text(encoding="utf-8"), faults)
    for file, forms in marked:
        template.add(tuple(forms) if forms[1:] else forms[0], locations=[(file, None)])
    return template, faults


def in_python(file: str, source: str, faults: list[str]) -> Iterator[Marked]:
    if "hybridmarket.languages" not in source:
        return
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id in _TEXT_ARGUMENTS:
            texts = call.args[_TEXT_ARGUMENTS[call.func.id]]
            if all(isinstance(text, ast.Constant) for text in texts):
                yield file, [ast.literal_eval(text) for text in texts]
            else:
                faults.append(f"{file}:{call.lineno}: a message must be a plain string, with {{parameters}}")
