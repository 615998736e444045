"""Paths travel as percent-encoded `file://` URIs, so that every file name survives JSON."""

import os
from urllib.parse import quote_from_bytes, unquote_to_bytes

from huemap_protocol.errors import HuemapError

AnyPath = str | bytes | os.PathLike[str] | os.PathLike[bytes]

FILE_SCHEME = "file://"


def uri_of(path: AnyPath) -> str:
    absolute = os.fsencode(path)
    if not absolute:
        raise HuemapError("bad-request", "the path is empty")
    if not os.path.isabs(absolute):
        # Not abspath: it folds "link/.." to another place than the one the system opens.
        absolute = os.path.join(os.getcwdb(), absolute)
    return FILE_SCHEME + quote_from_bytes(absolute)


def path_of(uri: str) -> str:
    """The path, with bytes that are not text held as `os.fsdecode` holds them."""
    path = unquote_to_bytes(uri.removeprefix(FILE_SCHEME))
    if not uri.startswith(FILE_SCHEME + "/") or b"\0" in path:
        raise HuemapError("bad-request", f"not a file:/// URI: {uri[:200]!r}")
    return os.fsdecode(path)
