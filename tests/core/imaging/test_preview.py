"""The size of previews and views, transparency, and the pixel limits."""

import io
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from core.imaging.picture_files import (
    assert_shows,
    quarters,
    read,
    saved,
    seen,
    strip,
    tiff,
)
from huemap_core.imaging import (
    UnreadableError,
    render,
)


@pytest.mark.parametrize(
    ("size", "preview"),
    [
        ((1, 1), (256, 256)),
        ((600, 900), (171, 256)),
        ((3000, 300), (640, 64)),
        ((5000, 3), (1024, 16)),
        ((3, 5000), (16, 1024)),
    ],
)
@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_preview_size(kind, size, preview):
    pixels = seen(saved(Image.new("RGB", size, (0, 128, 128)), kind))
    assert pixels.shape[1::-1] == preview
    assert_shows(pixels, (0, 128, 128), within=4)


@pytest.mark.parametrize("width", [400, 512, 700, 767, 768, 1100, 3000])
def test_stripes_too_fine_to_show_do_not_alias(width):
    stripes = np.tile(np.array([0, 255], np.uint8), (width // 2, width))[:, :width]
    exact = cv2.resize(stripes, (256, 128), interpolation=cv2.INTER_AREA)
    assert seen(saved(stripes, "PNG")).std() <= exact.std() + 16


@pytest.mark.parametrize(
    ("long_side", "size"), [(None, (640, 480)), (100, (100, 75)), (9999, (640, 480))]
)
def test_a_view_is_never_enlarged(long_side, size):
    view = Image.open(io.BytesIO(render(io.BytesIO(saved(quarters(640, 480))), long_side)))
    assert (view.format, view.size) == ("JPEG", size)


def drawing(ink, hidden):
    image = Image.new("RGBA", (600, 400), (*hidden, 0))
    ImageDraw.Draw(image).ellipse((100, 50, 500, 350), outline=ink, width=12)
    return image


def test_hidden_pixels_add_no_colour():
    red, green = (saved(drawing("blue", hidden), "PNG") for hidden in [(255, 0, 0), (0, 255, 0)])
    assert read(red) == read(green)
    assert Image.open(io.BytesIO(render(io.BytesIO(red), 300))).getpixel((0, 0))[3] == 0


@pytest.mark.parametrize("ink", ["black", "white"])
@pytest.mark.parametrize("kind", ["PNG", "GIF", "WEBP", "TIFF", "HEIF", "AVIF", "JXL"])
def test_a_line_drawing_stays_visible(kind, ink):
    pixels = seen(saved(drawing(ink, (0, 0, 0)).reduce(2), kind)).astype(int)
    line, backdrop = pixels[85, 45], pixels[85, 128]
    assert line[3] > 240 > 10 > backdrop[3]
    assert abs(line[:3] - backdrop[:3]).min() > 180


@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_one_grey_may_be_transparent(depth):
    pixels = seen(saved(quarters()[..., 0].astype(depth), "PNG", transparency=200))
    assert (pixels[10, 10, 3], pixels[10, 200, 3]) == (0, 255)


def flat_jpeg(width, height):
    """Mid-grey at any size, without the memory to draw it: every block is two zero bits."""
    small = bytearray(saved(Image.new("L", (8, 8), 128), optimize=True))
    struct.pack_into(">HH", small, small.index(b"\xff\xc0") + 5, height, width)
    return bytes(small[:-3]) + bytes(width * height // 256 + 8) + b"\xff\xd9"


@pytest.mark.parametrize("size", [(16320, 12240), (30000, 8000)])
def test_a_huge_jpeg_is_read_in_little_memory(size):
    code = """import io, resource, sys
from huemap_core.imaging import read_pixels
print(read_pixels(io.BytesIO(sys.stdin.buffer.read())).width)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])"""
    output = subprocess.check_output([sys.executable, "-c", code], input=flat_jpeg(*size))
    width, kilobytes = map(int, output.split())
    assert width == size[0]
    assert kilobytes < 200_000


def oversized_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 20000, 20000, 8, 2, 0, 0, 0)
    small = saved(quarters(), "PNG")
    return small[:12] + header + zlib.crc32(header).to_bytes(4) + small[33:]


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (flat_jpeg(40000, 30000)[:1000], 1000),
        (oversized_png(), 250),
        (tiff(strip(quarters()) | {256: 20000, 257: 20000}), 250),
        (b"\xff\x0a" + (2 << 1 | 19999 << 3 | 1 << 21).to_bytes(20, "little"), 120),
    ],
    ids=["JPEG", "PNG", "TIFF", "JXL"],
)
def test_the_pixel_limit_is_named(data, limit):
    with pytest.raises(UnreadableError, match=f"^over the limit of {limit} megapixels$"):
        read(data)
