"""One thread a root, so that a root that hangs holds up no other."""

import logging
import threading
import time
from collections.abc import Callable, Iterable

from huemap_daemon import paths
from huemap_daemon.config import Config
from huemap_daemon.library import Library
from huemap_daemon.scanning.changes import Changes
from huemap_daemon.scanning.comparison import Comparison, Territory
from huemap_daemon.scanning.hints import Hints
from huemap_daemon.scanning.mounts import MountTable, mounts_of_tree
from huemap_daemon.scanning.names import NO_MEDIA, Ignored
from huemap_daemon.scanning.site import Site, claim, survey
from huemap_daemon.scanning.watch import Watch
from huemap_protocol import HuemapError

SURVEY_SECONDS = 2.0
# The events of one save or move come in a flurry.
SETTLE_SECONDS = 0.03

log = logging.getLogger(__name__)


class _DisturbedError(Exception):
    """The ground moved during a comparison, so what it saw proves nothing."""


class Keeper:
    def __init__(
        self,
        root: bytes,
        inner_roots: frozenset[bytes],
        config: Config,
        library: Library,
        mounts: MountTable,
        on_arrivals: Callable[[Iterable[int]], None],
    ) -> None:
        self.root = root
        self._territory = Territory(root, Ignored(config.ignore), inner_roots)
        self._config = config
        self._library = library
        self._mounts = mounts
        self._on_arrivals = on_arrivals
        self._wake = threading.Condition()
        self._hints = Hints({root})
        self._comparing = self._stopped = False
        self._site: Site | None = None
        self._watch: Watch | None = None
        # An automount has expired since the site was surveyed, which ended the watch.
        self._asleep = False
        self._scanned_at = time.monotonic()
        self._failures: dict[bytes, str] = {}
        self._absence: str | None = None
        # Why the last attempt at a scan came to nothing.
        self.fault: str | None = None
        self._pulse = (0.0, time.monotonic())
        thread = threading.Thread(target=self._keep, name="keeper", daemon=True)
        thread.start()
        self._clock = time.pthread_getcpuclockid(thread.ident or 0)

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
        return self._absence is not None

    @property
    def site(self) -> Site | None:
        return self._site

    @property
    def polled(self) -> str | None:
        if self._site is None or self._watch is None:
            return None
        remote = next((mount for mount in self._site.mounts if mount.remote), None)
        return f"{remote.kind} mounts do not report changes" if remote else self._watch.blind

    @property
    def problem(self) -> str | None:
        if self.stuck:
            return "its disk does not answer"
        if self._absence or not (failures := self._failures):
            return self._absence
        first, more = min(failures), f" (and {len(failures) - 1} more)" * (len(failures) > 1)
        return f"cannot read {paths.shown(first)}: {failures[first]}{more}"

    @property
    def stuck(self) -> bool:
        """A thread that is not blocked uses some processor time, if only to survey its root."""
        with self._wake:
            if self._stopped:
                return False
            used = time.clock_gettime(self._clock)
        if used != self._pulse[0]:
            self._pulse = (used, time.monotonic())
        return time.monotonic() - self._pulse[1] > self._config.file_stall_seconds + SURVEY_SECONDS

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
        _, ignored, inner_roots = self._territory
        while len(path) > len(self.root):
            if path in inner_roots or ignored(*paths.split(path.rstrip(b"/"))):
                return True
            path = paths.parent(path)
        return path != self.root

    def _keep(self) -> None:
        while not self._stopped:
            try:
                self._attend(self._next_hints())
                self.fault = None
            except Exception as error:
                self.rescan()
                if not isinstance(error, _DisturbedError):
                    log.error(
                        "scanning failed: %s", error, exc_info=not isinstance(error, HuemapError)
                    )
                    cause = error if isinstance(error, HuemapError) else repr(error)
                    self.fault = f"cannot scan {paths.shown(self.root)}: {cause}"
                    time.sleep(SURVEY_SECONDS)
                time.sleep(SETTLE_SECONDS)
        if self._watch:
            self._watch.stop()

    def _next_hints(self) -> Hints:
        with self._wake:
            self._comparing = False
            self._wake.wait_for(lambda: self._hints or self._stopped, SURVEY_SECONDS)
            from_events = self._hints and self.root not in self._hints.trees
        if from_events:
            time.sleep(SETTLE_SECONDS)
        with self._wake:
            hints, self._hints = self._hints, Hints()
            self._comparing = bool(hints)
        return hints.reduced()

    def _attend(self, hints: Hints) -> None:
        is_polled = self.offline or (self.polled and not self._asleep)
        interval = self._config.poll_seconds if is_polled else self._config.rescan_seconds
        if time.monotonic() - self._scanned_at > interval:
            hints = Hints({self.root})
        if not hints and self._may_sleep():
            return
        site = survey(self.root, self._mounts)
        if site != self._site or self._asleep or (self.offline and hints):
            self._comparing = True
            self._settle_at(site)
            hints = Hints({self.root})
        if hints:
            self._comparing = True
            self._compare(hints, site)

    def _may_sleep(self) -> bool:
        """A survey every few seconds would keep a server awake, or an automount mounted."""
        if self._site is None:
            return False
        mounts = mounts_of_tree(self._mounts.current(), self.root)
        if mounts == self._site.mounts:
            return not self._asleep and (mounts[0].remote or mounts[0].automatic)
        # A mount that comes or goes calls for a scan, but not an automount that has only expired.
        came, went = set(mounts) - set(self._site.mounts), set(self._site.mounts) - set(mounts)
        self._asleep = all(m.kind == "autofs" for m in came) and all(m.automatic for m in went)
        return self._asleep

    def _settle_at(self, site: Site) -> None:
        if self._watch:
            self._watch.stop()
        self._watch = self._site = None
        self._asleep = False
        self._absence = claim(self._library, self.root, site)
        # A stand-in on the root's own disk is watched too: it is the root once it holds something.
        if site.error is None:
            self._watch = Watch(self.root, self._note)
        self._site = site

    def _compare(self, hints: Hints, site: Site) -> None:
        whole = self.root in hints.trees
        if whole:
            self._scanned_at = time.monotonic()

        def commit(changes: Changes) -> None:
            if survey(self.root, self._mounts) != site:
                raise _DisturbedError
            with self._library.edit() as db:
                if self._stopped:
                    raise _DisturbedError
                unread = changes.write(db)
                self._on_arrivals(() if whole else unread)

        comparison = Comparison(self._library, self._territory, site.mounts, commit)
        if self.offline:
            comparison.mark_offline(self.root)
        else:
            comparison.run(hints)
        earlier = self._failures.items()
        kept = {path: why for path, why in earlier if not paths.is_inside(path, hints.trees)}
        failures = kept | comparison.failures
        if self._failures.keys() - failures.keys():
            # What could not be listed could not be watched either.
            self._site = None
            self.rescan()
        self._failures = failures
