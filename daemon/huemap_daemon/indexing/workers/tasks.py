"""The work itself, as it runs in a worker."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from huemap_core import imaging
from huemap_core.imaging import DecodedPhoto, UnreadableError
from huemap_core.imaging.formats import format_of
from huemap_core.retrieval.copies import read_encoding
from huemap_daemon.indexing.features import FIRST
from huemap_daemon.storage.catalog.work import DecodeResult, PhotoTask
from huemap_daemon.storage.fingerprint import Stat, fingerprint, stat_of


class ChangedError(Exception):
    """The file is no longer the one that the scan found."""


def glimpse(task: PhotoTask) -> DecodeResult:
    with open_unchanged(task.path, task.stat) as file:
        decoded = imaging.read_glimpse(file)
        return (
            DecodeResult(decoded, fingerprint(file), format_of(file))
            if decoded
            else DecodeResult(None)
        )


def pixels(task: PhotoTask) -> DecodeResult:
    with open_unchanged(task.path, task.stat) as file:
        decoded, encoding = imaging.read_pixels(file, task.turn), read_encoding(file)
        return DecodeResult(decoded, fingerprint(file), encoding.format, encoding)


@contextmanager
def open_unchanged(path: bytes, scanned: Stat) -> Iterator[BinaryIO]:
    with open(path, "rb") as file:
        if stat_of(os.fstat(file.fileno()))[:2] != scanned[:2]:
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


def rendered(task: tuple[bytes, int | None, int]) -> bytes:
    path, long_side, turn = task
    with _open_regular(path) as file:
        return imaging.render(file, long_side, turn)


def _open_regular(path: bytes) -> BinaryIO:
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise UnreadableError("it is a folder" if os.path.isdir(path) else "not an ordinary file")
    return open(path, "rb")
