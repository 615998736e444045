"""What happens to files while the daemon runs, and while it does not."""

import io
import os
import shutil
from pathlib import Path

import pytest

from harness import AWKWARD_NAMES, ORANGE, TEAL, eventually, paths, save, scene
from huemap_protocol import requests, uri_of


def found(client, colour):
    return paths(client.search(colour))


def pictures_of(client):
    return {path: match.picture for path, match in client.everything().items()}


def test_events_alone_bring_a_photo_in_change_it_and_take_it_out(home, client):
    client.index(home.photos)
    photo = save(scene(1, TEAL), home.photos / "new" / "deep" / "a.jpg")
    eventually(lambda: found(client, "teal") == [photo])
    save(scene(1, ORANGE), Path(photo))
    eventually(lambda: found(client, "orange") == [photo] and not found(client, "teal"))
    os.remove(photo)
    eventually(lambda: not found(client, "orange"))


def test_a_file_written_slowly_ends_as_one_entry(home, client):
    client.index(home.photos)
    content = io.BytesIO()
    scene(1, TEAL, (900, 700)).save(content, "JPEG")
    half = content.tell() // 2
    with (home.photos / "slow.jpg").open("wb", buffering=0) as file:
        file.write(content.getvalue()[:half])
        client.wait()
        assert [skipped.path for skipped in client.skipped()] == [file.name]
        file.write(content.getvalue()[half:])
    eventually(lambda: found(client, "teal") == [file.name])
    assert client.skipped() == []


def test_a_time_set_after_the_copy_is_noticed(home, client):
    client.index(home.photos)
    photo = save(scene(1, TEAL), home.photos / "a.jpg")
    eventually(lambda: found(client, "teal"))
    os.utime(photo, (0, 1e9))
    eventually(lambda: client.search("teal", before="2002"))


def test_copies_dated_on_both_sides_of_a_range_are_not_in_it(home, client):
    old, new = (save(scene(1, TEAL), home.photos / name) for name in ("old.jpg", "new.jpg"))
    os.utime(old, (0, 1e9))
    client.index(home.photos)
    assert paths(client.search("teal", after="2001", before="2002")) == [old]
    assert paths(client.search("teal", after="2005")) == [new]
    assert paths(client.search("teal", after="2005", before="2006")) == []


def test_a_save_by_rename_replaces_the_picture(home, client):
    photo = save(scene(1, TEAL), home.photos / "a.jpg")
    client.index(home.photos)
    os.replace(save(scene(2, ORANGE), home.photos / ".a.tmp", format="JPEG"), photo)
    eventually(lambda: found(client, "orange") == [photo])
    assert client.wait().photos == 1


def test_an_edit_that_keeps_size_and_time_is_noticed(home, client):
    picture = scene(1, TEAL, (600, 600))
    photo = save(picture, home.photos / "a.bmp")
    client.index(home.photos)
    before = os.stat(photo)
    picture.paste(ORANGE, (0, 20, 600, 280))
    picture.save(photo)
    os.utime(photo, ns=(before.st_atime_ns, before.st_mtime_ns))
    client.wait()
    assert found(client, "orange") == [photo]


def test_moves_while_running_need_no_decode(home, client, tmp_path):
    other_root = tmp_path / "other"
    other_root.mkdir()
    a, b, c = (save(scene(seed), home.photos / "trip" / f"{seed}.jpg") for seed in range(3))
    client.index(home.photos, other_root)
    before = pictures_of(client)
    client.pause()
    os.rename(a, other_root / "a.jpg")
    os.rename(b, a)
    os.rename(c, b)
    (home.photos / "trip").rename(home.photos / "Italy")
    expected = {
        str(other_root / "a.jpg"): before[a],
        str(home.photos / "Italy" / "0.jpg"): before[b],
        str(home.photos / "Italy" / "1.jpg"): before[c],
    }
    eventually(lambda: pictures_of(client) == expected)
    assert client.wait().pending == 0


def test_a_restart_and_moves_while_stopped_need_no_worker(home, client):
    a, b = (save(scene(seed), home.photos / "trip" / f"{seed}.jpg") for seed in range(2))
    kept = save(scene(3), home.photos / "kept.jpg")
    (home.photos / "broken.jpg").write_text("no picture")
    client.index(home.photos)
    before = pictures_of(client)
    client.stop()
    for source, target in ((a, f"{a}~"), (b, a), (f"{a}~", b)):
        os.rename(source, target)
    (home.photos / "trip").rename(home.photos / "Andes")
    assert client.wait().skipped == 1
    assert home.daemon.children() == []
    assert pictures_of(client) == {
        str(home.photos / "Andes" / "0.jpg"): before[b],
        str(home.photos / "Andes" / "1.jpg"): before[a],
        kept: before[kept],
    }


def test_a_renamed_root_is_offline_and_adding_it_again_needs_no_decode(home, client, tmp_path):
    save(scene(1), home.photos / "a.jpg")
    client.index(home.photos)
    client.pause()
    renamed = home.photos.rename(tmp_path / "renamed")
    eventually(lambda: client.status().offline == 1)
    status = client.index(renamed)
    assert (status.photos, status.offline) == (1, 0)
    assert list(client.everything()) == [str(renamed / "a.jpg")]


def test_folders_moved_in_out_and_to_the_trash_are_followed(home, client, tmp_path):
    save(scene(1, TEAL), tmp_path / "card" / "inner" / "a.jpg")
    (home.photos / ".Trash-1000").mkdir()
    client.index(home.photos)
    card = (tmp_path / "card").rename(home.photos / "card")
    eventually(lambda: found(client, "teal") == [str(card / "inner" / "a.jpg")])
    later = save(scene(2, ORANGE), card / "inner" / "b.jpg")
    eventually(lambda: found(client, "orange") == [later])
    (card / "inner").rename(home.photos / ".Trash-1000" / "inner")
    eventually(lambda: client.status().photos == 0)
    save(scene(3), card / "c.jpg")
    eventually(lambda: client.status().photos == 1)
    card.rename(tmp_path / "out")
    eventually(lambda: client.status().photos == 0)


def test_what_is_indexed_ignored_and_skipped(home, client):
    home.configure('ignore = ["*.small.jpg", "work/exports/"]\n')
    wanted = [
        save(scene(seed), home.photos / name, format="JPEG")
        for seed, name in enumerate(
            ["A.JPG", "b.JpEg", "c.HEIC", "folder.jpg/d.jpg", *AWKWARD_NAMES]
        )
    ]
    for name in [".hidden/a.jpg", "@eaDir/a.jpg", "#recycle/a.jpg", "._a.jpg", "a.small.jpg"]:
        save(scene(99), home.photos / name, format="JPEG")
    save(scene(98), home.photos / "old" / "work" / "exports" / "a.jpg")
    (home.photos / "paper.pdf").write_bytes(b"paper")
    (home.photos / "empty.jpg").touch()
    (home.photos / "dangling.jpg").symlink_to("nowhere")
    (home.photos / "self.jpg").symlink_to("self.jpg")
    (home.photos / "loop").symlink_to(".")
    os.mkfifo(home.photos / "pipe.jpg")
    os.utime(wanted[0], (0, 2**34))
    os.utime(wanted[1], (0, -(2**30)))
    client.index(home.photos)
    assert sorted(client.everything()) == sorted(wanted)
    assert [(Path(file.path).name, file.reason) for file in client.skipped()] == [
        ("empty.jpg", "the file is empty")
    ]


def test_a_root_twice_or_inside_another_shows_each_photo_once(home, client, tmp_path):
    inner = home.photos / "inner"
    photos = [save(scene(1), inner / "a.jpg"), save(scene(2), home.photos / "b.jpg")]
    (tmp_path / "link").symlink_to(inner)
    client.index(inner, inner, tmp_path / "link")
    status = client.index(home.photos)
    assert (status.photos, len(status.roots)) == (2, 2)
    client.pause()
    client.remove(inner)
    client.wait()
    assert sorted(client.everything()) == sorted(photos)


@pytest.mark.parametrize("how", ["delete", "remove"])
def test_nothing_of_a_photo_stays_in_the_cache(home, client, how):
    photo = save(scene(1), home.photos / "secret-name.jpg")
    client.index(home.photos)
    (preview,) = client.ask(requests.Previews([client.describe(photo).id])).frames

    def traces():
        files = [path for path in home.places.cache.rglob("*") if path.is_file()]
        content = b"".join(file.read_bytes() for file in files)
        return [trace for trace in (preview[-200:-100], b"secret-name") if trace in content]

    assert len(traces()) == 2
    if how == "delete":
        os.remove(photo)
        client.wait()
    else:
        client.remove(home.photos)
    assert traces() == []


def test_photos_are_only_read_and_all_else_is_private(home, client):
    save(scene(1), home.photos / "a.jpg")
    home.places.cache.mkdir(mode=0o755, parents=True)

    def listing():
        return {p: (p.stat().st_mtime_ns, p.stat().st_ctime_ns) for p in home.photos.glob("**/*")}

    before = listing()
    client.index(home.photos)
    client.tag("beach", home.photos / "a.jpg")
    assert listing() == before
    for folder in (home.places.cache, home.places.data, home.places.state):
        assert folder.stat().st_mode & 0o077 == 0


def test_a_burst_of_identical_files_is_one_result(home, client, tmp_path):
    original = save(scene(1, TEAL), tmp_path / "original.jpg")
    client.index(home.photos)
    for number in range(1500):
        shutil.copy2(original, home.photos / f"{number}.jpg")
    eventually(lambda: (status := client.status()).photos == 1500 and status.complete)
    (match,) = client.search("teal")
    assert len(match.companions) == 1499


@pytest.mark.parametrize("marker", [".nomedia", ".noimage"])
def test_a_folder_with_a_marker_is_passed_over_unless_it_is_a_root(home, client, marker):
    holiday = save(scene(1), home.photos / "holiday.jpg")
    music = home.photos / "Music"
    cover = save(scene(2), music / "Disc 1" / "cover.jpg")
    for folder in (music, home.photos):
        (folder / marker).touch()
    client.index(home.photos)
    back = save(scene(3), music / "Disc 1" / "back.jpg")
    later = save(scene(4), home.photos / "later.jpg")
    assert eventually(lambda: later in (shown := client.everything()) and shown).keys() == {
        holiday,
        later,
    }
    (music / marker).unlink()
    eventually(lambda: client.everything().keys() == {holiday, later, cover, back})
    (music / marker).touch()
    eventually(lambda: client.everything().keys() == {holiday, later})
    assert client.index(music).photos == 4


def test_folders_are_listed_with_their_counts(home, client):
    for seed, name in enumerate(["a.jpg", "trip/a.jpg", "trip/day 1/a.jpg", "Zoo/a.jpg"]):
        save(scene(seed), home.photos / name)
    client.index(home.photos, home.photos / "trip")

    def below(parent):
        found = client.ask(requests.Folders(parent and uri_of(parent))).folders
        return [(Path(folder.path).name, folder.photos, folder.has_subfolders) for folder in found]

    assert below(None) == [("photos", 4, True)]
    assert below(home.photos) == [("trip", 2, True), ("Zoo", 1, False)]


def test_a_renamed_photo_takes_the_date_in_its_new_name(home, client):
    photo = save(scene(1), home.photos / "a.jpg")
    client.index(home.photos)
    for name, source in ("IMG-20180611-WA0003.jpg", "name"), ("b.jpg", "disk"):
        os.rename(photo, photo := home.photos / name)
        client.wait()
        assert client.describe(photo).date_source == source
