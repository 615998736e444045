"""The check before deletion: whether a file holds nothing that another does not."""

import io
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from PIL import Image

from huemap_core.imaging import formats
from huemap_core.imaging.colour import to_srgb
from huemap_core.imaging.errors import blaming_content, read_whole
from huemap_core.imaging.exif import Exif
from huemap_core.imaging.keywords import read_embedded
from huemap_core.imaging.picture import Picture, Size, turned
from huemap_core.imaging.preview import upright
from huemap_core.retrieval.copies.facts import LOSSLESS, Facts, jpeg_steps, read_facts, steps_at
from huemap_core.retrieval.copies.notes import notes_of
from huemap_core.retrieval.copies.reduction import is_enlargement, is_reduction

OVERSAMPLING = 4  # the keeper is decoded at no more than about this many times the copy's size
FORWARDED_QUALITY = 75  # a resized copy may have been compressed this hard on its way
OTHER_CODECS_QUALITY = 60

_PILLOW_FORMATS = ("png", "gif", "bmp", "webp", "avif")
_PNG_DEPTH_AT = 24
_UNDONE = {6: 8, 8: 6}  # every other orientation undoes itself


def is_extra(candidate: BinaryIO, keeper: BinaryIO) -> bool:
    """Whether the candidate is certainly the keeper itself, or only a reduced copy of it.

    Bad content raises `UnreadableError`. That they are two files is the caller's to check.
    """
    data = read_whole(candidate)
    if keeper.seek(0, io.SEEK_END) == len(data) and read_whole(keeper) == data:
        return True
    facts, kept_facts = read_facts(candidate), read_facts(keeper)
    with blaming_content():
        if not _is_plain(data, facts) or not _is_still(keeper, kept_facts):
            return False
        copy = formats.decode(candidate, lambda size: size)
        side = OVERSAMPLING * min(copy.size)
        original = formats.decode(keeper, lambda _: (side, side))
    whole = turned(turned(original.size, original.orientation), copy.orientation)
    if not _is_scaled_down(copy.size, whole) or not _keeps_metadata(original, copy):
        return False
    if not notes_of(candidate, copy) <= notes_of(keeper, original):
        return False
    if facts.from_camera and not kept_facts.from_camera:
        return False

    is_resized = copy.size != whole
    if facts.format == "jpeg":
        steps = jpeg_steps(candidate)
        if is_resized:
            steps = np.maximum(steps, steps_at(FORWARDED_QUALITY))
    else:
        steps = steps_at(100 if facts.quality == LOSSLESS else OTHER_CODECS_QUALITY)
    is_worse = facts.quality < kept_facts.quality or kept_facts.from_camera > facts.from_camera
    for source, result in _colour_readings(original, copy):
        if is_resized or is_worse:
            if is_reduction(result, source, steps, copy.size[0] / whole[0]):
                may_be_enlarged = is_resized and not kept_facts.from_camera
                return not (may_be_enlarged and is_enlargement(source, result))
        elif source.convert("RGBA").tobytes() == result.convert("RGBA").tobytes():
            return True  # nothing says which is the better, so they must be equal
    return False


def _is_still(file: BinaryIO, facts: Facts) -> bool:
    """Whether it is known to hold one finished picture."""
    file.seek(0)
    if facts.format in _PILLOW_FORMATS:
        return not getattr(Image.open(file, formats=[facts.format.upper()]), "is_animated", False)
    if facts.format == "tiff":
        return sum(not page.is_reduced for page in Exif(file).directories()) == 1
    if facts.format == "heif":
        import pillow_heif

        return len(pillow_heif.open_heif(file)) == 1
    return facts.format == "jpeg"


def _is_plain(data: bytes, facts: Facts) -> bool:
    """Whether its 8-bit pixels are all that it holds: no video, gain map, layers or depth."""
    if facts.format == "jpeg":
        return not any(mark in data for mark in (b"MPF\0II", b"MPF\0MM", b"ftypmp4", b"ftypiso"))
    if facts.format == "png" and data[_PNG_DEPTH_AT] > 8:
        return False
    return facts.format in ("png", "bmp", "webp") and _is_still(io.BytesIO(data), facts)


def _is_scaled_down(size: Size, whole: Size) -> bool:
    """Whether one scale, up to 1, gives both sides to within rounding."""
    slip = abs(size[0] * whole[1] - size[1] * whole[0])
    return size[0] <= whole[0] and size[1] <= whole[1] and slip <= max(whole)


def _keeps_metadata(original: Picture, copy: Picture) -> bool:
    keywords, date = read_embedded(copy.xmp, copy.iptc)
    kept_keywords, kept_date = read_embedded(original.xmp, original.iptc)
    same_date = (copy.taken or date) in (None, original.taken or kept_date)
    return same_date and set(keywords) <= set(kept_keywords)


def _colour_readings(original: Picture, copy: Picture) -> Iterator[tuple[Image.Image, Image.Image]]:
    """Both, lying as the copy is stored: with the profile kept or dropped, then converted."""
    source = upright(original.image, original.orientation)
    source = upright(source, _UNDONE.get(copy.orientation, copy.orientation))
    if copy.profile in (None, original.profile):
        yield to_srgb(source, None), to_srgb(copy.image, None)
    if copy.profile != original.profile:
        yield to_srgb(source, original.profile), to_srgb(copy.image, copy.profile)
