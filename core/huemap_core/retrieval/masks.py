"""From the photos that a query's filters admit to the pictures that it may rank."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.arrays import Mask


@njit(nogil=True, cache=True)
def pictures_of_photos(
    admitted: Mask, picture_rows: NDArray[np.int32], partner_rows: NDArray[np.int32], pictures: int
) -> Mask:
    """(photos,) -> (pictures,). A RAW stands for itself only where its JPEG is not admitted.

    A row out of range means none: it is −1, or it was added after the arrays were cut to length.
    """
    allowed = np.zeros(pictures + 1, np.bool_)
    for photo in range(len(admitted)):
        counts, partner = admitted[photo], np.uint32(partner_rows[photo])
        if partner < len(admitted):
            counts &= not admitted[partner]
        allowed[min(np.uint32(picture_rows[photo]), np.uint32(pictures))] |= counts
    return allowed[:pictures]


@njit(nogil=True, cache=True)
def shown_photos(admitted: Mask, partner_rows: NDArray[np.int32]) -> Mask:
    """(photos,) -> (photos,): the admitted photos, less the RAWs whose JPEG is admitted too."""
    shown = admitted.copy()
    for photo in range(len(admitted)):
        partner = np.uint32(partner_rows[photo])
        if partner < len(admitted) and admitted[partner]:
            shown[photo] = False
    return shown
