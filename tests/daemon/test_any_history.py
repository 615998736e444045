"""Whatever happens to the files, the index ends up equal to a fresh scan."""

import hashlib
import os
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from harness import save, scene
from huemap_core import imaging
from huemap_protocol import requests


class History:
    """Random events on few names, so that paths and contents are reused in every way."""

    def __init__(self, home, client, seed):
        self.home, self.client, self.root = home, client, home.photos
        self.dice = random.Random(seed)
        self.outside = home.folder / "outside"
        self.outside.mkdir()

    def files(self):
        return sorted(self.root.rglob("*.jpg"))

    def any_file(self):
        return self.dice.choice(self.files() or [self.create()])

    def any_folder(self):
        return self.root.joinpath(*self.dice.choices("abc", k=self.dice.randrange(3)))

    def any_path(self):
        folder = self.any_folder()
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{self.dice.randrange(6)}.jpg"

    def create(self):
        return Path(save(scene(self.dice.randrange(40)), self.any_path()))

    def edit(self):
        save(scene(self.dice.randrange(40)), self.any_file())

    def spoil(self):
        file = self.any_file()
        os.truncate(file, file.stat().st_size // 2)

    def copy(self):
        if (source := self.any_file()) != (target := self.any_path()):
            shutil.copy2(source, target)

    def move(self):
        self.any_file().rename(self.any_path())

    def delete(self):
        self.any_file().unlink()

    def move_folder(self):
        places = [self.any_folder(), self.any_folder(), self.outside / self.dice.choice("xy")]
        source, target = self.dice.sample(places, 2)
        free = target.parent.is_dir() and not target.exists() and not target.is_relative_to(source)
        if free and source != self.root and source.is_dir():
            source.rename(target)

    def delete_folder(self):
        if (folder := self.any_folder()) != self.root:
            shutil.rmtree(folder, ignore_errors=True)

    def unplug(self):
        known = self.check()
        away = self.root.rename(self.home.folder / "away")
        status = self.client.wait()
        assert status.photos == status.offline == known
        self.root = away
        self.dice.choice([self.edit, self.move, self.delete])()
        self.root = away.rename(self.home.photos)

    def restart(self):
        self.client.status()
        self.dice.choice([self.client.stop, self.home.daemon.kill])()

    def check(self):
        expected, unreadable = {}, []
        for path in self.files():
            try:
                with path.open("rb") as file:
                    preview = imaging.read_pixels(file).preview
                expected[str(path)] = hashlib.sha256(preview).hexdigest()[:32]
            except imaging.UnreadableError:
                unreadable.append(str(path))
        status = self.client.wait()
        shown = self.client.everything()
        assert {path: match.picture for path, match in shown.items()} == expected
        assert sorted(file.path for file in self.client.skipped()) == sorted(unreadable)
        assert (status.photos, status.offline) == (len(expected), 0)
        for by in ("colour", "look"):
            self.check_map(by, set(expected.values()))
        return len(expected)

    def check_map(self, by, pictures):
        for level in range(1, self.client.ask(requests.MapNodes(by)).levels + 1):
            placed = Counter()
            for node in self.client.ask(requests.MapNodes(by, level)).nodes:
                listing = requests.NodePhotos(level, node.row, node.column, by, limit=1000)
                here = [match.picture for match in self.client.ask(listing)]
                assert len(here) == node.count
                placed.update(here)
            assert placed == Counter(pictures)


@pytest.mark.parametrize("seed", range(int(os.environ.get("HUEMAP_TEST_HISTORIES", 4))))
def test_the_index_equals_a_fresh_scan(home, client, seed):
    history = History(home, client, seed)
    client.index(home.photos)
    weights = {
        history.create: 25,
        history.edit: 10,
        history.spoil: 3,
        history.copy: 8,
        history.move: 15,
        history.delete: 5,
        history.move_folder: 15,
        history.delete_folder: 3,
        history.unplug: 2,
        history.restart: 2,
        history.check: 12,
    }
    for event in history.dice.choices(list(weights), list(weights.values()), k=120):
        event()
    history.check()
