"""The filters. Each says once, over the index's columns of photos, which photos it admits."""

import math
import os
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from huemap_core.arrays import Mask
from huemap_core.features import Columns
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import folders, metadata, roots
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.dates import parse_moment
from huemap_daemon.storage.file_types import ALIASES, GROUPS, TYPES
from huemap_protocol import HuemapError, Scope
from huemap_protocol.requests import Shape

# A filter takes the value of its field in `Scope`, the photos' columns, and the catalog.
Filter = Callable[[Any, Columns, Database], Mask]

# Width over height, from and up to. A square may be off by a hand-made crop's few pixels.
_ASPECTS = {
    "portrait": (0, 1 / 1.05),
    "square": (1 / 1.05, 1.05),
    "landscape": (1.05, 2),
    "panorama": (2, math.inf),
}


def _within(uri: str, photos: Columns, db: Database) -> Mask:
    inside = folders.under(db, folder_in_library(db, uri))
    return _is_among(photos["folder"], [folder.id for folder in inside])


def _shape(shape: Shape, photos: Columns, _: Database) -> Mask:
    """Admit the photos of one shape. Each has only one, so a panorama is no landscape."""
    low, high = _ASPECTS[shape]
    aspect = photos["width"].astype(np.float32) / np.maximum(photos["height"], 1, dtype=np.float32)
    return np.asarray((aspect >= low) & (aspect < high))


def _type(names: str, photos: Columns, _: Database) -> Mask:
    wanted = set()
    for given in re.findall(r"[^\s,.]+", names.lower()) or [names]:
        name = ALIASES.get(given, given)
        if name not in GROUPS and name not in TYPES.values():
            formats = (name for name in TYPES.values() if name not in GROUPS["raw"])
            known = f"{', '.join([*GROUPS, *formats])}, or a RAW's suffix"
            raise HuemapError("bad-request", f"{given[:40]!r} is not a type; choose from {known}")
        wanted.update(GROUPS.get(name, [name]))
    return _is_among(photos["type"], [number for number, name in TYPES.items() if name in wanted])


def _camera(text: str, photos: Columns, db: Database) -> Mask:
    part = " ".join(text.casefold().split())
    cameras = metadata.cameras(db).items()
    fitting = [number for number, camera in cameras if part in " ".join(camera).casefold()]
    return _is_among(photos["camera"], fitting)


def _is_among(column: NDArray[np.integer], numbers: list[int]) -> Mask:
    # Larger numbers than any of these are clipped to the last entry, which admits nothing.
    is_wanted = np.zeros(max(numbers, default=0) + 2, np.bool_)
    is_wanted[numbers] = True
    return is_wanted.take(column, mode="clip")


FILTERS: Mapping[str, Filter] = {
    "within": _within,
    "after": lambda text, photos, _: photos["date"] >= parse_moment(text),
    "before": lambda text, photos, _: photos["date"] < parse_moment(text),
    "shape": _shape,
    "min_size": lambda side, photos, _: (photos["width"] >= side) | (photos["height"] >= side),
    "type": _type,
    "rating": lambda stars, photos, _: photos["rating"].clip(min=0) >= stars,
    "camera": _camera,
}


def admitted_photos(scope: Scope, photos: Columns, db: Database) -> Mask:
    """Return the photos that pass every filter of a scope, which must have at least one."""
    given = {name: value for name, value in asdict(scope).items() if value is not None}
    first, *others = (FILTERS[name](value, photos, db) for name, value in given.items())
    for other in others:
        first = first & other
    return first


def folder_in_library(db: Database, uri: str) -> bytes:
    folder = paths.folder_at(uri)
    if not folders.under(db, folder) and not os.path.isdir(folder):
        raise HuemapError("not-found", f"no such folder: {paths.shown(folder)}")
    if not any(folder.startswith(r) or r.startswith(folder) for r in roots.paths(db).values()):
        raise HuemapError(
            "not-found", f"{paths.shown(folder)} is not in the library; `huemap add` adds it"
        )
    return folder
