"""Recognise the frames of a series whose files say too little, such as a time-lapse.

Its frames lie in one folder under numbered names, were written alike, and show one unmoving view.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Protocol

from huemap_core.imaging.metadata import Provenance
from huemap_core.retrieval.copies.encoding import EncodingInfo
from huemap_core.retrieval.copies.relation import Change, Relation

# Two files alone could be a photo and a small fix of it, so a frame needs this many neighbours.
NEIGHBOURS = 2
# Nobody keeps this many numbered edits of one photo, so they are frames whatever their light.
LONG_SERIES = 16


class File(Protocol):
    """This is what tells which series a file could belong to."""

    @property
    def path(self) -> bytes: ...
    @property
    def encoding(self) -> EncodingInfo: ...
    @property
    def provenance(self) -> Provenance: ...


def series_of(files: Iterable[File]) -> set[str]:
    """Return a name for each series that one of a picture's files could belong to."""
    return set(map(_name_of_series, files))


def _name_of_series(file: File) -> str:
    folder, _, name = file.path.rpartition(b"/")
    # A camera chooses the quality anew for each frame.
    quality = None if file.provenance.has_maker_note else file.encoding.quality
    return repr((folder, re.sub(rb"\d+", b"0", name), quality))


def could_be_frames(relation: Relation, is_long: bool = False) -> bool:
    is_retouched = not set(relation.changes) <= {Change.PARTIAL}
    return (is_long or not is_retouched) and not relation.is_resized and not relation.is_reframed


def frames_among(relations: Mapping[int, Relation], is_long: bool) -> list[int]:
    """Return which of a picture's matches in its own series are other frames, and not copies."""
    frames = [other for other, each in relations.items() if could_be_frames(each, is_long)]
    return frames if is_long or len(frames) >= NEIGHBOURS else []
