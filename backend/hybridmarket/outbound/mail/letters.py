"""A mail as plain text and as HTML. Whatever users wrote stays text, in the headers too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email.header import Header
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, formataddr, make_msgid
from functools import cache
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template

# Folding a long List-Unsubscribe header would encode it, and mail programs would no longer see an address in it.
_POLICY = SMTP.clone(refold_source="none")
_BREAKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    note: str = ""
    link: str = ""


@dataclass(frozen=True, slots=True)
class Part:
    heading: str
    lines: Sequence[Line]


@dataclass(frozen=True, slots=True)
class Letter:
    language: str
    title: str
    """Its heading, and the name of its sender."""
    subject: str
    paragraphs: Sequence[str]
    button: Line
    parts: Sequence[Part]
    footer: str
    unsubscribe: Line
    one_click_link: str


def message(letter: Letter, sender: str, recipient: str, now: datetime) -> bytes:
    mail = EmailMessage(_POLICY)
    mail.set_content(_plain(letter), cte="quoted-printable")
    mail.add_alternative(_template().render(letter=letter), subtype="html", cte="quoted-printable")
    name = _header(letter.title)
    headers = {
        "From": f"{name} <{sender}>" if "=?" in name else formataddr((name, sender)),
        "To": recipient,
        "Subject": _header(letter.subject),
        "Date": format_datetime(now),
        "Message-ID": make_msgid(domain=sender.rpartition("@")[2]),
        "Auto-Submitted": "auto-generated",
        "Content-Language": letter.language,
        "List-Unsubscribe": f"<{letter.one_click_link}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    for header, value in headers.items():
        mail.set_raw(header, value)
    return mail.as_string().encode()


def _one_line(text: str) -> str:
    return _BREAKS.sub(" ", text).strip()


def _header(text: str) -> str:
    """Text that only looks encoded is encoded too, or a mail program would decode it."""
    text = _one_line(text)
    return text if text.isascii() and "=?" not in text else Header(text, "utf-8", header_name="Subject").encode()


def _plain(letter: Letter) -> str:
    def rows(*texts: str, indent: str = "") -> str:
        return f"\n{indent}".join(_one_line(text) for text in texts if text)

    blocks = [*map(rows, letter.paragraphs), rows(letter.button.text, letter.button.link)]
    for part in letter.parts:
        lines = (f"* {rows(line.text, line.note, indent='  ')}" for line in part.lines)
        blocks.append("\n".join([part.heading, "-" * len(part.heading), *lines]))
    blocks.append("-- \n" + rows(letter.footer, letter.unsubscribe.text, letter.unsubscribe.link))
    return "\n\n".join(blocks) + "\n"


@cache
def _template() -> Template:
    source = Path(__file__).with_name("letter.html").read_text(encoding="utf-8")
    return Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True).from_string(source)
