"""Arrays in files, which grow together at their ends."""

import math
import mmap
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SPARE_SHARE = 0.25
_SPARE_ROWS = 1024


class MappedArrays:
    """These arrays grow together. A view taken earlier stays valid, even of deleted files."""

    def __init__(self, folder: Path, row_types: Mapping[str, np.dtype[Any]], rows: int) -> None:
        """Files that do not hold `rows` rows already are a `ValueError` or an `OSError`."""
        self._files = {name: folder / name for name in row_types}
        self._row_types = row_types
        self._maps: list[mmap.mmap] = []
        self._arrays: dict[str, NDArray[Any]] = {}
        self._capacity = 0
        self.rows = 0
        for name, file in self._files.items():
            if rows and file.stat().st_size < rows * row_types[name].itemsize:
                raise ValueError(f"{file} is cut short")
        self.extend(rows)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._arrays[name][: self.rows]

    def extend(self, count: int) -> None:
        """The new rows hold whatever the files do."""
        if self.rows + count >= self._capacity:
            self._map(math.ceil((self.rows + count) * (1 + _SPARE_SHARE)) + _SPARE_ROWS)
        self.rows += count

    def flush(self) -> None:
        for mapping in self._maps:
            mapping.flush()

    def release(self) -> None:
        """Let go of the pages that writing touched; those that queries use come back at once."""
        for mapping in self._maps:
            mapping.madvise(mmap.MADV_DONTNEED)

    def _map(self, capacity: int) -> None:
        maps = {}
        for name, path in self._files.items():
            with path.open("a+b") as file:
                size = capacity * self._row_types[name].itemsize
                # On a full disk this fails cleanly, where a write to a hole would be a SIGBUS.
                os.posix_fallocate(file.fileno(), 0, size)
                maps[name] = mmap.mmap(file.fileno(), size)
        self._arrays = {name: np.frombuffer(maps[name], self._row_types[name]) for name in maps}
        self._maps = list(maps.values())
        self._capacity = capacity
