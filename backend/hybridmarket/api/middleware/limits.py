"""Bounds on what a request may carry, applied before any route parses it."""

import re

from fastapi import HTTPException
from fastapi.concurrency import run_in_threadpool
from fastapi.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hybridmarket.api.auth.admins import optional_admin
from hybridmarket.api.errors import problem
from hybridmarket.settings import MEBIBYTE, Settings

OPEN_BODY_BYTES = MEBIBYTE // 4
"""The most that anyone but an admin may send. A route reads its body before it checks permission."""

# PostgreSQL stores no NUL, and no database stores half a surrogate pair. The first two branches step over
# an escaped backslash and a whole pair.
_ESCAPES = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\u0000|\\ud[89a-f]..)", re.IGNORECASE)
_SUSPECT = re.compile(rb"\\u(?:0000|[dD])")
"""Far quicker to look for, and absent from most bodies."""


class BodyLimits:
    """Stops reading a body at its limit, and refuses text that cannot be stored."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app = app
        self.settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            return await problem(400, "bad_request", "The address holds a NUL character.")(scope, receive, send)
        if scope["type"] == "http":
            receive = _Body(HTTPConnection(scope), receive, self.settings).receive
        return await self.app(scope, receive, send)


class _Body:
    """One request's body, checked as the route reads it."""

    def __init__(self, connection: HTTPConnection, receive: Receive, settings: Settings) -> None:
        self._connection = connection
        self._receive = receive
        self._is_upload = connection.headers.get("content-type", "").lower().startswith("multipart/")
        self._limit = settings.max_upload_bytes if self._is_upload else settings.max_body_bytes
        self._from_admin = False
        self._size = 0
        self._text = bytearray()
        self._is_suspect = False

    async def receive(self) -> Message:
        await self._allow(int(self._connection.headers.get("content-length", 0)))
        message = await self._receive()
        if message["type"] == "http.request":
            self._size += len(message["body"])
            await self._allow(self._size)
            if not self._is_upload:
                # Searching it all at the end would hold up orders. An escape may straddle two parts.
                start = max(len(self._text) - len(r"\u0000"), 0)
                self._text += message["body"]
                self._is_suspect |= bool(_SUSPECT.search(self._text, start))
                if not message["more_body"]:
                    _check_text(self._text, self._is_suspect)
        return message

    async def _allow(self, size: int) -> None:
        # FastAPI lets only an HTTPException out of reading a body.
        if size > self._limit:
            raise HTTPException(413, f"The request is larger than the limit of {self._limit / MEBIBYTE:g} MiB")
        if size > OPEN_BODY_BYTES and not self._from_admin:
            self._from_admin = await run_in_threadpool(optional_admin, self._connection) is not None
            if not self._from_admin:
                raise HTTPException(413, f"Only a signed-in admin may send over {OPEN_BODY_BYTES // 1024} KiB")


def _check_text(body: bytearray, is_suspect: bool) -> None:
    try:
        body.decode()
    except UnicodeDecodeError:
        raise HTTPException(400, "The body is not UTF-8 text") from None
    if b"\0" in body or (is_suspect and any(escape[1] for escape in _ESCAPES.finditer(body))):
        raise HTTPException(400, "The body holds a NUL or half of a surrogate pair, which cannot be stored")
