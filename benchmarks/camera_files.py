"""Many distinct camera JPEGs from a few, and the decode loop that indexing is compared with."""

import multiprocessing
import re
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image

# An 8-bit quantisation table's marker, length and number; its DC entry follows.
_TABLE = re.compile(rb"\xff\xdb\x00(\x43|\x84|\xc5)[\x00-\x02]")
_TABLE_BYTES = 65
_STEPS = 13


def with_other_tones(jpeg: bytes, variant: int) -> bytes:
    """Other DC entries, the thumbnail's too, give other tones at the same cost of decoding."""
    content = bytearray(jpeg)
    for segment in _TABLE.finditer(content):
        for table in range(ord(segment[1]) // _TABLE_BYTES):
            entry = segment.end() + table * _TABLE_BYTES
            luma = content[entry - 1] == 0
            content[entry] += variant % _STEPS if luma else variant // _STEPS
    return bytes(content)


def make_camera_files(data: Path, folder: Path, count: int) -> list[Path]:
    originals = [path.read_bytes() for path in sorted((data / "camera").glob("*.jpg"))]
    made = []
    for number in range(count):
        variant, source = divmod(number, len(originals))
        path = folder / f"{number // 100:03}" / f"IMG_{number:05}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(with_other_tones(originals[source], variant))
        made.append(path)
    return made


def draft_decode(path: Path) -> None:
    with Image.open(path) as picture:
        picture.draft("RGB", (256, 256))
        picture.load()


def decode_loop(files: list[Path], decode: Callable[[Path], None] = draft_decode) -> float:
    """Seconds for two processes, already started, to decode the files and do nothing else."""
    with multiprocessing.get_context("fork").Pool(2) as pool:
        started = time.perf_counter()
        pool.map(decode, files, chunksize=max(1, len(files) // 200))
        return time.perf_counter() - started
