"""The metadata fields of a file or an XMP packet, as text. Only this module uses exiv2."""

import io
import re
import struct
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, BinaryIO
from xml.parsers import expat

from PIL import Image

from huemap_core.imaging import formats, heif
from huemap_core.imaging.errors import UnreadableError, blaming_content, read_whole, silenced
from huemap_core.imaging.exif import EXIF_PREFIX

MAX_SIDECAR_MEGABYTES = 16

_MOST_ITEMS = 10_000  # of one list; Photoshop can write far more, of the files that were pasted in

_HEAD_BYTES = 4096
_HEIF_WITH_IPTC = re.compile(rb"....ftyp.*infe.{8}iptc", re.DOTALL)
_IPTC_RESOURCE = 1028
_SEGMENT_BYTES = 65_533
_COMMENT_ENCODING = re.compile(rb"^(charset=\S+ |ASCII\0+|UNICODE\0.*|JIS\0.*)", re.DOTALL)
_NESTED_PREFIX = re.compile(r"(?<=/)[^/:]+:")  # whichever one the first file happened to declare
_UTF16_STARTS = {
    b"\xff\xfe": "utf-16",
    b"\xfe\xff": "utf-16",
    b"<\0": "utf-16le",
    b"\0<": "utf-16be",
}
_PADDING = "\0 \t\r\n\ufeff"  # writers leave it around a packet, where XML forbids it


class Fields:
    """The metadata of one source, looked up by exiv2's keys, such as "Xmp.dc.subject"."""

    def __init__(self, image: Any, png_texts: dict[str, str] | None = None) -> None:
        self._image = image
        self._texts: dict[str, list[str]] = defaultdict(list)
        for datum in image.xmpData():
            key = _NESTED_PREFIX.sub("", datum.key())
            # A list whose items have qualifiers comes item by item.
            self._texts[re.sub(r"\[\d+]$", "", key)] += _xmp_texts(datum)
        for datum in image.iptcData():
            self._texts[datum.key()].append(_decoded(_bytes_of(datum.toString())))
        for name, text in (png_texts or {}).items():
            self._texts[f"Png.{name}"].append(text)

    def texts(self, *keys: str) -> list[str]:
        """Return all the values of these fields, in the order given, without blank ones."""
        found = (
            self._exif(key) if key.startswith("Exif") else self._texts.get(key) for key in keys
        )
        return [text for texts in found for text in map(tidy_text, texts or ()) if text]

    def first(self, *keys: str) -> str:
        return next((text for key in keys for text in self.texts(key)), "")

    def supply(self, xmp_key: str, text: str) -> None:
        """Add a value from another source, after any that the field has."""
        self._texts[xmp_key].append(text)

    def has(self, exif_key: str) -> bool:
        data = self._image.exifData()
        return not data.empty() and bool(data.findKey(_exif_key(exif_key)) != data.end())

    def matching(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], str]]:
        """Yield the values of the XMP fields whose keys match, for fields inside structures."""
        for key in self._texts:
            if match := pattern.fullmatch(key):
                yield from ((match, text) for text in self.texts(key))

    def _exif(self, key: str) -> list[str]:
        """Look one field up, since a maker's notes can hold thousands that are of no use here."""
        data = self._image.exifData()
        if data.empty() or (datum := data.findKey(_exif_key(key))) == data.end():
            return []
        value = datum.value()
        if not isinstance(value, _exiv2().DataValue):
            raw = _bytes_of(value.toString())
        elif ".XP" in key:  # Windows' own fields
            return [bytes(value.data()).decode("utf-16le", "ignore")]
        else:
            raw = bytes(value.data())
        return [_decoded(_COMMENT_ENCODING.sub(b"", raw).partition(b"\0")[0])]


def fields_of_file(file: BinaryIO) -> Fields:
    """Read a photo's fields without decoding it. Those that are broken are left out."""
    exiv2 = _exiv2()
    file.seek(0)
    head = file.read(_HEAD_BYTES)
    try:
        source: str | bytes = f"/proc/self/fd/{file.fileno()}"  # a name could be taken for a URL
    except io.UnsupportedOperation:
        source = read_whole(file)
    image, is_whole = exiv2.ImageFactory.create(exiv2.ImageType.xmp), False
    with suppress(exiv2.Exiv2Error, RuntimeError, OverflowError):
        image = exiv2.ImageFactory.open(source)
        image.readMetadata()
        # exiv2 silently overlooks the metadata of a HEIF file whose items are laid out unusually.
        is_overlooked = head[4:8] == b"ftyp" and image.exifData().empty()
        is_whole = not is_overlooked and not _HEIF_WITH_IPTC.match(head)
    info = _decoder_info(file) if not is_whole or head.startswith(b"\x89PNG") else {}
    if not is_whole and info:
        image = _image_of_blocks(info)
    return Fields(image, {name: text for name, text in info.items() if isinstance(text, str)})


def fields_of_xmp(data: bytes) -> Fields:
    """Read a sidecar's fields, or raise `UnreadableError` with the reason."""
    exiv2 = _exiv2()
    encoding = _UTF16_STARTS.get(data[:2])
    packet = (data.decode(encoding, "replace") if encoding else _decoded(data)).strip(_PADDING)
    # The text is decoded now, so a declaration of its encoding no longer holds.
    packet = re.sub(r"^<\?xml\s[^>]*>", "", packet)
    image = exiv2.ImageFactory.create(exiv2.ImageType.xmp)
    try:
        image.setXmpPacket(packet)
    except exiv2.Exiv2Error:
        raise UnreadableError(_fault_in(packet)) from None
    return Fields(image)


def tidy_text(text: str) -> str:
    """Compose accents, and make each run of spaces and control characters one space."""
    spaced = re.sub(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)
    return " ".join(unicodedata.normalize("NFC", spaced).split())


@cache
def _exiv2() -> Any:
    """Import exiv2 on first use: it takes as long as 50 glimpses, and the daemon never needs it."""
    import exiv2

    exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
    return exiv2


@cache
def _exif_key(key: str) -> Any:
    return _exiv2().ExifKey(key)


def _xmp_texts(datum: Any) -> list[str]:
    """Return a property's texts; of several languages, the default comes first."""
    exiv2, value = _exiv2(), datum.value()
    if isinstance(value, exiv2.LangAltValue):
        return [text for _, text in sorted(value.items(), key=lambda item: item[0] != "x-default")]
    if isinstance(value, exiv2.XmpArrayValue):
        return [value.toString(at) for at in range(min(value.count(), _MOST_ITEMS))]
    is_container = value.xmpArrayType() or value.xmpStruct()
    return [] if is_container else [value.toString()]


def _decoder_info(file: BinaryIO) -> dict[Any, Any]:
    """Return what the picture's own decoder finds in the file's head."""
    with suppress(UnreadableError), blaming_content(), silenced():
        kind = formats.format_of(file)
        file.seek(0)
        if kind != "heif":
            image = Image.open(file, formats=["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
            if kind == "tiff":
                tags = image.getexif()
                tags.bigtiff = False
                image.info["exif"] = tags.tobytes()
            return image.info
        return dict(heif.primary_image(file).info)
    return {}


def _image_of_blocks(info: dict[Any, Any]) -> Any:
    """Give exiv2 a decoder's bare metadata blocks, as the segments of an empty JPEG.

    exiv2 gives up on a whole file for a flawed ICC profile, knows no BigTIFF, and overlooks IPTC
    in a HEIC.
    """
    exiv2 = _exiv2()
    iptc = b"".join(block["data"] for block in info.get("metadata", ()) if block["type"] == "iptc")
    iptc = iptc or info.get("photoshop", {}).get(_IPTC_RESOURCE, b"")
    resource = struct.pack(">4sH2xI", b"8BIM", _IPTC_RESOURCE, len(iptc)) + iptc + b"\0"
    segments = {
        b"\xff\xe1": EXIF_PREFIX + (info.get("exif") or b"").removeprefix(EXIF_PREFIX),
        b"\xff\xed": b"Photoshop 3.0\0" + resource,
    }
    data = b"\xff\xd8"
    for marker, body in segments.items():
        data += marker + (len(body[:_SEGMENT_BYTES]) + 2).to_bytes(2) + body[:_SEGMENT_BYTES]
    image = exiv2.ImageFactory.open(data + b"\xff\xd9")
    with suppress(exiv2.Exiv2Error):
        image.readMetadata()
    with suppress(exiv2.Exiv2Error):
        image.setXmpPacket(_decoded(info.get("xmp") or b"").strip(_PADDING))
    return image


def _fault_in(packet: str) -> str:
    """Say why exiv2 refused a packet, which it does not tell."""
    if "<!DOCTYPE" in packet:
        return "XML entity declarations are not allowed in XMP"
    try:
        expat.ParserCreate().Parse(packet, True)
    except expat.ExpatError as error:
        return f"not valid XML: {error}"
    return "not XMP, or against its rules"


def _bytes_of(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _decoded(data: bytes) -> str:
    """EXIF and IPTC seldom name an encoding. The Metadata Working Group's rule: UTF-8 if valid."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
