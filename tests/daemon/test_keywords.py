"""Keywords from files and from the user, and searching by them."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from harness import BLUE, ORANGE, RED, eventually, paths, save, scene, xmp
from huemap_protocol import HuemapError


def words(client, *photos):
    return [each.keyword for each in client.keywords(photos)]


def test_embedded_and_sidecar_keywords_are_found_and_read_again(home, client):
    photo = save(scene(1), home.photos / "a.jpg", xmp=xmp("Places/Italy/Rome"))
    sidecar = home.photos / "a.jpg.xmp"
    sidecar.write_bytes(xmp("Golden Retriever", "Café"))
    client.index(home.photos)
    for text in ("rome", "ITALY", "Places/Italy", "retriever", "golden retriever, rome", "cafe"):
        assert paths(client.search(text)) == [photo], text

    sidecar.write_bytes(xmp("cat"))
    eventually(lambda: words(client, photo) == ["cat", "Places/Italy/Rome"])
    sidecar.rename(home.photos / "a.xmp").write_bytes(b"<x:xmpmeta")
    eventually(lambda: ["a.xmp" in file.reason for file in client.skipped()] == [True])
    (home.photos / "a.xmp").unlink()
    eventually(lambda: words(client, photo) == ["Places/Italy/Rome"] and not client.skipped())


def test_the_sidecars_of_darktables_versions_are_read(home, client):
    photo = save(scene(1), home.photos / "a.jpg")
    client.index(home.photos)
    (home.photos / "a_01.jpg.xmp").write_bytes(xmp("second version"))
    eventually(lambda: words(client, photo) == ["second version"])


def test_colours_and_keywords_combine(home, client):
    red_car, blue_car, _, fruit, sunset = (
        save(scene(seed, colour), home.photos / f"{seed}.jpg")
        for seed, colour in enumerate([RED, BLUE, RED, BLUE, ORANGE])
    )
    client.index(home.photos)
    client.tag("car", [red_car, blue_car])
    client.tag("Orange", fruit)
    assert paths(client.search("red car")) == paths(client.search("car, red")) == [red_car]
    assert sorted(paths(client.search("car"))) == [red_car, blue_car]
    assert {fruit, sunset} == set(paths(client.search("orange", limit=2)))
    with pytest.raises(HuemapError, match="nothing found for 'carr'; did you mean red car"):
        client.search("red carr")


def test_keywords_stay_text_and_can_be_taken_off(home, client):
    photo = save(scene(1), home.photos / "a.jpg", xmp=xmp("fixed"))
    client.index(home.photos)
    odd = ["'); DROP TABLE keywords; --", "<b>", "100%_"]
    for word in odd:
        client.tag(word, photo)
        client.tag(word.upper(), photo)
        assert paths(client.search(word)) == [photo]
    assert words(client, photo) == sorted([*odd, "fixed"])
    for word in odd:
        client.untag(word.lower(), photo)
    assert words(client) == ["fixed"]
    with pytest.raises(HuemapError, match="only reads"):
        client.untag("fixed", photo)
    with pytest.raises(HuemapError, match="not in a watched folder"):
        client.tag("word", __file__)


def test_the_users_keywords_follow_moves_and_edits_and_outlive_the_cache(home, client):
    photo = Path(save(scene(1), home.photos / "a.jpg"))
    client.index(home.photos)
    client.tag("mine", photo)

    def tagged():
        client.wait()
        return [Path(path) for path in paths(client.search("mine"))]

    photo = photo.rename(home.photos / "b.jpg")
    assert tagged() == [photo]
    shutil.copy2(photo, home.photos / "backup.jpg")
    save(scene(2), photo)
    assert tagged() == [photo]
    client.stop()
    shutil.rmtree(home.places.cache)
    photo = photo.rename(home.photos / "c.jpg")
    assert tagged() == [photo]
    shutil.rmtree(home.places.cache)
    assert tagged() == [photo]
    client.remove(home.photos)
    client.add(home.photos)
    assert tagged() == [photo]


def test_keywords_follow_a_renumbering(home, client):
    first, second = (save(scene(seed), home.photos / f"{seed}.jpg") for seed in (1, 2))
    third = str(home.photos / "3.jpg")
    client.index(home.photos)
    client.tag("one", first)
    client.tag("two", second)
    os.rename(second, third)
    os.rename(first, second)
    client.wait()
    assert (words(client, second), words(client, third)) == (["one"], ["two"])


def test_a_deleted_photos_keywords_return_with_it_and_pass_to_no_other(home, client, tmp_path):
    photo = save(scene(1), home.photos / "a.jpg")
    client.index(home.photos)
    client.tag("mine", photo)
    os.rename(photo, tmp_path / "trash.jpg")
    client.wait()
    save(scene(2), Path(photo))
    client.wait()
    assert words(client) == []
    restored = (tmp_path / "trash.jpg").rename(home.photos / "restored.jpg")
    client.wait()
    assert paths(client.search("mine")) == [str(restored)]


def make_newer(file):
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    "harm",
    [
        make_newer,
        lambda file: file.write_bytes(b"not a database" * 100),
        lambda file: os.truncate(file, 9000),
    ],
)
def test_a_damaged_or_newer_user_database_is_named_and_left_alone(home, client, harm):
    photo = save(scene(1, RED), home.photos / "a.jpg")
    client.index(home.photos)
    client.tag("mine", photo)
    client.stop()
    (file,) = home.places.data.iterdir()
    sound = file.read_bytes()
    harm(file)
    harmed = file.read_bytes()

    assert str(file) in client.wait().warnings[0]
    assert str(file) in home.error("tag", "add", "more", photo)
    assert paths(client.search("red")) == [photo]
    assert file.read_bytes() == harmed
    file.write_bytes(sound)
    assert words(client) == ["mine"] and client.status().warnings == []


def test_keywords_count_in_a_search_by_scenery(home, client):
    picture = scene(1)
    query, *_ = (
        save(picture.rotate(turn / 4, fillcolor="grey"), home.photos / f"{turn}.jpg")
        for turn in range(3)
    )
    client.index(home.photos)
    first, second = paths(client.similar(query, by="scenery"))
    client.tag("Places/Rome", [query, second])
    client.tag("cat", first)
    assert paths(client.similar(query, by="scenery")) == [second, first]


def test_keywords_stay_off_a_backup_of_their_photo(home, client, tmp_path):
    photo = save(scene(1), home.photos / "trip" / "a" / "x.jpg")
    for backup in (home.photos / "trip" / "b", tmp_path / "backup"):
        shutil.copytree(Path(photo).parent, backup)
    client.index(home.photos, tmp_path / "backup")
    client.tag("mine", photo)
    client.remove(home.photos)
    client.stop()
    shutil.rmtree(home.places.cache)
    client.wait()
    client.index(home.photos)
    assert (words(client, photo), words(client, tmp_path / "backup" / "x.jpg")) == (["mine"], [])
    renamed = (home.photos / "trip").rename(home.photos / "Italy")
    client.wait()
    assert [words(client, renamed / twin / "x.jpg") for twin in "ab"] == [["mine"], []]


def test_keywords_follow_a_file_that_is_given_tags_and_renamed_at_once(home, client):
    photo = save(scene(1), home.photos / "a.jpg")
    client.index(home.photos)
    client.tag("mine", photo)
    client.stop()
    os.remove(photo)
    renamed = save(scene(1), home.photos / "2024-06-30.jpg", xmp=xmp("theirs"))
    client.wait()
    assert words(client, renamed) == ["mine", "theirs"]


def test_keywords_follow_a_swap_of_files_with_one_time(home, client):
    first, second = (save(scene(seed), home.photos / f"{seed}.jpg") for seed in (1, 2))
    for photo in (first, second):
        os.utime(photo, (0, 1e9))
    client.index(home.photos)
    client.tag("one", first)
    client.stop()
    for source, target in ((first, f"{first}~"), (second, first), (f"{first}~", second)):
        os.rename(source, target)
    client.wait()
    assert (words(client, first), words(client, second)) == ([], ["one"])
