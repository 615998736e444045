"""Writing the daemon's pictures to files."""

import os

from huemap_protocol.errors import HuemapError
from huemap_protocol.uris import AnyPath

_PNG_SIGNATURE = b"\x89PNG"


def write_png(png: bytes, target: AnyPath) -> None:
    """Write a picture, unless that would replace another kind of file."""
    name = os.fsdecode(target)
    try:
        # `--png photo.jpg`, typed for `--at photo.jpg`, must not cost the photo.
        if os.path.isfile(name):
            with open(name, "rb") as old:
                if old.read(len(_PNG_SIGNATURE)) not in (_PNG_SIGNATURE, b""):
                    raise HuemapError("bad-request", f"will not replace {name}, which is not a PNG")
        with open(name, "wb") as new:
            new.write(png)
    except OSError as error:
        raise HuemapError("storage", f"cannot write {name}: {error.strerror}") from error
