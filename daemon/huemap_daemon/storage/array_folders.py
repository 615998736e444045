"""Named arrays that never change, as a folder of files. Mapped, they are not our own memory."""

import json
import logging
import shutil
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]

_CHECKSUMS = "checksums.json"

log = logging.getLogger(__name__)


def saved(folder: Path, arrays: Arrays) -> Arrays:
    """The arrays, mapped from the folder; or as they are, if the disk will not have them."""
    draft = _draft_of(folder)
    try:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        for name, array in arrays.items():
            np.save(draft / name, array)
        (draft / _CHECKSUMS).write_text(json.dumps(_checksums(arrays)))
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    except OSError as error:
        log.warning("cannot save %s: %s", folder, error)
        shutil.rmtree(draft, ignore_errors=True)
        return arrays
    return mapped(folder) or arrays


def mapped(folder: Path) -> Arrays | None:
    """Map a folder's arrays. Return None if they are absent or damaged, as kernels trust them."""
    try:
        checksums = json.loads((folder / _CHECKSUMS).read_bytes())
        arrays = {name: np.asarray(np.load(folder / f"{name}.npy", "c")) for name in checksums}
        return arrays if _checksums(arrays) == checksums else None
    # Damaged files can fail in many ways, and all mean the same.
    except Exception:
        return None


def delete(folder: Path) -> None:
    for each in (folder, _draft_of(folder)):
        shutil.rmtree(each, ignore_errors=True)


def _draft_of(folder: Path) -> Path:
    return folder.with_suffix(".new")


def _checksums(arrays: Arrays) -> dict[str, str]:
    return {
        name: f"{array.dtype} {array.shape} {zlib.crc32(np.ascontiguousarray(array).data)}"
        for name, array in arrays.items()
    }
