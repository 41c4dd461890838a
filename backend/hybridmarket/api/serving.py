"""Runs the application under uvicorn."""

import errno
import gc
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, AsyncExitStack, nullcontext, suppress
from types import FrameType

import uvicorn
from fastapi import FastAPI
from fastapi.concurrency import contextmanager_in_threadpool

from hybridmarket.api.socket.wire import Wire
from hybridmarket.errors import Refusal
from hybridmarket.settings import Settings

_BACKLOG = 4096
_HEADER_BYTES = 64 * 1024
_OPEN_FILES = 65_536
# An order gives up the interpreter at each statement. Behind a thread that computes, it waits this long to get it back.
_SWITCH_SECONDS = 0.001


Companion = Callable[[], AbstractContextManager[Callable[[], None]]]
"""Something that runs beside the application. It yields what to do once the server is listening."""


class Server(uvicorn.Server):
    """Runs the application's lifespan itself, because uvicorn would turn a refusal to start into a traceback."""

    def __init__(self, app: FastAPI, companion: Companion | None = None) -> None:
        settings: Settings = app.state.settings
        super().__init__(
            uvicorn.Config(
                app,
                lifespan="off",
                log_config=None,
                access_log=False,  # It would hold visitors' addresses.
                server_header=False,
                forwarded_allow_ips=settings.trusted_proxies,
                http="h11",  # The faster parser, httptools, would hold headers of any size in memory.
                h11_max_incomplete_event_size=_HEADER_BYTES,
                backlog=_BACKLOG,
                timeout_keep_alive=75,  # Longer than a proxy's, so the proxy never reuses a closed connection.
                timeout_graceful_shutdown=5,
                ws=Wire,
                ws_max_size=settings.max_frame_bytes,
                ws_per_message_deflate=False,  # Compressing a small frame costs more than sending it.
            )
        )
        self._app = app
        self._settings = settings
        self._companion = companion or (lambda: nullcontext(lambda: None))
        self._running = AsyncExitStack()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        _allow_many_sockets()
        sys.setswitchinterval(_SWITCH_SECONDS)
        async with AsyncExitStack() as stack:
            listener = stack.enter_context(_bind(self._settings.host, self._settings.port))
            await stack.enter_async_context(self._app.router.lifespan_context(self._app))
            announce = await stack.enter_async_context(contextmanager_in_threadpool(self._companion()))
            await super().startup([listener])
            gc.freeze()  # Orders would wait while each full collection walked all the imported code.
            announce()
            self._running = stack.pop_all()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        async with self._running:
            await super().shutdown(sockets)
        gc.unfreeze()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if not self.started:  # No order has been taken, so Ctrl-C need not wait for the compiler.
            signal.signal(sig, signal.SIG_DFL)
            signal.raise_signal(sig)
        super().handle_exit(sig, frame)


def _bind(host: str, port: int) -> socket.socket:
    """Claim the port before the slow part of starting. Connections are refused until the server is ready."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    if sys.platform != "win32":  # There it would let two servers share a port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise Refusal("port_in_use", f"Port {port} is in use; choose another with --port.") from None
        raise Refusal("cannot_listen", f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    return listener


def _allow_many_sockets() -> None:
    """Shells often start with room for only 256 or 1,024 open files."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else hard
        with suppress(ValueError):  # macOS has a lower ceiling than it reports.
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
