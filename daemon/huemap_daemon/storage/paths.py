"""Paths in the daemon are absolute and bytes, and a folder's ends with a slash."""

import os
from collections.abc import Container

from huemap_protocol import HuemapError, path_of, uri_of


def as_folder(path: bytes) -> bytes:
    return path.rstrip(b"/") + b"/"


def split(path: bytes) -> tuple[bytes, bytes]:
    """A file's folder and name."""
    folder, _, name = path.rpartition(b"/")
    return folder + b"/", name


def parent(folder: bytes) -> bytes:
    """The parent of / is empty."""
    return folder[: folder.rfind(b"/", 0, -1) + 1]


def is_inside(folder: bytes, tops: Container[bytes]) -> bool:
    """Return whether the folder, or the file, is one of `tops` or below one."""
    while folder and folder not in tops:
        folder = parent(folder)
    return bool(folder)


def span(folder: bytes) -> tuple[bytes, bytes]:
    """The half-open range of the paths at or below a folder, in byte order."""
    return folder, folder[:-1] + b"0"


def folder_at(uri: str) -> bytes:
    return as_folder(os.path.realpath(os.fsencode(path_of(uri))))


def file_at(uri: str) -> bytes:
    """Links to folders are resolved, as the scan does not follow them; a link to a file is not."""
    folder, name = split(os.fsencode(path_of(uri)))
    return as_folder(os.path.realpath(folder)) + name


def uri_of_folder(folder: bytes) -> str:
    return uri_of(folder.rstrip(b"/") or b"/")


def unreachable(path: bytes, error: OSError) -> HuemapError:
    cause = "no such file" if isinstance(error, FileNotFoundError) else error.strerror or ""
    return HuemapError("not-found", f"cannot read {shown(path)}: {cause.lower()}")


def shown(path: bytes) -> str:
    """Return a path as text for a message."""
    return (path.rstrip(b"/") or b"/").decode(errors="backslashreplace")
