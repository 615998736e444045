"""SVG, drawn by resvg. It gets the markup anew, without anything that names another file."""

import base64
import gzip
import io
import re
import subprocess
from contextlib import suppress
from functools import cache
from typing import BinaryIO
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree
from xml.parsers import expat

from PIL import Image

from huemap_core.imaging.errors import ENDS_EARLY, NOT_A_PICTURE, UnreadableError
from huemap_core.imaging.picture import Fit, Picture, Size, view_size

# Markup in UTF-8 or UTF-16, or gzip. Only its first element tells whether it is SVG.
SIGNATURE = rb"(\xef\xbb\xbf)?\s*<|\xff\xfe|\xfe\xff|\x1f\x8b"
MAX_MEGABYTES = 100
LONGEST_DRAWN_SIDE = 4096

_NAMESPACE = "http://www.w3.org/2000/svg"
_GZIP = b"\x1f\x8b"
_RASTER = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF")
_DATA_URL = re.compile(r"\s*data:([^,]*),(.*)", re.DOTALL | re.IGNORECASE)
_DECLARATION = re.compile(rb"""<\?xml[^>]*encoding=["']([\w.-]+)""")
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_DPI = 96
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "em": 16, "ex": 8}
_PIXELS |= {"in": _DPI, "cm": _DPI / 2.54, "mm": _DPI / 25.4}
_UNSIZED_SIDE = 512
_LONGEST_SIDE = 100_000
_RAN_OUT = {
    expat.errors.XML_ERROR_NO_ELEMENTS,
    expat.errors.XML_ERROR_UNCLOSED_TOKEN,
    expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
    expat.errors.XML_ERROR_PARTIAL_CHAR,
}


def decode(file: BinaryIO, fit: Fit) -> Picture:
    root = _parsed(file)
    markup = _self_contained(root)
    has_text = any(_local(element.tag) == "text" for element in root.iter())
    size = _stated_size(root) or _drawn(markup, _UNSIZED_SIDE, has_text).size
    return Picture(_drawn(markup, min(max(fit(size)), LONGEST_DRAWN_SIDE), has_text), size)


def _parsed(file: BinaryIO) -> ElementTree.Element:
    """Expat loads no outside entity, and refuses entities that multiply."""
    file.seek(0)
    is_packed = file.read(len(_GZIP)) == _GZIP
    file.seek(0)
    data = (gzip.GzipFile(fileobj=file) if is_packed else file).read(MAX_MEGABYTES * 10**6 + 1)
    if len(data) > MAX_MEGABYTES * 10**6:
        raise UnreadableError(f"over the limit of {MAX_MEGABYTES} MB of markup")
    source: io.BytesIO | io.StringIO = io.BytesIO(data := data.lstrip())
    # Expat itself knows no encoding with several bytes a letter, but for Unicode's.
    if declared := _DECLARATION.match(data):
        encoding = re.sub(r"(?i)utf-?16.*", "utf-8", declared[1].decode())
        source = io.StringIO(data.decode(encoding, "replace"))
    root: ElementTree.Element | None = None
    try:
        for _, element in ElementTree.iterparse(source, ["start"]):
            root = element if root is None else root
            if _local(root.tag) != "svg":
                raise UnreadableError(NOT_A_PICTURE)
    except ElementTree.ParseError as error:
        if root is None and b"<svg" not in data:
            raise UnreadableError(NOT_A_PICTURE) from None
        has_run_out = expat.ErrorString(error.code) in _RAN_OUT
        raise UnreadableError(ENDS_EARLY if has_run_out else f"not valid XML: {error}") from None
    assert root is not None
    return root


def _self_contained(root: ElementTree.Element) -> str:
    """Keep only the links that lead to an element of the drawing, or hold their own picture."""
    for element in root.iter():
        for name in [name for name in element.attrib if _local(name) == "href"]:
            target = element.attrib.pop(name)
            if kept := target if target.lstrip().startswith("#") else _embedded(target):
                element.set(name, kept)
    return ElementTree.tostring(root, encoding="unicode")


def _embedded(url: str) -> str | None:
    """Write a data URL anew, since resvg takes one that it cannot parse for a file's path."""
    if not (parts := _DATA_URL.fullmatch(url)):
        return None
    with suppress(ValueError, UnreadableError):
        data = unquote_to_bytes(parts[2])
        if parts[1].strip().lower().endswith("base64"):
            data = base64.b64decode(data + b"==")
        kind = "text/plain"  # resvg then goes by the content
        if not _RASTER.match(data):
            kind, data = "image/svg+xml", _self_contained(_parsed(io.BytesIO(data))).encode()
        return f"data:{kind};base64,{base64.b64encode(data).decode()}"
    return None


def _stated_size(root: ElementTree.Element) -> Size | None:
    """A side that is not given, or only in percent, follows from the view box."""
    width, height = (_length(root.get(side, "")) for side in ("width", "height"))
    box = [float(number) for number in re.findall(_NUMBER, root.get("viewBox", ""))][2:]
    if len(box) == 2 and min(box) > 0:
        width = width or (height * box[0] / box[1] if height else box[0])
        height = height or width * box[1] / box[0]
    if min(width, height) <= 0:
        return None
    # resvg rounds the size to whole pixels before it scales, and does not complete one side.
    size = view_size((max(1, round(width)), max(1, round(height))), _LONGEST_SIDE)
    if "viewBox" in root.attrib:
        root.attrib |= {"width": str(size[0]), "height": str(size[1])}
    return size


def _length(text: str) -> float:
    found = re.fullmatch(rf"\s*({_NUMBER})\s*([a-z]*)\s*", text)
    return float(found[1]) * _PIXELS.get(found[2], 0) if found else 0


def _drawn(markup: str, long_side: int, has_text: bool) -> Image.Image:
    import resvg_py

    def family(generic: str) -> str | None:
        return _installed_family(generic) if has_text else None

    png = resvg_py.svg_to_bytes(
        svg_string=markup,
        width=long_side,
        height=long_side,
        dpi=_DPI,
        # A link to an element that is missing is tried as a path, and below this there is none.
        resources_dir="/dev/null",
        skip_system_fonts=not has_text,
        font_family=family("serif"),
        serif_family=family("serif"),
        sans_serif_family=family("sans-serif"),
        monospace_family=family("monospace"),
    )
    return Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA")


@cache
def _installed_family(generic: str) -> str | None:
    """resvg's own defaults are often not installed, and it then leaves the text out."""
    with suppress(FileNotFoundError):
        command = ["fc-match", "--format=%{family[0]}", generic]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout or None
    return None


def _local(name: str) -> str:
    return name.rpartition("}")[2]
