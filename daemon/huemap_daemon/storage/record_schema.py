"""How a stage's features are packed into one record a picture."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import Feature, Vectors
from huemap_daemon.storage.database import UnusableError

# Its features are computed as soon as a picture is read; later stages work from the preview.
FIRST_STAGE = "features"
REGIONS = "regions"
KEYPOINTS = "keypoints"
# It stores links between pictures, not features, and follows each one's keypoints.
COPIES = "copies"


class RecordSchema:
    """A schema describes itself, so that records of an earlier version can still be read."""

    def __init__(self, stage: str, description: str) -> None:
        self.stage = stage
        self.description = description

    @classmethod
    def of(cls, stage: str, features: Sequence[Feature]) -> Self:
        return cls(stage, json.dumps([(f.name, f.version, f.dtype.str, f.width) for f in features]))

    @cached_property
    def dtype(self) -> np.dtype[np.void]:
        fields = json.loads(self.description)
        return np.dtype([(name, kind, (width,)) for name, _, kind, width in fields])

    @cached_property
    def versions(self) -> dict[str, int]:
        return {name: version for name, version, *_ in json.loads(self.description)}

    def unpack(self, records: Sequence[bytes]) -> NDArray[np.void]:
        if any(len(record) != self.dtype.itemsize for record in records):
            raise UnusableError("a record of features has the wrong length")
        return np.frombuffer(b"".join(records), self.dtype)

    def vectors(self, record: bytes) -> Vectors:
        unpacked = self.unpack([record])
        return {name: unpacked[name][0].copy() for name in self.versions}
