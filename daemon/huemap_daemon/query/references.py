"""How clients refer to a picture: by a photo's id, by a file's URI, or by an outside id."""

import re

from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import photos
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.library import Library
from huemap_protocol import HuemapError
from huemap_protocol.uris import FILE_SCHEME

_PHOTO_ID = re.compile(r"([0-9a-f]{6})-([0-9]{1,15})")
_OUTSIDE_ID = re.compile(r"outside-([0-9a-f]{32})")


def photo_id(library: Library, photo: Photo) -> str:
    """An id names the catalog too, so that after a rebuild it finds nothing, not another photo."""
    return f"{library.identity}-{photo.number}"


def photo_number(library: Library, reference: str) -> int:
    """Return zero, which no photo has, for anything but a photo's id."""
    parts = _PHOTO_ID.fullmatch(reference)
    return int(parts[2]) if parts and parts[1] == library.identity else 0


def photo_with_id(library: Library, reference: str) -> Photo:
    with library.read() as db:
        for photo in photos.with_numbers(db, [photo_number(library, reference)]).values():
            return photo
    raise HuemapError("not-found", "that photo is no longer in the library")


def path_of_reference(library: Library, reference: str) -> bytes:
    is_uri = reference.startswith(FILE_SCHEME)
    return paths.file_at(reference) if is_uri else photo_with_id(library, reference).path


def outside_id(digest: bytes) -> str:
    return f"outside-{digest.hex()}"


def outside_hash(reference: str) -> bytes:
    parts = _OUTSIDE_ID.fullmatch(reference)
    return bytes.fromhex(parts[1]) if parts else b""
