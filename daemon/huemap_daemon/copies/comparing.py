"""The tasks that compare two pictures."""

from collections.abc import Mapping
from typing import NamedTuple

from huemap_core import imaging
from huemap_core.retrieval.copies import Relation, Sample, verify
from huemap_daemon.storage.catalog.links import SizedPreview


class LinkTask(NamedTuple):
    """This task asks which of a picture's candidates are copies of it."""

    id: int
    # Of the picture itself and of its candidates.
    samples: dict[int, SizedPreview]


def relations(picture: SizedPreview, candidates: Mapping[int, SizedPreview]) -> dict[int, Relation]:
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
