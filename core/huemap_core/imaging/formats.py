"""Which files are photos by name, and which decoder each one's content calls for."""

from typing import BinaryIO

from huemap_core.imaging import bitmap, jpeg
from huemap_core.imaging.errors import UnreadableError, silenced
from huemap_core.imaging.picture import Fit, Picture

RAW_SUFFIXES = frozenset(
    b".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .fff .iiq .k25 .kdc .mef .mos .mrw .nef .nrw .orf"
    b" .ori .pef .raf .raw .rw2 .rwl .sr2 .srf .srw .x3f".split()
)
PICTURE_SUFFIXES = RAW_SUFFIXES | frozenset(
    b".apng .avif .bmp .gif .heic .heif .hif .jfif .jpe .jpeg .jpg .jxl .mpo .png .psd .tif .tiff"
    b" .webp".split()
)


def decode(file: BinaryIO, fit: Fit) -> Picture:
    file.seek(0)
    start = file.read(64)
    if not start:
        raise UnreadableError("the file is empty")
    if start.startswith(jpeg.SIGNATURE):
        return jpeg.decode(file, fit)
    with silenced():
        return bitmap.decode(file, fit)
