"""Builders of picture files, and a way to compare what is read from them."""

import io
import struct

import numpy as np
import pillow_heif
import pillow_jxl  # noqa: F401  (registers its encoder)
from PIL import Image

from huemap_core.imaging import open_preview, read_pixels
from huemap_core.imaging.metadata import read_metadata

pillow_heif.register_heif_opener()

COLOURS = np.array([[(200, 60, 50), (60, 160, 80)], [(50, 80, 190), (220, 200, 90)]], np.uint8)
STORED_AS = {  # the turn that each EXIF orientation undoes
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def quarters(width=96, height=64, colours=COLOURS):
    return colours.repeat(height // 2, 0).repeat(width // 2, 1)


def textured(width=320, height=240):
    noise = np.random.default_rng(0).integers(-30, 30, (height, width, 1))
    return (quarters(width, height) + noise).astype(np.uint8)


def saved(pixels, kind="JPEG", **options):
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def read(data):
    return read_pixels(io.BytesIO(data))


def embedded(data):
    return read_metadata(io.BytesIO(data))


def seen(data):
    return open_preview(read(data).preview)


def assert_shows(pixels, colours=COLOURS, within=6):
    height, width = pixels.shape[:2]
    centres = pixels[height // 4 :: height // 2, width // 4 :: width // 2, :3][:2, :2]
    np.testing.assert_allclose(
        centres.astype(int), np.broadcast_to(colours, (2, 2, 3)), atol=within
    )


def tiff(*directories, order="<"):
    """Chained directories of {tag: int | tuple | str | bytes | Blob | dict (a sub-directory)}."""
    out = bytearray((b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 0))

    def append(data):
        out.extend(bytes(len(out) % 2))
        out.extend(data)
        return len(out) - len(data)

    def entry(tag, value):
        if isinstance(value, dict):
            value = directory(value)[0]
        elif isinstance(value, Blob):
            value = append(value)
        if isinstance(value, int):
            kind, count, data = 4, 1, struct.pack(order + "I", value)
        elif isinstance(value, tuple):
            kind, count, data = 3, len(value), struct.pack(f"{order}{len(value)}H", *value)
        elif isinstance(value, str):
            kind, count, data = 2, len(value.encode()) + 1, value.encode() + b"\0"
        elif isinstance(value, Undefined):
            kind, count, data = 7, len(value), value
        else:
            kind, count, data = 1, len(value), value
        field = data if len(data) <= 4 else struct.pack(order + "I", append(data))
        return struct.pack(order + "HHI4s", tag, kind, count, field)

    def directory(tags):
        entries = b"".join(entry(*item) for item in sorted(tags.items()))
        return append(struct.pack(order + "H", len(tags)) + entries + bytes(4)), len(out) - 4

    link = 4
    for tags in directories:
        offset, next_link = directory(tags)
        struct.pack_into(order + "I", out, link, offset)
        link = next_link
    return bytes(out)


class Undefined(bytes):
    """Data of TIFF's type 7, as cameras write a comment."""


class Blob(bytes):
    """Data that a tag points at."""


def strip(pixels, photometric=2):
    """The tags of an uncompressed picture."""
    height, width, channels = np.atleast_3d(pixels).shape
    tags = {256: width, 257: height, 258: (8 * pixels.itemsize,) * channels, 259: (1,)}
    tags |= {262: (photometric,), 273: Blob(pixels.tobytes()), 277: (channels,), 278: height}
    return tags | {279: pixels.nbytes, 339: (3 if pixels.dtype.kind == "f" else 1,) * channels}


def exif(first=None, thumbnail=None, order="<"):
    second = [{513: Blob(thumbnail), 514: len(thumbnail)}] if thumbnail else []
    return b"Exif\0\0" + tiff(first or {271: "Maker"}, *second, order=order)


def with_segment(jpeg, marker, body):
    return jpeg[:2] + struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body + jpeg[2:]


def camera_jpeg(pixels, thumbnail, first=None, order="<", **options):
    block = exif(first, saved(thumbnail, quality=90), order)
    return with_segment(saved(pixels, **options), 0xE1, block)


def dng(preview, tags=None):
    """A 640 × 480 sensor that saw red on its left and blue on its right, after a `preview`."""
    sensor = np.full((480, 640), 2000, "<u2")
    sensor[0::2, 0:320:2] = sensor[1::2, 321::2] = 40000
    mosaic = strip(sensor, 32803) | {254: 0, 33421: (2, 2), 33422: bytes((0, 1, 1, 2))}
    first = {254: 1, 271: "Maker", 272: "Model", 330: mosaic, 50706: bytes((1, 4, 0, 0))}
    return tiff(strip(preview) | first | (tags or {}))


def psd(planes, mode=3, layers=b"", resources=b"", packed=False):
    channels, height, width = planes.shape
    header = struct.pack(
        ">4sH6xHIIHH", b"8BPS", 1, channels, height, width, 8 * planes.itemsize, mode
    )
    sections = b"".join(len(part).to_bytes(4) + part for part in (b"", resources, layers))
    if not packed:
        return header + sections + b"\0\0" + planes.tobytes()
    rows = [bytes((row.nbytes - 1,)) + row.tobytes() for row in planes.reshape(-1, width)]
    lengths = b"".join(len(row).to_bytes(2) for row in rows)
    return header + sections + b"\0\1" + lengths + b"".join(rows)


def xmp(body="", **lists):
    """A packet with a bag for each `prefix_name` argument."""
    for name, words in lists.items():
        tag, items = name.replace("_", ":"), "".join(f"<rdf:li>{w}</rdf:li>" for w in words)
        body += f"<{tag}><rdf:Bag>{items}</rdf:Bag></{tag}>"
    return f"""<?xpacket begin="\ufeff"?><x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:lr="http://ns.adobe.com/lightroom/1.0/" xmlns:digiKam="http://www.digikam.org/ns/1.0/"
 xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:acdsee="http://ns.acdsee.com/iptc/1.0/"
 xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:tiff="http://ns.adobe.com/tiff/1.0/"
 xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" xmlns:MP="http://ns.microsoft.com/photo/1.2/"
 xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
 xmlns:MicrosoftPhoto="http://ns.microsoft.com/photo/1.0"
 xmlns:MPRI="http://ns.microsoft.com/photo/1.2/t/RegionInfo#"
 xmlns:MPReg="http://ns.microsoft.com/photo/1.2/t/Region#"
 xmlns:rs="http://www.metadataworkinggroup.com/schemas/regions/"
 xmlns:mwg="http://www.metadataworkinggroup.com/schemas/keywords/">{body}</rdf:Description>
</rdf:RDF></x:xmpmeta><?xpacket end="w"?>""".encode()


def iptc(*words, others=None):
    """Keywords, and then the values of other datasets by their numbers."""
    values = [*((25, word) for word in words), *(others or {}).items()]
    return b"".join(bytes((0x1C, 2, n)) + len(value).to_bytes(2) + value for n, value in values)


def resource(number, data):
    return b"8BIM" + struct.pack(">H2xI", number, len(data)) + data + bytes(len(data) % 2)


def every_format(pixels):
    kinds = ["JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "HEIF", "AVIF", "JXL"]
    return {kind: saved(pixels, kind) for kind in kinds} | {
        "progressive JPEG": saved(pixels, progressive=True),
        "JPEG with restarts": saved(pixels, restart_marker_rows=1),
        "boxed JXL": saved(pixels, "JXL", use_container=True),
        "LZW TIFF": saved(pixels, "TIFF", compression="tiff_lzw"),
        "BigTIFF": saved(pixels, "TIFF", big_tiff=True),
        "PSD": psd(pixels.transpose(2, 0, 1)),
        "DNG": dng(pixels),
    }
