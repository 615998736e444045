"""The page's line to the daemon: which requests it may send, and only with ids for photos."""

import functools
import operator
import re
import threading
from typing import Any

import msgspec

from huemap_protocol import Client, HuemapError, requests
from huemap_protocol.requests import Reply, Request

# What a page may ask, and the fields of each that refer to photos.
_PERMITTED: dict[type[Request[Any]], tuple[str, ...]] = {
    requests.Similar: ("like", "unlike"),
    requests.Search: (),
    requests.Describe: ("photo",),
    requests.Previews: ("ids",),
    requests.Render: ("id",),
    requests.MapNodes: (),
    requests.NodePhotos: (),
    requests.MapAt: ("photo",),
    requests.Copies: ("photo",),
    requests.Duplicates: (),
    requests.Dismiss: ("original", "copy"),
    requests.Skipped: (),
    requests.Pause: (),
    requests.Resume: (),
    requests.Ping: (),
}
_DECODER = msgspec.json.Decoder(functools.reduce(operator.or_, _PERMITTED))
_ID = re.compile(r"[0-9a-z-]{1,64}")

_of_thread = threading.local()


def ask(request: Request[Reply]) -> Reply:
    if not hasattr(_of_thread, "client"):
        _of_thread.client = _ThreadClient()
    client: Client = _of_thread.client
    return client.ask(request)


def request_from(body: bytes) -> Request[Any]:
    try:
        request: Request[Any] = _DECODER.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise HuemapError("bad-request", f"malformed request: {error}") from error
    for field in _PERMITTED[type(request)]:
        value = getattr(request, field)
        for reference in [value] if isinstance(value, str) else value:
            checked_id(reference)
    return request


def checked_id(reference: str) -> str:
    """The daemon would also take a file's URI, and read any file."""
    if not _ID.fullmatch(reference):
        raise HuemapError("bad-request", "that is not a photo's id")
    return reference


class _ThreadClient(Client):
    """The server's threads come and go."""

    def __del__(self) -> None:
        self.close()
