"""Which files are photos by name, and which decoder each one's content calls for."""

import re
from collections.abc import Callable
from typing import BinaryIO, Literal, get_args

from huemap_core.imaging import bitmap, glimpse, heif, jpeg, jxl, psd, raw, svg, tiff, video
from huemap_core.imaging.errors import (
    ENDS_EARLY,
    NOT_A_PICTURE,
    DamagedError,
    UnreadableError,
    blaming_content,
    silenced,
)
from huemap_core.imaging.lengths import is_cut_off
from huemap_core.imaging.picture import Fit, Picture
from huemap_core.imaging.video.containers import SIGNATURE_BYTES, VideoFormat

RAW_SUFFIXES = frozenset(
    b".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .fff .iiq .k25 .kdc .mef .mos .mrw .nef .nrw .orf"
    b" .ori .pef .raf .raw .rw2 .rwl .sr2 .srf .srw .x3f".split()
)
VIDEO_SUFFIXES = frozenset(b".3g2 .3gp .avi .m2ts .m4v .mkv .mov .mp4 .mts .qt .webm".split())
VECTOR_SUFFIXES = frozenset([b".svg", b".svgz"])
_RASTER_SUFFIXES = frozenset(
    b".apng .avif .bmp .gif .heic .heif .hif .jfif .jpe .jpeg .jpg .jxl .mpo .png .psd .tif .tiff"
    b" .webp".split()
)
PICTURE_SUFFIXES = _RASTER_SUFFIXES | RAW_SUFFIXES | VECTOR_SUFFIXES | VIDEO_SUFFIXES

RasterFormat = Literal["jpeg", "png", "gif", "bmp", "webp", "avif", "heif", "tiff", "jxl", "psd"]
Format = RasterFormat | VideoFormat | Literal["raw", "svg"]
VIDEO_FORMATS: tuple[VideoFormat, ...] = get_args(VideoFormat)
_Decoder = Callable[[BinaryIO, Fit], Picture]

_FORMATS: dict[bytes, tuple[Format, _Decoder]] = {  # by the first pattern that the file starts with
    jpeg.SIGNATURE: ("jpeg", jpeg.decode),
    rb"\x89PNG": ("png", bitmap.decode),
    rb"GIF8[79]a": ("gif", bitmap.decode),
    rb"RIFF....WEBP": ("webp", bitmap.decode),
    rb"BM.{12}[\x0c-\x7c]\0\0\0": ("bmp", bitmap.decode),
    rb"....ftypcrx |II....HEAPCCDR|IIR[OS]|MMOR|IIU\0": ("raw", raw.decode),
    rb"FUJIFILM|\0MRM|FOVb|.{0,8}IIII": ("raw", raw.decode),
    rb"(II\*\0|MM\0\*)....CR": ("raw", tiff.decode),  # Canon's CR2
    rb"II[*+]\0|MM\0[*+]": ("tiff", tiff.decode),
    rb"....ftyp(....){0,13}?avi[fs]": ("avif", bitmap.decode_avif),
    rb"....ftyp(....){0,13}?(hei[cxms]|hev[cxms]|m[is]f1)": ("heif", heif.decode),
    rb"\xff\x0a|\0\0\0\x0cJXL ": ("jxl", jxl.decode),
    rb"8BPS": ("psd", psd.decode),
    **{sign: (name, video.decode) for sign, (name, _) in video.CONTAINERS.items()},
    svg.SIGNATURE: ("svg", svg.decode),
}
_THUMBNAILS: dict[_Decoder, Callable[[BinaryIO], Picture | None]] = {
    jpeg.decode: glimpse.of_jpeg,
    tiff.decode: glimpse.of_tiff,
    heif.decode: glimpse.of_heif,
}
_UNSUPPORTED = {
    rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51": "JPEG 2000",
    rb"%PDF": "PDF",
    rb"%!PS|\xc5\xd0\xd3\xc6": "PostScript",
    rb"\0\0\x01\0[\x01-\x20]\0": "an icon file",
    rb"P[1-7]\s": "Netpbm",
}


def decode(file: BinaryIO, fit: Fit) -> Picture:
    _, decoder = _recognised(file)
    try:
        with blaming_content(), silenced():
            return decoder(file, fit)
    except DamagedError as error:
        if is_cut_off(file):
            raise UnreadableError(ENDS_EARLY) from error
        raise


def thumbnail(file: BinaryIO) -> Picture | None:
    finder = _THUMBNAILS.get(_recognised(file)[1])
    return finder(file) if finder else None


def format_of(file: BinaryIO) -> Format:
    """By its first bytes, which call most RAW files TIFF."""
    return _recognised(file)[0]


def _recognised(file: BinaryIO) -> tuple[Format, _Decoder]:
    file.seek(0)
    if not (start := file.read(SIGNATURE_BYTES)):
        raise UnreadableError("the file is empty")
    for signature, known in _FORMATS.items():
        if re.match(signature, start, re.DOTALL):
            return known
    for signature, name in _UNSUPPORTED.items():
        if re.match(signature, start):
            raise UnreadableError(f"it is {name}, which is not supported")
    raise UnreadableError(NOT_A_PICTURE)
