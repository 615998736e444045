"""Telling a small fix from a mere re-save, in the originals."""

import io

import pytest
from PIL import Image, ImageDraw

from huemap_core.imaging import read_view
from huemap_core.retrieval.copies import Relation
from huemap_core.retrieval.copies.differences import LONG_SIDE, has_retouched_spot


@pytest.mark.parametrize("is_fixed", [False, True])
def test_a_resave_in_a_wide_gamut_is_no_retouch(photo_sets, is_fixed):
    path, resaved = photo_sets / "camera/045-iphone-xr.jpg", io.BytesIO()
    with Image.open(path) as picture, path.open("rb") as original:
        if is_fixed:
            ImageDraw.Draw(picture).ellipse((2000, 1500, 2020, 1520), "magenta")
        picture.save(resaved, "JPEG", quality=100, icc_profile=picture.info["icc_profile"])
        views = [read_view(file, LONG_SIDE) for file in (original, resaved)]
    assert has_retouched_spot(*views, Relation.of_equals(picture.size)) == is_fixed
