"""From decoded pixels to a preview or a large view, and from a preview back to pixels."""

import io

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from huemap_core.imaging.colour import to_srgb
from huemap_core.imaging.errors import DAMAGED, UnreadableError
from huemap_core.imaging.picture import Picture, Size, preview_size

Pixels = NDArray[np.uint8]

_PREVIEW_QUALITY = 80
_VIEW_QUALITY = 90
_LIGHT_BACKDROP, _DARK_BACKDROP = 240, 32
_FAINTEST_OPAQUE = 250  # lossy alpha channels wobble below 255
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

cv2.setNumThreads(1)  # there is a worker a core


def encode_preview(picture: Picture) -> bytes:
    size = preview_size(picture.size)
    image = _without_idle_alpha(picture.image)
    if image.mode == "RGBA":
        image = _shown(image.resize(size, Image.Resampling.HAMMING, reducing_gap=3), picture)
        return _saved(image, "WEBP", quality=_PREVIEW_QUALITY, method=2)
    return _saved(_shown(_resized(image, size), picture), "JPEG", quality=_PREVIEW_QUALITY)


def encode_view(picture: Picture, size: Size) -> bytes:
    image = _without_idle_alpha(picture.image)
    if max(size) < max(image.size):
        image = image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
    image = _shown(image, picture)
    if image.mode == "RGBA":
        return _saved(image, "PNG", compress_level=1, icc_profile=None)
    return _saved(image, "JPEG", quality=_VIEW_QUALITY)


def open_preview(preview: bytes) -> Pixels:
    """(h, w, 3) RGB. A transparent picture is (h, w, 4): RGB on a backdrop, then alpha.

    The backdrop is light behind a dark drawing and dark behind a light one.
    """
    is_opaque = not preview.startswith(b"RIFF")
    flags = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION
    encoded = np.frombuffer(preview, np.uint8)
    pixels = (
        cv2.imdecode(encoded, flags if is_opaque else cv2.IMREAD_UNCHANGED) if preview else None
    )
    if pixels is None:
        raise UnreadableError(DAMAGED)
    if is_opaque:
        return np.asarray(pixels, np.uint8)
    rgba = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGRA2RGBA), np.uint8)
    alpha = rgba[..., 3] / np.float32(255)
    is_dark = (cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY) * alpha).sum() <= 128 * alpha.sum()
    backdrop = np.float32(_LIGHT_BACKDROP if is_dark else _DARK_BACKDROP)
    rgba[..., :3] = np.rint(backdrop + (rgba[..., :3] - backdrop) * alpha[..., None])
    return rgba


def _without_idle_alpha(image: Image.Image) -> Image.Image:
    if image.mode == "RGBA" and not any(image.getchannel("A").histogram()[:_FAINTEST_OPAQUE]):
        return image.convert("RGB")
    return image


def _resized(image: Image.Image, size: Size) -> Image.Image:
    return image.resize(size, Image.Resampling.HAMMING, reducing_gap=3)


def _shown(image: Image.Image, picture: Picture) -> Image.Image:
    image = to_srgb(image, picture.profile)
    image.info = {}  # Pillow would copy a comment into what it saves
    return image.transpose(_TURNS[picture.orientation]) if picture.orientation in _TURNS else image


def _saved(image: Image.Image, kind: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()
