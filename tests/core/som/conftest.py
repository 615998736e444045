import numpy as np
import pytest

from huemap_core.features import look, palette
from huemap_core.features.lab import LAB_STEP, LAB_ZERO, lab_of
from huemap_core.features.regions import embedding
from huemap_core.som.kinds import BIN_COLOURS


class Library:
    """Made-up features, appended and removed as the index does it."""

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        self.columns = {
            "histogram": np.zeros((0, 64), np.uint8),
            "palette": np.zeros((0, palette.WIDTH), np.uint8),
            "look": np.zeros((0, look.WIDTH), np.int8),
            "embedding": np.zeros((0, embedding.WIDTH), np.int8),
        }
        self.live = np.zeros(0, bool)
        self.hashes = np.zeros(0, np.uint64)

    def add(self, count, subject=None):
        """Pictures of two colours each: any two, or two near the colour of `subject`."""
        colours = self.random.uniform(0, 255, (count, 2, 1, 3))
        if subject is not None:
            colours = np.add(subject, (colours - 128) / 2)
        shares = np.exp(-np.square(colours - BIN_COLOURS).sum(axis=3) / 4000).sum(axis=1)
        roots = np.sqrt(shares / shares.sum(axis=1, keepdims=True))
        axes = np.random.default_rng(0).normal(0, look.WIDTH**-0.5, (64, look.WIDTH))
        planes = np.zeros((count, palette.PLANES, palette.SWATCHES))
        if count:
            lab = lab_of(colours.clip(0, 255)) / LAB_STEP + LAB_ZERO
            planes[:, :3, :2] = lab.reshape(count, 2, 3).transpose(0, 2, 1)
            planes[:, 3:, :2] = 255 * np.sqrt([0.6, 0.4])
        palettes = planes.reshape(count, palette.WIDTH)
        looks = look.LENGTH * roots @ axes
        shown = np.pad(looks[:, ::-1], [(0, 0), (0, embedding.WIDTH - look.WIDTH)])
        self.append(
            {"histogram": 255 * roots, "palette": palettes, "look": looks, "embedding": shown}
        )
        return self

    def repeat(self, rows):
        """The features of these rows again, as other pictures."""
        self.append({name: column[rows] for name, column in self.columns.items()})
        return self

    def append(self, new):
        for name, column in self.columns.items():
            self.columns[name] = np.vstack([column, np.rint(new[name]).astype(column.dtype)])
            self.columns[name].flags.writeable = False
        count = len(new["look"])
        self.live = np.append(self.live, np.ones(count, bool))
        self.hashes = np.append(
            self.hashes, self.random.integers(2**64, size=count, dtype=np.uint64)
        )

    @property
    def state(self):
        return self.columns, self.live, self.hashes


@pytest.fixture(scope="session")
def new_library():
    return Library
