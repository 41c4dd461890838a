import asyncio
import socket

import pytest
from fastapi import HTTPException, Request

from hybridmarket.api.middleware.limits import OPEN_BODY_BYTES, BodyLimits
from hybridmarket.settings import MEBIBYTE
from tests.support.replies import refusal
from tests.support.servers import ADMIN_TOKEN, ThreadServer, settings_for

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    limits = {"max_body_bytes": MEBIBYTE, "max_upload_bytes": 2 * MEBIBYTE}
    with ThreadServer(settings_for(tmp_path_factory.mktemp("limits"), **limits)) as server:
        yield server


def padded(size):
    return b'{"label": "a"}'.ljust(size)


def test_an_admins_body_may_reach_the_limit_but_not_pass_it(admin):
    assert admin.post("/tokens", content=padded(MEBIBYTE), headers=JSON).status_code == 200
    status, _, sentence = refusal(admin.post("/tokens", content=padded(MEBIBYTE + 1), headers=JSON))
    assert (status, sentence) == (413, "The request is larger than the limit of 1 MiB.")


def test_a_body_of_no_stated_length_is_cut_off_too(admin):
    assert admin.post("/tokens", content=iter([padded(MEBIBYTE), b" "]), headers=JSON).status_code == 413


def test_uploads_have_a_limit_of_their_own(admin):
    assert refusal(admin.post("/pictures", files={"file": ("a", bytes(MEBIBYTE + 9))}))[1] == "unreadable_picture"
    assert "2 MiB" in refusal(admin.post("/pictures", files={"file": ("a", bytes(2 * MEBIBYTE))}))[2]


def test_strangers_cannot_make_the_server_read_much(server):
    stranger = server.client("not-a-token")
    assert stranger.post("/tokens", content=padded(OPEN_BODY_BYTES), headers=JSON).status_code == 401
    assert stranger.post("/tokens", content=padded(OPEN_BODY_BYTES + 1), headers=JSON).status_code == 413
    assert stranger.post("/datasets", files={"file": ("a", bytes(OPEN_BODY_BYTES))}).status_code == 413


def test_a_huge_upload_is_refused_before_any_of_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", server.settings.port), timeout=60) as connection:
        connection.sendall(
            f"POST /api/v1/datasets HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {ADMIN_TOKEN}\r\n"
            f"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: {10**12}\r\n\r\n".encode()
        )
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_headers_that_never_end_are_cut_off(server):
    with socket.create_connection(("127.0.0.1", server.settings.port), timeout=60) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nX: ".ljust(64 * 1024 + 1, b"x"))
        assert connection.recv(12) == b"HTTP/1.1 400"


@pytest.mark.parametrize("label", [rb"\u0000", rb"\ud83d", rb"\\\uDE00", b"\xed\xa0\x80", b"\xff"])
def test_text_that_no_database_stores_is_refused(admin, label):
    assert refusal(admin.post("/tokens", content=b'{"label": "%s"}' % label, headers=JSON))[0] == 400


@pytest.mark.parametrize("cut", range(1, 6))
def test_an_escape_is_found_where_it_straddles_two_parts_of_a_body(settings, cut):
    parts = [b'{"label": "' + rb"\u0000"[:cut], rb"\u0000"[cut:], b'"}']

    async def receive():
        return {"type": "http.request", "body": parts.pop(0), "more_body": bool(parts)}

    async def read(scope, receive, _):
        await Request(scope, receive).body()

    scope = {"type": "http", "path": "/", "query_string": b"", "headers": []}
    with pytest.raises(HTTPException, match="NUL"):
        asyncio.run(BodyLimits(read, settings)(scope, receive, None))


@pytest.mark.parametrize("label", [rb"\\u0000", rb"\ud83d\ude00", "😀".encode()])
def test_text_that_only_looks_like_it_is_stored(admin, label):
    assert admin.post("/tokens", content=b'{"label": "%s"}' % label, headers=JSON).status_code == 200


def test_a_nul_in_an_address_is_refused(admin):
    assert refusal(admin.get("/models/a%00"))[0] == refusal(admin.get("/models/a/items?dataset_id=%00"))[0] == 400
