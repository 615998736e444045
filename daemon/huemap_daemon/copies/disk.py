"""The disk as a proof sees it, through workers: photos' sets, files' facts, and their bytes."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from huemap_daemon.copies import proof
from huemap_daemon.copies.proof import DiskFile
from huemap_daemon.indexing.workers.jobs import Failure
from huemap_daemon.indexing.workers.pool import Pool
from huemap_daemon.scanning.mounts import Mounts, mount_of
from huemap_daemon.scanning.names import is_video
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import photos
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.library import Library


class PhotoSet(NamedTuple):
    """This is a photo's set: the paths of all its files, and those that are photos."""

    paths: list[bytes]
    photos: list[Photo]
    is_managed: bool


class Disk:
    """This reader serves one search, and lists each folder once."""

    def __init__(self, library: Library, mounts: Mounts, workers: Pool) -> None:
        self._library = library
        self._workers = workers
        self._mount_of = cache(lambda folder: mount_of(mounts, folder))
        self._contents_of = cache(lambda folder: workers.run_one(proof.contents_of, folder))

    def set_of(self, photo: Photo) -> PhotoSet | None:
        """A RAW and its JPEG are one set, also where they lie in two folders."""
        files: set[bytes] = set()
        members: list[Photo] = []
        waiting, is_managed = [photo], False
        while waiting:
            if (current := waiting.pop()).path in files:
                continue
            contents = self._contents_of(current.folder)
            if isinstance(contents, Failure) or current.name not in contents.sets:
                return None
            is_managed |= contents.is_managed
            found = [current.folder + name for name in contents.sets.set_of(current.name)]
            files.update(found)
            with self._library.read() as db:
                known = [known for path in found if (known := photos.at(db, path))]
                waiting += photos.partners_of(db, known)
            members += known
        members.sort(key=lambda member: (member.raw or is_video(member.name), member.path))
        return PhotoSet(sorted(files), members, is_managed) if members else None

    def is_managed(self, folder: bytes) -> bool:
        """A folder that cannot be read may be."""
        contents = self._contents_of(folder)
        return isinstance(contents, Failure) or contents.is_managed

    def examine(self, files: Iterable[bytes]) -> dict[bytes, DiskFile]:
        """Return those of the files that are there."""
        located = [(path, self._mount_of(paths.split(path)[0])) for path in files]
        found = self._workers.run_each(proof.examine, located)
        return {file.path: file for _, file in found if not isinstance(file, Failure)}

    def twin_of(self, file: DiskFile, others: Iterable[DiskFile]) -> DiskFile | None:
        """Return the first of the others that holds the very same bytes, read whole, now."""
        for other in proof.lookalikes(file, others):
            if self._workers.run_one(proof.have_same_bytes, (file, other)) is True:
                return other
        return None
