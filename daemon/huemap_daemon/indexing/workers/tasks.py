"""The work itself, as it runs in a worker."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from huemap_core import imaging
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


def with_records(results: list[DecodeResult]) -> list[DecodeResult]:
    records = iter(FIRST.records_of([each.photo.preview for each in results if each.photo]))
    return [each._replace(record=next(records)) if each.photo else each for each in results]
