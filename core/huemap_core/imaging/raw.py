"""Camera RAW, through LibRaw: the embedded preview if it is large enough, else a develop."""

import io
import os
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from PIL import Image

from huemap_core.imaging import jpeg
from huemap_core.imaging.errors import (
    ENDS_EARLY,
    UnreadableError,
    blaming_content,
    check_pixels,
    read_whole,
)
from huemap_core.imaging.exif import Exif
from huemap_core.imaging.lengths import is_cut_off
from huemap_core.imaging.picture import Fit, Picture

if TYPE_CHECKING:
    from rawpy._rawpy import RawPy

MAX_DEVELOPED_MEGAPIXELS = 160

_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)  # EXIF's number for each of LibRaw's flips
_NEARLY = 0.95  # a full-size preview lacks the sensor's margins
_HEAD_BYTES = 1 << 16
_CHUNK_BYTES = 1 << 20


def is_known(file: BinaryIO) -> bool:
    _one_thread()
    import rawpy

    try:
        _opened(file).close()
    except rawpy.LibRawFileUnsupportedError:
        return False
    return True


def decode(file: BinaryIO, fit: Fit) -> Picture:
    _one_thread()
    import rawpy

    if is_cut_off(file):  # the preview comes first, and would hide it
        raise UnreadableError(ENDS_EARLY)
    exif = _exif(file)
    try:
        with _opened(file) as raw:
            picture = _picture(raw, fit, exif.implied_profile)
    except rawpy.LibRawUnsufficientMemoryError:
        raise MemoryError from None
    except rawpy.LibRawError as error:
        # LibRaw says the same of a short file as of a failing disk, which this read would show.
        file.seek(0)
        while file.read(_CHUNK_BYTES):
            pass
        if isinstance(error, rawpy.LibRawIOError):
            raise UnreadableError(ENDS_EARLY) from error
        raise
    return replace(picture, taken=exif.taken or picture.taken)


def _one_thread() -> None:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # LibRaw's OpenMP reads it once, on loading


def _opened(file: BinaryIO) -> "RawPy":
    """Given a path, LibRaw reads only what it needs."""
    import rawpy

    try:
        return rawpy.imread(f"/proc/self/fd/{file.fileno()}")
    except io.UnsupportedOperation:
        return rawpy.imread(io.BytesIO(read_whole(file)))


def _exif(file: BinaryIO) -> Exif:
    file.seek(0)
    head = file.read(_HEAD_BYTES)
    # Canon's CR3 is no TIFF, but has one in a box.
    return Exif.from_block(head.partition(b"CMT2")[2]) if head[4:8] == b"ftyp" else Exif(file)


def _picture(raw: "RawPy", fit: Fit, profile: bytes | None) -> Picture:
    sizes = raw.sizes
    size = round(sizes.width * sizes.pixel_aspect), sizes.height
    orientation = _ORIENTATIONS[sizes.flip % len(_ORIENTATIONS)]
    wanted = max(fit(size))
    preview = _embedded(raw, fit)
    if preview and max(preview.size) >= _NEARLY * wanted:
        # The preview keeps its own shape, which is the frame that the photographer chose.
        scale = max(size) / max(preview.size)
        framed = round(preview.size[0] * scale), round(preview.size[1] * scale)
        is_turned = (framed[0] < framed[1]) != (size[0] < size[1])
        return replace(
            preview,
            size=framed,
            orientation=1 if is_turned and orientation >= 5 else orientation,
            profile=preview.profile or profile,
        )
    check_pixels(size, MAX_DEVELOPED_MEGAPIXELS)
    pixels = raw.postprocess(half_size=2 * wanted <= max(size), use_camera_wb=True, user_flip=0)
    image = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
    return Picture(image, size, orientation, taken=preview.taken if preview else None)


def _embedded(raw: "RawPy", fit: Fit) -> Picture | None:
    try:
        with blaming_content():
            data = raw.extract_thumb().data
            if isinstance(data, bytes):
                return jpeg.decode(io.BytesIO(data), fit)
            image = Image.fromarray(np.squeeze(data))
            return Picture(image, image.size)
    except UnreadableError:
        return None
