import html
import re

import pytest

from hybridmarket.studies.markdown import as_html


@pytest.mark.parametrize(
    "text",
    [
        "One line\nand the next",
        "    Indented, as in a letter",
        "A 2*3*4 design, with 5 * 3 cells and snake_case_names",
        "p < .05*, p < .01**",
        "Counts as no:\n> 0.05\n>= 10",
        "# of trials: 40\n#1 priority",
        "[1]: https://example.org/paper",
        "R&amp;D, C:\\data, <b>bold</b> <script>alert(1)</script>",
        "[click](javascript:alert(1)) [file](data:text/html,x) [here](/api/v1/studies) <javascript:alert(1)>",
    ],
)
def test_plain_text_and_unsafe_markup_read_as_they_were_typed(text):
    made = as_html(text)
    assert set(re.findall(r"</?(\w+)", made)) <= {"p", "br"}
    assert html.unescape(re.sub(r"<[^>]+>", "", made)) == text.strip()
    assert made.count("<br") == text.count("\n")


def test_markdown_fits_under_the_pages_own_heading():
    made = as_html("## Risks\n\n**None**, *really*.\n\n2. two\n5. five\n\n> Quoted")
    assert made.replace("\n", "") == (
        "<h2>Risks</h2><p><strong>None</strong>, <em>really</em>.</p>"
        '<ol start="2"><li value="2">two</li><li value="5">five</li></ol><blockquote><p>Quoted</p></blockquote>'
    )


def test_an_image_is_only_a_link_and_its_address_stays_text():
    assert as_html('![a](https://example.org/"onload="x)') == (
        '<p>!<a href="https://example.org/%22onload=%22x" target="_blank" rel="noreferrer">a</a></p>'
    )
