"""The filters. Each says once, over the index's columns of photos, which photos it admits."""

import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from msgspec.structs import asdict

from huemap_core.arrays import Mask
from huemap_core.features import Columns
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import folders, roots
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.dates import parse_moment
from huemap_protocol import HuemapError, Scope

# A filter takes the value of its field in `Scope`, the photos' columns, and the catalog.
Filter = Callable[[Any, Columns, Database], Mask]


def _within(uri: str, photos: Columns, db: Database) -> Mask:
    inside = [folder.id for folder in folders.under(db, folder_in_library(db, uri))]
    # Larger ids than any of these are clipped to the last entry, which admits nothing.
    is_inside = np.zeros(max(inside, default=0) + 2, np.bool_)
    is_inside[inside] = True
    return is_inside.take(photos["folder"], mode="clip")


FILTERS: Mapping[str, Filter] = {
    "within": _within,
    "after": lambda text, photos, _: photos["date"] >= parse_moment(text),
    "before": lambda text, photos, _: photos["date"] < parse_moment(text),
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
