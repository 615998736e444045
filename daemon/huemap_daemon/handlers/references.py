"""The ids by which clients refer to photos, and to pictures from outside the library."""

import re

from huemap_daemon.library import Library

_PHOTO_ID = re.compile(r"([0-9a-f]{6})-([0-9]{1,15})")
_OUTSIDE_ID = re.compile(r"outside-([0-9a-f]{32})")


def photo_id(library: Library, photo: int) -> str:
    """It names the catalog too, so that after a rebuild it finds nothing, not another photo."""
    return f"{library.identity}-{photo}"


def photo_number(library: Library, reference: str) -> int:
    """Zero, which no photo has, for anything but a photo's id."""
    parts = _PHOTO_ID.fullmatch(reference)
    return int(parts[2]) if parts and parts[1] == library.identity else 0


def outside_id(digest: bytes) -> str:
    return f"outside-{digest.hex()}"


def outside_hash(reference: str) -> bytes:
    parts = _OUTSIDE_ID.fullmatch(reference)
    return bytes.fromhex(parts[1]) if parts else b""
