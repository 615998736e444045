"""A signature of a photo's sidecars, which names them and changes when one of them does."""

from collections.abc import Iterable, Mapping

# A signature that no files have, so that the next scan finds them anew.
UNKNOWN = b"?"


def signature(names: Iterable[bytes], stats: Mapping[bytes, object]) -> bytes:
    return b"/".join(b"%b/%a" % (name, stats[name]) for name in names if name in stats)


def names_in(signature: bytes) -> list[bytes]:
    return signature.split(b"/")[:-1:2]
