"""What every edit of the user's data needs: knowing which very file a path means right now."""

import os
from dataclasses import dataclass

from huemap_daemon.scanning.mounts import mount_of
from huemap_daemon.scanning.names import is_picture
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import photos
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.fingerprint import fingerprint_at, stat_of
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.userdata.binding import Binder
from huemap_daemon.storage.userdata.store import Identity
from huemap_daemon.storage.userdata.tracking import identity_of
from huemap_protocol import HuemapError


@dataclass(frozen=True)
class UserDataEditor:
    """This editor brings the user's data in step with the scans, before it is read or changed."""

    library: Library
    roots: Roots
    binder: Binder

    def catch_up(self, *, after_scan: bool = False) -> None:
        """Bring the user's data to where its photos are, which a scan under way leaves open."""
        if after_scan:
            self.roots.wait_for_scans()
        if not self.roots.scanning:
            self.binder.follow()

    def photo_at(self, path: bytes) -> Photo | None:
        with self.library.read() as db:
            return photos.at(db, path)

    def identify(self, path: bytes) -> Identity:
        """A file that the scan has not reached will do, and so will one on a disk that is away."""
        scanner, photo = self.roots.scanner_of(path), self.photo_at(path)
        seems_away = (photo and not photo.online) or (scanner and scanner.offline)
        if scanner and seems_away and not scanner.stuck and os.path.exists(path):
            # Its disk may be back, with other files at the paths that the catalog knows.
            scanner.rescan()
            self.roots.wait_for_scans()
            photo = self.photo_at(path)
        if photo and not photo.online:
            return identity_of(photo)
        if scanner and scanner.offline:
            return Identity(path, None, None, 0, b"")
        try:
            size, mtime, _ = stat_of(os.stat(path))
        except OSError as error:
            raise paths.unreachable(path, error) from error
        if scanner is None or not is_picture(path) or not os.path.isfile(path):
            cause = "a picture" if scanner else "in a watched folder; `huemap add` adds one"
            raise HuemapError("not-found", f"{paths.shown(path)} is not {cause}")
        file_id = mount_of(self.roots.mounts, path).file_id_at(path)
        if photo and photo.fingerprint and (photo.size, photo.mtime) == (size, mtime):
            return identity_of(photo)._replace(file_id=file_id)
        return Identity(path, fingerprint_at(path), None, mtime, file_id)
