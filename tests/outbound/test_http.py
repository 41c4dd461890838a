import asyncio
import json

import pytest

from hybridmarket.errors import Refusal
from hybridmarket.outbound.http import MAX_REPLY_BYTES, post
from tests.support.language_models import Provider


def call(url, listed, **headers):
    body = json.dumps({"messages": [{"content": "Hello"}]}).encode()
    return asyncio.run(post(f"{url}/chat/completions", body, headers, listed=listed, timeout_seconds=60))


def test_a_name_is_judged_by_where_it_leads_and_still_names_the_host():
    with Provider() as provider:
        # A short form of the stand-in's own address, which only the look-up reads as one.
        url = provider.url.replace("127.0.0.1", "127.1")
        with pytest.raises(Refusal, match="HYBRIDMARKET_OUTBOUND_HOSTS"):
            call(url, [])
        assert provider.prompts == []
        assert call(url, ["127.0.0.1"]).status == 200
        assert provider.headers[0]["Host"] == f"127.1:{provider.server_port}"


def test_a_key_goes_without_tls_only_to_a_listed_host(monkeypatch):
    monkeypatch.setattr("hybridmarket.outbound.addresses.is_public", lambda address: address.is_loopback)
    with Provider() as provider:
        with pytest.raises(Refusal, match="use https://"):
            call(provider.url, [], Authorization="Bearer key")
        assert provider.prompts == []
        assert (
            call(provider.url, []).status == call(provider.url, ["127.0.0.1"], Authorization="Bearer key").status == 200
        )


def test_no_redirect_is_followed_and_no_proxy_is_used(monkeypatch):
    with Provider() as provider, Provider() as other:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        provider.answer = lambda _: (307, {}, ("Location", f"{other.url}/chat/completions"))
        assert call(provider.url, ["127.0.0.1"]).status == 307
        assert (len(provider.prompts), other.prompts) == (1, [])


def test_a_reply_has_a_limit():
    with Provider() as provider:
        provider.answer = lambda _: (200, b" " * (MAX_REPLY_BYTES + 1))
        with pytest.raises(Refusal, match="over 1 MiB"):
            call(provider.url, ["127.0.0.1"])
