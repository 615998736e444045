"""What scanning needs of the user's config."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol


class ScanSettings(NamedTuple):
    """These settings apply to every root. A scanner starts again when they change."""

    ignore: tuple[str, ...]
    poll_seconds: float
    rescan_seconds: float
    stall_seconds: float
    # This describes the limits for one file. When it changes, skipped files are tried again.
    file_limits: str


class RootsFile(Protocol):
    """This is the file that names the roots. `app.config.ConfigFile` says what each method does."""

    path: Path
    problem: str | None

    @property
    def folders(self) -> list[bytes]: ...
    @property
    def settings(self) -> ScanSettings: ...
    def reload(self) -> None: ...
    def check(self) -> bool: ...
    def change_roots(self, add: list[bytes], drop: Callable[[bytes], bool]) -> None: ...
