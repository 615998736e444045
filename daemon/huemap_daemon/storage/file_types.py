"""The types of file that a filter can name, and the number that the index keeps for each."""

from typing import get_args

from huemap_core.imaging import RAW_SUFFIXES
from huemap_core.imaging.formats import VIDEO_FORMATS, RasterFormat

_RAW = sorted(suffix[1:].decode() for suffix in RAW_SUFFIXES)
_FORMATS = list(get_args(RasterFormat))
_ALL = f" {' '.join([*_FORMATS, *_RAW, 'svg', *VIDEO_FORMATS])} "
# A type's number is its place in that list. A RAW's type is its suffix, which has three letters.
NUMBER_SQL = f"instr('{_ALL}', ' ' || iif(raw, lower(substr(name, -3)), format) || ' ')"
TYPES = {_ALL.index(f" {name} ") + 1: name for name in _ALL.split()}

GROUPS = {"photo": _FORMATS, "raw": _RAW, "video": list(VIDEO_FORMATS), "vector": ["svg"]}
ALIASES = {"jpg": "jpeg", "tif": "tiff", "heic": "heif", "svgz": "svg"}
ALIASES |= {"m4v": "mp4", "qt": "mov", "3g2": "3gp", "m2ts": "mts"}
