"""Whether two videos are copies: their lengths agree, and so do their frames at several moments."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import BinaryIO, NamedTuple

import numpy as np

from huemap_core.features.keypoints.dct_signature import is_flat
from huemap_core.imaging import open_preview, video
from huemap_core.imaging.errors import blaming_content
from huemap_core.imaging.footage import Footage
from huemap_core.imaging.orientation import combine_turns
from huemap_core.imaging.picture import preview_size, turned
from huemap_core.imaging.preview import encode_preview
from huemap_core.retrieval.copies.geometry import Sample
from huemap_core.retrieval.copies.relation import Change, Relation
from huemap_core.retrieval.copies.verifying import verify

# Another encoder may add or drop a few frames, and a container may count the sound's padding.
LENGTH_SLACK_SECONDS = 0.3
SHARES = (0.5, 0.9, 0.1, 0.7, 0.3)
# Blank frames agree in any two videos, so at least this many must show something.
FEWEST_SHOWING = 2

# This is the mean difference of two openings or two blank frames, in levels of 255.
_MOST_APART = 16
# A moment lies this far past a tenth of a second, where no usual frame rate has a frame's edge.
_OFF_EDGE_SECONDS = 0.012


class Video(NamedTuple):
    """This is an open video. `turn` is what a sidecar adds."""

    file: BinaryIO
    footage: Footage
    turn: int


def likeliest(own: Footage, others: Mapping[int, Footage], limit: int) -> list[int]:
    """Of videos of the same length, return those that open alike, the most alike first."""
    if not others:
        return []
    openings = np.frombuffer(b"".join(each.opening for each in others.values()), np.uint8)
    ours = np.frombuffer(own.opening, np.uint8).astype(np.int16)
    apart = np.abs(openings.reshape(len(others), -1) - ours).mean(axis=1).tolist()
    off = (abs(each.duration - own.duration) for each in others.values())
    ranked = sorted(zip(apart, off, others, strict=True))
    return [key for distance, _, key in ranked[:limit] if distance <= _MOST_APART]


def relate(first: Video, second: Video) -> Relation | None:
    """Return the second as a copy of the first, by the frame that has changed most."""
    duration = min(first.footage.duration, second.footage.duration)
    moments = [round(share * duration, 1) + _OFF_EDGE_SECONDS for share in SHARES]
    found = []
    for ours, theirs in zip(_samples(first, moments), _samples(second, moments), strict=True):
        if is_flat(ours.rgb) and is_flat(theirs.rgb):
            colours = ours.rgb.mean(axis=(0, 1)), theirs.rgb.mean(axis=(0, 1))
            if np.abs(colours[0] - colours[1]).mean() > _MOST_APART:
                return None
        elif relation := verify(ours, [theirs])[0]:
            found.append(relation)
        else:
            return None
    if len(found) < FEWEST_SHOWING:
        return None
    relation = min(found, key=lambda each: (each.looks_reduced, each.score))
    # Without its sound, a video is more than merely made smaller.
    if relation.looks_reduced and first.footage.has_sound != second.footage.has_sound:
        return relation._replace(changes=(Change.PARTIAL,))
    return relation


def _samples(of: Video, moments: list[float]) -> Iterator[Sample]:
    with blaming_content(), closing(video.frames_at(of.file, moments, preview_size)) as frames:
        for frame in frames:
            picture = replace(frame, orientation=combine_turns(frame.orientation, of.turn))
            preview = encode_preview(picture, preview_size(picture.size))
            yield Sample(open_preview(preview), turned(picture.size, picture.orientation))
