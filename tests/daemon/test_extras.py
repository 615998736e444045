"""The files that can go: nothing is lost when all of them are deleted."""

import itertools
import json
import os
import random
import shutil
from collections import defaultdict
from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageDraw, ImageEnhance

from clips import film
from harness import detailed, eventually, paths, save, scene, xmp
from huemap_daemon.copies.proof import DiskFile, survives_deletion
from huemap_daemon.scanning.mounts import parse_mounts
from huemap_protocol import requests, scope_of, uri_of

DAY = 86_400


def copy(source, target, age_days=None):
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target)
    if age_days is not None:
        os.utime(target, (0, 1.7e9 - age_days * DAY))
    return str(target)


def kept_for(client, **options):
    return {match.path: match.keeper for match in client.extras(**options)}


@pytest.fixture
def original(home):
    return Path(save(scene(1), home.photos / "Album" / "a.jpg"))


def test_a_copy_that_differs_in_any_way_is_no_extra(home, client):
    picture, exif = detailed(0), Image.Exif()
    exif[ExifTags.Base.Make] = "Acme"
    retouched = picture.copy()
    ImageDraw.Draw(retouched).ellipse((600, 300, 606, 306), "grey")
    versions = {
        "camera": (picture, {"quality": 92, "exif": exif}),
        "resaved": (picture, {"quality": 100, "exif": exif}),
        "red eye fixed": (retouched, {"quality": 85}),
        "graded": (ImageEnhance.Color(picture).enhance(1.05), {"quality": 85}),
        "credited": (picture, {"quality": 85, "xmp": xmp("Studio")}),
        "enlarged": (picture.resize((2400, 1800), Image.NEAREST), {}),
        "smaller": (picture.reduce(2), {}),
    }
    for name, (version, options) in versions.items():
        save(version, home.photos / f"{name}.jpg", **options)
    client.index(home.photos)
    assert [len(group.matches) for group in client.duplicates()] == [len(versions)]
    assert kept_for(client) == {}


def test_the_bytes_are_compared_whole_and_now(home, client):
    picture = detailed(0)
    first = save(picture, home.photos / "a.bmp")
    # This pixel lies between the blocks of the fingerprint.
    picture.putpixel((10, 200), (1, 2, 3))
    second = save(picture, home.photos / "b.bmp")
    third = copy(second, home.photos / "b copy.bmp")
    client.index(home.photos)
    assert kept_for(client) == {third: second}
    client.pause()
    shutil.copy(first, second)
    assert third not in kept_for(client)


def test_a_backup_goes_in_whole_sets(home, client, original):
    save(scene(1), original.with_suffix(".dng"), format="JPEG", quality=95)
    for name in ("a.jpg.xmp", "a_01.jpg.xmp"):
        (original.parent / name).write_bytes(xmp(name))
    original.with_suffix(".MOV").write_text("film")
    backup = shutil.copytree(original.parent, home.photos / "Backup")
    bare = copy(original, home.photos / "Chat" / "sent.jpg")
    client.index(home.photos)
    twins = {str(file): str(original.with_name(file.name)) for file in backup.iterdir()}
    assert kept_for(client) == twins | {bare: str(original)}
    listed = home.run("duplicates", "--extras", "--in", backup, "-n", "1", "-0")
    assert sorted(listed.stdout.split("\0")[:-1]) == sorted(twins)
    assert "5 files can go" in listed.stderr

    (backup / "a_01.jpg.xmp").write_bytes(xmp("another edit"))
    assert kept_for(client).keys() == {bare}
    assert kept_for(client, keep_in=home.photos / "Chat") == {}


def test_a_copy_with_a_file_of_its_own_stays(home, client, original):
    hangers = ["b.pp3", "b.jpg.whatever", "B.MOV", "b_01.jpg.xmp", "._b.jpg", "b.pxd/data", "c.pp3"]
    for number, hanger in enumerate(hangers):
        twin = Path(copy(original, home.photos / "Backup" / str(number) / "b.jpg"))
        (twin.parent / hanger).parent.mkdir(exist_ok=True)
        (twin.parent / hanger).write_bytes(xmp(hanger))
    client.index(home.photos)
    # The last file hangs on another name.
    assert kept_for(client, scope=scope_of(home.photos / "Backup")) == {str(twin): str(original)}


def test_a_jpeg_stays_with_its_raw_in_another_folder(home, client, original):
    copy(original, home.photos / "Shoot" / "JPG" / "a.jpg")
    save(scene(1), home.photos / "Shoot" / "RAW" / "a.dng", format="JPEG", quality=95)
    client.index(home.photos)
    assert kept_for(client, scope=scope_of(home.photos / "Shoot")) == {}


def test_takeouts_files_keep_their_json(home, client):
    sidecars = {
        "lake.jpg": "lake.jpg.supplemental-metadata.json",
        "lake(1).jpg": "lake.jpg.supplemental-metadata(1).json",
        f"PXL_{0:028}.jpg": f"PXL_{0:028}.jpg.supplemen.json",
    }
    expected = {}
    for seed, (name, sidecar) in enumerate(sidecars.items()):
        old = save(scene(seed), home.photos / "Old" / name)
        expected[old] = copy(old, home.photos / "Takeout" / name)
        (home.photos / "Takeout" / sidecar).write_text(json.dumps({"description": "Regatta"}))
    client.index(home.photos)
    assert kept_for(client) == expected
    assert kept_for(client, keep_in=home.photos / "Old") == {}


def test_another_programs_files_neither_go_nor_vouch(home, client, original):
    folders = [
        "Photos Library.photoslibrary/originals/A",
        "iPhoto Library/Originals/2009",
        "Old.aplibrary/Masters",
        "Work.cocatalog/Originals",
        "Session/Capture",
        "Shoot",
        "Annex/2020",
    ]
    managed = [copy(original, home.photos / folder / "a.jpg", age_days=100) for folder in folders]
    for marker in ("Session/a.cosessiondb", "Shoot/CaptureOne/a.jpg.cos", "Annex/.git/annex/index"):
        copy(__file__, home.photos / marker)
    client.index(home.photos)
    assert client.everything().keys() == {str(original), *managed}
    assert kept_for(client) == {} == kept_for(client, keep_in=original.parent)


def test_another_programs_derivatives_are_not_indexed(home, client):
    bundle = home.photos / "Photos Library.photoslibrary"
    photo = save(scene(1), bundle / "originals" / "A" / "A1.jpeg")
    save(scene(1).reduce(2), bundle / "resources" / "derivatives" / "A" / "A1_1_105_c.jpeg")
    client.index(home.photos)
    assert list(client.everything()) == [photo]


@pytest.mark.parametrize(
    "link", ["to the copy", "with no suffix", "to its folder", "hard", "as the keeper"]
)
def test_a_link_keeps_what_it_leads_to(home, client, original, tmp_path, link):
    twin = Path(copy(original, home.photos / "Backup" / "a.jpg"))
    client.index(home.photos)
    assert kept_for(client) == {str(twin): str(original)}
    if link == "hard":
        os.link(twin, tmp_path / "elsewhere.jpg")
    elif link == "as the keeper":
        original.symlink_to(original.rename(tmp_path / "elsewhere.jpg"))
    else:
        name = "link.jpg" if link == "to the copy" else "link"
        (home.photos / name).symlink_to(twin.parent if link == "to its folder" else twin)
    assert kept_for(client, scope=scope_of(twin.parent)) == {}


@pytest.mark.parametrize("data", ["keyword", "mark", "file manager's tag"])
def test_a_copy_with_the_users_own_data_stays(home, client, original, data):
    twin = copy(original, home.photos / "Backup" / "a.jpg")
    client.index(home.photos)
    if data == "keyword":
        client.tag("mine", [original, twin])
    elif data == "mark":
        client.ask(requests.Dismiss(uri_of(twin), uri_of(original)))
    else:
        os.setxattr(twin, "user.xdg.tags", b"mine")
    assert kept_for(client, keep_in=original.parent) == {}


def test_no_extra_without_its_keeper_on_the_disk_right_now(home, client, tmp_path):
    original = save(scene(1), tmp_path / "disk" / "a.jpg")
    twin = copy(original, home.photos / "a copy.jpg")
    client.index(home.photos, tmp_path / "disk")
    assert kept_for(client) == {twin: original}
    (tmp_path / "disk").rename(tmp_path / "away")
    assert kept_for(client) == {}
    client.wait()
    assert kept_for(client) == {}
    assert [(match.path, match.offline) for match in client.copies(twin)] == [(original, True)]


def test_the_file_that_a_person_would_keep_is_kept_and_shown(home, client, tmp_path):
    # The first of each pair is to stay, though the second has the shorter or the earlier path.
    pairs = [
        (("2023/Italy holiday/IMG_1.jpg", 900), ("tmp/IMG_1 (copy).jpg", 0)),
        (("Old album/IMG_2.jpg", 900), ("New/IMG_2.jpg", 0)),
        (("Family album/IMG_3.jpg", 0), ("Backup/IMG_3.jpg", 0.5)),
        (("Trip to the sea/IMG_4.jpg", 0), ("Downloads/IMG_4.jpg", 0)),
        (("Trip to the sea/IMG_5.jpg", 0), ("A/IMG_5 - Copy.jpg", 0)),
        (("With its film/IMG_6.jpg", 0), ("A/IMG_6.jpg", 900)),
    ]
    expected = {}
    for seed, pair in enumerate(pairs):
        source = save(scene(seed), tmp_path / "source.jpg")
        stays, goes = (copy(source, home.photos / name, age) for name, age in pair)
        expected[goes] = stays
    client.index(home.photos)
    (home.photos / "With its film" / "IMG_6.mov").touch()
    eventually(lambda: {m.path for m in client.everything().values()} == {*expected.values()})
    assert kept_for(client) == expected
    assert {group.matches[0].path for group in client.duplicates()} == {*expected.values()}


def test_extras_go_on_from_the_middle_of_a_group(home, client):
    files = [save(scene(1), home.photos / f"{number}.jpg") for number in range(5)]
    client.index(home.photos)
    rest = client.ask(requests.Extras(resume=(uri_of(files[0]), 3))).matches
    assert [(match.path, match.keeper) for match in rest] == [(f, files[0]) for f in files[3:]]


def seen(kind, number, mtime, ctime):
    line = f"1 1 0:{number} / /{kind}{number} rw - {kind} source{number} rw"
    (mount,) = parse_mounts([line.encode()], {})
    stat = 100, int(mtime * 1e9), int(ctime * 1e9)
    return DiskFile(b"", mount, (number, random.getrandbits(60)), stat, b"same", 1, frozenset())


THEN, LATER, NOW = 1.5e9 + 0.25, 1.6e9 + 0.5, 1.7e9


@pytest.mark.parametrize(
    ("staying", "going", "are_two"),
    [
        (("xfs", 1, THEN, LATER), ("btrfs", 2, THEN, LATER), True),
        (("nfs4", 1, THEN, LATER), ("nfs4", 1, THEN, LATER), True),
        (("xfs", 1, THEN, THEN), ("nfs4", 2, THEN, LATER), True),
        (("cifs", 1, LATER, LATER), ("xfs", 2, THEN, THEN), True),
        (("nfs4", 1, THEN, LATER), ("nfs4", 2, THEN, LATER), False),
        (("fuse.sshfs", 1, int(THEN), int(THEN)), ("nfs4", 2, THEN, LATER), False),
        (("nfs4", 1, THEN, LATER), ("fuse.sshfs", 2, int(THEN), int(THEN)), False),
        (("fuse.sshfs", 1, THEN, THEN), ("fuse.sshfs", 1, THEN, THEN), False),
        (("fuse.mergerfs", 1, THEN, LATER), ("xfs", 2, THEN, LATER), False),
        (("xfs", 1, THEN, THEN), ("fuse.mergerfs", 2, LATER, LATER), False),
        (("cifs", 1, THEN + 3600, THEN + 3600), ("nfs4", 2, THEN, LATER), False),
        (("cifs", 1, THEN, THEN), ("nfs4", 2, NOW - 5, NOW - 5), False),
    ],
)
def test_one_file_seen_through_two_mounts_is_not_two(staying, going, are_two):
    assert survives_deletion(seen(*staying), seen(*going), int(NOW * 1e9)) == are_two


class RandomLibrary:
    """Sets on few names and contents, so that they are twins, subsets and near misses."""

    FOLDERS = ("a", "a/inner", "b", "b/Backup", "c")
    HANGERS = ("{}.xmp", "{}.jpg.xmp", "{}_01.jpg.xmp", "{}.MOV", "{}.jpg.json", "{}.dng")

    def __init__(self, top, dice):
        self.top, self.dice, self.hanging, self.links = top, dice, defaultdict(list), []
        for folder, stem in itertools.product(self.FOLDERS, "pqrst"):
            if dice.random() < 0.8:
                self._add_set(top / folder, stem)
        files = sorted(top.rglob("*.*"))
        for number in range(dice.randrange(4)):
            self.links.append(top / dice.choice(self.FOLDERS) / f"link{number}.jpg")
            dice.choice([os.symlink, os.link])(dice.choice(files), self.links[-1])

    def _add_set(self, folder, stem):
        picture = scene(self.dice.randrange(3), size=(96, 64))
        photo = Path(save(picture, folder / f"{stem}.jpg", quality=self.dice.choice([90, 90, 80])))
        self.hanging[photo] = [photo]
        for pattern in self.dice.sample(self.HANGERS, self.dice.choice([0, 0, 1, 1, 2])):
            file = folder / pattern.format(stem)
            if file.suffix == ".dng":
                save(picture, file, format="JPEG", quality=95)
            elif file.suffix == ".MOV" and self.dice.random() < 0.8:
                film([picture] * self.dice.choice([2, 2, 70]), file)
            else:
                file.write_bytes(xmp(self.dice.choice("xxy")))
            self.hanging[photo].append(file)

    def contents_of_sets(self):
        present = ([file for file in files if file.exists()] for files in self.hanging.values())
        return [frozenset(file.read_bytes() for file in files) for files in present]


@pytest.mark.parametrize("seed", range(int(os.environ.get("HUEMAP_TEST_HISTORIES", 6))))
def test_deleting_every_extra_loses_nothing(home, client, seed):
    dice = random.Random(seed)
    library = RandomLibrary(home.photos, dice)
    folders = [home.photos / name for name in library.FOLDERS]
    client.index(home.photos, *dice.sample(folders, 2))
    tagged = dice.sample(sorted(library.hanging), 2)
    client.tag("mine", tagged)
    before, deleted = library.contents_of_sets(), 0
    for within, keep_in in [*(dice.sample([None, *folders], 2) for _ in range(3)), (None, None)]:
        extras = client.extras(scope=within and scope_of(within), keep_in=keep_in)
        going = set(map(Path, paths(extras)))
        for match in extras:
            assert Path(match.path).is_relative_to(within or home.photos)
            assert not keep_in or not Path(match.path).is_relative_to(keep_in)
            assert Path(match.keeper).is_relative_to(keep_in or home.photos)
            assert Path(match.keeper) not in going and not os.path.islink(match.keeper)
        for files in library.hanging.values():
            assert going.isdisjoint(files) or going.issuperset(files)
        for file in going:
            file.unlink()
        deleted += len(going)
        after = library.contents_of_sets()
        assert all(any(old <= new for new in after) for old in before)
        assert all(file.exists() for file in (*tagged, *library.links))
        client.wait()
    assert deleted and paths(client.extras()) == []
