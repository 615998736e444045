"""Videos, live photos and drawings in a library."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from clips import RATE, drawing, film, pan, song
from harness import BLUE, ORANGE, TEAL, PatientClient, detailed, eventually, paths, save, scene, xmp

CLIP = list(pan(detailed(1), 8 * RATE))


def names(matches):
    return sorted(Path(match.path).name for match in matches)


@pytest.fixture(scope="module")
def library(shared_home):
    top = shared_home.photos
    film(CLIP, top / "clip.mp4", tags={"creation_time": "2019-07-06T12:00:00Z"}, sound=True)
    (top / "clip.mp4.xmp").write_bytes(xmp("Regatta"))
    shutil.copy(top / "clip.mp4", top / "twin.m4v")
    small = [frame.resize((240, 180)) for frame in CLIP]
    film(small, top / "small.mkv", key_every=37, sound=True)
    film(CLIP, top / "silent.webm", "libvpx-vp9")
    film(CLIP[:60], top / "shorter.mp4", sound=True)
    film(CLIP[:65] + [scene(9)] * 15, top / "other ending.mp4", sound=True)
    with PatientClient() as client:
        save(scene(2, TEAL), top / "IMG_1.jpg")
        film([scene(2, TEAL)] * 3 * RATE, top / "IMG_1.MOV")
        save(scene(3, ORANGE), top / "IMG_2.jpg")
        film([scene(4, BLUE)] * 9 * RATE, top / "IMG_2.MOV")
        save(CLIP[40], top / "frame.png")
        (top / "logo.svg").write_text(drawing('<circle cx="9" cy="9" r="8" fill="#d21419"/>'))
        (top / "empty.mp4").touch()
        (top / "cut.mp4").write_bytes((top / "clip.mp4").read_bytes()[:9000])
        song(top / "song.mp4")
        client.index(top)
        yield client, top


def test_videos_and_drawings_are_found_and_filtered(library, shared_home):
    client, top = library
    (blue,) = client.search("blue", type="mov")
    assert (blue.path, blue.duration) == (str(top / "IMG_2.MOV"), 9)
    assert names(client.search("red", type="vector")) == ["logo.svg"]
    assert names(client.search("", type="photo,raw")) == ["IMG_1.jpg", "IMG_2.jpg", "frame.png"]
    assert names(client.search("regatta 2019", type="video")) == ["clip.mp4"]
    assert client.similar(top / "small.mkv", type="photo")[0].path == str(top / "frame.png")
    assert shared_home.json("search", "regatta")["matches"][0]["duration"] == 8
    assert {Path(file.path).name: file.reason for file in client.skipped()} == {
        "empty.mp4": "the file is empty",
        "cut.mp4": "the file ends early",
        "song.mp4": "it has sound, but no picture",
    }


def test_a_live_photos_film_is_only_its_stills_companion(library):
    client, top = library
    shown = client.everything()
    assert shown[str(top / "IMG_1.MOV")].path == str(top / "IMG_1.jpg")
    assert shown[str(top / "IMG_2.MOV")].path == str(top / "IMG_2.MOV")
    assert "IMG_1.MOV" not in names(client.search("", type="video"))
    (top / "IMG_1.jpg").rename(top / "away.txt")
    eventually(lambda: "IMG_1.MOV" in names(client.search("teal")))
    (top / "away.txt").rename(top / "IMG_1.jpg")
    eventually(lambda: names(client.search("IMG_1")) == ["IMG_1.jpg"])
    client.wait()


def test_copies_agree_in_length_and_frames_and_are_never_stills(library, tmp_path):
    client, top = library
    (group,) = client.duplicates()
    kinds = {Path(match.path).name: match.kind for match in group.matches}
    assert kinds.keys() == {"clip.mp4", "twin.m4v", "small.mkv", "silent.webm"}
    found = {Path(m.path).name: m.kind for m in client.copies(top / "clip.mp4")}
    assert found == {"twin.m4v": "identical", "small.mkv": "reduced", "silent.webm": "edited"}
    assert paths(client.copies(top / "frame.png")) == []
    for name, codec in (("outside.avi", "mpeg4"), ("outside.mts", "libx264")):
        outside = film(CLIP, tmp_path / name, codec, key_every=45)
        assert {"clip.mp4", "small.mkv"} <= set(names(client.copies(outside))) <= kinds.keys()
    assert [(m.path, m.keeper) for m in client.extras()] == [
        (str(top / "twin.m4v"), str(top / "clip.mp4"))
    ]


def test_a_live_photo_is_an_extra_only_with_its_film(home, client):
    for folder, seed in (("a", 1), ("b", 1), ("c", 2), ("d/BDMV/STREAM", 1)):
        save(scene(1), home.photos / folder / "IMG_1.jpg")
        film([scene(seed)] * RATE, home.photos / folder / "IMG_1.MOV")
    client.index(home.photos)
    going = [str(home.photos / "b" / name) for name in ("IMG_1.MOV", "IMG_1.jpg")]
    assert sorted(paths(client.extras())) == going == sorted(paths(client.extras(type="photo")))
    (group,) = client.duplicates()
    assert names(group.matches) == ["IMG_1.jpg"] * 4


def test_videos_are_read_once_the_photos_are_searchable(home, client):
    home.configure("workers = 1\n")
    for seed in range(6):
        film([scene(seed)], home.photos / f"{seed}.mp4")
        save(Image.new("L", (9, 9), seed * 9), home.photos / f"later {seed}.png")
    client.index(home.photos)
    with closing(sqlite3.connect(home.places.cache / "catalog.sqlite")) as db:
        order = [kind for (kind,) in db.execute("SELECT format FROM photos ORDER BY picture")]
    assert order == ["png"] * 6 + ["mp4"] * 6
