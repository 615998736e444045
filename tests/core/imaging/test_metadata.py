"""Titles, captions, people, ratings, cameras and dates, from each source and merged."""

import errno
import io
import itertools
import json
from datetime import UTC, datetime

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from core.imaging.picture_files import (
    Undefined,
    embedded,
    exif,
    iptc,
    quarters,
    resource,
    saved,
    with_segment,
    xmp,
)
from huemap_core.imaging import UnreadableError
from huemap_core.imaging.metadata import (
    Metadata,
    merge_metadata,
    read_metadata,
    read_takeout,
    read_xmp,
)
from huemap_core.imaging.preview import upright

NOW = datetime(2026, 1, 1)
JUNE = datetime(2019, 6, 7, 8, 9, 10)
CAMERA = {271: "OLYMPUS IMAGING CORP.  ", 272: "E-M5", 34665: {36867: "2019:06:07 08:09:10"}}


def jpeg(tags=None, packet=b"", datasets=None):
    data = saved(quarters(), exif=exif(tags), xmp=packet)
    block = resource(1028, iptc(others=datasets))
    return with_segment(data, 0xED, b"Photoshop 3.0\0" + block) if datasets else data


def in_languages(name, **texts):
    items = "".join(
        f'<rdf:li xml:lang="{language.replace("_", "-")}">{text}</rdf:li>'
        for language, text in texts.items()
    )
    return f"<{name}><rdf:Alt>{items}</rdf:Alt></{name}>"


def takeout(**record):
    return read_takeout(json.dumps({"creationTime": {}, **record}).encode())


@pytest.mark.parametrize(
    ("in_exif", "in_xmp", "taken"),
    [
        ("2019:06:07 08:09:10", "2001-01-01", "2019-06-07T08:09:10"),
        ("0000:00:00 00:00:00", "2001-02-03T04:05:06.7+02:00", "2001-02-03T04:05:06"),
        ("    :  :     :  :  ", "2001-02", "2001-02-01T00:00:00"),
        ("2019:02:30 08:09:10", "soon", None),
    ],
)
@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "HEIF", "AVIF", "JXL"])
def test_the_date_is_the_cameras_wall_clock(kind, in_exif, in_xmp, taken):
    packet = xmp(f"<exif:DateTimeOriginal>{in_xmp}</exif:DateTimeOriginal>")
    data = saved(quarters(), kind, exif=exif({34665: {36867: in_exif}}), xmp=packet)
    assert embedded(data).taken == (taken and datetime.fromisoformat(taken))


def test_a_scan_is_of_the_day_it_shows_and_not_of_the_day_it_was_scanned():
    scanned = {34665: {36868: "2019:06:07 08:09:10"}}
    assert embedded(jpeg(scanned)).taken == JUNE
    packet = xmp("<photoshop:DateCreated>1965</photoshop:DateCreated>")
    assert embedded(jpeg(scanned, packet)).taken == datetime(1965, 1, 1)
    datasets = {55: b"19650724", 60: b"101112+0100"}
    assert embedded(jpeg(scanned, datasets=datasets)).taken == datetime(1965, 7, 24, 10, 11, 12)
    assert embedded(jpeg(scanned, datasets={55: b"19650700"})).taken == datetime(1965, 7, 1)


def test_a_pngs_own_texts():
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("Creation Time", "Fri, 07 Jun 2019 08:09:10 +0200")
    chunks.add_itxt("Title", "Łódź")
    assert embedded(saved(quarters(), "PNG", pnginfo=chunks)) == Metadata(title="Łódź", taken=JUNE)


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "HEIF", "AVIF"])
def test_a_flawed_profile_costs_no_metadata(kind):
    options = {"exif": exif(CAMERA), "xmp": xmp(dc_subject=["cat"]), "icc_profile": b"flaw" * 60}
    metadata = embedded(saved(quarters(), kind, **options))
    assert (metadata.taken, metadata.model, metadata.keywords) == (JUNE, "E-M5", (("cat",),))


def test_a_big_tiff():
    tags = {271: "Scanner", 306: "2019:06:07 08:09:10", 700: xmp(dc_subject=["cat"])}
    metadata = embedded(saved(quarters(), "TIFF", big_tiff=True, tiffinfo=tags))
    assert (metadata.make, metadata.saved, metadata.keywords) == ("Scanner", JUNE, (("cat",),))


def test_broken_xmp_costs_no_exif():
    assert embedded(jpeg(CAMERA, xmp(dc_subject=["cat"])[:300])).taken == JUNE


def test_a_name_is_never_taken_for_an_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "-", "data:a.jpg", "caf\udce9.jpg":
        (tmp_path / name).write_bytes(jpeg(CAMERA))
        with open(name, "rb") as file:
            assert read_metadata(file).make == "OLYMPUS IMAGING CORP."


def test_a_failing_disk_is_not_missing_metadata():
    class FailingDisk(io.BytesIO):
        def read(self, length=-1):
            raise OSError(errno.EIO, "Input/output error")

    with pytest.raises(OSError, match="Input/output"):
        read_metadata(FailingDisk(jpeg(CAMERA)))


def test_each_caption_and_title_is_kept_once():
    packet = xmp(
        in_languages("dc:description", de="Am Meer", x_default="Łódź by\nthe sea")
        + in_languages("dc:title", x_default="Summer")
    )
    datasets = {120: "Łódź by".encode(), 5: b"Summer", 105: "Été".encode("latin-1")}
    metadata = embedded(jpeg({270: "??d? by the sea"}, packet, datasets))
    assert (metadata.title, metadata.caption) == ("Summer\nÉté", "Łódź by the sea\nAm Meer")


@pytest.mark.parametrize(
    ("tags", "caption"),
    [
        ({270: "Grandma’s garden"}, "Grandma’s garden"),
        ({270: "Olympus"}, "Olympus"),
        ({0x9C9C: "北京\0".encode("utf-16le")}, "北京"),
        ({34665: {37510: b"ASCII\0\0\0Lunch at 12:30"}}, "Lunch at 12:30"),
        ({34665: {37510: Undefined(b"UNICODE\0" + "Köln".encode("utf-16le"))}}, "Köln"),
        ({34665: {37510: Undefined(b"ASCII\0\0\0Lunch")}}, "Lunch"),
        ({270: "OLYMPUS DIGITAL CAMERA         "}, ""),
        ({270: "DCIM\\100GOPRO\\GOPR8514.JPG"}, ""),
        ({270: "default"}, ""),
        ({34665: {37510: b"ASCII\0\0\0filter: 0; module: photo;"}}, ""),
        ({34665: {37510: bytes(40)}}, ""),
    ],
)
def test_a_caption_is_what_a_person_wrote(tags, caption):
    assert embedded(jpeg(CAMERA | tags)).caption == caption


def test_people():
    regions = """<rs:Regions rdf:parseType="Resource"><rs:RegionList><rdf:Bag>
    <rdf:li><rdf:Description rs:Name="Grandma" rs:Type="Face"/></rdf:li>
    <rdf:li rdf:parseType="Resource"><rs:Name>Rex</rs:Name><rs:Type>Pet</rs:Type></rdf:li>
    <rdf:li rs:Name="Centre" rs:Type="Focus"/><rdf:li rs:Type="Face"/>
    </rdf:Bag></rs:RegionList></rs:Regions>
    <MP:RegionInfo rdf:parseType="Resource"><MPRI:Regions><rdf:Bag>
    <rdf:li MPReg:PersonDisplayName="Zoë"/><rdf:li MPReg:PersonDisplayName="Grandma"/>
    </rdf:Bag></MPRI:Regions></MP:RegionInfo>"""
    people = read_xmp(xmp(regions, Iptc4xmpExt_PersonInImage=["Ann"])).people
    assert people == ("Ann", "Grandma", "Rex", "Zoë")


@pytest.mark.parametrize(
    ("name", "text", "stars"),
    [
        ("xmp:Rating", "4", 4),
        ("xmp:Rating", " 3.0 ", 3),
        ("xmp:Rating", "0", 0),
        ("xmp:Rating", "-1", -1),
        ("xmp:Rating", "9", 5),
        ("xmp:Rating", "good", None),
        ("xmp:Rating", "inf", None),
        ("MicrosoftPhoto:Rating", "1", 1),
        ("MicrosoftPhoto:Rating", "75", 4),
        ("MicrosoftPhoto:Rating", "99", 5),
    ],
)
def test_ratings(name, text, stars):
    assert read_xmp(xmp(f"<{name}>{text}</{name}>")).rating == stars


def test_takeout():
    assert takeout(
        title="lake.jpg",
        description="At the\nregatta",
        photoTakenTime={"timestamp": "1466000000"},
        people=[{"name": "Ann"}],
    ) == Metadata(
        people=("Ann",), caption="At the regatta", taken=datetime.fromtimestamp(1466000000, UTC)
    )


@pytest.mark.parametrize("odd", [None, 7, "x", [], [7], {"timestamp": "0"}, {"timestamp": 1e30}])
def test_odd_values_in_takeout_are_passed_over(odd):
    assert takeout(photoTakenTime=odd, people=odd, description=[odd]) == Metadata()


def test_other_json():
    assert read_takeout(b'{"description": "of some program"}') == read_takeout(b"[]") == Metadata()
    with pytest.raises(UnreadableError, match=r"not valid JSON: .* line 1"):
        read_takeout(b'{"photoTakenTime": ')


def test_lists_merge_and_a_sidecar_outranks_the_file():
    own = Metadata((("Rome",), ("cat",)), ("Ann",), "Old", "Kept", 5, "Acme", "One", taken=JUNE)
    sidecar = Metadata((("Italy", "Rome"),), ("Bob", "Ann"), "New", rating=0)
    merged = merge_metadata(own, [sidecar], "a.jpg", NOW)
    assert (merged.keywords, merged.people) == ((("Italy", "Rome"), ("cat",)), ("Bob", "Ann"))
    assert (merged.title, merged.caption, merged.rating, merged.make) == ("New", "Kept", 0, "Acme")


def test_the_true_date():
    def date(own, *sidecars, name="IMG-20180611-WA0003.jpg"):
        merged = merge_metadata(own, sidecars, name, NOW)
        return merged.date, merged.date_source

    earlier = datetime(1965, 7, 1)
    assert date(Metadata(taken=JUNE), Metadata(), Metadata(taken=earlier)) == (earlier, "sidecar")
    assert date(Metadata(taken=JUNE), Metadata(saved=earlier)) == (JUNE, "metadata")
    assert date(Metadata(saved=JUNE)) == (datetime(2018, 6, 11), "name")
    assert date(Metadata(saved=JUNE), name="scan.tif") == (JUNE, "metadata")
    assert date(Metadata(), name="a.jpg") == (None, None)


@pytest.mark.parametrize(
    ("utc", "is_same_moment"),
    [
        ("2019-06-07 08:09:10", True),
        ("2019-06-07 02:24:11", True),
        ("2019-06-06 18:09:09", True),
        ("2019-06-07 18:09:10", True),
        ("2019-06-07 08:16:10", False),
        ("2019-06-08 08:09:10", False),
    ],
)
def test_takeouts_time_yields_to_exif_of_the_same_moment(utc, is_same_moment):
    moment = datetime.fromisoformat(f"{utc}Z")
    merged = merge_metadata(Metadata(taken=JUNE), [Metadata(taken=moment)], "a.jpg", NOW)
    local = datetime.fromtimestamp(moment.timestamp())
    expected = (JUNE, "metadata") if is_same_moment else (local, "sidecar")
    assert (merged.date, merged.date_source) == expected


def test_a_sidecars_orientation_replaces_the_files():
    stored = Image.fromarray(np.arange(6, dtype=np.uint8).reshape(2, 3))
    for in_file, in_sidecar in itertools.product(range(1, 9), repeat=2):
        sidecar = read_xmp(xmp(f"<tiff:Orientation>{in_sidecar}</tiff:Orientation>"))
        turn = merge_metadata(Metadata(orientation=in_file), [sidecar], "a.jpg", NOW).turn
        assert upright(upright(stored, in_file), turn) == upright(stored, in_sidecar)
    unknown = read_xmp(xmp("<tiff:Orientation>0</tiff:Orientation>"))
    assert merge_metadata(Metadata(orientation=6), [unknown], "a.jpg", NOW).turn == 1
