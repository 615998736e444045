"""One colour reads the same in every colour space and depth."""

import io
import struct

import cv2
import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from core.imaging.picture_files import (
    assert_shows,
    camera_jpeg,
    dng,
    quarters,
    read,
    saved,
    seen,
    strip,
    tiff,
)
from huemap_core.imaging import (
    open_preview,
    read_glimpse,
    render,
)
from huemap_core.imaging.profiles import coded_profile

# Linear sRGB to each space, as published in CSS Color 4 and by Adobe.
TO_P3 = [[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]]
TO_2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
TO_ADOBE = [[0.7152, 0.2848, 0], [0, 1, 0], [0, 0.0412, 0.9588]]
TO_PROPHOTO = [[0.5293, 0.3301, 0.1406], [0.0984, 0.8735, 0.0282], [0.0169, 0.1177, 0.8655]]
R03 = {34665: {40961: (0xFFFF,), 40965: {1: "R03"}}}


def stored(matrix, encode=lambda light: 1.055 * light ** (1 / 2.4) - 0.055):
    light = ((quarters() / 255 + 0.055) / 1.055) ** 2.4
    return np.rint(255 * encode(light @ np.transpose(matrix))).astype(np.uint8)


P3 = stored(TO_P3)
ADOBE = stored(TO_ADOBE, lambda light: light ** (1 / 2.2))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
def test_an_icc_profile_is_applied(kind):
    data = saved(P3, kind, icc_profile=coded_profile(12, 13))
    assert_shows(seen(data))
    assert_shows(np.asarray(Image.open(io.BytesIO(render(io.BytesIO(data), None)))))


def test_a_profile_is_applied_under_transparency():
    pixels = np.dstack([P3, np.full((64, 96), 255, np.uint8)])
    pixels[:4, :, 3] = 0
    assert_shows(seen(saved(pixels, "PNG", icc_profile=coded_profile(12, 13))))


def test_prophoto(photo_sets):
    with Image.open(photo_sets / "formats/icc/prophoto.png") as sample:
        profile = sample.info["icc_profile"]
    assert_shows(seen(saved(stored(TO_PROPHOTO, lambda v: v ** (1 / 1.8)), icc_profile=profile)))


def test_adobe_rgb_that_only_exif_names():
    data = camera_jpeg(ADOBE, ADOBE, R03)
    assert_shows(seen(data))
    assert_shows(open_preview(read_glimpse(io.BytesIO(data)).preview))
    assert_shows(seen(dng(cv2.resize(ADOBE, (320, 240)), R03)))


def pq(light):
    y = (light * 0.0203) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y)) ** 78.84375


def hlg(light):
    e = light * 0.265
    return np.where(e <= 1 / 12, np.sqrt(3 * e), 0.17883 * np.log(abs(12 * e - 0.28467)) + 0.55991)


@pytest.mark.parametrize(
    ("pixels", "primaries", "transfer"),
    [(P3, 12, 13), (stored(TO_2020, pq), 9, 16), (stored(TO_2020, hlg), 9, 18)],
    ids=["P3", "PQ", "HLG"],
)
@pytest.mark.parametrize("kind", ["HEIF", "AVIF", "PNG"])
def test_a_colour_space_that_is_only_coded(kind, pixels, primaries, transfer):
    if kind == "PNG":
        chunks = PngImagePlugin.PngInfo()
        chunks.add(b"cICP", bytes((primaries, transfer, 0, 1)))
        data = saved(pixels, kind, pnginfo=chunks)
    else:
        data = bytearray(saved(pixels, kind, quality=95))
        struct.pack_into(">HH", data, data.index(b"colrnclx") + 8, primaries, transfer)
    assert_shows(seen(data), within=16 if transfer == 16 else 9)  # a step of 8-bit PQ is coarse


def ink_profile():
    """A press whose cyan ink prints red: a CMYK to Lab table with one point at each corner."""
    corners = [(138, 209, 198) if corner >= 8 else (255, 128, 128) for corner in range(16)]
    corners[1::2] = [(0, 128, 128)] * 8  # wherever there is black ink
    table = struct.pack(">4s4x4B9i", b"mft1", 4, 3, 2, 0, *(np.eye(3, dtype=int).ravel() << 16))
    table += bytes(range(256)) * 4 + np.array(corners, np.uint8).tobytes() + bytes(range(256)) * 3
    header = struct.pack(">I4xB3x12s12x4s", 144 + len(table), 2, b"prtrCMYKLab ", b"acsp")
    return header.ljust(128, b"\0") + struct.pack(">I4sII", 1, b"A2B0", 144, len(table)) + table


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_cmyk_follows_its_profile_if_it_has_one(kind):
    cyan = Image.new("CMYK", (400, 300), (255, 0, 0, 0))
    assert_shows(seen(saved(cyan, kind)), (0, 255, 255))
    assert_shows(seen(saved(cyan, kind, icc_profile=ink_profile())), (255, 0, 0))


def test_a_profile_for_other_channels_is_ignored():
    assert_shows(seen(saved(quarters(), icc_profile=ink_profile())))


@pytest.mark.parametrize("is_grey", [False, True])
@pytest.mark.parametrize("form", ["16-bit PNG", "16-bit TIFF", "float to 1", "float to 255"])
def test_deep_pixels_read_as_their_8_bit_versions(form, is_grey):
    pixels = quarters()[..., 0] if is_grey else quarters()
    deep = pixels * np.uint16(257)
    if form == "16-bit PNG":
        data = cv2.imencode(".png", deep if is_grey else deep[..., ::-1])[1].tobytes()
    else:
        samples = {"16-bit TIFF": deep, "float to 1": pixels / np.float32(255)}.get(form)
        data = tiff(strip(np.float32(pixels) if samples is None else samples, 1 if is_grey else 2))
    assert read(data) == read(saved(pixels, "PNG"))


@pytest.mark.parametrize("mode", ["P", "1", "LA", "RGBA"])
def test_other_modes_read_as_rgb(mode):
    image = Image.fromarray(quarters()).convert(mode)
    assert read(saved(image, "PNG")) == read(saved(image.convert("RGB"), "PNG"))
