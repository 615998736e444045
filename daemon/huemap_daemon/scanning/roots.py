"""The roots: what the config names, what the catalog holds, and a keeper for each."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

import msgspec

from huemap_daemon import paths
from huemap_daemon.catalog import examples, folders, photos, roots, tallies, work
from huemap_daemon.config import ConfigFile
from huemap_daemon.database import Database
from huemap_daemon.library import Library, StorageError
from huemap_daemon.scanning.keeper import Keeper
from huemap_daemon.scanning.mounts import Mounts, MountTable, mount_of
from huemap_daemon.scanning.relocation import follow_volumes
from huemap_protocol import HuemapError

# Long enough for a disk to spin up.
RESOLVING_SECONDS = 8.0
# A root may leave the config by accident, and its offline photos could not be indexed again.
HIDDEN_DAYS = 14
_DAY_SECONDS = 86_400


class Roots:
    def __init__(
        self,
        config_file: ConfigFile,
        library: Library,
        on_arrivals: Callable[[Iterable[int]], None],
    ) -> None:
        self._file = config_file
        self._library = library
        self._on_arrivals = on_arrivals
        self._table = MountTable()
        self._lock = threading.Lock()
        self._applied: object = None
        self._briefs: dict[bytes, object] = {}
        self._keepers: dict[bytes, Keeper] = {}
        # On a full disk, each later refresh tries again.
        with suppress(StorageError):
            self.refresh()

    @property
    def keepers(self) -> list[Keeper]:
        return list(self._keepers.values())

    @property
    def scanning(self) -> bool:
        return any(keeper.scanning for keeper in self.keepers)

    @property
    def mounts(self) -> Mounts:
        return self._table.current()

    def keeper_of(self, path: bytes) -> Keeper | None:
        holding = [keeper for keeper in self.keepers if path.startswith(keeper.root)]
        return max(holding, key=lambda keeper: len(keeper.root), default=None)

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
                    roots.set_anchor(db, folder, roots.Anchor(None, None))
                for root in set(known.values()) - set(wanted):
                    if tallies.any_under(db, root):
                        roots.set_successor(db, root, os.path.commonpath(wanted))
            self._briefs = {root: was for root, was in self._briefs.items() if root not in wanted}
            self._applied = None
            self._refresh()

    def remove(self, unwanted: list[bytes]) -> None:
        with self._lock:
            self._refresh()
            self._file.require_sound()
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
        self._library.tidy()

    def drop_moved(self) -> None:
        """Forget each root whose new place has been added. No scan may be under way."""
        with self._lock:
            with self._library.read() as db:
                if not (successors := roots.successors(db)):
                    return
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

    def _has_moved(self, db: Database, old: bytes, new: bytes) -> bool:
        anchor, site = roots.anchor(db, old), old in self._keepers and self._keepers[old].site
        # The folder of a disk that is unplugged is missing too, and `new` may be its backup.
        if not (site and site.is_missing and site.mounts[0].volume == anchor.volume):
            return False
        new = paths.as_folder(new)
        return roots.anchor(db, new) == anchor or folders.has_all_of(db, new, old)

    def _forget(self, named: set[bytes]) -> None:
        kept = [name for name in self._unwritten() if name not in named]
        self._file.change_roots(kept, named.__contains__)
        with self._library.edit() as db:
            for name in named:
                roots.drop(db, name)
            examples.clear(db)
        self._applied = None
        self._refresh()

    def _refresh(self, now: float | None = None) -> None:
        self._file.reload()
        config, mounts, now = self._file.config, self._table.current(), now or time.time()
        state = config, mounts, self._file.problem, self._file.path.exists(), now // _DAY_SECONDS
        if state == self._applied:
            return
        with self._library.edit() as db:
            # Only a file that is there and sound can say that a root is to be hidden.
            if self._file.problem is None and self._file.path.exists():
                _mirror(db, config.folders, now)
                work.retry_if_limits_changed(db, config.limits)
            follow_volumes(db, mounts)
            watched = list(dict.fromkeys(roots.paths(db).values()))
            settings = msgspec.structs.replace(config, roots=())
            briefs = {root: (_roots_inside(root, watched), settings) for root in watched}
            # Within the edit, so that a keeper on its way out cannot write after the clean-up.
            for root, keeper in self._keepers.items():
                if briefs.get(root) != self._briefs.get(root, ()):
                    keeper.stop()
                    self._briefs.pop(root, None)
            _hide_or_delete_unwatched(db, set(watched))
        self._keepers = {
            root: self._keepers[root]
            if root in self._briefs
            else Keeper(root, inner, settings, self._library, self._table, self._on_arrivals)
            for root, (inner, _) in briefs.items()
        }
        self._briefs = dict(briefs)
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
        if keeper := self.keeper_of(folder):
            root = paths.shown(keeper.root)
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
