"""A phone's own HEIC is read by its thumbnail, and any other in full."""

import io

import numpy as np
import pytest

from core.imaging.picture_files import exif, quarters, read, saved
from huemap_core.imaging import UnreadableError, open_preview, render
from huemap_core.imaging.metadata import read_metadata
from huemap_core.imaging.phone_thumbnail import trusted_thumbnail
from huemap_core.imaging.picture import preview_size
from huemap_core.retrieval.copies import Sample, verify

PHONE = {271: "Acme", 272: "One", 305: "17.1"}


def is_trusted(data):
    return trusted_thumbnail(io.BytesIO(data), preview_size) is not None


@pytest.mark.parametrize(
    ("tags", "side", "trusted"),
    [
        (PHONE, 320, True),
        ({**PHONE, 274: 6}, 320, True),
        (PHONE, 160, False),
        ({**PHONE, 305: "GIMP 3.0"}, 320, False),
        ({305: "17.1"}, 320, False),
    ],
)
def test_only_a_cameras_own_large_thumbnail_is_trusted(tags, side, trusted):
    data = saved(quarters(640, 480), "HEIF", exif=exif(tags), thumbnails=[side])
    assert is_trusted(data) == trusted


def test_a_picture_in_tiles_keeps_its_metadata_and_so_is_trusted():
    tags = exif(PHONE)
    data = saved(quarters(640, 480), "HEIF", exif=tags, thumbnails=[320], tile_size=256)
    assert read_metadata(io.BytesIO(data)).model == "One"
    assert is_trusted(data)


def test_a_thumbnail_is_found_behind_a_large_picture(tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(480, 640, 3), dtype=np.uint8)
    data = saved(noise, "HEIF", exif=exif(PHONE), thumbnails=[320], quality=90)
    assert len(data) > 300_000
    (tmp_path / "a.heic").write_bytes(data)
    with (tmp_path / "a.heic").open("rb") as file:
        assert trusted_thumbnail(file, preview_size).image.size == (320, 240)


def test_a_real_one_is_a_copy_of_its_export_unless_it_is_cut_or_turned(photo_sets):
    data = (photo_sets / "formats/heic/arrow.heic").read_bytes()
    assert is_trusted(data)
    own, export = (
        Sample(open_preview(each.preview), (each.width, each.height))
        for each in (read(data), read(render(io.BytesIO(data), None)))
    )
    assert verify(own, [export])[0].words == "looks the same"
    with pytest.raises(UnreadableError, match="ends early"):
        read(data[: len(data) * 3 // 4])


def test_a_thumbnail_that_was_not_turned_with_its_picture_is_not_trusted():
    tags = exif({**PHONE, 274: 3})
    data = saved(quarters(640, 480), "HEIF", exif=tags, thumbnails=[320])
    assert is_trusted(data)
    # The last property of the file's last item is the thumbnail's turn. Index 0 means none.
    end = data.index(b"ipma") - 4 + int.from_bytes(data[data.index(b"ipma") - 4 :][:4])
    assert not is_trusted(data[: end - 1] + b"\0" + data[end:])
