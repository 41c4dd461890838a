"""Marking what the server says to participants. `make messages` finds these calls, so their texts are literals."""

from collections.abc import Mapping
from decimal import Decimal

Parameter = object
"""Text, a number, a datetime or another sentence. The engine makes sentences too, and may not import datetime."""


class Sentence(str):
    """English text that remembers how it was made, so that it can be made again in another language."""

    template: str
    """The catalogues' key: for a plural, its English singular."""
    plural_template: str | None
    parameters: Mapping[str, Parameter]


def sentence(template: str, /, **parameters: Parameter) -> Sentence:
    """`sentence("{name} has closed.", name=name)`"""
    return _made(template, None, parameters)


def plural(count: int, one: str, other: str, /, **parameters: Parameter) -> Sentence:
    """`plural(left, "{count} day is left.", "{count} days are left.")`"""
    return _made(one, other, {"count": count, **parameters})


def _made(template: str, plural_template: str | None, parameters: Mapping[str, Parameter]) -> Sentence:
    shown = {
        name: f"{value:,}" if isinstance(value, int | float | Decimal) else value for name, value in parameters.items()
    }
    english = plural_template if plural_template and parameters["count"] != 1 else template
    made = Sentence(english.format_map(shown))
    made.template, made.plural_template, made.parameters = template, plural_template, parameters
    return made
