import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from huemap_core.features import compute_features
from huemap_core.features.regions import REGION_FEATURES, object_blocks
from huemap_core.imaging import open_preview, read_pixels


def rows_of(*previews):
    return compute_features(previews, REGION_FEATURES)["regions"]


def objects_in(preview):
    return object_blocks({"regions": rows_of(preview)[0]})


@pytest.mark.filterwarnings("error")
@given(
    *[st.sampled_from([1, 3, 200, 1024])] * 2, st.sampled_from([3, 4]), st.sampled_from([1, 256])
)
def test_any_shape_gives_a_row_that_depends_on_it_alone(height, width, channels, levels):
    random = np.random.default_rng(0)
    preview = random.integers(levels, size=(height, width, channels), dtype=np.uint8)
    other = random.integers(256, size=(20, 30, 3), dtype=np.uint8)
    assert rows_of(preview)[0].tolist() == rows_of(other, preview)[1].tolist()


def test_a_house_in_a_field_is_an_object_and_empty_space_is_none():
    noise = np.random.default_rng(0).normal(0, 14, (96, 256, 1))
    picture = np.full((192, 256, 4), (140, 185, 240, 255), np.uint8)
    picture[96:, :, :3] = np.clip(np.add((70, 120, 50), noise), 0, 255)
    picture[60:150, 20:120, :3] = 190, 70, 60
    for top, left in np.ndindex(3, 4):
        picture[68 + 27 * top :, 28 + 23 * left :][:16, :13, :3] = 240
    blocks = objects_in(picture)
    assert blocks[4:7, 1:4].all()
    assert not blocks[:, 6:].any()
    picture[:, :128, 3] = 0
    assert not objects_in(picture).any()


def test_photos_that_were_never_fitted_on(photo_sets):
    def object_share(first):
        shares = []
        for number in range(first, first + 20):
            with (photo_sets / "wang" / f"{number}.jpg").open("rb") as file:
                shares.append(objects_in(open_preview(read_pixels(file).preview)).mean())
        return np.mean(shares)

    buses, horses = 300, 700
    assert object_share(buses) > 0.5
    assert object_share(horses) < 0.1
