"""Randomly damaged files give a reading or a reason, and nothing else."""

import contextlib
import io
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.imaging.picture_files import (
    camera_jpeg,
    dng,
    every_format,
    iptc,
    quarters,
    read,
    resource,
    seen,
    with_segment,
    xmp,
)
from huemap_core.imaging import (
    UnreadableError,
    open_preview,
    read_glimpse,
)
from huemap_core.imaging.metadata import read_metadata, read_xmp

PACKET = xmp(dc_subject=["a"], lr_hierarchicalSubject=["a|b"])
TAGS = {274: (6,), 34665: {36867: "2020:02:29 13:14:15", 40965: {1: "R03"}}}
CAMERA = with_segment(
    camera_jpeg(quarters(), quarters(), TAGS, xmp=PACKET),
    0xED,
    b"Photoshop 3.0\0" + resource(1028, iptc(b"word")),
)
FILES = every_format(quarters()) | {"camera": CAMERA, "DNG": dng(quarters(320, 240), TAGS)}
STRUCTURE_BYTES = 400  # at each end of a file, where headers and directories lie


@st.composite
def damaged(draw, whole):
    data = bytearray(whole)
    places = st.integers(-STRUCTURE_BYTES, STRUCTURE_BYTES) | st.integers(0, len(data))
    for at, value in draw(st.lists(st.tuples(places, st.integers(0, 255)), min_size=1, max_size=6)):
        data[at % len(data)] = value
    return bytes(data[: draw(st.none() | st.integers(0, len(data)))])


@pytest.mark.parametrize("kind", FILES)
@settings(max_examples=25)
@given(data=st.data())
def test_a_damaged_picture(kind, data):
    with contextlib.suppress(UnreadableError):
        assert seen(data.draw(damaged(FILES[kind]))).shape[2] in (3, 4)


@pytest.mark.parametrize("kind", ["camera", "DNG"])
@settings(max_examples=300)
@given(data=st.data())
def test_a_damaged_thumbnail(kind, data):
    if reading := read_glimpse(io.BytesIO(data.draw(damaged(FILES[kind])))):
        assert open_preview(reading.preview).shape[2] == 3


@pytest.mark.parametrize("kind", FILES)
@settings(max_examples=25)
@given(data=st.data())
def test_damaged_metadata_raises_nothing(kind, data):
    metadata = read_metadata(io.BytesIO(data.draw(damaged(FILES[kind]))))
    assert all(keyword and all(keyword) for keyword in metadata.keywords)


@given(damaged(PACKET))
def test_a_damaged_sidecar(data):
    with contextlib.suppress(UnreadableError):
        assert all(keyword and all(keyword) for keyword in read_xmp(data).keywords)


def test_directories_that_point_at_themselves():
    loop = b"II*\0\x08\0\0\0" + struct.pack("<HHHIII", 1, 330, 4, 1, 8, 8)
    assert read_glimpse(io.BytesIO(loop)) is None
    assert read(with_segment(FILES["JPEG"], 0xE1, b"Exif\0\0" + loop)) == read(FILES["JPEG"])
