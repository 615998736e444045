"""A user with a scratch home, a browser and a photo viewer that only note what they are given."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import HUEMAP, PATIENCE_SECONDS, eventually

VIEWER = "test-viewer.desktop"


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def script(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\n{text}\n")
    file.chmod(0o755)
    return file


def contents(folder):
    """Everything below a folder, with the bytes of each file."""
    return {
        str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


class User:
    """Nothing of the real session reaches the commands that it runs. None unsets a variable."""

    def __init__(self, folder, **environment):
        self.folder = folder
        self.home = folder / "user"
        self.data = self.home / ".local/share"
        self.programs = folder / "bin"
        # The first of XDG_DATA_DIRS: it stands for /usr/local/share, but may be written.
        self.shared = folder / "share"
        for each in (self.home, self.programs, self.shared / "applications"):
            each.mkdir(parents=True)
        for name in ("browser", "viewer"):
            script(self.programs / name, f"""printf '%s\\0' "$1" >> {folder / name}.log""")
        self._add_viewer()
        self._seen = {"browser": 0, "viewer": 0}
        self.environment = {
            "HOME": str(self.home),
            # The bus would otherwise look in the account's real home.
            "XDG_DATA_HOME": str(self.data),
            "PATH": f"{self.programs}:/usr/bin:/bin:/usr/sbin",
            "LANG": "C.UTF-8",
            "BROWSER": str(self.programs / "browser"),
            "XDG_DATA_DIRS": f"{self.shared}:/usr/share",
            **environment,
        }
        self.environment = {name: v for name, v in self.environment.items() if v is not None}

    def _add_viewer(self):
        applications = self.shared / "applications"
        (applications / VIEWER).write_text(
            "[Desktop Entry]\nType=Application\nName=Test viewer\nInitialPreference=99\n"
            f"Exec={self.programs / 'viewer'} %f\nMimeType=image/jpeg;image/png;\n"
        )
        (applications / "mimeinfo.cache").write_text(
            f"[MIME Cache]\nimage/jpeg={VIEWER};\nimage/png={VIEWER};\n"
        )

    def command(self, arguments):
        return [os.fspath(argument) for argument in arguments]

    def run(self, *arguments, status=0, **options):
        done = subprocess.run(
            self.command(arguments),
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=PATIENCE_SECONDS,
            **options,
        )
        assert status in (None, done.returncode), done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def huemap(self, *arguments, **options):
        return self.run(HUEMAP, *arguments, **options)

    def given_to(self, program):
        log = Path(self.folder, f"{program}.log")
        return os.fsdecode(log.read_bytes()).split("\0")[:-1] if log.exists() else []

    def next_given_to(self, program):
        first, *_ = eventually(lambda: self.given_to(program)[self._seen[program] :])
        self._seen[program] += 1
        return first
