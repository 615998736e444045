"""Keywords and dates in XMP and IPTC, as photo managers write them."""

import struct
import unicodedata
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from huemap_core.imaging.errors import UnreadableError
from huemap_core.imaging.exif import wall_clock

Keyword = tuple[str, ...]
"""A path in a hierarchy, such as ("Places", "Italy", "Rome")."""

MAX_XMP_MEGABYTES = 16

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_MWG = "{http://www.metadataworkinggroup.com/schemas/keywords/}"
_LISTS = {  # each with the mark between its levels
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
    "{http://ns.iview-multimedia.com/mediapro/1.0/}CatalogSets": "|",
    "{http://ns.microsoft.com/photo/1.0/}LastKeywordXMP": "/",
    "{http://ns.acdsee.com/iptc/1.0/}keywords": "|",
    "{http://purl.org/dc/elements/1.1/}subject": "|",
}
_DATES = (
    "{http://ns.adobe.com/exif/1.0/}DateTimeOriginal",
    "{http://ns.adobe.com/photoshop/1.0/}DateCreated",
    "{http://ns.adobe.com/xap/1.0/}CreateDate",
)
_BOOKKEEPING = ("darktable", "_Digikam_Internal_Tags_")  # hierarchies that no user made
_MAX_DEPTH = 32
_PADDING = b"\0 \t\r\n"  # writers leave it around a packet, where XML forbids it
_UTF16_STARTS = (b"\xff\xfe", b"\xfe\xff", b"<\0", b"\0<")  # there, a zero is no padding

_IPTC_RESOURCE = 1028
_IPTC_MARK = 0x1C
_IPTC_KEYWORD = (2, 25)


def read_sidecar(data: bytes) -> tuple[Keyword, ...]:
    """The keywords of an XMP sidecar."""
    return _tidied(_xmp_keywords(_parse(data)))


def read_embedded(xmp: bytes, iptc: bytes) -> tuple[tuple[Keyword, ...], str | None]:
    """A photo's own keywords, and its date by XMP. Broken metadata does not cost the picture."""
    try:
        rdf = _parse(xmp)
    except UnreadableError:
        rdf = Element("none")
    keywords = _xmp_keywords(rdf)
    # IPTC is the poorer copy: it cuts a keyword at 64 bytes, and may have lost its accents.
    known = {level.encode()[:64] for path in keywords for level in path}
    known |= {level.encode("latin-1", "replace") for path in keywords for level in path}
    keywords += [(_iptc_text(word),) for word in _iptc_keywords(iptc) if word not in known]
    dates = (wall_clock(text) for name in _DATES for text in _values(rdf, name))
    return _tidied(keywords), next(filter(None, dates), None)


def iptc_of_resources(resources: bytes) -> bytes:
    return photoshop_resource(resources, _IPTC_RESOURCE)


def photoshop_resource(resources: bytes, number: int) -> bytes:
    _, _, rest = resources.partition(b"8BIM" + number.to_bytes(2))
    start = (rest[0] + 2) & ~1 if rest else 0  # past a counted name, padded to an even length
    return rest[start + 4 :][: int.from_bytes(rest[start : start + 4])]


def _parse(data: bytes) -> Element:
    if len(data) > MAX_XMP_MEGABYTES * 10**6:
        raise UnreadableError(f"over the limit of {MAX_XMP_MEGABYTES} MB of XMP")
    if not data.strip():
        raise UnreadableError("the file is empty")
    try:
        root: Element = fromstring(data if data[:2] in _UTF16_STARTS else data.strip(_PADDING))
    except DefusedXmlException:
        raise UnreadableError("XML entity declarations are not allowed in XMP") from None
    except (ParseError, LookupError, ValueError) as error:
        raise UnreadableError(f"not valid XML: {error}") from None
    if (rdf := next(root.iter(_RDF + "RDF"), None)) is None:
        raise UnreadableError("not XMP: it has no rdf:RDF element")
    return rdf


def _values(rdf: Element, name: str) -> Iterator[str]:
    """The texts of a property, which RDF may write as an attribute, an element or a list."""
    for description in rdf:
        if name in description.attrib:
            yield description.attrib[name]
        for element in description.findall(name):
            yield from (item.text for item in element.iter() if item.text and item.text.strip())


def _xmp_keywords(rdf: Element) -> list[Keyword]:
    keywords: list[Keyword] = []
    spelt = set()
    for name, mark in _LISTS.items():
        for text in _values(rdf, name):
            # digiKam's list cannot tell "AC/DC" from a hierarchy; Lightroom's, read first, can.
            if text not in spelt:
                keywords.append(tuple(text.split(mark)))
                spelt.add("/".join(keywords[-1]))
    for hierarchy in rdf.iter(_MWG + "Hierarchy"):
        keywords += _nested_keywords(hierarchy, ())
    return keywords


def _nested_keywords(parent: Element, above: Keyword) -> Iterator[Keyword]:
    """The leaves of the Metadata Working Group's tree of keywords."""
    for item in parent.iterfind(f"*/{_RDF}li"):
        node = next(item.iterfind(_RDF + "Description"), item)
        path = (*above, node.get(_MWG + "Keyword") or node.findtext(_MWG + "Keyword", ""))
        children = node.find(_MWG + "Children")
        if children is not None and len(path) < _MAX_DEPTH:
            yield from list(_nested_keywords(children, path)) or [path]
        else:
            yield path


def _iptc_keywords(iptc: bytes) -> Iterator[bytes]:
    at = 0
    while at + 5 <= len(iptc) and iptc[at] == _IPTC_MARK:
        record, dataset, length = struct.unpack_from(">BBH", iptc, at + 1)
        at += 5
        if (record, dataset) == _IPTC_KEYWORD:
            yield iptc[at : at + length]
        at += length


def _iptc_text(word: bytes) -> str:
    """IPTC seldom names its encoding. The Metadata Working Group's rule: UTF-8 if it is valid."""
    try:
        return word.decode()
    except UnicodeDecodeError:
        return word.decode("cp1252", "replace")


def _tidied(keywords: Iterable[Keyword]) -> tuple[Keyword, ...]:
    """Each keyword once, less the programs' own and those that only repeat part of a hierarchy."""
    cleaned = (tuple(filter(None, map(_cleaned, path))) for path in keywords)
    paths = dict.fromkeys(filter(None, cleaned))
    hierarchies = [path for path in paths if len(path) > 1]
    repeats = {(level,) for path in hierarchies for level in path}
    return tuple(
        path
        for path in paths
        if path not in repeats and not (len(path) > 1 and path[0] in _BOOKKEEPING)
    )


def _cleaned(level: str) -> str:
    return " ".join(unicodedata.normalize("NFC", level).replace("\0", " ").split())
