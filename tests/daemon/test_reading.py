"""The glimpse and pixels stages, and RAW and JPEG pairs."""

import io
import os
import shutil
import struct

import pytest
from PIL import ExifTags, Image

from harness import BLUE, ORANGE, RED, TEAL, detailed, eventually, paths, save, scene
from huemap_core.imaging import PICTURE_SUFFIXES


def exif_with_thumbnail(picture):
    jpeg = io.BytesIO()
    picture.resize((160, 120)).save(jpeg, "JPEG")
    entries = [(0x0201, 4, 1, 44), (0x0202, 4, 1, jpeg.tell())]
    thumbnail_ifd = struct.pack("<H", 2) + b"".join(struct.pack("<HHII", *e) for e in entries)
    head = b"Exif\0\0II*\0" + struct.pack("<IHI", 8, 0, 14)
    return head + thumbnail_ifd + bytes(4) + jpeg.getvalue()


def test_a_glimpse_is_provisional_and_the_pixels_replace_a_stale_one(home, client):
    exif = exif_with_thumbnail(scene(1, ORANGE))
    # A progressive JPEG is slow to decode, so the pixels come well after the glimpses.
    large = scene(1, TEAL, (4000, 3000))
    original = save(large, home.folder / "edited.jpg", exif=exif, progressive=True)
    # There are enough of them to outlast a status that comes seconds late on a busy machine.
    for number in range(600):
        os.link(original, home.photos / f"{number}.jpg")
    client.add(home.photos)
    status = client.wait(searchable=True)
    client.pause()
    assert status.photos == 600 and status.stages["glimpse"] == 0 < status.stages["pixels"]
    early = client.search("orange")
    assert [match.provisional for match in early] == [True] and not early.complete
    client.resume()
    client.wait()
    assert list(client.search("orange")) == []
    assert [match.provisional for match in client.search("teal")] == [False]


def test_a_new_photo_goes_ahead_of_the_backlog(home, client):
    original = save(scene(1, ORANGE, (3000, 2000)), home.folder / "slow.png")
    for number in range(400):
        os.link(original, home.photos / f"{number}.png")
    client.add(home.photos)
    eventually(lambda: client.status().photos)
    newest = save(scene(2, TEAL), home.photos / "newest.jpg")
    eventually(lambda: paths(client.search("teal")) == [newest])
    assert client.status().stages["pixels"] > 0


def test_every_format_is_indexed(client, photo_sets):
    folder = photo_sets / "formats"
    client.index(folder)
    pictures = [p for p in folder.rglob("*") if p.is_file() and p.suffix not in (".xmp", ".tsv")]
    assert all(os.fsencode(picture.suffix.lower()) in PICTURE_SUFFIXES for picture in pictures)
    assert client.skipped() == []
    assert sorted(client.everything()) == sorted(str(picture.resolve()) for picture in pictures)
    turned = client.similar(folder / "orientation" / "Landscape_1.jpg", limit=7)
    assert all("Landscape_" in path for path in paths(turned))


def shot(seed, path, taken=None):
    """A file named as a RAW is one to the pairing; it is read by its content."""
    exif = Image.Exif()
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    return save(scene(seed, TEAL), path, format="JPEG", exif=exif)


def test_a_raw_and_its_jpeg_are_shown_once_as_the_jpeg(home, client):
    pairs = {
        "a.JPG": "a.dng",
        "trip/JPG/b.jpg": "trip/RAW/b.CR2",
        "c.jpg": "raw/c.nef",
        "PXL_1.RAW-01.MP.COVER.jpg": "PXL_1.RAW-02.ORIGINAL.dng",
    }
    expected = {
        shot(seed, home.photos / jpeg): [shot(seed + 10, home.photos / raw)]
        for seed, (jpeg, raw) in enumerate(pairs.items())
    }
    apart = [
        shot(20, home.photos / "IMG_1.jpg", "2020:01:01 10:00:00"),
        shot(21, home.photos / "IMG_1.cr2", "2021:01:01 10:00:00"),
        shot(22, home.photos / "other" / "a.dng"),
    ]
    client.index(home.photos)
    shown = {match.path: match.companions for match in client.search("teal")}
    assert shown == expected | {path: [] for path in apart}

    jpeg, raw = str(home.photos / "a.JPG"), str(home.photos / "a.dng")
    client.tag("negative", raw)
    assert paths(client.search("negative")) == [jpeg]
    client.tag("both", [raw, jpeg])
    assert [(each.keyword, each.photos) for each in client.keywords()] == [
        ("both", 1),
        ("negative", 1),
    ]
    assert raw not in paths(client.similar(jpeg))
    assert paths(client.search("teal", within=home.photos / "raw")) == [
        str(home.photos / "raw/c.nef")
    ]
    os.remove(jpeg)
    eventually(lambda: paths(client.search("negative")) == [raw])


@pytest.mark.parametrize("raw", ["canon_eos_6d.dng", "CRW_0101.CRW"])
def test_a_real_raw_pairs_with_its_jpeg(home, client, photo_sets, raw):
    negative = shutil.copy(photo_sets / "formats" / "raw" / raw, home.photos / raw)
    jpeg = shot(1, negative.with_suffix(".jpg"))
    client.index(home.photos)
    assert {match.path for match in client.everything().values()} == {jpeg}


def test_varied_shows_each_burst_before_repeating_one(home, client):
    for burst, tint in enumerate([ORANGE, RED, BLUE, "white"]):
        wide = Image.blend(detailed(burst), Image.new("RGB", (1200, 900), tint), 0.8).resize(
            (330, 240)
        )
        wide.paste(TEAL, (0, 0, 330, 60 + 20 * burst))
        for frame in range(6):
            save(wide.crop((frame, 0, frame + 320, 240)), home.photos / str(burst) / f"{frame}.jpg")
    client.index(home.photos)

    def bursts(matches):
        return len({os.path.dirname(path) for path in paths(matches)})

    query = home.photos / "0" / "0.jpg"
    assert bursts(client.similar(query, limit=4)) == 1
    assert bursts(client.similar(query, limit=4, varied=True)) == 4
    assert bursts(client.search("teal", limit=4, varied=True)) == 4
