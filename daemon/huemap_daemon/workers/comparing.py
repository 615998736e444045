"""The tasks that compare two pictures, or two files."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from huemap_core import imaging
from huemap_core.retrieval.copies import Relation, Sample, is_extra, verify

# An encoded preview, and the full picture's width and height.
Stored = tuple[bytes, tuple[int, int]]

# What editors, phones and exports put beside a photo, and would be orphaned without it.
_ATTACHMENTS = (b".xmp", b".pp3", b".arp", b".dop", b".on1", b".aae", b".mov", b".wav", b".json")
# Two protocols can show one file's times to different precision.
_COARSEST_NANOSECONDS = 100


class LinkTask(NamedTuple):
    id: int
    # Of the picture itself and of its candidates.
    samples: dict[int, Stored]


def relations(picture: Stored, candidates: Mapping[int, Stored]) -> dict[int, Relation]:
    """Those candidates that are copies of the picture."""
    own, *others = (
        Sample(imaging.open_preview(preview), size)
        for preview, size in (picture, *candidates.values())
    )
    found = zip(candidates, verify(own, others), strict=True)
    return {candidate: relation for candidate, relation in found if relation}


def links_of(task: LinkTask) -> dict[int, Relation]:
    others = dict(task.samples)
    own = others.pop(task.id, None)
    return relations(own, others) if own else {}


def can_go(pair: tuple[bytes, bytes]) -> bool:
    """Whether deleting the first file loses nothing while the second stays."""
    path, keeper_path = pair
    with open(path, "rb") as file, open(keeper_path, "rb") as keeper:
        own, kept = os.fstat(file.fileno()), os.fstat(keeper.fileno())
        if any(map(os.path.islink, pair)) or os.path.samestat(own, kept) or _has_attachment(path):
            return False
        # One file can also be seen through two mounts, such as one share by NFS and by SMB.
        if own.st_dev != kept.st_dev and _times(own) == _times(kept):
            return False
        return is_extra(file, keeper)


def _has_attachment(path: bytes) -> bool:
    bases = (path, os.path.splitext(path)[0])
    suffixes = (case for suffix in _ATTACHMENTS for case in (suffix, suffix.upper()))
    return any(os.path.lexists(base + suffix) for suffix in suffixes for base in bases)


def _times(found: os.stat_result) -> list[int]:
    return [time // _COARSEST_NANOSECONDS for time in (found.st_mtime_ns, found.st_ctime_ns)]
