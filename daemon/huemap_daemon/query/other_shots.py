"""Leaving other shots and other pages out of the copies that previews have found."""

from collections.abc import Mapping

from huemap_core.imaging import open_preview
from huemap_core.retrieval.copies import Relation, are_other_shots
from huemap_core.retrieval.copies.series import is_frame, series_of
from huemap_core.retrieval.copies.verifying import LEAST_INSIDE
from huemap_core.retrieval.pages import lie_together
from huemap_daemon.copies import comparing
from huemap_daemon.indexing.workers.jobs import Failure
from huemap_daemon.indexing.workers.pool import Pool
from huemap_daemon.query.examples import Example
from huemap_daemon.storage.catalog import links, photo_files, pictures
from huemap_daemon.storage.catalog.photo_files import PhotoFile, shots_of
from huemap_daemon.storage.library import Library


def without_other_shots(
    library: Library,
    workers: Pool,
    example: Example,
    found: Mapping[int, Relation],
) -> dict[int, Relation]:
    """Return those of the relations, which are by picture, that the files do not speak against."""
    path = example.original.path if example.original and not example.whole else None
    known = example.photo.picture if example.photo else 0
    with library.read() as db:
        files = photo_files.of_pictures(db, [*found, known])
        previews = pictures.previews(db, found)
        linked = links.of_picture(db, known)
    own: list[PhotoFile] = files[known]
    series = series_of(own) if is_frame(linked) else set()
    found = {other: each for other, each in found.items() if not series & series_of(files[other])}
    if found and path and not own:
        outside = workers.run_one(comparing.read_photo_file, path)
        own = [] if isinstance(outside, Failure) else [outside]

    def holds_other_print(picture: int) -> bool:
        if not (own and files[picture] and picture in previews):
            return False
        pair = comparing.preferred(own), comparing.preferred(files[picture])
        if not comparing.are_pages(map(open_preview, [example.preview, previews[picture]]), pair):
            return False
        task = comparing.PairTask(*pair, found[picture])
        return workers.run_one(comparing.holds_other_print, task) is True

    shots, kept = shots_of(own), dict[int, Relation]()
    for picture in sorted(found, key=lambda picture: -found[picture].score):
        theirs = shots_of(files[picture])
        # A place in a page shows one shot, and the likeliest has come first.
        rivals = [
            shots_of(files[each]) for each in kept if lie_together(kept[each], found[picture])
        ]
        if not any(
            are_other_shots(each, theirs) for each in (shots, *rivals)
        ) and not holds_other_print(picture):
            kept[picture] = found[picture]
            # An example that names no shot is taken for the one that it is most like, as a whole.
            if not shots and found[picture].shares[0] >= LEAST_INSIDE:
                shots = theirs
    return kept
