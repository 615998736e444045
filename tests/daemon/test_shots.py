"""A group holds one shot, and its best file is the one that the others came from."""

import itertools
import shutil
from pathlib import Path

import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageEnhance

from edits import chat
from harness import PatientClient, detailed, paths, save, xmp
from huemap_core.imaging.metadata import read_metadata
from huemap_core.retrieval.copies import are_other_shots
from huemap_protocol import requests

MESSAGES = [f"See you at {hour}:30, by gate {hour * 7}" for hour in range(10, 18)]


def exif(taken="2021:05:01 10:00:00", model="One", software=None, **in_camera):
    tags = Image.Exif()
    tags[ExifTags.Base.Make], tags[ExifTags.Base.Model] = "Acme", model
    if software:
        tags[ExifTags.Base.Software] = software
    fields = {"DateTimeOriginal": taken, **in_camera}
    tags.get_ifd(ExifTags.IFD.Exif).update({ExifTags.Base[k]: v for k, v in fields.items()})
    return tags


def photo(seed):
    return ImageEnhance.Color(detailed(seed).resize((600, 450))).enhance(0.5)


def frame(seed, number):
    """The scene from a tripod, with someone walking through it."""
    picture = photo(seed)
    ImageDraw.Draw(picture).ellipse((40 + 30 * number, 150, 52 + 30 * number, 175), "navy")
    return picture


def build_shots(top):
    tripods = {
        "seconds": lambda n: exif(f"2021:05:01 10:00:0{n}"),
        "fractions": lambda n: exif(SubsecTimeOriginal=f"{n}5"),
        "numbers": lambda n: exif(ImageNumber=n + 1),
        "bracket": lambda n: exif(ExposureTime=1 / (50 << n)),
        "cameras": lambda n: exif(model=f"Model {n}"),
    }
    for seed, (name, tags) in enumerate(tripods.items(), 20):
        for number, letter in enumerate("abc"):
            save(frame(seed, number), top / name / f"{letter}.jpg", quality=92, exif=tags(number))
    for number in range(4):
        save(frame(4, number), top / "time-lapse" / f"frame_{number}.jpg", quality=92)
        tags = exif(f"2022:01:01 10:00:0{number}")
        save(frame(5, number), top / "burst" / f"DSC_{number}.jpg", quality=92, exif=tags)
    for number in range(20):
        save(frame(8, number / 2), top / "long" / f"{number}.jpg", quality=92)
    for number in range(5):
        toned = ImageEnhance.Brightness(photo(30)).enhance(0.6 + 0.15 * number)
        save(toned, top / "tones" / f"{number}.jpg", quality=92)
    save(Image.open(top / "long" / "4.jpg").reduce(2), top / "long" / "sent.jpg")
    edited = exif("2022:01:01 10:00:01", software="GIMP 2.10")
    save(frame(5, 1).convert("L"), top / "burst" / "grey.jpg", exif=edited)
    save(frame(5, 2).reduce(2), top / "burst" / "sent.jpg")
    for name, taken in (
        ("wrong clock", "2000:01:01 00:03:00"),
        ("corrected", "2018:08:09 15:00:00"),
    ):
        save(photo(6), top / "date" / f"{name}.jpg", exif=exif(taken))
    for name, colour, quality in (("red", (150, 25, 25), 95), ("fixed", (62, 62, 62), 85)):
        picture = photo(7)
        ImageDraw.Draw(picture).ellipse((297, 147, 303, 153), colour)
        save(picture, top / "eyes" / f"{name}.jpg", quality=quality)
    page = chat(MESSAGES, (720, 1280), 24)
    save(page, top / "chat" / "first.png")
    save(page.reduce(2), top / "chat" / "first, resized.jpg")
    save(
        chat([MESSAGES[0].replace("30", "80"), *MESSAGES[1:]], page.size, 24),
        top / "chat" / "digit.png",
    )
    save(chat(MESSAGES[:-1], page.size, 24).reduce(2), top / "chat" / "earlier.jpg")


def build_descents(top):
    """In each folder, the file named "source" is the one that the other was made from."""
    pillow_heif.register_heif_opener()

    def source(seed, folder, suffix="jpg", **options):
        return Image.open(save(photo(seed), top / folder / f"source.{suffix}", **options))

    gimp = exif(software="GIMP 2.10")
    save(
        source(10, "editor", quality=90, exif=exif()),
        top / "editor" / "b.jpg",
        quality=100,
        exif=gimp,
    )
    save(source(11, "resaved", quality=70), top / "resaved" / "b.jpg", quality=98)
    save(source(12, "png", quality=80), top / "png" / "b.png")
    save(
        source(13, "heic", "heic", quality=70, exif=exif()),
        top / "heic" / "b.jpg",
        quality=92,
        exif=exif(),
    )
    for seed, way in ((14, Image.NEAREST), (15, Image.BICUBIC)):
        larger = source(seed, f"enlarged {seed}", quality=85).resize((1200, 900), way)
        save(larger, top / f"enlarged {seed}" / "b.jpg", quality=92)
    source(16, "reject")
    save(photo(16), top / "reject" / "b.jpg", xmp=xmp("reject"))
    save(source(17, "reduced", quality=60).reduce(2), top / "reduced" / "b.png")


@pytest.fixture(scope="module")
def client(shared_home):
    build_shots(shared_home.photos)
    build_descents(shared_home.photos)
    with PatientClient() as client:
        client.index(shared_home.photos)
        yield client


@pytest.fixture
def groups_in(shared_home, client):
    def groups_in(folder):
        groups = client.duplicates(within=shared_home.photos / folder)
        return sorted([Path(path).name for path in paths(group.matches)] for group in groups)

    return groups_in


@pytest.mark.parametrize(
    "folder", ["seconds", "fractions", "numbers", "bracket", "cameras", "time-lapse"]
)
def test_frames_from_a_tripod_are_no_group(groups_in, folder):
    assert groups_in(folder) == []


def test_a_copy_of_a_frame_goes_with_that_frame_alone(shared_home, client, groups_in):
    assert groups_in("burst") == [["DSC_1.jpg", "grey.jpg"], ["DSC_2.jpg", "sent.jpg"]]
    burst = shared_home.photos / "burst"
    assert paths(client.copies(burst / "grey.jpg"))[0] == str(burst / "DSC_1.jpg")
    outside = shutil.copy(burst / "DSC_0.jpg", shared_home.folder)
    for example in (burst / "sent.jpg", outside):
        assert sum("DSC_" in path for path in paths(client.copies(example))) == 1


def test_a_copy_of_a_frame_of_a_long_series_joins_no_two_frames(groups_in):
    assert groups_in("long") == [["4.jpg", "sent.jpg"]]


def test_numbered_edits_are_no_series(groups_in):
    assert list(map(len, groups_in("tones"))) == [5]


def test_a_frame_without_exif_has_no_copies_in_its_series(shared_home, client):
    for number in range(4):
        assert paths(client.copies(shared_home.photos / "time-lapse" / f"frame_{number}.jpg")) == []


def test_frames_stay_frames_when_most_of_their_series_is_deleted(shared_home, client, groups_in):
    for number in range(3):
        last = save(frame(9, number), shared_home.photos / "culled" / f"{number}.jpg")
        client.wait()
    Path(last).unlink()
    client.wait()
    assert groups_in("culled") == []


def test_equal_pixels_are_one_shot_whatever_their_dates(groups_in):
    assert list(map(sorted, groups_in("date"))) == [["corrected.jpg", "wrong clock.jpg"]]


def test_a_small_fix_is_an_edit_and_a_mere_resave_is_not(shared_home, client):
    for folder, kind in (("eyes", "edited"), ("resaved", "reduced"), ("editor", "reduced")):
        (group,) = client.duplicates(within=shared_home.photos / folder)
        assert group.matches[1].kind == kind


def test_screenshots_are_told_apart_by_their_print(shared_home, client, groups_in):
    assert groups_in("chat") == [["first.png", "first, resized.jpg"]]
    found = client.copies(shared_home.photos / "chat" / "first.png")
    assert [Path(path).name for path in paths(found)] == ["first, resized.jpg"]


@pytest.mark.parametrize(
    "folder",
    ["editor", "resaved", "png", "heic", "enlarged 14", "enlarged 15", "reject", "reduced"],
)
def test_the_best_file_is_the_one_that_the_other_came_from(groups_in, folder):
    ((best, _),) = groups_in(folder)
    assert best.startswith("source")


def test_the_review_says_what_a_copy_has_that_the_best_lacks(client):
    groups = client.ask(requests.Review(limit=100)).groups
    additions = {Path(m.path).parent.name: m.additions for g in groups for m in g.matches[1:]}
    assert {name: more for name, more in additions.items() if more} == {
        "reject": ["keywords"],
        "date": ["another date"],
    }


def test_a_page_whose_original_is_away_is_looked_at_once_it_is_back(shared_home, client):
    disk, away = shared_home.folder / "disk", shared_home.folder / "away"
    messages = [message.upper() for message in MESSAGES]
    page = save(chat(messages, (1280, 900), 20), disk / "a.png")
    client.index(disk)
    disk.rename(away)
    client.wait()
    other = chat([messages[0].replace("30", "80"), *messages[1:]], (1280, 900), 20)
    save(other, shared_home.photos / "later" / "b.png")
    client.wait()
    assert any(page in paths(group.matches) for group in client.duplicates())
    away.rename(disk)
    client.wait()
    assert not any(page in paths(group.matches) for group in client.duplicates())


def test_no_two_real_camera_files_are_one_shot(photo_sets):
    shots = []
    for path in sorted((photo_sets / "camera").iterdir()):
        with path.open("rb") as file:
            shots.append(read_metadata(file).provenance.shot)
    assert len(shots) > 1
    assert all(are_other_shots([a], [b]) for a, b in itertools.combinations(shots, 2))
