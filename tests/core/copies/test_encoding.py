import io

import pytest
from PIL import ExifTags, Image

from huemap_core.retrieval.copies import EncodingInfo, read_encoding


@pytest.mark.parametrize("quality", [20, 50, 75, 92])
def test_a_jpeg_tells_its_quality_and_that_a_camera_made_it(make, quality):
    file, exif = io.BytesIO(), Image.Exif()
    exif[ExifTags.Base.Make] = "Canon"
    make.picture(0, (100, 75)).save(file, "JPEG", quality=quality, exif=exif)
    assert read_encoding(file) == EncodingInfo("jpeg", quality, True)
