"""The work itself, as it runs in a worker."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from huemap_core import imaging
from huemap_core.imaging import DecodedPhoto, UnreadableError
from huemap_core.imaging.metadata import MAX_SIDECAR_MEGABYTES, read_xmp
from huemap_core.retrieval.copies import read_encoding
from huemap_daemon.indexing.features import FIRST
from huemap_daemon.storage.catalog.work import DecodeResult, PhotoTask, SidecarKeywords, SidecarTask
from huemap_daemon.storage.fingerprint import fingerprint, stat_of
from huemap_daemon.storage.sidecars import names_in

# Just enough for the reader to see that one is over its limit.
_SIDECAR_BYTES = (MAX_SIDECAR_MEGABYTES << 20) + 1


class ChangedError(Exception):
    """The file is no longer the one that the scan found."""


def glimpse(task: PhotoTask) -> DecodeResult:
    with _open_unchanged(task) as file:
        decoded = imaging.read_glimpse(file)
        return DecodeResult(decoded, fingerprint(file) if decoded else b"")


def pixels(task: PhotoTask) -> DecodeResult:
    with _open_unchanged(task) as file:
        return DecodeResult(imaging.read_pixels(file), fingerprint(file), read_encoding(file))


@contextmanager
def _open_unchanged(task: PhotoTask) -> Iterator[BinaryIO]:
    with open(task.path, "rb") as file:
        if stat_of(os.fstat(file.fileno()))[:2] != task.stat[:2]:
            raise ChangedError
        yield file


def outside_file(path: bytes) -> DecodedPhoto:
    with _open_regular(path) as file:
        return imaging.read_pixels(file)


def uploaded(content: bytes) -> DecodedPhoto:
    return imaging.read_pixels(io.BytesIO(content))


def with_records(results: list[DecodeResult]) -> list[DecodeResult]:
    records = iter(FIRST.records_of([each.photo.preview for each in results if each.photo]))
    return [each._replace(record=next(records)) if each.photo else each for each in results]


def rendered(task: tuple[bytes, int | None]) -> bytes:
    path, long_side = task
    with _open_regular(path) as file:
        return imaging.render(file, long_side)


def sidecar_keywords(task: SidecarTask) -> SidecarKeywords:
    keywords: SidecarKeywords = []
    for name in names_in(task.sidecars):
        with open(task.folder + name, "rb") as file:
            try:
                keywords += read_xmp(file.read(_SIDECAR_BYTES)).keywords
            except UnreadableError as error:
                raise UnreadableError(
                    f"its sidecar {name.decode(errors='replace')}: {error}"
                ) from error
    return keywords


def _open_regular(path: bytes) -> BinaryIO:
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise UnreadableError("it is a folder" if os.path.isdir(path) else "not an ordinary file")
    return open(path, "rb")
