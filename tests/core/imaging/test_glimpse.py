"""Embedded thumbnails."""

import io

import cv2
import numpy as np
import pytest

from core.imaging.picture_files import (
    STORED_AS,
    Blob,
    assert_shows,
    camera_jpeg,
    dng,
    quarters,
    saved,
    seen,
    textured,
)
from huemap_core.imaging import (
    open_preview,
    read_glimpse,
    read_pixels,
)


def glimpse(data):
    return read_glimpse(io.BytesIO(data))


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("orientation", STORED_AS)
def test_bars_are_trimmed_and_the_thumbnail_is_turned(orientation, order):
    turn = STORED_AS[orientation]
    boxed = np.pad(quarters(160, 90), ((15, 15), (0, 0), (0, 0)))
    tags = {274: (orientation,), 34665: {36867: "2020:02:29 13:14:15"}}
    reading = glimpse(camera_jpeg(turn(quarters(640, 360)), turn(boxed), tags, order))
    assert (reading.width, reading.height, str(reading.taken)) == (640, 360, "2020-02-29 13:14:15")
    pixels = open_preview(reading.preview)
    assert pixels.shape == (88, 160, 3)
    assert_shows(pixels)
    assert pixels.sum(2).min() > 200


def test_only_the_head_is_read():
    file = io.BytesIO(camera_jpeg(textured(1280, 960), quarters(160, 120)))
    assert read_glimpse(file)
    assert file.tell() < 5000


def test_an_edited_photo_ends_up_as_what_it_shows():
    data = camera_jpeg(quarters(640, 480), np.full((120, 160, 3), 255, np.uint8))
    assert_shows(open_preview(glimpse(data).preview), 255)
    assert_shows(seen(data))


@pytest.mark.parametrize("size", [(480, 640), (640, 300)])
def test_the_thumbnail_of_a_photo_since_turned_or_cropped_is_not_used(size):
    assert glimpse(camera_jpeg(quarters(*size), quarters(160, 120))) is None


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "HEIF"])
def test_no_thumbnail_no_glimpse(kind):
    assert glimpse(saved(quarters(), kind)) is None


def test_raw_thumbnails():
    assert_shows(open_preview(glimpse(dng(quarters(160, 120))).preview))
    jpeg = saved(quarters(160, 120))
    data = dng(np.zeros((6, 8, 3), np.uint8), {513: Blob(jpeg), 514: len(jpeg)})
    assert_shows(open_preview(glimpse(data).preview))


def test_a_heic_thumbnail():
    assert_shows(open_preview(glimpse(saved(quarters(320, 240), "HEIF", thumbnails=[160])).preview))


def test_camera_glimpses_look_like_their_previews(photo_sets):
    paths = sorted((photo_sets / "camera").iterdir())
    assert paths
    for path in paths:
        with path.open("rb") as file:
            quick, full = (
                cv2.blur(cv2.resize(open_preview(reader(file).preview), (256, 192)), (9, 9))
                for reader in (read_glimpse, read_pixels)
            )
        assert cv2.absdiff(quick, full).mean() < 8, path
