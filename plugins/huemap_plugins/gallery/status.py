"""The status that every open tab polls for. The polls also keep the gallery running."""

import time

import msgspec

from huemap_plugins.gallery import desktop
from huemap_plugins.gallery.progress import IndexingProgress, ProgressEstimator
from huemap_protocol import Client, HuemapError, Status, limits, requests, uri_of


class GalleryStatus(msgspec.Struct):
    """This is the daemon's status, with what the page needs to know of its own server."""

    identity: str
    upload_megabytes: int = limits.UPLOAD_MEGABYTES
    status: Status | None = None
    # The reason why there is no status.
    problem: str | None = None
    # The URI of the folder to offer, while there is no root.
    pictures: str | None = None
    # The progress of indexing, while there are photos to index.
    progress: IndexingProgress | None = None


def read_status(identity: str, estimator: ProgressEstimator, is_watched: bool) -> GalleryStatus:
    """Start no daemon, since a tab in the background must not undo `huemap stop`."""
    try:
        with Client(start=False) as client:
            status = client.status()
            if is_watched and status.pending:
                client.ask(requests.Hurry())
    except HuemapError as error:
        return GalleryStatus(identity, problem=error.message)
    folder = None if status.roots else desktop.pictures_folder()
    return GalleryStatus(
        identity,
        status=status,
        pictures=uri_of(folder) if folder else None,
        progress=estimator.estimate(status, time.monotonic()),
    )
