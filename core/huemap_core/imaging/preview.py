"""From decoded pixels to a preview or a large view, and from a preview back to pixels."""

import io

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from huemap_core.imaging.colour import to_srgb
from huemap_core.imaging.errors import DamagedError
from huemap_core.imaging.footage import with_footage
from huemap_core.imaging.picture import Picture, Size, turned

Pixels = NDArray[np.uint8]

_PREVIEW_QUALITY = 80
_VIEW_QUALITY = 90
_LONGEST_JPEG_SIDE = 65_500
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


def encode_preview(picture: Picture, size: Size) -> bytes:
    image = _without_idle_alpha(picture.image)
    # Colours are converted and turned where there are fewest pixels: after shrinking.
    if image.width > size[0] or image.height > size[1] or image.mode == "RGBA":
        image = _resized(image, size)
    image = _shown(image, picture)
    if image.mode == "RGBA":
        return _saved(image, "WEBP", quality=_PREVIEW_QUALITY, method=2)
    bgr = np.frombuffer(image.tobytes("raw", "BGR"), np.uint8).reshape(image.height, -1, 3)
    enlarged = cv2.resize(bgr, turned(size, picture.orientation))
    jpeg = cv2.imencode(".jpg", enlarged, (cv2.IMWRITE_JPEG_QUALITY, _PREVIEW_QUALITY))[1].tobytes()
    return with_footage(jpeg, picture.footage) if picture.footage else jpeg


def _view(picture: Picture, size: Size) -> Image.Image:
    image = _without_idle_alpha(picture.image)
    if max(size) < max(image.size):
        image = image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
    return _shown(image, picture)


def view_pixels(picture: Picture, size: Size) -> Pixels:
    """(h, w, 3) RGB, on a backdrop if it is transparent."""
    if (image := _view(picture, size)).mode == "RGBA":
        return np.ascontiguousarray(_on_backdrop(np.array(image))[..., :3])
    return np.asarray(image.convert("RGB"))


def encode_view(picture: Picture, size: Size) -> bytes:
    image = _view(picture, size)
    if image.mode == "RGBA" or max(image.size) > _LONGEST_JPEG_SIDE:
        return _saved(image, "PNG", compress_level=1)
    return _saved(image, "JPEG", quality=_VIEW_QUALITY)


def open_preview(preview: bytes) -> Pixels:
    """(h, w, 3) RGB. A transparent picture is (h, w, 4): RGB on a backdrop, then alpha."""
    is_opaque = not preview.startswith(b"RIFF")
    flags = cv2.IMREAD_COLOR_RGB if is_opaque else cv2.IMREAD_UNCHANGED
    pixels = cv2.imdecode(np.frombuffer(preview, np.uint8), flags) if preview else None
    if pixels is None:
        raise DamagedError
    if is_opaque:
        return np.asarray(pixels, np.uint8)
    return _on_backdrop(np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGRA2RGBA), np.uint8))


def _on_backdrop(rgba: Pixels) -> Pixels:
    """Light behind a drawing whose outline is dark, and dark behind one whose outline is light."""
    alpha = rgba[..., 3] / np.float32(255)
    outline = alpha * (1 - cv2.erode(alpha, np.ones((3, 3), np.uint8)))
    is_dark = (cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY) * outline).sum() <= 128 * outline.sum()
    backdrop = np.float32(_LIGHT_BACKDROP if is_dark else _DARK_BACKDROP)
    rgba[..., :3] = np.rint(backdrop + (rgba[..., :3] - backdrop) * alpha[..., None])
    return rgba


def _without_idle_alpha(image: Image.Image) -> Image.Image:
    if image.mode == "RGBA" and not any(image.getchannel("A").histogram()[:_FAINTEST_OPAQUE]):
        return image.convert("RGB")
    return image


def _resized(image: Image.Image, size: Size) -> Image.Image:
    """Stretch to 2 or 4 times the size, then halve: nearly an area mean, in a third of the time."""
    if image.size == size:
        return image
    if image.mode == "RGBA":  # premultiplied, so that hidden pixels add no colour
        return _resized(image.convert("RGBa"), size).convert("RGBA")
    width, height = size
    blocks = max(1, image.width // (2 * width)), max(1, image.height // (2 * height))
    pixels = np.asarray(image if blocks == (1, 1) else image.reduce(blocks))
    excess = max(pixels.shape[1] / width, pixels.shape[0] / height)
    for times in (4, 2, 1):
        if times == 1 or excess > times / 2:
            pixels = cv2.resize(pixels, (times * width, times * height))
    return Image.frombytes(image.mode, size, pixels.data)


def upright(image: Image.Image, orientation: int) -> Image.Image:
    return image.transpose(_TURNS[orientation]) if orientation in _TURNS else image


def _shown(image: Image.Image, picture: Picture) -> Image.Image:
    return upright(to_srgb(image, picture.profile), picture.orientation)


def _saved(image: Image.Image, kind: str, **options: object) -> bytes:
    image.info = {}  # Pillow would copy a comment or a profile
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()
