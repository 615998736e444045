"""One thread a root, so that a root that hangs holds up no other."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from typing import Self

from huemap_daemon.scanning.changes import Changes
from huemap_daemon.scanning.comparison import Comparison, ScanArea
from huemap_daemon.scanning.hints import Hints
from huemap_daemon.scanning.location import RootLocation, check_online, locate_root
from huemap_daemon.scanning.mounts import MountTable, mounts_of_tree
from huemap_daemon.scanning.names import NO_MEDIA, Ignored
from huemap_daemon.scanning.settings import ScanSettings
from huemap_daemon.scanning.unindexed import UnindexedFiles
from huemap_daemon.scanning.watch import Watch
from huemap_daemon.storage import paths
from huemap_daemon.storage.library import Library
from huemap_protocol import HuemapError

CHECK_SECONDS = 2.0
# The events of one save or move come in a flurry.
DEBOUNCE_SECONDS = 0.03

log = logging.getLogger(__name__)


class _RootChangedError(Exception):
    """The root or its mounts changed during a comparison, so what that saw proves nothing."""


class RootScanner:
    """A scanner keeps the catalog true to one root, from its events and from periodic scans."""

    def __init__(
        self,
        root: bytes,
        inner_roots: frozenset[bytes],
        settings: ScanSettings,
        library: Library,
        mounts: MountTable,
        on_arrivals: Callable[[Iterable[int]], None],
    ) -> None:
        self.root = root
        self._area = ScanArea(root, Ignored(settings.ignore), inner_roots)
        self._settings = settings
        self._library = library
        self._mounts = mounts
        self._on_arrivals = on_arrivals
        self._wake = threading.Condition()
        self._hints = Hints({root})
        self._comparing = self._stopped = False
        self._location: RootLocation | None = None
        self._watch: Watch | None = None
        # An automount has expired since the root was last located, which ended the watch.
        self._asleep = False
        self._scanned_at = 0.0
        self._failures: dict[bytes, str] = {}
        self.unindexed = UnindexedFiles()
        self._offline_reason: str | None = None
        # Why the last attempt at a scan came to nothing.
        self.fault: str | None = None
        self._clock = time.CLOCK_THREAD_CPUTIME_ID
        # The thread's processor time, and when that was last seen to change.
        self._progress = (0.0, time.monotonic())

    def start(self) -> Self:
        thread = threading.Thread(target=self._run, name="scanner", daemon=True)
        thread.start()
        self._clock = time.pthread_getcpuclockid(thread.ident or 0)
        return self

    def rescan(self) -> None:
        self._note(self.root, True)

    def stop(self) -> None:
        """From now on it writes nothing, even if it is stuck in a dead disk for a while yet."""
        with self._wake:
            self._stopped = True
            self._wake.notify()

    @property
    def scanning(self) -> bool:
        with self._wake:
            busy = self._comparing or bool(self._hints)
        return busy and not self.stuck

    @property
    def offline(self) -> bool:
        return self._offline_reason is not None

    @property
    def location(self) -> RootLocation | None:
        return self._location

    @property
    def polled(self) -> str | None:
        if self._location is None or self._watch is None:
            return None
        remote = next((mount for mount in self._location.mounts if mount.remote), None)
        return (
            f"{remote.kind} mounts do not report changes"
            if remote
            else self._watch.unreliable_reason
        )

    @property
    def problem(self) -> str | None:
        if self.stuck:
            return "its disk does not answer"
        if self._offline_reason or not (failures := self._failures):
            return self._offline_reason
        first, more = min(failures), f" (and {len(failures) - 1} more)" * (len(failures) > 1)
        return f"cannot read {paths.shown(first)}: {failures[first]}{more}"

    @property
    def stuck(self) -> bool:
        """A thread that is not blocked uses some processor time, if only to check on its root."""
        with self._wake:
            if self._stopped:
                return False
            used = time.clock_gettime(self._clock)
        if used != self._progress[0]:
            self._progress = (used, time.monotonic())
        return time.monotonic() - self._progress[1] > self._settings.stall_seconds + CHECK_SECONDS

    def _note(self, path: bytes, is_folder: bool) -> None:
        folder, name = (paths.as_folder(path), b"") if is_folder else paths.split(path)
        if name in NO_MEDIA:
            name = b""
        if self._is_foreign(folder + name):
            return
        with self._wake:
            if name:
                self._hints.add_file(folder, name)
            else:
                self._hints.trees.add(folder)
            self._wake.notify()

    def _is_foreign(self, path: bytes) -> bool:
        _, ignored, inner_roots = self._area
        while len(path) > len(self.root):
            if path in inner_roots or ignored(*paths.split(path.rstrip(b"/"))):
                return True
            path = paths.parent(path)
        return path != self.root

    def _run(self) -> None:
        while not self._stopped:
            try:
                self._await_hints()
                self.tick(time.monotonic())
                self.fault = None
            except Exception as error:
                self.rescan()
                if not isinstance(error, _RootChangedError):
                    log.error(
                        "scanning failed: %s", error, exc_info=not isinstance(error, HuemapError)
                    )
                    cause = error if isinstance(error, HuemapError) else repr(error)
                    self.fault = f"cannot scan {paths.shown(self.root)}: {cause}"
                    time.sleep(CHECK_SECONDS)
                time.sleep(DEBOUNCE_SECONDS)
        if self._watch:
            self._watch.stop()

    def _await_hints(self) -> None:
        with self._wake:
            self._wake.wait_for(lambda: self._hints or self._stopped, CHECK_SECONDS)
            from_events = self._hints and self.root not in self._hints.trees
        if from_events:
            time.sleep(DEBOUNCE_SECONDS)

    def tick(self, now: float) -> None:
        """Compare with the disk what has been hinted, or the whole root if that is due."""
        with self._wake:
            hints, self._hints = self._hints.reduced(), Hints()
            self._comparing = bool(hints)
        self._scan(hints, now)
        self._comparing = False

    def _scan(self, hints: Hints, now: float) -> None:
        is_polled = self.offline or (self.polled and not self._asleep)
        interval = self._settings.poll_seconds if is_polled else self._settings.rescan_seconds
        if now - self._scanned_at > interval:
            hints = Hints({self.root})
        if not hints and self._may_skip_check():
            return
        location = locate_root(self.root, self._mounts)
        if location != self._location or self._asleep or (self.offline and hints):
            self._comparing = True
            self._watch_at(location)
            hints = Hints({self.root})
        if hints:
            self._comparing = True
            self._compare(hints, location)
        if self.root in hints.trees:
            self._scanned_at = now

    def _may_skip_check(self) -> bool:
        """A look every few seconds would keep a server awake, or an automount mounted."""
        if self._location is None:
            return False
        mounts = mounts_of_tree(self._mounts.current(), self.root)
        if mounts == self._location.mounts:
            return not self._asleep and (mounts[0].remote or mounts[0].automatic)
        # A mount that comes or goes calls for a scan, but not an automount that has only expired.
        came, went = (
            set(mounts) - set(self._location.mounts),
            set(self._location.mounts) - set(mounts),
        )
        self._asleep = all(m.kind == "autofs" for m in came) and all(m.automatic for m in went)
        return self._asleep

    def _watch_at(self, location: RootLocation) -> None:
        if self._watch:
            self._watch.stop()
        self._watch = self._location = None
        self._asleep = False
        self._offline_reason = check_online(self._library, self.root, location)
        # A stand-in on the root's own disk is watched too: it is the root once it holds something.
        if location.error is None:
            self._watch = Watch(self.root, self._note)
        self._location = location

    def _compare(self, hints: Hints, location: RootLocation) -> None:
        whole = self.root in hints.trees

        def commit(changes: Changes) -> None:
            if locate_root(self.root, self._mounts) != location:
                raise _RootChangedError
            with self._library.edit() as db:
                if self._stopped:
                    raise _RootChangedError
                unread = changes.write(db)
                self._on_arrivals(() if whole else unread)

        comparison = Comparison(self._library, self._area, location.mounts, commit)
        if self.offline:
            comparison.mark_offline(self.root)
        else:
            comparison.run(hints)
        self.unindexed.update(hints.trees, comparison.unindexed)
        earlier = self._failures.items()
        kept = {path: why for path, why in earlier if not paths.is_inside(path, hints.trees)}
        failures = kept | comparison.failures
        if self._failures.keys() - failures.keys():
            # What could not be listed could not be watched either.
            self._location = None
            self.rescan()
        self._failures = failures
