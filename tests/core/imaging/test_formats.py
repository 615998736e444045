"""Every format is read by its content, upright, or refused with a true reason."""

import errno
import io
import struct
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image

from core.imaging.picture_files import (
    STORED_AS,
    assert_shows,
    camera_jpeg,
    dng,
    every_format,
    exif,
    psd,
    quarters,
    read,
    saved,
    seen,
    strip,
    textured,
    tiff,
)
from huemap_core.imaging import (
    PICTURE_SUFFIXES,
    UnreadableError,
    open_preview,
    read_glimpse,
    read_pixels,
    render,
)

FILES = every_format(textured())


@pytest.mark.parametrize("kind", FILES)
def test_each_format_is_read_without_a_name(kind):
    reading = read(FILES[kind])
    assert (reading.width, reading.height) == ((640, 480) if kind == "DNG" else (320, 240))
    assert open_preview(reading.preview).shape == (192, 256, 3)
    assert_shows(cv2.blur(open_preview(reading.preview), (31, 31)))
    assert read(FILES[kind]) == reading


@pytest.mark.parametrize("orientation", STORED_AS)
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF", "float", "DNG"])
def test_a_picture_is_turned_once(kind, orientation):
    stored = np.ascontiguousarray(STORED_AS[orientation](quarters()))
    tags = {274: (orientation,)}
    if kind == "float":
        data = tiff(strip(stored / np.float32(255)) | tags)
    elif kind == "DNG":
        data = dng(cv2.resize(stored, (320, 240), interpolation=cv2.INTER_NEAREST), tags)
    else:
        data = (
            saved(stored, kind, exif=exif(tags), quality=90)
            if kind != "TIFF"
            else tiff(strip(stored) | tags)
        )
    reading = read(data)
    assert_shows(open_preview(reading.preview))
    assert_shows(np.asarray(Image.open(io.BytesIO(render(io.BytesIO(data), 64)))), within=12)
    upright = ((480, 640) if orientation >= 5 else (640, 480)) if kind == "DNG" else (96, 64)
    assert (reading.width, reading.height) == upright


def test_a_heic_that_only_exif_turns_is_upright():
    tags = {274: (6,), 34665: {40962: 64, 40963: 96}}
    both = saved(np.ascontiguousarray(STORED_AS[6](quarters())), "HEIF", exif=exif(tags))
    assert_shows(seen(both))
    assert_shows(seen(both.replace(b"irot\3", b"irot\0")))


def test_jpeg_xl_is_turned_by_its_header_alone(tmp_path):
    stored = np.ascontiguousarray(STORED_AS[6](quarters()))
    (tmp_path / "a.jpg").write_bytes(saved(stored, exif=exif({274: (6,)}), quality=95))
    with Image.open(tmp_path / "a.jpg") as jpeg:
        recompressed = saved(jpeg, "JXL", lossless_jpeg=True)
    assert b"jbrd" in recompressed
    assert_shows(seen(recompressed))
    assert_shows(seen(recompressed.replace(b"jbrd", b"free")))


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "TIFF", "MPO", "AVIF", "HEIF"])
def test_the_first_of_several_pictures_is_read(kind):
    later = [Image.new("RGB", (96, 64), "white")]
    assert_shows(seen(saved(quarters(), kind, save_all=True, append_images=later)))


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("depth", [">u1", ">u2"])
def test_a_psd_shows_its_composite(depth, packed):
    planes = np.dstack([quarters(48, 32), np.zeros((32, 48), np.uint8)]).transpose(2, 0, 1)
    planes = (planes.astype(int) * (np.iinfo(depth).max // 255)).astype(depth)
    with_selection = seen(psd(planes, layers=struct.pack(">Ih", 2, 1), packed=packed))
    assert with_selection.shape[2] == 3
    assert_shows(with_selection)
    assert seen(psd(planes, layers=struct.pack(">Ih", 2, -1), packed=packed))[..., 3].max() == 0


def test_a_raw_with_only_a_tiny_thumbnail_is_developed(tmp_path):
    (tmp_path / "a.tif").write_bytes(dng(quarters(80, 60)))
    with open(tmp_path / "a.tif", "rb") as file:
        reading = read_pixels(file)
        assert Image.open(io.BytesIO(render(file, None))).size == (640, 480)
    assert (reading.width, reading.height) == (640, 480)
    assert open_preview(reading.preview)[150, [60, 200]].argmax(1).tolist() == [0, 2]


@pytest.mark.parametrize("kind", [kind for kind in FILES if kind != "JXL"])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.85])
def test_a_cut_off_file_ends_early(kind, share):
    with pytest.raises(UnreadableError, match=r"^the file ends early$"):
        read(FILES[kind][: int(len(FILES[kind]) * share)])


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "the file is empty"),
        (b"<html>Not found</html>", "not a picture"),
        (bytes(5000), "not a picture"),
        (b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom", "the file ends early"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", "it is PostScript"),
        (FILES["JXL"][:2000], "cut off"),
        (FILES["PNG"][:100] + bytes(500) + FILES["PNG"][600:], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_content_is_refused_with_its_reason(data, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(data)
    assert read_glimpse(io.BytesIO(data)) is None


class FailingDisk(io.BytesIO):
    def read(self, length=-1):
        if length < 0 or self.tell() + length > 300:
            raise OSError(errno.EIO, "Input/output error")
        return super().read(length)


@pytest.mark.parametrize("kind", FILES)
def test_a_failing_disk_is_not_a_bad_file(kind):
    with pytest.raises(OSError, match="Input/output"):
        read_pixels(FailingDisk(FILES[kind]))


def test_a_failing_disk_is_not_a_missing_thumbnail():
    with pytest.raises(OSError, match="Input/output"):
        read_glimpse(FailingDisk(camera_jpeg(quarters(), quarters())))


def test_rare_decoders_load_only_when_needed():
    code = "import sys, huemap_core.imaging; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "huemap_core.imaging.raw" in modules
    assert not {"rawpy", "pillow_heif", "pillow_jxl", "av", "resvg_py", "numba"} & set(modules)


def test_every_public_sample_is_read(photo_sets):
    paths = [p for p in (photo_sets / "formats").rglob("*.*") if p.suffix not in (".xmp", ".tsv")]
    assert paths
    for path in paths:
        assert path.suffix.lower().encode() in PICTURE_SUFFIXES
        with path.open("rb") as file:
            assert max(open_preview(read_pixels(file).preview).shape) == 256, path
