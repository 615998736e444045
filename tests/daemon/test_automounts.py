"""A root on an automount. The mount table is a stand-in, as few kernels let a test mount autofs."""

import os
import threading

from harness import eventually, save, scene
from huemap_daemon.config import Config
from huemap_daemon.library import Library
from huemap_daemon.scanning import keeper
from huemap_daemon.scanning.mounts import parse_mounts
from huemap_protocol import make_private


class Automount:
    def __init__(self, point):
        self.trigger = f"1 0 0:1 / {point} rw - autofs systemd-1 rw".encode()
        self.disk = f"2 1 8:1 / {point} rw - xfs none rw".encode()
        self.mounted, self.surveys = False, 0
        self.looks = threading.Semaphore(0)

    def current(self):
        self.looks.release()
        return parse_mounts([self.trigger, self.disk] if self.mounted else [self.trigger], {})

    def let_time_pass(self):
        """Return once the scanner has looked at the table five more times."""
        self.looks = threading.Semaphore(0)
        assert all(self.looks.acquire(timeout=30) for _ in range(5))


def test_an_idle_automount_is_left_asleep_and_scanned_when_it_wakes(home, monkeypatch):
    table, survey = Automount(home.photos), keeper.survey

    def waking(root, mounts):
        table.mounted, table.surveys = True, table.surveys + 1
        return survey(root, mounts)

    monkeypatch.setattr(keeper, "survey", waking)
    monkeypatch.setattr(keeper, "SURVEY_SECONDS", 0.01)
    save(scene(1), home.photos / "a.jpg")
    library = Library(make_private(home.places.cache), on_damage=lambda: None)
    root = os.fsencode(f"{home.photos}/")
    scanner = keeper.Keeper(root, frozenset(), Config(), library, table, lambda _: None)
    eventually(lambda: not scanner.scanning)
    surveys = table.surveys
    for table.mounted in (True, False):
        table.let_time_pass()
        assert (table.surveys, scanner.offline) == (surveys, False)
    table.mounted = True
    eventually(lambda: table.surveys > surveys)
    scanner.stop()
