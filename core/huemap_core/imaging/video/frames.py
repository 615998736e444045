"""From a decoded frame to a picture: square pixels, its turn, and its colour space."""

import struct
from typing import TYPE_CHECKING

from PIL import Image

from huemap_core.imaging.orientation import UPRIGHT
from huemap_core.imaging.picture import Fit, Picture
from huemap_core.imaging.profiles import coded_profile

if TYPE_CHECKING:
    from av import VideoFrame, VideoStream

_UNSPECIFIED_MATRIX = 2  # as in ITU-T H.273
_TALLEST_STANDARD_DEFINITION = 576
# EXIF's orientation, by the signs of a display matrix's first two rows and columns.
_ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}
_HALF = 1 << 15  # in the matrix's fixed point


def picture_of(frame: "VideoFrame", stream: "VideoStream", fit: Fit) -> Picture:
    aspect = stream.sample_aspect_ratio or stream.cctx.sample_aspect_ratio or 1
    size = round(frame.width * float(aspect)) or 1, frame.height
    width, height = min(fit(size), size, key=max)
    # An interlaced frame shows two moments. At half its height they blend, and leave no comb.
    rows = min(height, frame.height // 2 or 1) if frame.interlaced_frame else height
    # Players take an unmarked HD video for BT.709, and FFmpeg's scaler would take it for BT.601.
    is_unmarked_hd = (
        frame.colorspace == _UNSPECIFIED_MATRIX and min(size) > _TALLEST_STANDARD_DEFINITION
    )
    pixels = frame.to_ndarray(
        width=width,
        height=rows,
        format="rgb24",
        src_colorspace="itu709" if is_unmarked_hd else None,
        interpolation="AREA",
        threads=1,
    )
    profile = coded_profile(frame.color_primaries, frame.color_trc)
    return Picture(Image.fromarray(pixels).resize((width, height)), size, _turn(frame), profile)


def _turn(frame: "VideoFrame") -> int:
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return UPRIGHT
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    a, b, c, d = ((value > _HALF) - (value < -_HALF) for value in (a, b, c, d))
    return _ORIENTATIONS.get((a, b, c, d), UPRIGHT)
