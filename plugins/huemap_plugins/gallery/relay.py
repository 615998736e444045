"""The page's line to the daemon: which requests it may send, and only with ids for photos."""

import functools
import operator
import re
import threading
from typing import Any, TypeVar

import msgspec

from huemap_protocol import Client, HuemapError, requests
from huemap_protocol.parts import whole_and_crop
from huemap_protocol.requests import Reply, Request

Message = TypeVar("Message")

# What a page may ask, and the fields of each that refer to photos.
_PERMITTED: dict[type[Request[Any]], tuple[str, ...]] = {
    requests.Similar: ("like", "unlike"),
    requests.Search: (),
    requests.Facets: (),
    requests.Sketch: (),
    requests.Wall: ("photos",),
    requests.Tiles: ("ids",),
    requests.Describe: ("photo",),
    requests.Photos: ("ids",),
    requests.Folders: (),
    requests.Previews: ("ids",),
    requests.Render: ("id",),
    requests.MapNodes: (),
    requests.NodePhotos: (),
    requests.MapAt: ("photo",),
    requests.Copies: ("photo",),
    requests.Duplicates: (),
    requests.Review: (),
    requests.Spares: (),
    requests.Extras: (),
    requests.Differences: ("first", "second"),
    requests.Unique: (),
    requests.Dismiss: ("original", "copy"),
    requests.DismissGroup: ("photos",),
    requests.Dismissals: (),
    requests.Tag: ("keywords",),
    requests.Untag: ("keywords",),
    requests.ListKeywords: ("photos",),
    requests.Skipped: (),
    requests.Pause: (),
    requests.Resume: (),
    requests.Ping: (),
}
_DECODER = msgspec.json.Decoder(functools.reduce(operator.or_, _PERMITTED))
_ID = re.compile(r"[0-9a-z-]{1,64}")

_thread_state = threading.local()


def ask(request: Request[Reply], start: bool = True) -> Reply:
    """Send the request, after starting the daemon if it is not running and `start` is set."""
    if not hasattr(_thread_state, "clients"):
        _thread_state.clients = {each: _ThreadClient(start=each) for each in (True, False)}
    client: Client = _thread_state.clients[start]
    return client.ask(request)


def decode(body: bytes, decoder: msgspec.json.Decoder[Message]) -> Message:
    try:
        return decoder.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise HuemapError("bad-request", f"malformed request: {error}") from error


def request_from(body: bytes) -> Request[Any]:
    request: Request[Any] = decode(body, _DECODER)
    for field in _PERMITTED[type(request)]:
        value = getattr(request, field)
        for reference in [value] if isinstance(value, str) else value or ():
            checked_id(reference)
    return request


def checked_id(reference: str) -> str:
    """Refuse anything but an id: the daemon would also take a URI, and read any file."""
    if not _ID.fullmatch(whole_and_crop(reference)[0]):
        raise HuemapError("bad-request", "that is not a photo's id")
    return reference


class _ThreadClient(Client):
    """This client closes with its thread, since the server's threads come and go."""

    def __del__(self) -> None:
        self.close()
