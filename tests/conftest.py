"""Fixtures that every test may use."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def photo_sets():
    """The folder of public photo sets that `docs/figures.md` describes."""
    beside_checkout = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("HUEMAP_TEST_DATA", beside_checkout))
    if not (folder / "formats").is_dir():
        pytest.skip("the public photo sets are absent: point HUEMAP_TEST_DATA at them")
    return folder
