"""SVG is drawn with its transparency, and from nothing but its own markup."""

import base64
import gzip
import io

import numpy as np
import pytest
from PIL import Image

from clips import drawing
from harness import RED, save
from huemap_core.imaging import UnreadableError, open_preview, read_pixels, render

HALF = '<rect width="20" height="20" fill="#008787"/>'
ILLUSTRATOR = f"""<?xml version="1.0" encoding="iso-8859-1"?>
<!-- Générateur {"." * 999} -->
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
<!ENTITY ns_svg "http://www.w3.org/2000/svg">]>
<svg xmlns="&ns_svg;" viewBox="0 0 40 20">{HALF}</svg>"""
AS_SAVED = {
    "plain": drawing(HALF).encode(),
    "packed": gzip.compress(drawing(HALF).encode()),
    "marked": drawing(HALF).encode("utf-8-sig"),
    "UTF-16": drawing(HALF).encode("utf-16"),
    "Shift JIS": f'<?xml version="1.0" encoding="Shift_JIS"?>{drawing(HALF + "<!--写-->")}'.encode(
        "sjis"
    ),
    "blank line first": f'\n<?xml version="1.0"?>{drawing(HALF)}'.encode(),
    "Illustrator": ILLUSTRATOR.encode("latin-1"),
    "no namespace": f'<svg viewBox="0,0,40,20">{HALF}</svg>'.encode(),
    "styled": drawing(
        '<style>g>rect{fill:#008787}</style><g><rect width="20" height="20"/></g>'
    ).encode(),
    "reused": drawing(f'<defs><g id="a">{HALF}</g></defs><use xlink:href="#a"/>').encode(),
}


def drawn(markup, side=None):
    return Image.open(io.BytesIO(render(io.BytesIO(markup.encode()), side))).convert("RGBA")


def data_url(kind, data):
    return f"data:{kind};base64,{base64.encodebytes(data).decode()}"


@pytest.mark.parametrize("data", AS_SAVED.values(), ids=AS_SAVED)
def test_a_drawing_is_sharp_and_transparent_however_it_was_saved(data):
    decoded = read_pixels(io.BytesIO(data))
    pixels = open_preview(decoded.preview)
    assert (decoded.width, decoded.height, pixels.shape) == (40, 20, (128, 256, 4))
    assert pixels[64, 60].tolist() == pytest.approx([0, 135, 135, 255], abs=4)
    assert pixels[64, 126:130, 3].tolist() == [255, 255, 0, 0]


@pytest.mark.parametrize(
    ("attributes", "size"),
    [
        ('width="2in" height="25.4mm"', (192, 96)),
        ('width="100%" height="100%" viewBox="0 0 40 20"', (40, 20)),
        ('height="100" viewBox="0 0 40 20"', (200, 100)),
        ('width="1e6" height="5e5"', (100_000, 50_000)),
        ("", (512, 512)),
    ],
)
def test_the_size_is_the_stated_one(attributes, size):
    decoded = read_pixels(io.BytesIO(drawing(HALF, attributes).encode()))
    assert (decoded.width, decoded.height) == size


def test_text_is_drawn():
    assert drawn(drawing('<text y="15" font-family="No Such Font">Hi</text>')).getbbox()


def test_only_embedded_pictures_are_drawn(tmp_path, listener, monkeypatch):
    monkeypatch.chdir(tmp_path)
    red = Image.new("RGB", (4, 4), RED)
    other = save(red, tmp_path / "other.png")
    save(red, tmp_path / "#other.png")

    def showing(target):
        place = 'width="20" height="20"'
        return drawing(
            f'<image href="{target}" {place}/><image xlink:href="{target}" {place}/>'
            f'<filter id="f"><feImage href="{target}"/></filter><rect {place} filter="url(#f)"/>'
        )

    def nested(target):
        return data_url("image/svg+xml", showing(target).encode())

    embedded = data_url("image/png", (tmp_path / "other.png").read_bytes())
    for target in (embedded, data_url("image/svg+xml", drawing(HALF).encode())):
        assert drawn(showing(target)).getbbox()
    for target in (other, "other.png", "#other.png", f"file://{other}", f"{listener}/a.png"):
        assert not np.asarray(drawn(showing(target)))[..., 3].any()
        assert not np.asarray(drawn(showing(nested(target))))[..., 3].any()
    (tmp_path / "part.xml").write_text(HALF)
    for target in (tmp_path / "part.xml", listener):
        with pytest.raises(UnreadableError, match="not valid XML"):
            drawn(f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{target}">]>{drawing("&e;")}')


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        (drawing(HALF)[:-20], "the file ends early"),
        (drawing("<g></rect>"), "not valid XML: mismatched tag"),
        ("<!doctype html><p>Not found", "not a picture"),
        (f"<html>{drawing(HALF)}</html>", "not a picture"),
        (f'<!DOCTYPE svg [<!ENTITY e0 "ha">{LAUGHS}]>{drawing("&e10;")}', "not valid XML"),
    ],
    ids=range(5),
)
def test_bad_markup_is_refused_with_its_reason(markup, reason):
    with pytest.raises(UnreadableError, match=reason):
        drawn(markup)
