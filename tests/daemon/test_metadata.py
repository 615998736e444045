"""Words and dates follow a library as it changes, and as it is upgraded."""

import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from core.imaging.picture_files import assert_shows, exif, quarters, saved, textured, xmp
from harness import eventually, paths, save, scene
from huemap_daemon.storage.catalog import documents, files, folders, keywords, words
from huemap_daemon.storage.catalog.words import Field
from huemap_protocol import HuemapError, requests

VERSION_1 = Path(__file__).with_name("samples") / "1" / "cache" / "catalog.sql"


def found(client, text):
    try:
        return paths(client.search(text))
    except HuemapError as error:
        assert error.unknown
        return []


def test_names_follow_moves_and_roots(home, client):
    album = home.photos / "Cornwall"
    photo = Path(save(scene(1), album / "Pub" / "IMG-20180611-WA0003.jpg"))
    client.index(album)
    assert (found(client, "cornwall"), found(client, "pub 2018")) == ([], [str(photo)])
    client.index(home.photos)
    assert found(client, "cornwall") == [str(photo)]
    photo = photo.rename(album / "harbour 2001-02-03.jpg")
    client.wait()
    assert [found(client, text) for text in ("pub", "wa0003", "2018")] == [[], [], []]
    assert paths(client.search("harbour", before="2002")) == [str(photo)]
    client.remove(home.photos)
    assert (found(client, "cornwall"), found(client, "harbour")) == ([], [str(photo)])


def test_a_removed_folders_words_leave_the_cache(home, client, tmp_path):
    save(scene(1), home.photos / "a.jpg", xmp=xmp("<dc:title>Xylophonist</dc:title>"))
    save(scene(2), tmp_path / "other" / "b.jpg")
    client.index(home.photos, tmp_path / "other")
    assert found(client, "xylophonist")
    client.remove(home.photos)
    client.stop()
    stored = b"".join(file.read_bytes() for file in home.places.cache.glob("catalog*"))
    assert b"ylophonist" not in stored


def test_a_sidecar_outranks_the_file_until_it_goes(home, client):
    photo = home.photos / "a.jpg"
    tags = exif({274: (3,), 34665: {36867: "2000:01:01 00:03:00"}})
    sideways = np.ascontiguousarray(np.rot90(quarters(320, 240)))
    photo.write_bytes(saved(sideways, exif=tags, xmp=xmp("<dc:title>Old</dc:title>")))
    client.index(home.photos)
    before = client.describe(photo)
    (home.photos / "a.xmp").write_bytes(
        xmp(
            "<exif:DateTimeOriginal>2018-08-09T15:00:00</exif:DateTimeOriginal>"
            "<tiff:Orientation>6</tiff:Orientation><dc:title>New</dc:title>"
        )
    )
    eventually(lambda: client.describe(photo).width == 320)
    (match,) = client.search("new", after="2018", shape="landscape")
    for request in requests.Previews([match.id]), requests.Render(match.id, 100):
        assert_shows(np.asarray(Image.open(io.BytesIO(client.ask(request).frames[0]))))
    assert found(client, "old") == []
    (home.photos / "a.xmp").unlink()
    client.wait()
    assert client.describe(photo) == before


def test_a_broken_sidecar_costs_nothing_else(home, client):
    photo = save(scene(1), home.photos / "a.jpg", xmp=xmp(dc_subject=["own"]))
    (home.photos / "a.jpg.xmp").write_bytes(xmp(dc_subject=["kept"]))
    client.index(home.photos)
    (home.photos / "a.jpg.xmp").write_bytes(b"<x:xmpmeta")
    (home.photos / "a.jpg.json").write_text('{"creationTime": {}, "description": "third"}')
    client.wait()
    assert found(client, "own kept third") == [photo]
    assert ["a.jpg.xmp: not valid XML" in each.reason for each in client.skipped()] == [True]


def test_an_upgrade_reads_metadata_and_decodes_nothing(home, client):
    title = xmp("<dc:title>Harbour</dc:title><xmp:Rating>3</xmp:Rating>")
    photo = save(scene(1), home.photos / "IMG-20180611-WA0003.jpg", xmp=title)
    other = save(scene(2), home.photos / "other.jpg")
    heic = home.photos / "cut.heic"
    heic.write_bytes(saved(textured(), "HEIF")[:-500])
    client.index(home.photos)
    picture = client.describe(other).picture
    client.stop()

    catalog, newer = home.places.cache / "catalog.sqlite", home.folder / "newer"
    shutil.move(home.places.cache, newer)
    home.places.cache.mkdir(0o700)
    with closing(sqlite3.connect(catalog)) as db:
        db.executescript(VERSION_1.read_text())
        db.execute("ATTACH ? AS newer", [str(newer / catalog.name)])
        db.executescript("DELETE FROM photo_keywords; DELETE FROM links")
        for table in ("photos", "folders", "roots", "pictures", "previews", "records"):
            names = ", ".join(row[1] for row in db.execute(f"PRAGMA main.table_info({table})"))
            db.execute(f"DELETE FROM main.{table}")
            renamed = names.replace("sidecars_due", "metadata_due")
            db.execute(f"INSERT INTO main.{table} ({names}) SELECT {renamed} FROM newer.{table}")
        db.execute("REPLACE INTO main.layouts SELECT * FROM newer.layouts")
        # All show the other's picture, which decoding would undo. Version 1 indexed the cut HEIC.
        db.execute(
            """UPDATE photos SET state = 3, reason = NULL, (picture, fingerprint) =
            (SELECT picture, fingerprint FROM photos WHERE name = ?)""",
            [b"other.jpg"],
        )
        db.commit()

    client.wait()
    assert paths(client.search("harbour 2018", rating=3)) == [photo]
    assert client.describe(photo).picture == picture
    assert [(each.path, each.reason) for each in client.skipped()] == [
        (str(heic), "the file ends early")
    ]


@pytest.mark.parametrize("seed", range(3))
def test_bitmaps_and_slices_give_the_same_answers(home, monkeypatch, seed):
    monkeypatch.setattr(words, "COMMON", 4)
    monkeypatch.setattr(documents, "SLICE", 7)
    library, random, tagged = home.open_library(), np.random.default_rng(seed), {}
    with library.edit() as db:
        folder = folders.ensure(db, b"/photos/", "disk")
        db.execute("INSERT INTO pictures VALUES (1, ?)", [bytes(range(16))])
        ids = [files.arrive(db, folder, b"cat %d.jpg" % n, (1, 1, 1), b"") for n in range(30)]
        db.execute("UPDATE photos SET picture = 1, metadata_due = 0")
    for _ in range(12):
        with library.edit() as db:
            for photo in random.choice(ids, 10).tolist():
                tagged[photo] = random.choice(["cat", "dog", "owl"], 2).tolist()
                keywords.replace(db, photo, "user", [[word] for word in tagged[photo]])
        library.write_stale_documents()
        if random.random() < 0.5:
            library.compact(random.choice([0, 9]))
        columns = library.snapshot.photos
        for word, field in ("cat", Field.ANY), ("cat", Field.LABELS), ("dog", Field.ANY):
            with library.read() as db:
                having = columns["ids"][words.documents_with(db, word, field)[columns["document"]]]
            by_name = word == "cat" and field is Field.ANY
            assert having.tolist() == [p for p in ids if by_name or word in tagged.get(p, ())]
    with library.read() as db:
        assert db.execute("SELECT 1 FROM common_words").fetchone()
