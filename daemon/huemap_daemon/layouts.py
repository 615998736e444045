"""How a stage's features are packed into one record a picture."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import FEATURES, Feature, Vectors, compute_features
from huemap_core.features.keypoints import KEYPOINT_FEATURES
from huemap_core.features.regions import REGION_FEATURES
from huemap_core.subject import subject_feature
from huemap_daemon import subject
from huemap_daemon.database import UnusableError

# Its features are computed as soon as a picture is read; later stages work from the preview.
FIRST_STAGE = "features"
REGIONS = "regions"
KEYPOINTS = "keypoints"
# It stores links between pictures, not features, and follows each one's keypoints.
COPIES = "copies"
SUBJECT = "subject"
FEATURE_STAGES: Mapping[str, Sequence[Feature]] = {
    FIRST_STAGE: FEATURES,
    REGIONS: REGION_FEATURES,
    KEYPOINTS: KEYPOINT_FEATURES,
    **({SUBJECT: [subject_feature(subject.MODEL)]} if subject.MODEL else {}),
}
# Without a usable model its records are kept and searched, but its backlog waits.
WORKING_STAGES = [s for s in FEATURE_STAGES if s != SUBJECT or not subject.why_unusable()]


class Layout:
    """Describes itself, so that records of an earlier version can still be read."""

    def __init__(self, stage: str, description: str) -> None:
        self.stage = stage
        self.description = description

    @classmethod
    def current(cls, stage: str) -> Self:
        fields = [(f.name, f.version, f.dtype.str, f.width) for f in FEATURE_STAGES[stage]]
        return cls(stage, json.dumps(fields))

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


def compute_records(stage: str, previews: Sequence[NDArray[np.uint8]]) -> list[bytes]:
    records = np.zeros(len(previews), Layout.current(stage).dtype)
    if previews:
        for name, vectors in compute_features(previews, FEATURE_STAGES[stage]).items():
            records[name] = vectors
    return [record.tobytes() for record in records]


def all_layouts() -> str:
    """Equal in two processes only if their records mean the same."""
    return " ".join(Layout.current(stage).description for stage in FEATURE_STAGES)
