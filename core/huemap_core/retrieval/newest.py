"""Ranks pictures by the dates of their photos."""

import math

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Mask, Rows
from huemap_core.features import Columns


def newest_pictures(
    shown: Mask, photos: Columns, hash_prefix: NDArray[np.uint64], limit: int
) -> Rows:
    """Return up to `limit` pictures' rows, by the latest date among the `shown` photos of each.

    `photos` has each photo's "date" and "picture_row". If a sample holds enough pictures from some
    date on, so does the whole, and only the photos from that date on need sorting.
    """
    dates, rows = photos["date"], photos["picture_row"]

    def newest(among: Rows) -> Rows:
        among = among[(rows[among] >= 0) & (rows[among] < len(hash_prefix))]
        among = among[np.lexsort((hash_prefix[rows[among]], -dates[among]))]
        return among[np.sort(np.unique(rows[among], return_index=True)[1])[:limit]]

    step = max(1, math.isqrt(int(np.count_nonzero(shown)) // limit))
    if len(sample := newest(step * np.flatnonzero(shown[::step]))) == limit:
        shown = shown & (dates >= dates[sample[-1]])
    return rows[newest(np.flatnonzero(shown))].astype(np.int64)
