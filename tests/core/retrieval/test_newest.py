"""The newest pictures, against a plain sort."""

import numpy as np
import pytest

from huemap_core.retrieval.masks import shown_photos
from huemap_core.retrieval.newest import newest_pictures


@pytest.mark.parametrize("seed", range(30))
def test_each_picture_stands_once_at_its_latest_photo(seed):
    random = np.random.default_rng(seed)
    count, pictures, limit = random.integers(1, [3000, 2000, 50])
    rows = random.integers(-1, pictures + 1, count).astype(np.int32)
    dates = random.integers(-5, random.choice([5, 10**9]), count)
    shown, prefixes = random.random(count) < random.random(), random.permutation(pictures)
    order = sorted(
        (-date, prefixes[row], row)
        for date, row in zip(dates[shown], rows[shown], strict=True)
        if 0 <= row < pictures
    )
    found = newest_pictures(shown, {"date": dates, "picture_row": rows}, prefixes, limit)
    assert found.tolist() == list(dict.fromkeys(row for *_, row in order))[:limit]


def test_a_raw_is_shown_only_without_its_jpeg():
    admitted, partners = np.array([1, 1, 0, 1], bool), np.array([-1, 0, -1, 2], np.int32)
    assert shown_photos(admitted, partners).tolist() == [True, False, False, True]
