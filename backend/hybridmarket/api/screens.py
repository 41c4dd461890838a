"""Serves the built frontend: its files by name, and its one page at every other address outside the API."""

import gzip
import mimetypes
from functools import lru_cache
from pathlib import Path

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

STATIC = Path(__file__).parents[1] / "static"
_COMPRESSIBLE = {".css", ".html", ".js", ".svg"}


async def screens(scope: Scope, receive: Receive, send: Send) -> None:
    """What the router falls back on when no route matches."""
    if scope["type"] == "websocket":
        return await WebSocketClose()(scope, receive, send)
    if scope["method"] not in ("GET", "HEAD") or scope["path"].startswith("/api/"):
        raise HTTPException(404)
    response = await run_in_threadpool(_respond, Request(scope))
    return await response(scope, receive, send)


def _respond(request: Request) -> Response:
    name = request.scope["path"].removeprefix("/")
    is_asset = name.startswith("assets/")
    # Looking the name up among the real files, rather than joining it to a path, leaves no way out of them.
    files = {file.relative_to(STATIC).as_posix(): file for file in STATIC.rglob("*.*")}
    if "index.html" not in files:
        return Response("The screens are not built: run `make screens`.", 503, media_type="text/plain")
    if is_asset and name not in files:
        raise HTTPException(404)
    file = files.get(name, files["index.html"])

    # An asset's name holds the hash of its content, so it never changes.
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable" if is_asset else "no-cache",
        "Vary": "Accept-Encoding",
    }
    content = file.read_bytes()
    if file.suffix in _COMPRESSIBLE and "gzip" in request.headers.get("accept-encoding", ""):
        content, headers["Content-Encoding"] = _compressed(content), "gzip"
    # Windows' registry often calls scripts plain text, which browsers refuse to run.
    media_type = "text/javascript" if file.suffix == ".js" else mimetypes.guess_type(file)[0]
    return Response(content, headers=headers, media_type=media_type)


@lru_cache(maxsize=256)
def _compressed(content: bytes) -> bytes:
    return gzip.compress(content)
