"""The parts that act as time passes. Each is told the time, so that no test waits for it."""

import os

import pytest

from harness import eventually, save, scene
from huemap_daemon.app import housekeeping
from huemap_daemon.app.config import ConfigFile
from huemap_daemon.app.memory import MemoryTrimmer
from huemap_daemon.scanning import scanner
from huemap_daemon.scanning.mounts import parse_mounts
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.scanning.settings import ScanSettings
from huemap_daemon.storage.catalog import photos
from huemap_daemon.storage.userdata.binding import Binder
from huemap_daemon.storage.userdata.store import Store

POLL, RESCAN = 300, 20_000


class MountedAt:
    """A stand-in for the mount table, as few kernels let a test mount NFS or autofs."""

    def __init__(self, point, *kinds):
        self.lines = [f"1 0 0:1 / {point} rw - {kind} source rw".encode() for kind in kinds]
        self.mounted, self.looks = True, 0

    def current(self):
        return parse_mounts(self.lines if self.mounted else self.lines[:1], {})


@pytest.fixture
def scanner_on(home, monkeypatch):
    """Makes a scanner with no thread and no events, whose every look at its root is counted."""
    locate_root = scanner.locate_root

    def waking(root, table):
        table.mounted, table.looks = True, table.looks + 1
        return locate_root(root, table)

    monkeypatch.setattr(scanner, "locate_root", waking)
    monkeypatch.setattr(scanner.Watch, "on_any_event", lambda *_: None)
    library, settings = home.open_library(), ScanSettings((), POLL, RESCAN, 20, "")

    def make(table):
        root = os.fsencode(f"{home.photos}/")
        made = scanner.RootScanner(root, frozenset(), settings, library, table, lambda _: None)
        made.tick(0)
        return made, library

    return make


def count_of(library):
    with library.read() as db:
        return photos.count(db)


@pytest.mark.parametrize(("kind", "interval"), [("nfs4", POLL), ("xfs", RESCAN)])
def test_a_root_is_scanned_again_at_its_interval(home, scanner_on, kind, interval):
    scanning, library = scanner_on(MountedAt(home.photos, kind))
    save(scene(1), home.photos / "a.jpg")
    scanning.tick(interval - 1)
    assert count_of(library) == 0
    scanning.tick(interval + 1)
    assert count_of(library) == 1


@pytest.mark.parametrize("kind", ["nfs4", "xfs"])
def test_an_idle_automount_is_left_asleep_and_scanned_when_it_wakes(home, scanner_on, kind):
    table = MountedAt(home.photos, "autofs", kind)
    scanning, library = scanner_on(table)
    looks = table.looks
    save(scene(1), home.photos / "a.jpg")
    scanning.tick(2)
    table.mounted = False
    for now in (4, 6, 2 * POLL):
        scanning.tick(now)
    assert (table.looks, scanning.offline) == (looks, False)
    table.mounted = True
    scanning.tick(2 * POLL + 2)
    assert count_of(library) == 1


@pytest.mark.parametrize("at_rest", [True, False])
def test_a_vanished_photo_is_kept_for_a_while_and_no_longer(home, at_rest):
    deleted, _ = (save(scene(seed), home.photos / f"{seed}.jpg") for seed in (1, 2))
    home.configure(f'roots = ["{home.photos}"]')
    library = home.open_library()
    roots = Roots(ConfigFile(home.places.config_file), library, lambda _: None)
    eventually(lambda: count_of(library) == 2)
    os.remove(deleted)
    roots.rescan()
    roots.wait_for_scans()
    roots.scanners[0].stop()
    # With no workers the other photo stays unread, so the library is at rest only if paused.
    binder = Binder(library, Store(home.places.data))
    housekeeper = housekeeping.Housekeeper(library, roots, binder, lambda: at_rest, now=0)
    grace = housekeeping.GRACE_SECONDS if at_rest else housekeeping.LONGEST_GRACE_SECONDS
    for now in (0, 1, grace - 1):
        housekeeper.tick(now)
    assert count_of(library) == 2
    housekeeper.tick(grace + 2)
    assert count_of(library) == 1


def test_memory_is_trimmed_once_after_work_and_when_a_cached_value_expires(home):
    library = home.open_library()
    trimmer = MemoryTrimmer(library, now=0, used=0)
    ticks = [(2, 1.0), (4, 2.0), (6, 2.0), (8, 2.0)]
    assert [trimmer.tick(now, used) for now, used in ticks] == [False, False, True, False]
    library.snapshot.cached("key", list)
    assert trimmer.tick(float("inf"), 2.0)
    assert library.snapshot.cached("key", dict) == {}
