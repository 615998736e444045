"""The user's TOML file: reading it, and changing its list of roots without harm to the rest."""

import os
import time
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from huemap_daemon.indexing.workers.jobs import Limits
from huemap_daemon.scanning.settings import ScanSettings
from huemap_daemon.storage.atomic import write_atomically
from huemap_daemon.storage.paths import as_folder
from huemap_protocol import HuemapError, path_of, uri_of
from huemap_protocol.uris import FILE_SCHEME

Interval = Annotated[float, Meta(gt=0, le=1e7)]

# An editor that saves in place leaves the file empty or absent for a moment.
_SAVE_SECONDS = 0.5


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """These are the keys of the config file, with their defaults."""

    roots: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    poll_seconds: Interval = 300
    rescan_seconds: Interval = 6 * 3600
    exact_up_to: Annotated[int, Meta(ge=0)] = 250_000
    workers: Annotated[int, Meta(ge=1, le=256)] = min(8, len(os.sched_getaffinity(0)))
    file_cpu_seconds: Annotated[int, Meta(ge=1, le=86_400)] = 60
    file_memory_megabytes: Annotated[int, Meta(ge=256, le=1 << 24)] = 4096
    file_stall_seconds: Annotated[float, Meta(ge=0.1, le=86_400)] = 20

    def __post_init__(self) -> None:
        for root in self.roots:
            folder_named(root)

    @property
    def limits(self) -> Limits:
        return Limits(self.file_cpu_seconds, self.file_memory_megabytes, self.file_stall_seconds)


def folder_named(root: str) -> bytes:
    path = path_of(root) if root.startswith(FILE_SCHEME + "/") else os.path.expanduser(root.strip())
    if not os.path.isabs(path) or "\0" in path:
        raise ValueError(f"the root {root!r} must be a path that starts with / or ~")
    return as_folder(os.path.normpath(os.fsencode(path)))


def _entry_for(folder: bytes) -> str:
    """A name that would not survive as TOML text is written as a URI."""
    path = os.fsdecode(folder.rstrip(b"/") or b"/")
    return path if path.isprintable() and path == path.strip() else uri_of(path)


class ConfigFile:
    """This is the user's config. A broken file leaves the last good one in force, and stays."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.current = Config()
        self.problem: str | None = None
        self._seen: object = None

    @property
    def folders(self) -> list[bytes]:
        return [folder_named(root) for root in self.current.roots]

    @property
    def settings(self) -> ScanSettings:
        c = self.current
        intervals = c.poll_seconds, c.rescan_seconds, c.file_stall_seconds
        return ScanSettings(c.ignore, *intervals, repr(c.limits))

    def reload(self) -> None:
        if (signature := self._signature()) == self._seen:
            return
        try:
            config = self._parse(self._text())
            if self.current.roots and not config.roots:
                time.sleep(_SAVE_SECONDS)
                config = self._parse(self._text())
            self.current, self.problem = config, None
        except HuemapError as error:
            self.problem = error.message
        self._seen = signature

    def check(self) -> bool:
        """Raise if the file is broken right now. Return whether it has been loaded as it is."""
        if self._signature() != self._seen:
            self._parse(self._text())
            return False
        if self.problem:
            raise HuemapError("config", self.problem)
        return True

    def change_roots(self, add: list[bytes], drop: Callable[[bytes], bool]) -> None:
        import tomlkit

        text = self._text()
        self._parse(text)
        document = tomlkit.parse(text)
        entries = document.setdefault("roots", tomlkit.array().multiline(True))
        for at in reversed(range(len(entries))):
            if drop(folder_named(entries[at])):
                del entries[at]
        for folder in add:
            if folder not in map(folder_named, entries):
                entries.append(_entry_for(folder))
        changed = tomlkit.dumps(document)
        config = self._parse(changed)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, changed.encode())
        except OSError as error:
            raise HuemapError("storage", f"cannot write {self.path}: {error.strerror}") from error
        self.current = config

    def _signature(self) -> object:
        try:
            found = self.path.stat()
        except OSError as error:
            return error.errno
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns

    def _text(self) -> str:
        try:
            return self.path.read_text(encoding="utf-8-sig")
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise HuemapError("config", f"cannot read {self.path}: {error.strerror}") from error
        except UnicodeDecodeError as error:
            raise HuemapError("config", f"cannot read {self.path}: it is not UTF-8") from error

    def _parse(self, text: str) -> Config:
        try:
            return msgspec.convert(tomllib.loads(text), Config)
        except (tomllib.TOMLDecodeError, msgspec.ValidationError, HuemapError) as error:
            cause = str(error).replace("`$.", "`").replace("Object contains u", "U")
            raise HuemapError("config", f"the config {self.path} is broken: {cause}") from error
