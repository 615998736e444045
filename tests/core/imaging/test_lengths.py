"""Files that end before their pictures do."""

import io

import pytest

from huemap_core.imaging import UnreadableError, read_pixels
from huemap_core.imaging.heif_items import lacks_item_data
from huemap_core.imaging.lengths import boxes


def with_open_length(data):
    """Some writers give the last box the length 0, which means "to the end of the file"."""
    *_, (_, body, _) = boxes(io.BytesIO(data))
    header = data.rindex(b"mdat", 0, body) - 4
    return data[:header] + bytes(4) + data[header + 4 :]


@pytest.mark.parametrize("percent", [50, 75, 90, 93, 99])
@pytest.mark.parametrize("written", [bytes, with_open_length])
def test_a_phones_heic_that_is_cut_off_ends_early(photo_sets, written, percent):
    whole = written((photo_sets / "formats" / "heic" / "iphone_7.heic").read_bytes())
    with pytest.raises(UnreadableError, match="ends early"):
        read_pixels(io.BytesIO(whole[: len(whole) * percent // 100]))


def test_no_whole_heic_lacks_data_and_every_cut_one_does(photo_sets):
    files = [file.read_bytes() for file in (photo_sets / "formats" / "heic").iterdir()]
    assert files and not any(lacks_item_data(io.BytesIO(data)) for data in files)
    assert all(lacks_item_data(io.BytesIO(data[: len(data) * 9 // 10])) for data in files)
