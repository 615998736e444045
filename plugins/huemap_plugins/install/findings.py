"""What `install` and `doctor` say of one part."""

from typing import NamedTuple


class Finding(NamedTuple):
    """A finding is one line of what `huemap install` or `huemap doctor` reports."""

    part: str
    text: str
    # For a part that does not work, what mends it: a command where there is one.
    mend: str | None = None
