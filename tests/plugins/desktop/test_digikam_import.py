"""`huemap digikam import`, on databases with the tables and columns that it reads."""

import json
import shutil
import sqlite3
from contextlib import closing
from urllib.parse import quote

import pytest

from harness import AWKWARD_NAMES, eventually, paths, save, scene
from plugins.desktop.user import contents, script

SCHEMA = """
CREATE TABLE AlbumRoots(id INTEGER PRIMARY KEY, label, identifier, specificPath);
CREATE TABLE Albums(id INTEGER PRIMARY KEY, albumRoot, relativePath);
CREATE TABLE Images(id INTEGER PRIMARY KEY, album, name, status);
CREATE TABLE Tags(id INTEGER PRIMARY KEY, pid, name);
CREATE TABLE ImageTags(imageid, tagid);
CREATE TABLE Settings(keyword, value);
INSERT INTO Settings VALUES ('databaseUUID', hex(randomblob(8)));
INSERT INTO Tags VALUES (1, 0, '_Digikam_Internal_Tags_'), (2, 1, 'Color Label Red'),
    (3, 0, 'Places'), (4, 3, 'Rome'), (5, 0, 'beach'), (6, 0, '-');
"""
INTERNAL, ROME, BEACH, NO_WORD = 2, 4, 5, 6
VISIBLE, TRASHED = 1, 3
MARKER = "5b0e1f0c-7c1d-4b53-9a55-0d2f6a1c3e77"


def database_in(folder, *collections, journal="DELETE"):
    """A collection is (identifier, folder on its volume, [(file, status, tags)])."""
    file = folder / "digikam4.db"
    with closing(sqlite3.connect(file)) as db, db:
        db.executescript(f"PRAGMA journal_mode = {journal}; {SCHEMA}")

        def insert(table, *values):
            marks = ", ".join("?" * len(values))
            return db.execute(f"INSERT INTO {table} VALUES ({marks})", values).lastrowid

        for number, (identifier, on_volume, images) in enumerate(collections):
            root = insert("AlbumRoots", None, f"number {number}", identifier, on_volume)
            for path, status, tags in images:
                album, _, name = path.rpartition("/")
                image = insert(
                    "Images", None, insert("Albums", None, root, f"/{album}"), name, status
                )
                for tag in tags:
                    insert("ImageTags", image, tag)
    return file


def change(database, statements):
    with closing(sqlite3.connect(database)) as db:
        db.executescript(statements)


def mount(home, **uuids):
    """Makes `findmnt` list these folders below the photos as disks."""
    disks = [
        {"target": f"{home.photos}/{name}", "source": "/dev/sdb", "uuid": uuid}
        for name, uuid in uuids.items()
    ]
    mounts = [{"target": "/proc", "source": "proc", "uuid": None}, *disks]
    script(home.folder / "bin/findmnt", f"echo '{json.dumps({'filesystems': mounts})}'")
    home.environment["PATH"] = str(home.folder / "bin")


def keywords(client):
    client.wait()
    return {each.keyword: each.photos for each in client.keywords()}


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_it_takes_the_tags_says_what_it_left_out_and_writes_nothing(home, client, journal):
    folder = home.photos / "a+b & 100% #1?"
    names = [f"album/{name}" for name in AWKWARD_NAMES[:-1]]
    photos = {save(scene(seed), folder / name) for seed, name in enumerate(names)}
    save(scene(50), folder / "top.jpg")
    (folder / "song.mp3").touch()
    images = [(name, VISIBLE, [ROME, INTERNAL]) for name in names]
    images += [("top.jpg", VISIBLE, [BEACH, NO_WORD]), ("top.jpg", TRASHED, [ROME])]
    images += [("song.mp3", VISIBLE, [BEACH]), ("gone.jpg", VISIBLE, [BEACH])]
    collection = (f"volumeid:?path={quote(str(folder), safe='/+')}", "/", images)
    file = database_in(folder, collection, ("volumeid:?uuid=0-0", "/", []), journal=journal)
    before = contents(folder)

    for state in ("Watching", "Already watching"):
        said = home.run("digikam", "import", "--database", file).stdout
        assert f"{state} {folder}: took 10 tags on 10 photos" in said
        assert "Left out 1 missing file" in said and "gone.jpg" in said
        assert "Left out 2 tags" in said and "song.mp3 is not a picture" in said
        assert "collection number 1: its disk is not mounted" in said
        assert keywords(client) == {"Places/Rome": 9, "beach": 1}
    assert set(paths(client.search("rome"))) == photos
    assert contents(folder) == before


def test_it_finds_a_disk_by_its_uuid_and_a_share_by_its_mount_point(home, client):
    for seed, path in enumerate(("disk/DCIM/a.jpg", "share/a.jpg")):
        save(scene(seed), home.photos / path)
    (home.photos / "unmounted").mkdir()
    mount(home, disk="AB-12")
    share = f"networkshareid:?mountpath={home.photos}/unmounted&mountpath={home.photos}/share"
    images = [("a.jpg", VISIBLE, [BEACH])]
    database_in(home.folder, ("volumeid:?uuid=ab-12", "/DCIM", images), (share, "/", images))

    home.run("digikam", "import", "--database", home.folder)
    roots = {root.path for root in client.status().roots}
    assert roots == {f"{home.photos}/disk/DCIM", f"{home.photos}/share"}
    assert keywords(client) == {"beach": 2}


def test_it_finds_a_moved_collection_by_its_marker_unless_there_are_two(home, client):
    moved = home.photos / "new/DCIM"
    save(scene(1), moved / "a.jpg")
    (moved / ".dtrash").mkdir()
    (moved / ".dtrash/digikam.uuid").write_text(MARKER)
    shutil.copytree(home.photos / "new", home.photos / "backup")
    (home.photos / "again").symlink_to("new")
    save(scene(2), home.photos / "another share/a.jpg")
    images = [("a.jpg", VISIBLE, [BEACH])]
    share = f"networkshareid:?mountpath={home.photos}/another share&fileuuid={MARKER}"
    disk = f"volumeid:?uuid=old&fileuuid={MARKER}"
    file = database_in(home.folder, (disk, "/DCIM", images), (share, "/", images))

    def roots_with(**disks):
        mount(home, **disks)
        home.run("digikam", "import", "--database", file)
        return [root.path for root in client.status().roots]

    assert roots_with(backup="b", new="n") == []
    assert roots_with(new="n", again="n") == [str(moved)]
    assert roots_with(backup="b", new="old") == [str(moved)]
    assert keywords(client) == {"beach": 1}


def test_a_second_import_follows_digikam_and_leaves_other_keywords_alone(home, client):
    names = ("renamed", "cleared", "own before", "own after", "moved", "shared")
    photos = {n: save(scene(seed), home.photos / f"{n}.jpg") for seed, n in enumerate(names)}
    client.index(home.photos)
    client.tag("Beach", photos["own before"])
    identifier = f"volumeid:?path={home.photos}"
    images = [(f"{name}.jpg", VISIBLE, [ROME if name == "renamed" else BEACH]) for name in names]
    file = database_in(home.folder, (identifier, "/", images))
    (home.folder / "other").mkdir()
    other = database_in(home.folder / "other", (identifier, "/", images[-1:]))
    for database in (file, other):
        home.run("digikam", "import", "--database", database)
    client.tag("beach", photos["own after"])
    (home.photos / "moved.jpg").rename(home.photos / "elsewhere.jpg")

    change(file, f"UPDATE Tags SET name = 'Roma' WHERE id = {ROME}")
    change(file, f"DELETE FROM ImageTags WHERE tagid = {BEACH}")
    for _ in range(2):
        home.run("digikam", "import", "--database", file)
        client.wait()
        found = {p.stem: [k.keyword for k in client.keywords(p)] for p in home.photos.iterdir()}
        assert found == {
            "renamed": ["Places/Roma"],
            "cleared": [],
            "own before": ["Beach"],
            "own after": ["beach"],
            "elsewhere": ["beach"],
            "shared": ["beach"],
        }


def test_a_root_that_is_offline_gets_its_tags_and_loses_none(home, client):
    folder = home.photos / "disk"
    save(scene(1), folder / "a.jpg")
    client.index(folder)
    folder.rename(home.folder / "away")
    assert client.wait().offline == 1
    file = database_in(home.folder, (f"volumeid:?path={folder}", "/", [("a.jpg", VISIBLE, [ROME])]))
    home.run("digikam", "import", "--database", file)
    assert keywords(client) == {"Places/Rome": 1}
    change(file, f"UPDATE ImageTags SET tagid = {BEACH}")
    home.run("digikam", "import", "--database", file)
    assert keywords(client) == {"Places/Rome": 1, "beach": 1}
    (home.folder / "away").rename(folder)
    eventually(lambda: not client.wait().offline)
    home.run("digikam", "import", "--database", file)
    assert keywords(client) == {"beach": 1}


def test_it_finds_the_database_in_digikams_settings_or_says_why_not(user):
    def refusal(*options):
        (line,) = user.huemap("digikam", "import", *options, status=1).stderr.splitlines()
        return line

    assert "--database" in refusal()
    settings = user.home / ".var/app/org.kde.digikam/config/digikamrc"
    settings.parent.mkdir(parents=True)
    settings.write_text("a=1\n[A][b]\nc=%\n[Database Settings]\nDatabase Type=QMYSQL\n")
    assert "MySQL" in refusal()
    settings.write_text("[Database Settings]\nDatabase Type=QSQLITE\nDatabase Name[$e]=$HOME/\n")
    assert f"cannot read {user.home}/digikam4.db: No such file" in refusal()
    assert "not a database" in refusal("--database", settings)
    (user.home / "empty.db").touch()
    assert "not digiKam's main database" in refusal("--database", user.home / "empty.db")
    database_in(user.home)
    assert "lists no collections" in user.huemap("digikam", "import").stdout
