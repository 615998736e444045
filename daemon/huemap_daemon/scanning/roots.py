"""The roots: what the config names, what the catalog holds, and a scanner for each."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from huemap_daemon.scanning.mounts import Mounts, MountTable, mount_of
from huemap_daemon.scanning.names import Ignored
from huemap_daemon.scanning.relocation import follow_volumes
from huemap_daemon.scanning.scanner import RootScanner
from huemap_daemon.scanning.settings import RootsFile
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import counts, examples, folders, photos, roots, work
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.library import Library, StorageError
from huemap_protocol import HuemapError

# Long enough for a disk to spin up.
RESOLVING_SECONDS = 8.0
# A root may leave the config by accident, and its offline photos could not be indexed again.
HIDDEN_DAYS = 14
SCAN_AWAITED_SECONDS = 20.0
_DAY_SECONDS = 86_400
_POLL_SECONDS = 0.01


class Roots:
    """This keeps the config's roots, the catalog's roots and their scanners in agreement."""

    def __init__(
        self,
        config_file: RootsFile,
        library: Library,
        on_arrivals: Callable[[Iterable[int]], None],
    ) -> None:
        self._file = config_file
        self._library = library
        self._on_arrivals = on_arrivals
        self._table = MountTable()
        self._lock = threading.Lock()
        self._applied: tuple[object, ...] = ()
        self._assignments: dict[bytes, object] = {}
        self._scanners: dict[bytes, RootScanner] = {}
        # On a full disk, each later refresh tries again.
        with suppress(StorageError):
            self.refresh()

    @property
    def scanners(self) -> list[RootScanner]:
        return list(self._scanners.values())

    @property
    def scanning(self) -> bool:
        return any(scanner.scanning for scanner in self.scanners)

    @property
    def stuck(self) -> tuple[bytes, ...]:
        """These roots' disks do not answer, so nothing else should ask them."""
        return tuple(scanner.root for scanner in self.scanners if scanner.stuck)

    @property
    def ignored(self) -> Ignored:
        return Ignored(self._file.settings.ignore)

    @property
    def mounts(self) -> Mounts:
        return self._table.current()

    def scanner_of(self, path: bytes) -> RootScanner | None:
        holding = [scanner for scanner in self.scanners if path.startswith(scanner.root)]
        return max(holding, key=lambda scanner: len(scanner.root), default=None)

    def is_current(self) -> bool:
        """Return whether the config and the mounts have been acted on. Raise if that is broken."""
        return self._file.check() and self._applied[:-1] == self._state()

    def require_any(self) -> None:
        if not self.scanners:
            self.refresh()
        if not self.scanners:
            self._file.check()
            raise HuemapError(
                "no-folders", "the library is empty; add a folder with `huemap add DIR`"
            )

    def rescan(self) -> None:
        self.refresh()
        self._file.check()
        for scanner in self.scanners:
            scanner.rescan()

    def wait_for_scans(self) -> None:
        deadline = time.monotonic() + SCAN_AWAITED_SECONDS
        while self.scanning:
            if time.monotonic() > deadline:
                raise HuemapError("unfinished", "a scan is under way; try after `huemap wait`")
            time.sleep(_POLL_SECONDS)

    def refresh(self, now: float | None = None) -> None:
        """Act on a changed config or mount table. `now` is in seconds since 1970."""
        with self._lock:
            self._refresh(now)

    def add(self, wanted: list[bytes]) -> None:
        for folder in wanted:
            self._check_addable(folder)
        with self._lock:
            self._refresh()
            with self._library.read() as db:
                known = roots.paths(db)
            # A root that has followed its disk gives its old name up to what is there now.
            renamed = [known[name] for name in wanted if known.get(name, name) != name]
            self._file.change_roots(
                add=[*self._unwritten(), *renamed, *wanted], drop=lambda _: False
            )
            # Naming a root again accepts the disk that is there now.
            with self._library.edit() as db:
                for folder in wanted:
                    roots.rename_to_path(db, folder)
                    roots.set_identity(db, folder, roots.RootIdentity(None, None))
                for root in set(known.values()) - set(wanted):
                    if counts.any_under(db, root):
                        roots.set_successor(db, root, os.path.commonpath(wanted))
            self._assignments = {
                root: was for root, was in self._assignments.items() if root not in wanted
            }
            self._applied = ()
            self._refresh()

    def remove(self, unwanted: list[bytes]) -> None:
        with self._lock:
            self._refresh()
            self._file.check()
            with self._library.read() as db:
                known = roots.paths(db, hidden_too=True)
            named = set()
            for folder in unwanted:
                # The path as given comes first: resolving it is slow on a dead share.
                found = _naming(known, folder) or _naming(known, _resolved(folder))
                if not found:
                    raise HuemapError("not-found", self._why_not_a_root(_resolved(folder)))
                named |= found
            self._forget(named)

    def drop_moved(self) -> bool:
        """Forget each root whose new place was added. Return False if a scan must end first."""
        with self._lock:
            if self.scanning:
                return False
            with self._library.read() as db:
                if not (successors := roots.successors(db)):
                    return True
                known = roots.paths(db)
                moved = [old for old, new in successors.items() if self._has_moved(db, old, new)]
            if moved and self._file.problem is None:
                self._forget({named for named, path in known.items() if path in moved})
            with self._library.edit() as db:
                if moved:
                    # The user's entries must now find their photos in the new place.
                    photos.set_all_unbound(db, True)
                for old in successors:
                    roots.set_successor(db, old, None)
        return True

    def _has_moved(self, db: Database, old: bytes, new: bytes) -> bool:
        identity, location = (
            roots.identity(db, old),
            old in self._scanners and self._scanners[old].location,
        )
        # The folder of a disk that is unplugged is missing too, and `new` may be its backup.
        if not (location and location.is_missing and location.mounts[0].volume == identity.volume):
            return False
        new = paths.as_folder(new)
        return roots.identity(db, new) == identity or folders.has_all_of(db, new, old)

    def _forget(self, named: set[bytes]) -> None:
        kept = [name for name in self._unwritten() if name not in named]
        self._file.change_roots(kept, named.__contains__)
        with self._library.edit() as db:
            for name in named:
                roots.drop(db, name)
            examples.clear(db)
        self._applied = ()
        self._refresh()

    def _state(self) -> tuple[object, ...]:
        file = self._file
        return file.folders, file.settings, file.problem, file.path.exists(), self.mounts

    def _refresh(self, now: float | None = None) -> None:
        self._file.reload()
        settings, now = self._file.settings, now or time.time()
        state = *self._state(), now // _DAY_SECONDS
        if state == self._applied:
            return
        with self._library.edit() as db:
            # Only a file that is there and sound can say that a root is to be hidden.
            if self._file.problem is None and self._file.path.exists():
                _mirror(db, self._file.folders, now)
                work.retry_if_limits_changed(db, settings.file_limits)
            follow_volumes(db, self.mounts)
            watched = list(dict.fromkeys(roots.paths(db).values()))
            assignments = {root: (_roots_inside(root, watched), settings) for root in watched}
            # Within the edit, so that a scanner on its way out cannot write after the clean-up.
            for root, scanner in self._scanners.items():
                if assignments.get(root) != self._assignments.get(root, ()):
                    scanner.stop()
                    self._assignments.pop(root, None)
            _hide_or_delete_unwatched(db, set(watched))
        self._scanners = {
            root: self._scanners[root]
            if root in self._assignments
            else RootScanner(
                root, inner, settings, self._library, self._table, self._on_arrivals
            ).start()
            for root, (inner, _) in assignments.items()
        }
        self._assignments = dict(assignments)
        self._applied = state

    def _unwritten(self) -> list[bytes]:
        """The roots that a config which has gone missing must get back."""
        with self._library.read() as db:
            return [] if self._file.path.exists() else list(roots.paths(db))

    def _check_addable(self, folder: bytes) -> None:
        try:
            os.scandir(folder).close()
        except OSError as error:
            cause = "no such folder" if isinstance(error, FileNotFoundError) else error.strerror
            raise HuemapError(
                "not-found", f"cannot add {paths.shown(folder)}: {(cause or '').lower()}"
            ) from error
        if _is_fleeting(folder, self._table.current()):
            raise HuemapError(
                "bad-request",
                f"cannot add {paths.shown(folder)}: this path changes at each login; mount the "
                "share at a fixed place (with mount.cifs or in /etc/fstab) and add that",
            )

    def _why_not_a_root(self, folder: bytes) -> str:
        cause = "it is not a watched folder"
        if scanner := self.scanner_of(folder):
            root = paths.shown(scanner.root)
            cause = f"it is part of {root}; list it under `ignore` in {self._file.path}"
        return f"cannot remove {paths.shown(folder)}: {cause}"


def _resolved(folder: bytes) -> bytes:
    """As it is, if its disk does not answer: the caller holds locks that all roots need."""
    found = [folder]
    looking = threading.Thread(target=lambda: found.append(os.path.realpath(folder)), daemon=True)
    looking.start()
    looking.join(RESOLVING_SECONDS)
    return paths.as_folder(found[-1])


def _naming(known: dict[bytes, bytes], folder: bytes) -> set[bytes]:
    return {named for named, path in known.items() if folder in (named, path)}


def _roots_inside(root: bytes, watched: list[bytes]) -> frozenset[bytes]:
    return frozenset(other for other in watched if other != root and other.startswith(root))


def _is_fleeting(folder: bytes, mounts: Mounts) -> bool:
    return mount_of(mounts, folder).kind == "fuse.kio-fuse" or b"/kio-fuse-" in folder


def _mirror(db: Database, named: list[bytes], now: float) -> None:
    shown, known = roots.paths(db), roots.paths(db, hidden_too=True)
    for dropped in shown.keys() - named:
        roots.set_hidden(db, dropped, now)
    for folder in dict.fromkeys(named):
        if folder not in known:
            roots.add(db, folder, _resolved(folder))
        elif folder not in shown:
            roots.set_hidden(db, folder, None)
    roots.drop_hidden(db, before=now - HIDDEN_DAYS * _DAY_SECONDS)


def _hide_or_delete_unwatched(db: Database, watched: set[bytes]) -> None:
    remembered, everything = set(roots.paths(db, hidden_too=True).values()), folders.under(db, b"/")
    shown = {folder.id for folder in everything if paths.is_inside(folder.path, watched)}
    kept = {folder.id for folder in everything if paths.is_inside(folder.path, remembered)}
    folders.set_hidden(db, shown, False)
    folders.set_hidden(db, kept - shown, True)
    folders.delete(db, {folder.id for folder in everything} - kept)
