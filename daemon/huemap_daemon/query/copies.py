"""Search for the copies of one picture: look candidates up, and verify each against it."""

import numpy as np

from huemap_core import imaging
from huemap_core.features.keypoints.dct_signature import is_flat
from huemap_core.retrieval.copies import Probe, Relation, Sample, kind_of_copy
from huemap_daemon.copies.candidates import CopyCandidates
from huemap_daemon.copies.comparing import relations, samples_of
from huemap_daemon.copies.groups import Member
from huemap_daemon.query.examples import Example
from huemap_daemon.query.pages import pictures_in
from huemap_daemon.query.results import photos_of
from huemap_daemon.query.view import LibraryView
from huemap_daemon.storage.catalog import links, pictures
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.userdata.binding import Binder

# However few copies are asked for, this many candidates are verified; and never more than these.
FEWEST_CANDIDATES, MOST_CANDIDATES = 20, 200


def copies_of_still(
    view: LibraryView,
    example: Example,
    page: bytes | None,
    candidates: CopyCandidates,
    limit: int,
) -> dict[int, Relation]:
    """Return the other pictures that are copies of a still, as far as previews can tell.

    `page` is a large preview of an example that may have photos inside it.
    """
    snapshot, size = view.snapshot, (example.width, example.height)
    own = Sample(imaging.open_preview(example.preview), size)
    probe = Probe.of_preview(own.rgb)
    wanted = int(np.clip(limit, FEWEST_CANDIDATES, MOST_CANDIDATES))
    pick = candidates.among(snapshot, view.allowed)
    rows = pick(probe, wanted)
    with view.library.read() as db:
        same = pictures.with_hash(db, pictures.hash_of(example.preview))
        previews = links.samples(db, set(snapshot.ids[rows].tolist()) - {same})
    found = relations(own, samples_of(previews))
    return pictures_in(page, size, view, pick) | found if page else found


def files_of_copies(
    view: LibraryView,
    example: Example,
    found: dict[int, Relation],
    binder: Binder,
    every_file: bool,
) -> list[tuple[Member, list[Photo]]]:
    """Return these pictures' photos and the example's twins, best first, with their companions."""
    snapshot, size = view.snapshot, (example.width, example.height)
    with view.library.read() as db:
        same = pictures.with_hash(db, pictures.hash_of(example.preview))
    if same is not None:
        found = {**found, same: Relation.of_equals(size)}

    own, dismissed = {p.id for p in example.own_photos}, snapshot.cached("marks", binder.dismissed)
    apart = {photo.id for pair in dismissed if own & {p.id for p in pair} for photo in pair}
    rows = snapshot.rows_of(list(found))
    groups = photos_of(view.hiding(apart), rows[view.allowed[rows]])
    if every_file:
        shown = {p.id: p for group in groups for p in group if p.picture == group[0].picture}
        groups = [[photo] for photo in shown.values() if view.admits(photo)]
    copies, is_blank = [], is_flat(imaging.open_preview(example.preview)[..., :3])
    for photo, *companions in filter(None, groups):
        is_identical = photo.picture == same and photo.fingerprint == example.fingerprint
        # A blank picture says too little for an equal preview to make a copy.
        if is_identical or photo.picture != same or not is_blank:
            relation = found[photo.picture].between(size, (photo.width, photo.height))
            has_raw = photo.raw or any(own.raw for own in example.own_photos)
            kind = kind_of_copy(relation, is_identical, has_raw)
            copies.append((Member(photo, kind, relation), companions))
    return sorted(copies, key=lambda copy: (-copy[0].relation.score, copy[0].photo.hash))
