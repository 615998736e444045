"""The copies of an example that is a video."""

from huemap_core.imaging.footage import Footage
from huemap_core.retrieval.copies import Relation
from huemap_daemon.copies import comparing, videos
from huemap_daemon.indexing.workers.jobs import Failure
from huemap_daemon.indexing.workers.pool import Pool
from huemap_daemon.query.examples import Example
from huemap_daemon.storage.catalog import links, pictures
from huemap_daemon.storage.library import Library


def copies_of_video(
    library: Library, workers: Pool, example: Example, footage: Footage
) -> dict[int, Relation]:
    """Return them by picture. Indexing has found those of the library's own videos."""
    with library.read() as db:
        if picture := pictures.with_hash(db, pictures.hash_of(example.preview)):
            return links.of_picture(db, picture)
    path = example.original.path if example.original else None
    if not path or isinstance(file := workers.run_one(comparing.read_photo_file, path), Failure):
        return {}
    with library.read() as db:
        task = videos.task_of_file(db, videos.VideoFile(file, footage))
    found = workers.run_one(videos.links_of_video, task)
    return {} if isinstance(found, Failure) else found.relations
