"""The optional subject model. It is enabled if its folder exists when the daemon starts."""

from functools import partial
from pathlib import Path

from huemap_core.arrays import Floats
from huemap_core.subject import embed_text, subject_feature, unavailable_reason
from huemap_daemon.indexing.features import FeatureStage
from huemap_daemon.indexing.workers.pool import Pool

SUBJECT = "subject"
# Each worker holds a model of about 200 MB.
MOST_WORKERS = 2
_OFF = "search by subject is off; `huemap subject enable` turns it on"


class SubjectModel:
    """The model adds one stage of features, and turns a text into a vector to compare with them."""

    def __init__(self, folder: Path, workers: Pool) -> None:
        self._folder = folder
        self._workers = workers
        self.enabled = folder.exists()
        reason = self.problem() if self.enabled else _OFF
        self.stage = FeatureStage(SUBJECT, (subject_feature(folder),), MOST_WORKERS, reason)

    def problem(self) -> str | None:
        """Say why an enabled model cannot be used right now, if it cannot."""
        return unavailable_reason(self._folder) if self.enabled else None

    def embed_text(self, text: str) -> Floats:
        return self._workers.run_or_raise(partial(embed_text, self._folder), text, "the text")
