"""The types of file that a filter can name, and the number that the index keeps for each."""

from typing import get_args

from huemap_core.imaging import RAW_SUFFIXES
from huemap_core.imaging.formats import Format

_RAW = sorted(suffix[1:].decode() for suffix in RAW_SUFFIXES)
_FORMATS = [name for name in get_args(Format) if name not in _RAW]
_ALL = f" {' '.join(_FORMATS + _RAW)} "
# A type's number is its place in that list. A RAW's type is its suffix, which has three letters.
NUMBER_SQL = f"instr('{_ALL}', ' ' || iif(raw, lower(substr(name, -3)), format) || ' ')"
TYPES = {_ALL.index(f" {name} ") + 1: name for name in _ALL.split()}

# Videos and vector drawings are not indexed, so those two admit nothing.
GROUPS = {"photo": _FORMATS, "raw": _RAW, "video": [], "vector": []}
ALIASES = {"jpg": "jpeg", "tif": "tiff", "heic": "heif"}
