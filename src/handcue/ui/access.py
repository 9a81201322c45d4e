"""Who may talk to the server: its own page and local programs, or whoever holds the token."""

import hmac
import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "handcue_token"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; media-src 'self' blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    # Without these two, another site could show a recording in an <img>, or hold on to this window.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guard:
    """ASGI middleware that checks every HTTP request and WebSocket."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = None if scope["type"] == "lifespan" else self._intercept(HTTPConnection(scope))
        if answer and scope["type"] == "websocket":
            await send({"type": "websocket.close"})  # before the handshake, this is a 403
        else:
            await (answer or self._app)(scope, receive, send_with_headers)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        host, secure = request.headers.get("host", ""), request.scope["scheme"] in ("https", "wss")
        # A site can point its own name at 127.0.0.1. It cannot get the token's cookie that way.
        if not self._token and not _names_loopback(host):
            return _refusal(403, "open this page as localhost or 127.0.0.1")
        own = f"{'https' if secure else 'http'}://{host}"
        opening = request.scope["path"] == "/" and request.scope.get("method") == "GET"
        # Pictures and videos are fetched with no Origin, but browsers still say who asks.
        foreign = request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if request.headers.get("origin", own) != own or (foreign and not opening):
            return _refusal(403, "requests from other sites are refused")
        if not self._token:
            return None
        if opening and self._is_token(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)  # takes the token out of the address bar
            welcome.set_cookie(_COOKIE, self._token, secure=secure, httponly=True)
            return welcome
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._is_token(request.cookies.get(_COOKIE, "")) or self._is_token(bearer):
            return None
        if opening:  # a person reads this one
            return PlainTextResponse("Open the new address that handcue ui printed, with its token.", 401)
        return _refusal(401, "open the address that handcue ui printed, with its token")

    def _is_token(self, given: str) -> bool:
        return hmac.compare_digest(given.encode(), (self._token or "").encode())


def _names_loopback(host: str) -> bool:
    try:
        return "@" not in host and is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False


def _refusal(status: int, why: str) -> Response:
    return JSONResponse({"error": why}, status)
