"""What belongs to a photo."""

import random

import pytest

from huemap_daemon.scanning.sets import PhotoSets

LONG = "A very long name that goes on past what Takeout allows"


def sets_of(*names):
    return PhotoSets(name.encode() for name in names)


@pytest.mark.parametrize(
    "names",
    [
        ["a.jpg", "a.xmp", "a.jpg.xmp", "a.JPG.pp3", "A.MOV", "a.CR2", "a.jpg.psd", "a"],
        ["a.jpg", "a.whatever", "a.jpg_original", "a.jpg~", "._a.jpg", ".a.jpg.swp", "a.v2.xcf"],
        ["a.jpg", "a_01.jpg.xmp", "a_12.jpg.xmp"],
        ["IMG_1234.HEIC", "IMG_1234.AAE", "IMG_O1234.AAE", "IMG_1234.mov"],
        ["PXL_1.RAW-01.MP.COVER.jpg", "PXL_1.RAW-02.ORIGINAL.dng", "PXL_1.mp4"],
        ["a.jpg", "a.jpg.mp4", "a.v2.mov", "a.v2.xmp", "a.traced.svg"],
        ["IMG_1.HEIC", "IMG_1_HEVC.MOV"],
        ["clip.mp4", "clip.THM", "clip.mp4.xmp", "clip.en.srt"],
        ["lake.jpg", "lake.jpg.json", "lake-bearbeitet.jpg"],
        ["2019.05.01 party.jpg", "2019.05.01 party.wav"],
    ],
)
def test_all_that_hangs_on_a_name_is_one_set(names):
    strangers = ["ab.jpg", "ab.xmp", "a b.txt", "a_1.txt", "2019.txt", "IMG_12345.AAE"]
    everything = names + strangers
    random.Random(1).shuffle(everything)
    for name in names:
        assert sorted(sets_of(*everything).set_of(name.encode())) == sorted(map(str.encode, names))


SIDECARS = {
    "a.jpg": ["a_02.jpg.xmp", "a.jpg.xmp", "a.XMP"],
    "a.cr2": ["a.XMP"],
    "a_01.jpg": ["a_01.jpg.xmp"],
    "B.jpg": ["B.jpg.xmp"],
    "b.jpg": [],
    "lake.jpg": ["lake.jpg.supplemental-metadata.json"],
    "lake-edited.jpg": ["lake.jpg.supplemental-metadata.json"],
    "lake(1).jpg": ["lake.jpg.supplemental-metadata(1).json"],
    "lake(2).jpg": ["lake.jpg(2).json"],
    "lake(3).jpg": ["lake(3).jpg.supplemental-metadata.json"],
    "PXL_0000000000000000000000000000.jpg": ["PXL_0000000000000000000000000000.jpg.supplemen.json"],
    f"{LONG[:47]}.jpg": [f"{LONG[:46]}.json"],
    f"{LONG[:47]}(1).jpg": [f"{LONG[:46]}(1).json"],
    f"{'é' * 30}.jpg": [f"{'é' * 30}.jpg.supplementa.json"],
}


def test_each_sidecar_describes_its_own_photo():
    sidecars = {name for names in SIDECARS.values() for name in names}
    sets = sets_of(*SIDECARS, *sidecars, "a.mov.xmp", "a.jpg.pp3", "metadata.json")
    found = {photo: [s.decode() for s in sets.sidecars_of(photo.encode())] for photo in SIDECARS}
    assert found == SIDECARS
