"""Which XMP files go with a photo, and a signature that changes when one of them does."""

from collections.abc import Mapping

SUFFIXES = (b".xmp", b".XMP")
# A signature that no files have, so that the next scan finds them anew.
UNKNOWN = b"?"


def names_for(photo: bytes) -> list[bytes]:
    """digiKam and darktable write `a.jpg.xmp`; Lightroom writes `a.xmp`."""
    return [base + suffix for base in (photo, photo.rpartition(b".")[0]) for suffix in SUFFIXES]


def signature(photo: bytes, stats: Mapping[bytes, object]) -> bytes:
    return b"/".join(b"%b/%a" % (name, stats[name]) for name in names_for(photo) if name in stats)


def names_in(signature: bytes) -> list[bytes]:
    return signature.split(b"/")[:-1:2]
