"""The estimate of how far indexing is, and of the time left."""

import pytest

from huemap_plugins.gallery.progress import ProgressEstimator
from huemap_protocol import Status

PHOTOS = 10_000


def status_with(paused=False, **stages):
    pending = max(stages.values())
    return Status(1, PHOTOS, pending, stages, 0, 0, [], 0, True, not pending, paused, None, [])


@pytest.mark.parametrize("photos_a_second", [5, 100, 1000])
def test_the_time_left_follows_the_measured_pace(photos_a_second):
    estimator = ProgressEstimator()
    assert estimator.estimate(status_with(pixels=PHOTOS), 0).seconds_left is None
    left = PHOTOS - 5 * photos_a_second
    progress = estimator.estimate(status_with(pixels=left), 5)
    assert progress.seconds_left == pytest.approx(left / photos_a_second)
    assert progress.percent == pytest.approx(100 * (1 - left / PHOTOS), abs=1)


def test_stages_that_have_not_begun_count_and_a_pause_does_not():
    estimator = ProgressEstimator()
    estimator.estimate(status_with(pixels=1000, regions=PHOTOS), 0)
    assert estimator.estimate(status_with(pixels=500, regions=PHOTOS), 5).seconds_left > 15
    assert estimator.estimate(status_with(True, pixels=500, regions=0), 6).seconds_left is None
    estimator.estimate(status_with(pixels=500, regions=0), 40)
    assert estimator.estimate(status_with(pixels=250, regions=0), 45).seconds_left == 5
    assert estimator.estimate(status_with(pixels=0, regions=0), 50) is None


def test_photos_that_the_scan_finds_meanwhile_do_not_hide_the_pace():
    estimator = ProgressEstimator()
    for second, left in enumerate([100, 5000, 4800]):
        progress = estimator.estimate(status_with(pixels=left), second)
    assert progress.seconds_left == pytest.approx(48)
