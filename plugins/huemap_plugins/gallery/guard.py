"""Keeping other sites out: the secret, Host and Origin coming in, and strict headers going out."""

import secrets
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from huemap_plugins.gallery.launch import HOST, ServerRecord

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
        "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    # No picture stays in the browser's cache once its folder is removed.
    "cache-control": "no-store",
}
# "none" is the user's own doing: a typed address, a bookmark, or a command.
_OWN_SITES = ("same-origin", "none")
_REFUSAL = "This is not the gallery's address. `huemap browse` opens it.\n"


class AccessGuard:
    """This passes on the requests of the gallery's own pages, and notes when the last ended."""

    def __init__(self, app: ASGIApp, record: ServerRecord) -> None:
        self._app = app
        self._host = f"{HOST}:{record.port}"
        self._prefix = f"/{record.secret}"
        self._open_requests = 0
        self._last_use = time.monotonic()

    def idle_seconds(self) -> float:
        return 0.0 if self._open_requests else time.monotonic() - self._last_use

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if not self._admits(scope):
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send_with_headers)
            return
        self._open_requests += 1
        try:
            await self._app({**scope, "root_path": self._prefix}, receive, send_with_headers)
        finally:
            self._last_use = time.monotonic()
            self._open_requests -= 1

    def _admits(self, scope: Scope) -> bool:
        headers, expected = Headers(scope=scope), f"{self._prefix}/".encode()
        own_origin = f"http://{self._host}"
        return (
            secrets.compare_digest(scope["raw_path"][: len(expected)], expected)
            and headers.getlist("host") == [self._host]
            and headers.get("origin", own_origin) == own_origin
            and headers.get("sec-fetch-site", "none") in _OWN_SITES
        )
