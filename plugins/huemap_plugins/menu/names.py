"""File names as KDE's programs hand them over."""

import glob
import os

_LOST = "\N{REPLACEMENT CHARACTER}"
# How Python holds a byte that is not text.
_ODD_BYTE = "[\udc80-\udcff]"


def restored(path: str) -> str:
    """Qt replaces each byte that is not UTF-8. If just one file fits, that one was meant."""
    if _LOST not in path or os.path.lexists(path):
        return path
    fitting = glob.glob(glob.escape(path).replace(_LOST, _ODD_BYTE), include_hidden=True)
    return fitting[0] if len(fitting) == 1 else path
