"""Researchers' Markdown as HTML that is safe to put in a page. It is made here so that browsers need no parser.

Much of this text was written as plain text, so the dialect leaves alone what plain text means otherwise: every line
break, indentation, `2*3*4`, `> 0.05`, `# of trials`, and the numbers of a list.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

_BlockRule = Callable[[StateBlock, int, int, bool], bool]
_SAFE_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_PRODUCT = re.compile(r"(?<=[A-Za-z0-9)])\*+(?=[A-Za-z0-9(])")
_COMPARISON = re.compile(r">\s*([=\d]|[-+.$€£]\d)")
_NUMBER_OF = re.compile(r"# (of |\d+\b(?!\.))")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_SAFE_LINK.match(url))


# A whole room asks for the same text at once.
@lru_cache(512)
def as_html(text: str) -> str:
    return str(_parser().render(text)).strip()


@cache
def _parser() -> MarkdownIt:
    """With no raw HTML, and no images: they would tell another server who reads the page."""
    parser = _Parser("zero", {"breaks": True})
    parser.enable(["list", "table", "fence", "hr", "heading", "blockquote"])
    parser.enable(["newline", "escape", "backticks", "emphasis", "link", "autolink"])
    ends = ["paragraph", "blockquote"]
    parser.block.ruler.at("heading", _unless(_NUMBER_OF, rules_block.heading), {"alt": ends})
    parser.block.ruler.at("blockquote", _unless(_COMPARISON, rules_block.blockquote), {"alt": [*ends, "list"]})
    parser.inline.ruler.before("emphasis", "product", _product)
    parser.core.ruler.push("fit", _fit_the_page)
    return parser


def _unless(plain: re.Pattern[str], rule: _BlockRule) -> _BlockRule:
    def narrowed(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        return not plain.match(state.src, state.bMarks[line] + state.tShift[line]) and rule(state, line, end, silent)

    return narrowed


def _product(state: StateInline, silent: bool) -> bool:
    if not (stars := _PRODUCT.match(state.src, state.pos)):
        return False
    if not silent:
        state.pending += stars[0]
    state.pos = stars.end()
    return True


def _fit_the_page(state: StateCore) -> None:
    """Headings go below the page's own, links leave it open, and a list keeps its numbers unless all are 1."""
    levels = sorted({token.tag for token in state.tokens if token.type == "heading_open"})
    for token in state.tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, levels.index(token.tag) + 2)}"
        elif token.type == "list_item_open" and token.info not in ("", "1"):
            token.attrSet("value", token.info)
        for child in token.children or ():
            if child.type == "link_open":
                child.attrs |= {"target": "_blank", "rel": "noreferrer"}
