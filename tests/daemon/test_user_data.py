"""Keywords and marks stay with the right photo, whatever happens to the files."""

import os
import random
import shutil
from pathlib import Path

import pytest
from PIL import ImageEnhance

from harness import detailed, paths, save, scene
from huemap_protocol import path_of, requests, uri_of


def holders(client):
    """Each file that has keywords, with them."""
    client.wait()
    found = {Path(path): client.keywords([path]) for path in client.everything()}
    return {path: {each.keyword for each in words} for path, words in found.items() if words}


def marks(client):
    pairs = client.ask(requests.Dismissals()).dismissals
    return {(Path(pair.original.path), Path(pair.copy.path)) for pair in pairs}


@pytest.mark.parametrize("daemon", ["running", "stopped", "without its cache"])
@pytest.mark.parametrize("copy", [shutil.copy, shutil.copy2])
def test_a_keyword_moves_with_its_file_when_a_stranger_takes_the_path(home, client, daemon, copy):
    scan = Path(save(scene(1), home.photos / "scan.jpg"))
    other = save(scene(2), home.photos / "other.jpg")
    for twin in ("a/scan.jpg", "z/scan.jpg"):
        (home.photos / twin).parent.mkdir()
        shutil.copy2(scan, home.photos / twin)
    client.index(home.photos)
    client.tag("mine", scan)
    if daemon != "running":
        client.stop()
    if daemon == "without its cache":
        shutil.rmtree(home.places.cache)
    moved = scan.rename(home.photos / "b.jpg")
    copy(other, scan)
    assert holders(client) == {moved: {"mine"}}


def test_a_photo_that_is_moved_over_another_does_not_take_its_keywords(home, client):
    first, second = (Path(save(scene(seed), home.photos / f"{seed}.jpg")) for seed in (1, 2))
    client.index(home.photos)
    client.tag("first", first)
    client.tag("second", second)
    second.rename(first)
    assert holders(client) == {first: {"second"}}


def test_an_edit_that_is_moved_over_its_original_keeps_the_keywords(home, client):
    photo = Path(save(detailed(1), home.photos / "a.jpg"))
    edit = Path(save(ImageEnhance.Brightness(detailed(1)).enhance(1.1), home.photos / "a2.jpg"))
    client.index(home.photos)
    client.tag("mine", photo)
    edit.rename(photo)
    assert holders(client) == {photo: {"mine"}}


@pytest.mark.parametrize("back_as", ["Trip", "Renamed"])
def test_a_mark_holds_when_its_folder_goes_out_and_comes_back(home, client, tmp_path, back_as):
    original = Path(save(scene(1), home.photos / "a.jpg"))
    twin = Path(save(scene(1), home.photos / "Trip" / "a.jpg"))
    client.index(home.photos)
    client.ask(requests.Dismiss(uri_of(original), uri_of(twin)))
    away = twin.parent.rename(tmp_path / "away")
    client.wait()
    client.tag("meanwhile", original)
    twin = away.rename(home.photos / back_as) / "a.jpg"
    assert holders(client) == {original: {"meanwhile"}}
    assert marks(client) == {(original, twin)}
    assert paths(client.extras()) == [] == client.duplicates()


def test_no_two_of_a_dismissed_group_are_copies_until_it_is_undone(home, client):
    files = [save(detailed(1).reduce(n), home.photos / f"{n}.jpg") for n in (1, 2, 3)]
    client.index(home.photos)
    client.ask(requests.DismissGroup([match.id for match in client.duplicates()[0].matches]))
    assert client.duplicates() == [] and len(marks(client)) == 3
    client.ask(requests.DismissGroup(list(map(uri_of, files)), undo=True))
    assert [paths(group.matches) for group in client.duplicates()] == [files]


def test_an_id_follows_its_photo(home, client):
    first, second = (Path(save(scene(seed), home.photos / f"{seed}.jpg")) for seed in (1, 2))
    revision = client.index(home.photos).revision
    ids = [client.describe(photo).id for photo in (first, second)]

    def tracking():
        client.wait()
        return [m and Path(path_of(m.uri)) for m in client.ask(requests.Photos(ids)).photos]

    client.stop()
    third = second.rename(home.photos / "3.jpg")
    first.rename(second)
    save(scene(3), first)
    assert tracking() == [second, third] and client.describe(first).id not in ids
    assert client.status().revision != revision
    save(scene(4), second)
    third.unlink()
    assert tracking() == [second, None]
    client.ask(requests.Tag({ids[0]: ["by id"]}))
    assert holders(client) == {second: {"by id"}}


class History:
    """Random events, beside a plain model: each file is a number that goes wherever it goes."""

    def __init__(self, home, client, seed):
        self.home, self.client, self.dice = home, client, random.Random(seed)
        self.free = [home.photos / folder / f"{n}.jpg" for folder in "abc" for n in range(5)]
        self.file_at, self.keywords, self.marks, self.made = {}, {}, set(), 0
        for seed in range(4):
            self.add(Path(save(scene(seed), self.free_path())))
        client.index(home.photos)

    def add(self, path):
        self.made += 1
        self.file_at[path] = self.made

    def any_path(self):
        return self.dice.choice(sorted(self.file_at))

    def free_path(self):
        path = self.dice.choice([path for path in self.free if path not in self.file_at])
        path.parent.mkdir(exist_ok=True)
        return path

    def tag(self):
        self.client.tag(word := f"word{len(self.keywords)}", path := self.any_path())
        self.keywords[word] = self.file_at[path]

    def mark(self):
        self.client.wait()
        pair = self.dice.sample(sorted(self.file_at), 2)
        self.client.ask(requests.Dismiss(*map(uri_of, pair)))
        files = tuple(self.file_at[path] for path in pair)
        self.marks = self.marks - {files[::-1]} | {files}

    def copy(self, target=None):
        if len(self.file_at) < len(self.free) - 2:
            target = target or self.free_path()
            self.dice.choice([shutil.copy, shutil.copy2])(self.any_path(), target)
            self.add(target)

    def move(self, source=None, target=None):
        source, target = source or self.any_path(), target or self.free_path()
        self.file_at[source.rename(target)] = self.file_at.pop(source)
        return source

    def move_and_refill(self):
        self.copy(self.move())

    def swap(self):
        (one, other), spare = self.dice.sample(sorted(self.file_at), 2), self.free_path()
        for source, target in ((one, spare), (other, one), (spare, other)):
            self.move(source, target)

    def edit(self):
        save(scene(self.dice.randrange(100)), self.any_path())

    def save_by_rename(self):
        # Unless it is seen first, a file that is both renamed and replaced leaves no trace.
        self.client.wait()
        path = self.any_path()
        Path(save(scene(self.dice.randrange(100)), self.home.folder / "draft.jpg")).rename(path)
        self.client.wait()

    def absence(self):
        folder = self.dice.choice([self.any_path().parent, self.home.photos])
        away = folder.rename(self.home.folder / "away")
        self.client.wait()
        self.dice.choice([self.client.status, self.client.stop])()
        away.rename(folder)

    def restart(self):
        self.client.stop()

    def lose_the_cache(self):
        self.client.stop()
        shutil.rmtree(self.home.places.cache, ignore_errors=True)

    def check(self):
        path_of_file = {file: path for path, file in self.file_at.items()}
        expected = {}
        for word, file in self.keywords.items():
            expected.setdefault(path_of_file[file], set()).add(word)
        assert holders(self.client) == expected
        assert marks(self.client) == {(path_of_file[a], path_of_file[b]) for a, b in self.marks}


@pytest.mark.parametrize("seed", range(int(os.environ.get("HUEMAP_TEST_HISTORIES", 4))))
def test_keywords_and_marks_are_where_a_plain_model_has_them(home, client, seed):
    history = History(home, client, seed)
    weights = {
        history.tag: 14,
        history.mark: 4,
        history.copy: 12,
        history.move: 12,
        history.move_and_refill: 8,
        history.swap: 8,
        history.edit: 6,
        history.save_by_rename: 4,
        history.absence: 4,
        history.restart: 2,
        history.lose_the_cache: 1,
        history.check: 10,
    }
    for event in history.dice.choices(list(weights), list(weights.values()), k=70):
        print(event.__name__)
        event()
    history.check()
