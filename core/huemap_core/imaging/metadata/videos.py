"""A video's own metadata: its container's tags, under the keys that a photo has for the same."""

import re
from contextlib import suppress
from datetime import datetime
from typing import BinaryIO

from huemap_core.imaging import video
from huemap_core.imaging.dates import parse_date
from huemap_core.imaging.errors import UnreadableError, blaming_content
from huemap_core.imaging.metadata.fields import Fields, fields_of_xmp
from huemap_core.imaging.video.track import Track

_APPLE, _ANDROID = "com.apple.quicktime.", "com.android."
_KEYS = {
    "Xmp.tiff.Make": (f"{_APPLE}make", f"{_ANDROID}manufacturer", "make"),
    "Xmp.tiff.Model": (f"{_APPLE}model", f"{_ANDROID}model", "model"),
    "Xmp.dc.title": (f"{_APPLE}title", "title"),
    "Xmp.dc.description": (f"{_APPLE}description", "description"),
}
# Apple's is on the wall clock, and outlasts an export. "date" is often only a year.
_DATES = (f"{_APPLE}creationdate", "creation_time", "date")
# AVCHD keeps the date in the first frame, as two records of decimal digits after the time zone.
_AVCHD_DATE = re.compile(rb"MDPM.(?:.{5})*?\x18.(...)\x19(....)", re.DOTALL)
_AVCHD_BYTES = 4096
_EMPTY_XMP = b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/>'


def fields_of_video(file: BinaryIO) -> Fields:
    """Where the video has XMP too, that outranks the tags."""
    tags: dict[str, str] = {}
    with suppress(UnreadableError), blaming_content(), video.opened(file, for_tags=True) as opened:
        tags = {name.lower(): text for name, text in opened.container.metadata.items()}
        if opened.container.format.name == "mpegts":
            tags["date"] = _avchd_date(bytes(next(Track(opened).packets()))[:_AVCHD_BYTES])
    try:
        fields = fields_of_xmp(tags.get("xmp", "").encode(errors="replace") or _EMPTY_XMP)
    except UnreadableError:
        fields = fields_of_xmp(_EMPTY_XMP)
    for key, names in _KEYS.items():
        fields.supply(key, next(filter(None, map(tags.get, names)), ""))
    if date := next(filter(None, (_wall_clock(tags.get(name, "")) for name in _DATES)), None):
        fields.supply("Xmp.photoshop.DateCreated", date.isoformat())
    return fields


def _wall_clock(text: str) -> datetime | None:
    """MP4 and Matroska count in UTC, and do not say where. The best guess is here."""
    date = parse_date(text)
    if date and text.endswith("Z"):
        return datetime.fromisoformat(f"{date}Z").astimezone().replace(tzinfo=None)
    return date


def _avchd_date(packet: bytes) -> str:
    # H.264 puts a 3 after any two zeros.
    found = _AVCHD_DATE.search(packet.replace(b"\0\0\3", b"\0\0"))
    digits = (found[1] + found[2]).hex() if found else ""
    return re.sub(r"(....)(..)(..)(..)(..)(..)", r"\1-\2-\3 \4:\5:\6", digits)
