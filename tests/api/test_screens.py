import re

import pytest

from hybridmarket.api.screens import STATIC
from tests.support.requirements import require


@pytest.fixture
def get(shared_server):
    require((STATIC / "index.html").exists(), "The screens are not built: run `make screens`.")
    client = shared_server.client()
    return lambda path, **headers: client.get(shared_server.url + path, headers=headers)


@pytest.mark.parametrize("path", ["/", "/admin/studies/abc", "/join", "/..%2fsettings.py"])
def test_every_page_gets_the_one_document_under_the_content_security_policy(get, path):
    page = get(path)
    assert page.text == (STATIC / "index.html").read_text()
    assert page.headers["cache-control"] == "no-cache"
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert page.headers["referrer-policy"] == "no-referrer"


def test_scripts_are_compressed_and_cached_for_good(get):
    path = re.search(r'src="(/assets/[^"]+\.js)"', get("/").text)[1]
    script, plain = get(path), get(path, **{"Accept-Encoding": "identity"})
    assert script.headers["content-encoding"] == "gzip"
    assert script.content == plain.content == (STATIC / path[1:]).read_bytes()
    assert "immutable" in script.headers["cache-control"]
    assert script.headers["content-type"].startswith("text/javascript")


def test_a_missing_script_is_not_answered_with_the_page(get):
    assert get("/assets/gone.js").status_code == get("/assets/..%2f..%2fsettings.py").status_code == 404
