"""Libraries for the map's benchmark: the public photos by subject, and a large one made of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core import som
from huemap_core.features import FEATURES, compute_features
from huemap_core.features.regions import REGION_FEATURES
from huemap_core.imaging import open_preview, read_pixels

SETS = ("wang", "corel", "holidays", "scenes", "msrc/photos", "ebay")
VARIANT_SIZE = (96, 72)
MAP_FEATURES = FEATURES + REGION_FEATURES

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class Library:
    columns: dict[str, NDArray[Any]]
    hashes: NDArray[np.uint64]

    @classmethod
    def of(cls, parts: list[dict[str, NDArray[Any]]]) -> Self:
        columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        count = len(columns["histogram"])
        return cls(columns, np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64))

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> Self:
        return type(self)({name: c[rows] for name, c in self.columns.items()}, self.hashes[rows])

    def shuffled(self, seed: int) -> Self:
        return self[np.random.default_rng(seed).permutation(len(self))]

    def inputs(self, by: str) -> NDArray[np.float32]:
        return som.MAPS[by].to_inputs(self.columns, slice(None))

    def adapt(self, photo_map: som.PhotoMap, *, indexing: bool = False) -> som.PhotoMap:
        live = np.ones(len(self), np.bool_)
        return som.adapt(photo_map, self.columns, live, self.hashes, indexing=indexing)

    def trained(self, by: str) -> som.PhotoMap:
        return self.adapt(som.PhotoMap.empty(by))

    def grown(self, by: str, batches: int, *, indexing: bool = False) -> som.PhotoMap:
        photo_map = som.PhotoMap.empty(by)
        for batch in range(1, batches + 1):
            photo_map = self[: len(self) * batch // batches].adapt(photo_map, indexing=indexing)
        return self.adapt(photo_map)

    def summary(self, photo_map: som.PhotoMap, level: int) -> som.Summary:
        return som.summarise(photo_map, level, np.ones(len(self), np.bool_), self.hashes)


def read_previews(data: Path, sets: Sequence[str] = SETS) -> list[bytes]:
    """Every photo's preview, one subject after another: the sets' names sort that way."""
    previews = []
    for name in sets:
        for path in sorted((data / name).rglob("*.jp*g"), key=_numbers_in_order):
            with path.open("rb") as file:
                previews.append(read_pixels(file).preview)
    return previews


def _numbers_in_order(path: Path) -> tuple[Path, str]:
    return path.parent, path.stem.zfill(9) if path.stem.isdigit() else path.stem


def real_library(previews: list[bytes]) -> Library:
    return Library.of([compute_features([open_preview(each)], MAP_FEATURES) for each in previews])


def large_library(previews: list[bytes], variants: int) -> Library:
    """So many crops of each photo, recoloured, and a third of them mixed with another photo."""
    random = np.random.default_rng(0)
    small = np.array(
        [cv2.resize(open_preview(p), VARIANT_SIZE, interpolation=cv2.INTER_AREA) for p in previews]
    )

    def variant(pixels: Pixels) -> Pixels:
        top, bottom, left, right = random.integers(1, min(VARIANT_SIZE) // 4, 4)
        crop = cv2.resize(pixels[top:-bottom, left:-right], VARIANT_SIZE)
        share = random.uniform(0, 0.5) if random.random() < 1 / 3 else 0
        mixed = (1 - share) * crop + share * small[random.integers(len(small))].astype(np.float32)
        gains = random.uniform(0.85, 1.15, 3) * random.uniform(0.8, 1.2)
        return np.asarray(np.minimum(mixed * gains, 255), np.uint8)

    return Library.of(
        [compute_features([variant(each) for _ in range(variants)], MAP_FEATURES) for each in small]
    )
