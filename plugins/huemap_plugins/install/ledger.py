"""Writing files, and remembering them and the folders made for them, so that all can be undone."""

import json
import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from huemap_plugins.install.files import DOLPHIN_MENUS


def holds(file: Path, text: str) -> bool:
    return os.path.isfile(file) and file.read_bytes() == text.encode()


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    # Dolphin runs only the menus that are executable.
    file.chmod(0o755 if file.parent.match(DOLPHIN_MENUS) else 0o644)


class Ledger:
    """The ledger lists what was installed. A user has one, whichever index is in use."""

    def __init__(self) -> None:
        self._file = platformdirs.user_data_path("huemap") / "installed.json"
        try:
            saved = json.loads(self._file.read_bytes())
        except (FileNotFoundError, ValueError):
            saved = {"files": [], "created": []}
        self.files = set(map(Path, saved["files"]))
        # What was not there before, and goes again if nothing else has come to use it.
        self.created = set(map(Path, saved["created"]))

    def expect(self, path: Path) -> None:
        """Note a path that is about to be created, here or by another program."""
        self.created.update(each for each in (path, *path.parents) if not os.path.lexists(each))

    def write(self, file: Path, text: str) -> None:
        self.expect(file.parent)
        self.files.add(file)
        if not holds(file, text):
            write(file, text)

    def remove(self, file: Path) -> None:
        file.unlink(missing_ok=True)
        self.files.discard(file)
        if file.suffix == ".py":
            compiled = file.parent / "__pycache__"
            for each in compiled.glob(f"{file.stem}.*.pyc"):
                each.unlink()
            self.created.add(compiled)

    def save(self) -> None:
        self.expect(self._file.parent)
        paths = {"files": self.files, "created": self.created}
        write(self._file, json.dumps({key: sorted(map(str, paths[key])) for key in paths}))

    def close(self) -> None:
        self._file.unlink(missing_ok=True)
        for folder in sorted(self.created, reverse=True):
            with suppress(OSError):
                folder.rmdir()
