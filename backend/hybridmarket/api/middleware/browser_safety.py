"""What keeps other sites from using a visitor's cookies, framing the screens or running scripts in them."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from hybridmarket.api.errors import problem
from hybridmarket.languages import sentence
from hybridmarket.settings import Settings

_POLICY = (
    "default-src 'self'",
    "img-src 'self' data: blob:",
    "style-src 'self' 'unsafe-inline'",  # The component library writes its theme into a <style>.
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
)


class BrowserSafety:
    """Refuses writes and sockets that come from another site's page, and sets the security headers."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app = app
        self.public_url = settings.public_url
        self.headers = {
            "Cache-Control": "no-store",
            "Content-Security-Policy": "; ".join(_POLICY),
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }
        if settings.secure:
            self.headers["Strict-Transport-Security"] = "max-age=31536000"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] == "websocket":
            return await (self.app if self._own_origin(scope) else WebSocketClose())(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in self.headers.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self.app
        if scope["method"] not in ("GET", "HEAD") and not self._own_origin(scope):
            app = problem(
                403,
                "foreign_origin",
                sentence("This request came from another site's page. Behind a proxy, set the server's public URL."),
            )
        return await app(scope, receive, send_with_headers)

    def _own_origin(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        origin = headers.get("origin")
        # Browsers always send an origin with these requests; other programs hold no visitor's cookies.
        if origin is None or origin == self.public_url:
            return True
        scheme, _, host = origin.partition("://")
        if self.public_url and host == urlsplit(self.public_url).netloc:
            return False  # The public name over the wrong scheme, where a network could forge the page.
        return scheme in ("http", "https") and host == headers.get("host")
