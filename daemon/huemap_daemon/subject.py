"""The optional subject model. It is enabled while its folder exists."""

import os
from pathlib import Path

from huemap_core.subject import is_ready

# The daemon sets it as it starts, and its workers inherit it.
MODEL = Path(folder) if (folder := os.environ.get("HUEMAP_SUBJECT_MODEL")) else None

# Each holds a model of about 200 MB.
MOST_WORKERS = 2


def why_unusable() -> str | None:
    if MODEL is None:
        return "search by subject is off; `huemap subject enable` turns it on"
    return is_ready(MODEL)
