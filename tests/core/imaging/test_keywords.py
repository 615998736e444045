"""Keywords, embedded and in sidecars."""

import pytest
from PIL import PngImagePlugin

from core.imaging.picture_files import (
    dng,
    embedded,
    exif,
    iptc,
    psd,
    quarters,
    resource,
    saved,
    strip,
    tiff,
    with_segment,
    xmp,
)
from huemap_core.imaging import UnreadableError
from huemap_core.imaging.metadata import read_xmp

ROME = xmp(
    dc_subject=["Rome", "Italy", "cafe\u0301", "AC/DC", "darktable", "format", "jpg"],
    lr_hierarchicalSubject=["Places|Italy|Rome", "darktable|format|jpg", "AC/DC"],
    digiKam_TagsList=["Places/Italy/Rome", "AC/DC", "People/Ann"],
)
ROME_KEYWORDS = {("Places", "Italy", "Rome"), ("People", "Ann"), ("AC/DC",), ("caf\u00e9",)}


@pytest.mark.parametrize(
    "data",
    [
        ROME,
        ROME.replace(b"\n", b"\r\n"),
        ROME + bytes(40),
        ROME.decode().encode("utf-8-sig"),
        ROME.decode().encode("utf-16"),
        b'\n<?xml version="1.0"?>' + ROME,
        b'<?xml version="1.0" encoding="ISO-8859-1"?>'
        + ROME.decode().replace("e\u0301", "é").encode("latin-1", "ignore"),
    ],
    ids=["plain", "CRLF", "padded", "BOM", "UTF-16", "blank line", "Latin-1"],
)
def test_a_sidecar_gives_each_keyword_once(data):
    assert sorted(read_xmp(data).keywords) == sorted(ROME_KEYWORDS)


def test_nested_keywords():
    body = """<mwg:Keywords rdf:parseType="Resource"><mwg:Hierarchy><rdf:Bag><rdf:li>
    <rdf:Description mwg:Keyword="Animals"><mwg:Children><rdf:Bag><rdf:li mwg:Keyword="Cat"/>
    <rdf:li rdf:parseType="Resource"><mwg:Keyword>Dog</mwg:Keyword></rdf:li>
    </rdf:Bag></mwg:Children></rdf:Description></rdf:li></rdf:Bag></mwg:Hierarchy></mwg:Keywords>"""
    assert read_xmp(xmp(body)).keywords == (("Animals", "Cat"), ("Animals", "Dog"))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (ROME[:500], "not valid XML: .* line"),
        (b"<html/>", "not XMP"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entity"),
    ],
    ids=range(4),
)
def test_a_bad_sidecar_names_the_cause(data, reason):
    with pytest.raises(UnreadableError, match=reason):
        read_xmp(data)


@pytest.mark.parametrize(
    "kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF", "JXL", "PSD", "DNG"]
)
def test_embedded_xmp(kind):
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", ROME.decode())
    data = {
        "PSD": psd(quarters().transpose(2, 0, 1), resources=resource(1060, ROME)),
        "DNG": dng(quarters(320, 240), {700: ROME}),
        "TIFF": tiff(strip(quarters()) | {700: ROME}),
    }.get(kind) or saved(quarters(), kind, xmp=ROME, pnginfo=chunks)
    assert set(embedded(data).keywords) == ROME_KEYWORDS


def test_iptc_adds_what_xmp_lacks():
    block = iptc("Köln".encode(), "Zürich".encode("latin-1"), b"Rome", b"?\xf3d?")
    jpeg = saved(quarters(), xmp=xmp(lr_hierarchicalSubject=["Italy|Rome", "Łódź"]))
    keywords = embedded(
        with_segment(jpeg, 0xED, b"Photoshop 3.0\0" + resource(1028, block))
    ).keywords
    assert keywords == (("Italy", "Rome"), ("Łódź",), ("Köln",), ("Zürich",))


def test_iptc_in_tiff_and_png():
    block, chunks = iptc(b"beach"), PngImagePlugin.PngInfo()
    chunks.add_text("Raw profile type iptc", f"\niptc\n{len(block):8}\n{block.hex()}\n", zip=True)
    assert embedded(saved(quarters(), "PNG", pnginfo=chunks)).keywords == (("beach",),)
    assert embedded(tiff(strip(quarters()) | {33723: block})).keywords == (("beach",),)


def test_iptc_in_a_heic():
    block = {"type": "iptc", "content_type": "", "data": iptc(b"beach")}
    data = saved(quarters(), "HEIF", metadata=[block], xmp=xmp(dc_subject=["cat"]))
    assert embedded(data).keywords == (("cat",), ("beach",))


def test_windows_keywords():
    words = "Köln;Smith, John\0".encode("utf-16le")
    assert embedded(saved(quarters(), exif=exif({0x9C9E: words}))).keywords == (
        ("Köln",),
        ("Smith, John",),
    )


def test_items_that_name_their_language():
    body = '<dc:subject><rdf:Bag><rdf:li xml:lang="en">cat</rdf:li></rdf:Bag></dc:subject>'
    assert read_xmp(xmp(body)).keywords == (("cat",),)
