"""Reading photos: a file in; an upright sRGB preview out. `metadata` reads the rest.
Bad content raises only `UnreadableError`; an `OSError` is the disk's, and means "try later"."""

from huemap_core.imaging.errors import UnreadableError
from huemap_core.imaging.formats import (
    PICTURE_SUFFIXES,
    RAW_SUFFIXES,
    VECTOR_SUFFIXES,
    VIDEO_SUFFIXES,
)
from huemap_core.imaging.preview import open_preview
from huemap_core.imaging.reading import DecodedPhoto, read_glimpse, read_pixels, read_view, render

__all__ = [
    "PICTURE_SUFFIXES",
    "RAW_SUFFIXES",
    "VECTOR_SUFFIXES",
    "VIDEO_SUFFIXES",
    "DecodedPhoto",
    "UnreadableError",
    "open_preview",
    "read_glimpse",
    "read_pixels",
    "read_view",
    "render",
]
