"""Search for the library's photos inside a screenshot or a mock-up."""

from collections.abc import Callable

from huemap_core import imaging
from huemap_core.arrays import Rows
from huemap_core.retrieval.copies import Probe, Relation, Sample
from huemap_core.retrieval.pages import photos_in_page
from huemap_daemon.copies.comparing import samples_of
from huemap_daemon.query.view import LibraryView
from huemap_daemon.storage.catalog import links


def pictures_in(
    page: bytes, size: tuple[int, int], view: LibraryView, pick: Callable[[Probe, int], Rows]
) -> dict[int, Relation]:
    """Return how each picture that is in the page lies there, by the picture's id."""

    def look_up(probe: Probe, limit: int) -> list[int]:
        return list(view.snapshot.ids[pick(probe, limit)].tolist())

    def samples(pictures: set[int]) -> dict[int, Sample]:
        with view.library.read() as db:
            found = links.samples(db, pictures)
        return samples_of(found)

    return photos_in_page(imaging.open_preview(page), size, look_up, samples)
