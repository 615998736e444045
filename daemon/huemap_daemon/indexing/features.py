"""The stages that compute features from previews."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from huemap_core.features import FEATURES, Feature, compute_features
from huemap_core.features.keypoints import KEYPOINT_FEATURES
from huemap_core.features.regions import REGION_FEATURES
from huemap_core.imaging import open_preview
from huemap_daemon.storage.catalog.pictures import PreviewTask
from huemap_daemon.storage.record_schema import FIRST_STAGE, KEYPOINTS, REGIONS, RecordSchema


@dataclass(frozen=True)
class FeatureStage:
    """A feature stage makes one record of each preview. It is sent to the workers with its job."""

    name: str
    features: Sequence[Feature]
    most_workers: int = sys.maxsize
    # This says why the features cannot be computed, if they cannot.
    unavailable_reason: str | None = None

    @property
    def schema(self) -> RecordSchema:
        return RecordSchema.of(self.name, self.features)

    def records_of(self, previews: Sequence[bytes]) -> list[bytes]:
        records = np.zeros(len(previews), self.schema.dtype)
        for name, rows in compute_features(
            list(map(open_preview, previews)), self.features
        ).items():
            records[name] = rows
        return [record.tobytes() for record in records]

    def record_of(self, preview: bytes) -> bytes:
        return self.records_of([preview])[0]

    def record_of_task(self, task: PreviewTask) -> bytes:
        return self.record_of(task.preview)


FIRST = FeatureStage(FIRST_STAGE, FEATURES)
BUILT_IN = (
    FIRST,
    FeatureStage(REGIONS, REGION_FEATURES),
    FeatureStage(KEYPOINTS, KEYPOINT_FEATURES),
)


def built_in_schemas() -> str:
    """The result is equal in two processes only if their records mean the same."""
    return " ".join(stage.schema.description for stage in BUILT_IN)
