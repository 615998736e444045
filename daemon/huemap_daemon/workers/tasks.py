"""The work itself, as it runs in a worker."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from huemap_core import imaging
from huemap_core.imaging import Reading, UnreadableError
from huemap_core.imaging.metadata import MAX_SIDECAR_MEGABYTES, read_xmp
from huemap_core.retrieval.copies import Facts, read_facts
from huemap_core.subject import embed_text
from huemap_daemon import subject
from huemap_daemon.fingerprint import Stat, fingerprint, stat_of
from huemap_daemon.layouts import FIRST_STAGE, compute_records
from huemap_daemon.sidecars import names_in

# Just enough for the reader to see that one is over its limit.
_SIDECAR_BYTES = (MAX_SIDECAR_MEGABYTES << 20) + 1

SidecarKeywords = list[tuple[str, ...]]


class PhotoTask(NamedTuple):
    id: int
    path: bytes
    stat: Stat


class SidecarTask(NamedTuple):
    id: int
    folder: bytes
    sidecars: bytes


class PreviewTask(NamedTuple):
    id: int
    preview: bytes


class Sight(NamedTuple):
    """A photo as one stage saw it. A glimpse of a file with no thumbnail has no reading."""

    reading: Reading | None
    fingerprint: bytes = b""
    # Only the *pixels* stage reads them.
    facts: Facts | None = None
    record: bytes = b""

    @property
    def final(self) -> bool:
        return self.facts is not None


class ChangedError(Exception):
    """The file is no longer the one that the scan found."""


def glimpse(task: PhotoTask) -> Sight:
    with _open_unchanged(task) as file:
        reading = imaging.read_glimpse(file)
        return Sight(reading, fingerprint(file) if reading else b"")


def pixels(task: PhotoTask) -> Sight:
    with _open_unchanged(task) as file:
        return Sight(imaging.read_pixels(file), fingerprint(file), read_facts(file))


@contextmanager
def _open_unchanged(task: PhotoTask) -> Iterator[BinaryIO]:
    with open(task.path, "rb") as file:
        if stat_of(os.fstat(file.fileno()))[:2] != task.stat[:2]:
            raise ChangedError
        yield file


def outside_file(path: bytes) -> Reading:
    with _open_regular(path) as file:
        return imaging.read_pixels(file)


def uploaded(content: bytes) -> Reading:
    return imaging.read_pixels(io.BytesIO(content))


def with_records(sights: list[Sight]) -> list[Sight]:
    previews = [imaging.open_preview(sight.reading.preview) for sight in sights if sight.reading]
    records = iter(compute_records(FIRST_STAGE, previews))
    return [sight._replace(record=next(records)) if sight.reading else sight for sight in sights]


def record_of(stage: str, preview: bytes) -> bytes:
    return compute_records(stage, [imaging.open_preview(preview)])[0]


def record_of_task(stage: str, task: PreviewTask) -> bytes:
    return record_of(stage, task.preview)


def meaning_of(text: str) -> NDArray[np.float32]:
    assert subject.MODEL
    return embed_text(subject.MODEL, text)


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
