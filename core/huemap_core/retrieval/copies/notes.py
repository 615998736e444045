"""What people and their devices have written into a file, which deleting it would lose."""

import re
from contextlib import suppress
from typing import BinaryIO

from PIL import ExifTags, Image

from huemap_core.imaging.picture import Picture

_Tag = ExifTags.Base
_EXIF_NOTES = (
    _Tag.ImageDescription,
    _Tag.Artist,
    _Tag.Copyright,
    _Tag.Rating,
    _Tag.XPTitle,
    _Tag.XPComment,
    _Tag.XPKeywords,
    _Tag.UserComment,
)
_POSITION = (ExifTags.GPS.GPSLatitude, ExifTags.GPS.GPSLongitude)
_XMP_NOTES = re.compile(
    rb":(description|title|rights|Rating|Label|Regions|RegionInfo|GPSLatitude)"
    rb"(=\S+|[ >].*?</\w+:\1>)",
    re.DOTALL,
)
_IPTC_CAPTION = re.compile(rb"\x1c\x02[\x05\x69\x78]")  # title, headline, caption


def notes_of(file: BinaryIO, picture: Picture) -> set[object]:
    """Captions, ratings, faces and the position, each only to be compared with another file's."""
    notes: set[object] = {b" ".join(note[0].split()) for note in _XMP_NOTES.finditer(picture.xmp)}
    if _IPTC_CAPTION.search(picture.iptc):
        notes.add(picture.iptc)
    file.seek(0)
    # Only a keeper can be of a format that Pillow does not open, and it then vouches for nothing.
    with suppress(OSError, SyntaxError, ValueError):
        exif = Image.open(file, formats=["JPEG", "PNG", "WEBP", "TIFF", "AVIF"]).getexif()
        tags, place = (
            {**exif, **exif.get_ifd(ExifTags.IFD.Exif)},
            exif.get_ifd(ExifTags.IFD.GPSInfo),
        )
        notes |= {(tag, repr(tags[tag])) for tag in _EXIF_NOTES if _says_something(tags.get(tag))}
        notes |= {(tag, repr(place[tag])) for tag in _POSITION if tag in place}
    return notes


def _says_something(value: object) -> bool:
    """Cameras fill these fields with blanks."""
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value or "")
    return bool(text.removeprefix("ASCII").strip(" \0"))
