"""E-mail addresses as people write them."""

import re
from contextlib import suppress

from hybridmarket.errors import Refusal

_ATOM = r'[^\s\x00-\x1f\x7f-\x9f()<>\[\]:;@\\,."]+'
_ADDRESS = re.compile(rf"(?:mailto:)?({_ATOM}(?:\.{_ATOM})*)@((?:[\w-]+\.)+[\w-]+)", re.IGNORECASE)
_WITH_NAME = re.compile(r"[^<>@]*<([^<>]*)>")


class BadAddress(Refusal):
    """Trying again will not help."""

    def __init__(self, message: str) -> None:
        super().__init__("bad_address", message)


def deliverable(written: str) -> str:
    """The one address in a roster's cell, as it goes on an envelope."""
    named = _WITH_NAME.fullmatch(written.strip())
    if (found := _ADDRESS.fullmatch(named[1] if named else written.strip())) and "=?" not in found[1]:
        with suppress(UnicodeError):
            return f"{found[1]}@{found[2].encode('idna').decode()}"
    raise BadAddress(f"'{written}' is not one e-mail address, such as name@example.org.")


def folded(written: str) -> str:
    """The same for every way to write one address."""
    with suppress(BadAddress):
        written = deliverable(written)
    return written.casefold()
