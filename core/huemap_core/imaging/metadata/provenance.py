"""What a file says of where it came from: which shot it is, and whether an editor has saved it."""

import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from huemap_core.imaging.metadata.fields import Fields

Shot = dict[str, str]
"""The marks that a camera gave a shot, by name. An edit keeps some of them, and changes none."""

# The standard's fields for a camera's body and a frame's number, and then the makers' own.
_MARKS = (
    "Exif.Photo.BodySerialNumber",
    "Exif.Image.ImageNumber",
    "Exif.Photo.0x9211",
    "Xmp.aux.ImageNumber",
    "Xmp.GCamera.BurstID",
    "Exif.Canon.FileNumber",
    "Exif.CanonFi.FileNumber",
    "Exif.CanonSi.Sequence",
    "Exif.Fujifilm.SequenceNumber",
    "Exif.Nikon3.ShutterCount",
    "Exif.Olympus.SpecialMode",
    "Exif.Olympus2.SpecialMode",
    "Exif.Panasonic.SequenceNumber",
    "Exif.Pentax.ShutterCount",
    "Exif.Sony1.SequenceNumber",
    "Exif.Sony2.SequenceNumber",
)
_EXPOSURE = ("Exif.Photo.ExposureTime", "Exif.Photo.FNumber", "Exif.Photo.ISOSpeedRatings")
_TRACES_OF_EDITING = ("Xmp.crs.ProcessVersion", "Xmp.xmpMM.OriginalDocumentID")
_POSITIONS = ("Exif.GPSInfo.GPSLatitude", "Xmp.exif.GPSLatitude")
_CREDITS = (
    "Exif.Image.Artist",
    "Exif.Image.Copyright",
    "Xmp.dc.creator",
    "Xmp.dc.rights",
    "Iptc.Application2.Byline",
    "Iptc.Application2.Copyright",
)
# A camera calls its software by its own name and a version, and an editor by another word.
_WORD = re.compile(r"(?<![a-z0-9])[a-z]{4,}(?![a-z0-9])")
_FIRMWARE_WORDS = "digital camera firmware version"


class Provenance(NamedTuple):
    """This is a file's provenance. It is stored as JSON."""

    shot: Shot = {}  # noqa: RUF012
    """It is empty unless the file names a camera."""
    is_edited: bool = False
    has_maker_note: bool = False
    has_position: bool = False
    has_credit: bool = False


def provenance_in(fields: Fields, make: str, model: str, taken: datetime | None) -> Provenance:
    fraction = fields.first("Exif.Photo.SubSecTimeOriginal")
    marks = {
        "camera": (model or make).lower(),
        "second": taken.isoformat(timespec="seconds") if taken else "",
        # An editor may cut the fraction of a second short.
        "hundredth": fraction and fraction.ljust(2, "0")[:2],
        "thousandth": fraction[2:3],
        **{key.rpartition(".")[2]: fields.first(key) for key in _MARKS if make or model},
    }
    own_words = f"{make} {model} {_FIRMWARE_WORDS}".lower()
    software = fields.first("Exif.Image.Software", "Xmp.xmp.CreatorTool").lower()
    names_editor = any(word not in own_words for word in _WORD.findall(software))
    is_edited = names_editor or bool(fields.first(*_TRACES_OF_EDITING))
    # A bracket's frames can share their second. An editor may round the exposure, though.
    for key in _EXPOSURE if marks["camera"] and not is_edited else ():
        with suppress(ValueError, ZeroDivisionError):
            marks[key.rpartition(".")[2]] = f"{_quotient(fields.first(key)):.2g}"
    return Provenance(
        {name: value for name, value in marks.items() if value and marks["camera"]},
        is_edited,
        fields.has("Exif.Photo.MakerNote"),
        bool(fields.first(*_POSITIONS)),
        bool(fields.first(*_CREDITS)),
    )


def _quotient(rational: str) -> float:
    above, _, below = rational.partition("/")
    return float(above) / float(below or 1)
