"""Compare the dates, keywords and captions that Huemap reads with ExifTool's, and list differences.

    python benchmarks/metadata.py DATA

It needs `exiftool` (Debian's libimage-exiftool-perl). ExifTool reconciles EXIF, IPTC and XMP by the
rules of the Metadata Working Group.
"""

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

from huemap_core.imaging import PICTURE_SUFFIXES
from huemap_core.imaging.metadata import Metadata, read_metadata, read_xmp

SETS = ("camera", "formats")
DATES = ("Composite:DateTimeOriginal", "XMP:DateTimeOriginal", "Composite:CreateDate")
KEYWORDS = ("Composite:Keywords", "XMP:HierarchicalSubject", "XMP:Keywords")


def by_exiftool(paths: list[Path]) -> list[dict[str, Any]]:
    command = ["exiftool", "-json", "-G", "-use", "MWG", "-api", "StrictMWG=0", *map(str, paths)]
    return list(json.loads(subprocess.run(command, capture_output=True).stdout))


def theirs(tags: dict[str, Any]) -> dict[str, object]:
    date = next((tags[name] for name in DATES if name in tags), "")
    lists = (tags.get(name, []) for name in KEYWORDS)
    keywords = [word for each in lists for word in (each if isinstance(each, list) else [each])]
    return {
        "date": re.sub(r"\D", "", date[:19]).ljust(14, "0") if date else "",
        "keywords": sorted({level for word in keywords for level in str(word).split("|")}),
        "caption": " ".join(str(tags.get("Composite:Description", "")).split()),
    }


def ours(metadata: Metadata) -> dict[str, object]:
    return {
        "date": f"{metadata.taken:%Y%m%d%H%M%S}" if metadata.taken else "",
        "keywords": sorted({level for keyword in metadata.keywords for level in keyword}),
        "caption": metadata.caption.partition("\n")[0],
    }


def read(path: Path) -> Metadata:
    with path.open("rb") as file:
        return read_xmp(file.read()) if path.suffix == ".xmp" else read_metadata(file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    paths = sorted(
        path
        for name in SETS
        for path in (data / name).rglob("*")
        if path.suffix.lower().encode() in {*PICTURE_SUFFIXES, b".xmp"}
    )
    present: Counter[str] = Counter()
    agreeing: Counter[str] = Counter()
    for path, tags in zip(paths, by_exiftool(paths), strict=True):
        found, expected = ours(read(path)), theirs(tags)
        for field in (field for field in found if found[field] or expected[field]):
            present[field] += 1
            agreeing[field] += found[field] == expected[field]
            if found[field] != expected[field]:
                print(f"{path.name}, {field}: {found[field]!r}; ExifTool {expected[field]!r}")
    for field, count in present.items():
        print(f"{field}: {agreeing[field]} of {count} agree, in {len(paths)} files")
