"""Paths in the daemon are absolute and bytes, and a folder's ends with a slash."""

import os
from collections.abc import Container

from huemap_protocol import path_of


def as_folder(path: bytes) -> bytes:
    return path.rstrip(b"/") + b"/"


def split(path: bytes) -> tuple[bytes, bytes]:
    """A file's folder and name."""
    folder, _, name = path.rpartition(b"/")
    return folder + b"/", name


def parent(folder: bytes) -> bytes:
    """Empty for /."""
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


def shown(path: bytes) -> str:
    """For messages."""
    return (path.rstrip(b"/") or b"/").decode(errors="backslashreplace")
