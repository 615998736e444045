"""Which files and folders the scan looks at."""

import fnmatch
import itertools
import os
import re
from collections.abc import Iterable

from huemap_core.imaging import PICTURE_SUFFIXES, VECTOR_SUFFIXES, VIDEO_SUFFIXES
from huemap_daemon.scanning.managed import holds_only_derivatives

# Hidden files, and the thumbnails, snapshots and bins of NAS boxes, Windows, macOS and Lightroom.
IGNORED = (
    ".*",
    "@eaDir",
    "@__thumb",
    "@Recycle",
    "@Recently-Snapshot",
    "#recycle",
    "#snapshot",
    "$RECYCLE.BIN",
    "RECYCLER",
    "System Volume Information",
    "Network Trash Folder",
    "__MACOSX",
    "lost+found",
    "*.lrdata",
)
# Android and GNOME's indexer pass over a folder that holds one of these, and so does Huemap.
NO_MEDIA = (b".nomedia", b".noimage")
# The kinds of sidecar that are read.
_SIDECAR_SUFFIXES = (b".xmp", b".json")


def is_picture(name: bytes) -> bool:
    return _suffix(name) in PICTURE_SUFFIXES


def is_video(name: bytes) -> bool:
    return _suffix(name) in VIDEO_SUFFIXES


def is_vector(name: bytes) -> bool:
    return _suffix(name) in VECTOR_SUFFIXES


def is_sidecar(name: bytes) -> bool:
    return name.lower().endswith(_SIDECAR_SUFFIXES)


class Ignored:
    """This matches what a scan passes over. A pattern with a slash is for the end of a path."""

    def __init__(self, patterns: Iterable[str]) -> None:
        every = [os.path.expanduser(pattern).rstrip("/") for pattern in (*IGNORED, *patterns)]
        self._names = _matcher(pattern for pattern in every if "/" not in pattern)
        paths = [p if p.startswith("/") else f"*/{p}" for p in every if "/" in p]
        self._paths = _matcher(paths) if paths else None

    def __call__(self, folder: bytes, name: bytes) -> bool:
        return not self.without(folder, [name]) or holds_only_derivatives(folder, name)

    def without(self, folder: bytes, names: Iterable[bytes]) -> list[bytes]:
        kept = itertools.filterfalse(self._names.match, names)
        return [n for n in kept if not self._paths.match(folder + n)] if self._paths else list(kept)


def _suffix(name: bytes) -> bytes:
    return name[name.rfind(b".") :].lower()


def _matcher(patterns: Iterable[str]) -> re.Pattern[bytes]:
    return re.compile(os.fsencode("|".join(map(fnmatch.translate, patterns))), re.IGNORECASE)
