"""Recognise the frames of a series whose files say too little, such as a time-lapse.

Its frames lie in one folder under numbered names, were written alike, and show one unmoving view.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Protocol

from huemap_core.imaging.metadata import Provenance
from huemap_core.retrieval.copies.encoding import EncodingInfo
from huemap_core.retrieval.copies.geometry import Sample
from huemap_core.retrieval.copies.relation import Change, Relation
from huemap_core.retrieval.copies.verifying import verify

# Two files alone could be a photo and a small fix of it, so a frame needs this many neighbours.
NEIGHBOURS = 2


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


def could_be_frames(relation: Relation) -> bool:
    is_retouched = not set(relation.changes) <= {Change.PARTIAL}
    return not (is_retouched or relation.is_resized or relation.is_reframed)


def is_frame(links: Mapping[int, Relation]) -> bool:
    """Return whether a picture's stored links show it to be a frame of a series."""
    return any(link.are_frames for link in links.values())


def verify_in_series(picture: Sample, others: Mapping[int, Sample]) -> dict[int, Relation]:
    """Verify the candidates of a picture's own series, but stop once it proves to be a frame."""
    found = {}
    for other, sample in others.items():
        if relation := verify(picture, [sample])[0]:
            found[other] = relation
        frames = [each for each in found if could_be_frames(found[each])]
        if len(frames) >= NEIGHBOURS:
            return {frame: found[frame]._replace(are_frames=True) for frame in frames}
    return found
