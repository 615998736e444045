"""How far indexing has come, and how long the rest will take."""

import threading
from collections import Counter, deque
from collections.abc import Mapping
from itertools import pairwise

import msgspec

from huemap_protocol import Status

# The usual seconds a photo in each stage, on two cores. Only the stage in hand can be timed, so
# these stand in for the stages that have not begun.
_USUAL_SECONDS = {
    "glimpse": 0.001,
    "pixels": 0.012,
    "regions": 0.0035,
    "keypoints": 0.001,
    "copies": 0.002,
    "subject": 0.04,
}
# The rate is taken over the last minute, once there is enough of it to mean something.
_LONGEST_SAMPLE_SECONDS = 60.0
_SHORTEST_SAMPLE_SECONDS = 2.0


class IndexingProgress(msgspec.Struct):
    """This says how much of the indexing is done, and the time left once that can be told."""

    percent: int
    seconds_left: float | None


class ProgressEstimator:
    """This times the indexing from the statuses that it is shown, for all tabs together."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._samples: deque[tuple[float, Mapping[str, int]]] = deque()

    def estimate(self, status: Status, now: float) -> IndexingProgress | None:
        is_working = status.pending and not status.paused and not status.problem
        with self._lock:
            if not is_working:
                self._samples.clear()
            seconds = self._seconds_left(status.stages, now) if is_working else None
        if not status.pending:
            return None
        photos = max(status.photos + status.unsearchable, status.pending)
        whole = _usual_seconds(dict.fromkeys(status.stages, photos))
        return IndexingProgress(
            int(100 * (1 - _usual_seconds(status.stages) / (whole or 1))), seconds
        )

    def _seconds_left(self, waiting: Mapping[str, int], now: float) -> float | None:
        """Time the stages that have moved by their own pace, and the others by the usual one."""
        samples = self._samples
        samples.append((now, waiting))
        while now - samples[0][0] > _LONGEST_SAMPLE_SECONDS:
            samples.popleft()
        then, done = samples[0][0], Counter[str]()
        # Each step counts on its own, since a scan that finds more photos makes the backlog grow.
        for (_, earlier), (_, later) in pairwise(samples):
            done += Counter(earlier) - Counter(later)
        if now - then < _SHORTEST_SAMPLE_SECONDS or not _usual_seconds(done):
            return None
        slowness = (now - then) / _usual_seconds(done)
        begun = _usual_seconds({stage: left for stage, left in waiting.items() if done[stage]})
        return slowness * begun + _usual_seconds(waiting) - begun


def _usual_seconds(photos_by_stage: Mapping[str, int]) -> float:
    return sum(_USUAL_SECONDS.get(stage, 0) * count for stage, count in photos_by_stage.items())
