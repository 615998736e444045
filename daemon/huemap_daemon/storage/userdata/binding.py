"""Keep the user's entries with their photos, and the catalog's copy of the keywords current."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from huemap_daemon.storage.catalog import connection, keywords, photos
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.userdata import store, tracking
from huemap_daemon.storage.userdata.store import Binding, Identity, Store

_BATCH = 1000
_REVISION_FACT = "user revision"


class Change:
    """A change is one edit of the user's data, in one transaction."""

    def __init__(self, own: Database, others: Mapping[bytes, set[bytes | None]]) -> None:
        self.own = own
        self._others = others

    def bindings_at(self, path: bytes) -> list[int]:
        return [binding.id for binding in self._at(path)]

    def bind(self, photo: Identity) -> int:
        """Return the binding of this very file. One at its path may be lent, or about to leave."""
        for binding in self._at(photo.path):
            is_own = binding.file_id == photo.file_id and not binding.origins
            if is_own and (photo.file_id or binding.fingerprint == photo.fingerprint):
                return binding.id
        return store.create(self.own, photo)

    def _at(self, path: bytes) -> list[Binding]:
        """Return those of the photo that is there now, and not another disk's at that path."""
        found = store.bindings_at(self.own, path)
        return [binding for binding in found if binding.fingerprint not in self._others[path]]


class Binder:
    """The binder keeps the user's entries with their photos as those move and change."""

    def __init__(self, library: Library, user: Store) -> None:
        self._library = library
        self._store = user

    @property
    def problem(self) -> str | None:
        return self._store.problem

    @contextmanager
    def change(self, touched: Collection[bytes]) -> Iterator[Change]:
        """The user's database is committed first: the catalog's copy can always be made again."""
        with self._library.edit() as db:
            self._notice_other_revision(db)
            others = {path: _other_disks_fingerprints(db, path) for path in touched}
            with self._store.open() as own:
                yield Change(own, others)
                revision = store.revision(own)
            self._copy_keywords(db, touched)
            connection.set_fact(db, _REVISION_FACT, revision)

    def follow(self) -> None:
        """Go through the photos that came, went or changed. No scan may be under way."""
        with self._library.read() as db:
            in_step = self._revision() == connection.fact(db, _REVISION_FACT)
            more = not in_step or photos.any_unbound(db)
        while more:
            with self._library.edit() as db:
                self._notice_other_revision(db)
                if self._store.path.exists():
                    self._rebind(db, photos.take_unbound(db, _BATCH))
                else:
                    photos.set_all_unbound(db, False)
                more = photos.any_unbound(db)

    def dismissed(self) -> list[tuple[Photo, Photo]]:
        """The pairs of photos of which the user said that the second is no copy of the first."""
        if not self._store.path.exists():
            return []
        with self._store.open() as own:
            bound = store.dismissals(own)
        with self._library.read() as db:
            found = [[tracking.at_its_path(db, binding) for binding in pair] for pair in bound]
        return [(one, other) for one, other in found if one and other and one.id != other.id]

    def photos_with_data(self) -> set[int]:
        """Return the ids of the photos that hold a keyword or a mark of the user's."""
        if not self._store.path.exists():
            return set()
        with self._store.open() as own:
            bound = store.in_use(own)
        with self._library.read() as db:
            return {photo.id for b in bound if (photo := tracking.at_its_path(db, b))}

    def tagged_by(self, source: str, paths: list[bytes]) -> list[bytes]:
        """Return those of the paths that have a keyword from this source."""
        with self._store.open() as own:
            return [path for path in paths if store.has_source(own, path, source)]

    def note_deleted(self, db: Database, fingerprints: set[bytes]) -> None:
        if not self._store.path.exists():
            return
        with self._store.open() as own:
            bound = [b for known in fingerprints for b in store.bindings(own, None, known)]
        lost = [binding for binding in bound if not photos.at(db, binding.path)]
        with self._store.open() as own:
            for binding in lost:
                store.update(own, binding._replace(gone=True))

    def _revision(self) -> str | None:
        if not self._store.path.exists():
            self._store.problem = None
            return None
        with self._store.open() as own:
            return store.revision(own)

    def _notice_other_revision(self, db: Database) -> None:
        """After a crash between the two commits, a rebuilt cache, or a restored backup."""
        if (revision := self._revision()) != connection.fact(db, _REVISION_FACT):
            keywords.drop_source(db, "user")
            photos.set_all_unbound(db, True)
            connection.set_fact(db, _REVISION_FACT, revision)

    def _rebind(self, db: Database, changed: list[tuple[bytes | None, ...]]) -> None:
        with self._store.open() as own:
            before = {binding for each in changed for binding in store.bindings(own, *each)}
        after = {tracking.updated(db, binding) for binding in before}
        with self._store.open() as own:
            for binding in after - before:
                store.update(own, binding)
        self._copy_keywords(db, {binding.path for binding in before | after})

    def _copy_keywords(self, db: Database, touched: Collection[bytes]) -> None:
        with self._store.open() as own:
            bound = [b for path in touched for b in store.bindings_at(own, path)]
            words = {binding: store.keywords_of(own, [binding.id]) for binding in bound}
        by_photo: dict[int, list[str]] = {p.id: [] for at in touched for p in photos.all_at(db, at)}
        for binding, found in words.items():
            if photo := tracking.at_its_path(db, binding):
                by_photo[photo.id] += found
        for photo_id, found in by_photo.items():
            keywords.replace(db, photo_id, "user", [[word] for word in found])


def _other_disks_fingerprints(db: Database, path: bytes) -> set[bytes | None]:
    fingerprints = [photo.fingerprint for photo in photos.all_at(db, path)]
    return set(fingerprints[1:]) - {None, *fingerprints[:1]}
