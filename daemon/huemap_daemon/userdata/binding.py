"""Keep the user's entries with their photos, and the catalog's copy of the keywords current."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from huemap_daemon import paths
from huemap_daemon.catalog import files, keywords, photos, storage
from huemap_daemon.catalog.photos import Photo
from huemap_daemon.database import Database
from huemap_daemon.library import Library
from huemap_daemon.userdata import store
from huemap_daemon.userdata.store import Binding, Store

_BATCH = 1000
_REVISION_FACT = "user revision"


class Change(NamedTuple):
    own: Database
    # The paths whose keywords the block has changed.
    touched: set[bytes]


class Binder:
    def __init__(self, library: Library, user: Store, is_away: Callable[[bytes], bool]) -> None:
        self._library = library
        self._store = user
        self._is_away = is_away

    @property
    def problem(self) -> str | None:
        return self._store.problem

    @contextmanager
    def change(self) -> Iterator[Change]:
        """The user's database is committed first: the catalog's copy can always be made again."""
        with self._library.edit() as db:
            self._notice_other_revision(db)
            touched: set[bytes] = set()
            with self._store.open() as own:
                yield Change(own, touched)
                revision = store.revision(own)
            self._copy_keywords(db, touched)
            storage.set_fact(db, _REVISION_FACT, revision)

    def follow(self) -> None:
        """Go through the photos that came, went or changed. No scan may be under way."""
        with self._library.read() as db:
            in_step = self._revision() == storage.fact(db, _REVISION_FACT)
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
            named = store.dismissed_paths(own)
        with self._library.read() as db:
            found = [(photos.at(db, original), photos.at(db, copy)) for original, copy in named]
        return [(original, copy) for original, copy in found if original and copy]

    def note_deleted(self, db: Database, fingerprints: set[bytes]) -> None:
        if not self._store.path.exists():
            return
        with self._store.open() as own:
            bound = [b for known in fingerprints for b in store.bindings(own, None, known)]
        lost = [b for b in bound if not photos.at(db, b.path) and not self._is_away(b.path)]
        with self._store.open() as own:
            for binding in lost:
                store.mark_gone(own, binding.id)

    def _revision(self) -> str | None:
        if not self._store.path.exists():
            self._store.problem = None
            return None
        with self._store.open() as own:
            return store.revision(own)

    def _notice_other_revision(self, db: Database) -> None:
        """After a crash between the two commits, a rebuilt cache, or a restored backup."""
        if (revision := self._revision()) != storage.fact(db, _REVISION_FACT):
            keywords.drop_source(db, "user")
            photos.set_all_unbound(db, True)
            storage.set_fact(db, _REVISION_FACT, revision)

    def _rebind(self, db: Database, changed: list[tuple[bytes | None, bytes | None]]) -> None:
        with self._store.open() as own:
            affected = {binding for each in changed for binding in store.bindings(own, *each)}
        targets = {binding: self._photo_of(db, binding) for binding in affected}
        touched = {binding.path for binding in affected}
        with self._store.open() as own:
            for binding, photo in targets.items():
                if photo is None or photo.fingerprint is None:
                    continue
                touched.add(photo.path)
                now = (photo.path, photo.fingerprint, photo.mtime)
                if binding.gone or now != (binding.path, binding.fingerprint, binding.mtime):
                    store.bind(own, binding.id, *now)
        self._copy_keywords(db, touched)

    def _photo_of(self, db: Database, binding: Binding) -> Photo | None:
        here = photos.at(db, binding.path)
        if binding.fingerprint is None or (here and here.fingerprint == binding.fingerprint):
            return here
        elsewhere = min(
            photos.with_fingerprint(db, binding.fingerprint),
            key=lambda photo: (
                photo.mtime != binding.mtime,
                photo.name != paths.split(binding.path)[1],
                -photo.id,
            ),
            default=None,
        )
        if binding.gone:
            return elsewhere
        if here is None:
            # After the cache is rebuilt, a photo on a disk that is away only seems to be gone.
            unproven = self._is_away(binding.path) and not files.has_vanished(
                db, binding.fingerprint
            )
            return None if unproven else elsewhere
        # Other content at the path is an edit, unless it is too old to be one and ours has moved.
        displaced = binding.mtime != here.mtime < binding.since
        return elsewhere if displaced and elsewhere and elsewhere.mtime == binding.mtime else here

    def _copy_keywords(self, db: Database, touched: Iterable[bytes]) -> None:
        with self._store.open() as own:
            current = {path: store.keywords_at(own, path) for path in touched}
        for path, words in current.items():
            if photo := photos.at(db, path):
                keywords.replace(db, photo.id, "user", [[word] for word in words])
