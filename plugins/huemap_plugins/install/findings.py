"""What `install` and `doctor` say of one part."""

from typing import NamedTuple


class Finding(NamedTuple):
    part: str
    text: str
    # For a part that does not work, what mends it: a command where there is one.
    mend: str | None = None
