"""The three sources of a photo's metadata: the file, an XMP sidecar, and Google Takeout's JSON."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import BinaryIO

from huemap_core.imaging.dates import parse_date
from huemap_core.imaging.errors import UnreadableError
from huemap_core.imaging.formats import VIDEO_FORMATS, format_of
from huemap_core.imaging.metadata.captions import MAX_CHARACTERS, caption_in, title_in
from huemap_core.imaging.metadata.fields import (
    MAX_SIDECAR_MEGABYTES,
    Fields,
    fields_of_file,
    fields_of_xmp,
    tidy_text,
)
from huemap_core.imaging.metadata.keywords import Keyword, keywords_in, people_in
from huemap_core.imaging.metadata.provenance import Provenance, provenance_in
from huemap_core.imaging.metadata.videos import fields_of_video

MOST_STARS = 5

# When the photo was taken, and then when it was scanned or the file was made.
_DATES = (
    "Exif.Photo.DateTimeOriginal",
    "Exif.Image.DateTimeOriginal",
    "Xmp.exif.DateTimeOriginal",
    "Xmp.photoshop.DateCreated",
    "Iptc.Application2.DateCreated",
    "Xmp.acdsee.datetime",
    "Xmp.dc.date",
    "Exif.Photo.DateTimeDigitized",
    "Xmp.exif.DateTimeDigitized",
    "Xmp.xmp.CreateDate",
    "Iptc.Application2.DigitizationDate",
    "Png.Creation Time",
)
_TIMES_OF_DAY = {
    "Iptc.Application2.DateCreated": "Iptc.Application2.TimeCreated",
    "Iptc.Application2.DigitizationDate": "Iptc.Application2.DigitizationTime",
}
_SAVING_DATES = ("Exif.Image.DateTime", "Xmp.tiff.DateTime", "Xmp.xmp.ModifyDate")
_STARS = ("Xmp.xmp.Rating", "Exif.Image.Rating", "Xmp.acdsee.rating")
_PERCENTS = ("Xmp.MicrosoftPhoto.Rating", "Exif.Image.RatingPercent")


@dataclass(frozen=True)
class Metadata:
    """What one source says about a photo. A value that it lacks is empty or None."""

    keywords: tuple[Keyword, ...] = ()
    people: tuple[str, ...] = ()
    title: str = ""
    caption: str = ""
    rating: int | None = None  # in stars; −1 is "rejected"
    make: str = ""
    model: str = ""
    orientation: int | None = None  # as in EXIF
    taken: datetime | None = None  # on the wall clock; only Takeout's has a time zone
    saved: datetime | None = None  # when a program last wrote the file; a scan may have no other
    provenance: Provenance = field(default_factory=Provenance)


def read_metadata(file: BinaryIO) -> Metadata:
    """Read what a photo says of itself. Only a failing disk raises, and never the content."""
    read = fields_of_file
    with suppress(UnreadableError):
        read = fields_of_video if format_of(file) in VIDEO_FORMATS else read
    return _metadata_in(read(file), "Exif.Image.Orientation")


def read_xmp(data: bytes) -> Metadata:
    """Read an XMP sidecar."""
    _check_size(data)
    return _metadata_in(fields_of_xmp(data), "Xmp.tiff.Orientation")


def read_takeout(data: bytes) -> Metadata:
    """Read the JSON that Google Takeout puts beside a photo. Other programs' JSON gives nothing."""
    _check_size(data)
    try:
        record = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"not valid JSON: {error}") from None
    if not isinstance(record, dict) or not {"photoTakenTime", "creationTime"} & record.keys():
        return Metadata()
    taken, people = None, []
    with suppress(LookupError, TypeError, ValueError, OverflowError, OSError):
        if seconds := int(record["photoTakenTime"]["timestamp"]):
            taken = parse_date(datetime.fromtimestamp(seconds, UTC).isoformat())
    with suppress(LookupError, TypeError):
        people = [tidy_text(person["name"]) for person in record["people"]]
    caption = record.get("description")
    return Metadata(  # its "title" is only the file's name
        people=tuple(dict.fromkeys(filter(None, people))),
        caption=tidy_text(caption)[:MAX_CHARACTERS] if isinstance(caption, str) else "",
        taken=taken and taken.replace(tzinfo=UTC),
    )


def _check_size(sidecar: bytes) -> None:
    if len(sidecar) > MAX_SIDECAR_MEGABYTES * 10**6:
        raise UnreadableError(f"over the limit of {MAX_SIDECAR_MEGABYTES} MB a sidecar")
    if not sidecar.strip():
        raise UnreadableError("the file is empty")


def _metadata_in(fields: Fields, orientation_key: str) -> Metadata:
    make = fields.first("Exif.Image.Make", "Xmp.tiff.Make")
    model = fields.first("Exif.Image.Model", "Xmp.tiff.Model")
    orientation, taken = _number(fields, orientation_key), _first_date(fields, _DATES)
    return Metadata(
        keywords=keywords_in(fields),
        people=people_in(fields),
        title=title_in(fields, f"{make} {model}"),
        caption=caption_in(fields, f"{make} {model}"),
        rating=_rating(fields),
        make=make,
        model=model,
        orientation=orientation if orientation in range(1, 9) else None,
        taken=taken,
        saved=_first_date(fields, _SAVING_DATES),
        provenance=provenance_in(fields, make, model, taken),
    )


def _first_date(fields: Fields, keys: tuple[str, ...]) -> datetime | None:
    for key in keys:
        if text := fields.first(key):
            time_of_day = fields.first(_TIMES_OF_DAY[key]) if key in _TIMES_OF_DAY else ""
            if date := parse_date(f"{text} {time_of_day}") or parse_date(text):
                return date
    return None


def _rating(fields: Fields) -> int | None:
    if (stars := _number(fields, *_STARS)) is None and (percent := _number(fields, *_PERCENTS)):
        stars = round(percent / 25) + 1  # Windows writes 1, 25, 50, 75 and 99
    return None if stars is None else max(-1, min(stars, MOST_STARS))


def _number(fields: Fields, *keys: str) -> int | None:
    with suppress(ValueError, OverflowError):
        return int(float(fields.first(*keys).replace(",", ".")))
    return None
