"""From a picture's own colour space to sRGB."""

import io
import itertools
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

_SPACE_FIELD = slice(16, 20)  # of an ICC header
_MODES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}
_PROBE = np.array([list(itertools.product((0, 24, 64, 128, 192, 255), repeat=3))], np.uint8)
_UNSEEN_DIFFERENCE = 2  # of 255; makers' sRGB profiles differ by this much


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """An RGB or RGBA image in sRGB. A broken or unfitting profile is ignored, as viewers do."""
    if image.mode == "RGBA":
        if not profile:
            return image
        converted = to_srgb(image.convert("RGB"), profile)
        converted.putalpha(image.getchannel("A"))
        return converted
    if profile and (transform := _transform(profile)):
        fits = (transform.input_mode == "CMYK") == (image.mode == "CMYK")
        # Grey pixels with a grey profile may come as RGB, but colours must not be lost to one.
        if fits and (transform.input_mode != "L" or _is_grey(image)):
            return transform.apply(_in_mode(image, transform.input_mode))
    return _in_mode(image, "RGB")


def _in_mode(image: Image.Image, mode: str) -> Image.Image:
    return image if image.mode == mode else image.convert(mode)


def _is_grey(image: Image.Image) -> bool:
    return image.mode == "L" or not np.ptp(np.asarray(image), axis=2).any()


@lru_cache(maxsize=32)
def _transform(profile: bytes) -> ImageCms.ImageCmsTransform | None:
    """None where there is nothing to do: the profile is sRGB, or of no use."""
    if not (mode := _MODES.get(profile[_SPACE_FIELD])):
        return None
    try:
        transform = ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
        )
    except (OSError, ImageCms.PyCMSError):
        return None
    if mode == "RGB":
        change = np.asarray(transform.apply(Image.fromarray(_PROBE)), np.int16) - _PROBE
        if np.abs(change).max() <= _UNSEEN_DIFFERENCE:
            return None
    return transform
