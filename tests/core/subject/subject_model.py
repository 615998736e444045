"""The real subject model for tests, built once and kept in the user's cache folder."""

import subprocess
import sys

import platformdirs
import pytest

from huemap_core.subject import building, model

# Read on import, before any test points HOME at a scratch folder.
KEPT = platformdirs.user_cache_path("huemap-tests") / "subject"


@pytest.fixture(scope="session")
def subject_model():
    """The folder of a built model. Copy it before changing it."""
    if reason := model.lacking((*building.BUILDING_NEEDS, "huggingface_hub")):
        pytest.skip(reason)
    command = [sys.executable, "-m", "huemap_daemon.subject.setup", KEPT]
    done = subprocess.run(command, capture_output=True, text=True)
    if "cannot download" in done.stderr:
        pytest.skip(done.stderr.splitlines()[-1])
    assert done.returncode == 0, done.stderr
    return KEPT
