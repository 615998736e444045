"""What a comparison has found, until it is written to the catalog."""

from dataclasses import dataclass, field
from typing import NamedTuple

from huemap_daemon.storage.catalog import files, folders
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.fingerprint import Stat


class Arrival(NamedTuple):
    """An arrival is a file that is new, or not as the catalog has it."""

    folder: bytes
    volume: str
    name: bytes
    stat: Stat
    file_id: bytes
    belongings: files.Belongings
    # The photo whose content this is, if it came by a move.
    twin: int | None = None


@dataclass
class Changes:
    """These changes are written in one transaction."""

    arrivals: list[Arrival] = field(default_factory=list)
    vanished: list[int] = field(default_factory=list)
    overwritten: list[int] = field(default_factory=list)
    resumed: list[int] = field(default_factory=list)
    belongings: list[tuple[int, files.Belongings]] = field(default_factory=list)
    # For the photos of a catalog from before files had ids.
    file_ids: list[tuple[int, bytes]] = field(default_factory=list)
    online_folders: list[int] = field(default_factory=list)
    offline_folders: list[int] = field(default_factory=list)
    # Each with the digest and length of a listing that showed no change.
    unchanged_folders: list[tuple[int, int, int]] = field(default_factory=list)

    def __len__(self) -> int:
        return sum(map(len, vars(self).values()))

    def write(self, db: Database) -> list[int]:
        """Returns the photos that are to be read, the most recently changed last."""
        for folder_id, digest, count in self.unchanged_folders:
            folders.set_digest(db, folder_id, digest, count)
        folders.set_online(db, self.online_folders, True)
        folders.set_online(db, self.offline_folders, False)
        for photo in self.overwritten:
            files.keep_old_content(db, photo)
        files.vanish(db, self.vanished)
        files.resume(db, self.resumed)
        for photo, belongings in self.belongings:
            files.set_belongings(db, photo, belongings)
        files.set_file_ids(db, self.file_ids)
        places = {(arrival.folder, arrival.volume) for arrival in self.arrivals}
        folder_ids = {place: folders.ensure(db, *place) for place in sorted(places)}
        unread, inheritors = [], []
        for folder, volume, name, stat, file_id, belongings, twin in self.arrivals:
            photo = files.arrive(db, folder_ids[folder, volume], name, stat, file_id)
            files.set_belongings(db, photo, belongings)
            if twin is None:
                unread.append((stat[2], photo))
            else:
                files.inherit(db, photo, twin)
                files.drop_replaced(db, photo)
                inheritors.append(photo)
        # This deletes vanished photos, so it waits until all have inherited from them.
        for photo in inheritors:
            files.complete_move(db, photo)
        return [photo for _, photo in sorted(unread)]
