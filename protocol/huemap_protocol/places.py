"""Where Huemap keeps its files."""

import os
from pathlib import Path
from typing import NamedTuple, Self

import platformdirs

from huemap_protocol.errors import HuemapError

LONGEST_SOCKET_PATH = 107


class Places(NamedTuple):
    """These are the four folders in which Huemap keeps its files."""

    config: Path
    data: Path
    cache: Path
    # The socket is here and not in the runtime folder, which a logout removes and cron lacks.
    state: Path

    @classmethod
    def of_user(cls) -> Self:
        if home := os.environ.get("HUEMAP_HOME"):
            return cls.under(Path(home).expanduser().absolute())
        dirs = platformdirs.PlatformDirs("huemap")
        return cls(
            dirs.user_config_path, dirs.user_data_path, dirs.user_cache_path, dirs.user_state_path
        )

    @classmethod
    def under(cls, home: Path) -> Self:
        return cls(*(home / name for name in cls._fields))

    @property
    def config_file(self) -> Path:
        return self.config / "config.toml"

    @property
    def subject_model(self) -> Path:
        return self.data / "subject-model"

    @property
    def socket(self) -> Path:
        return self.state / "daemon.socket"

    @property
    def lock(self) -> Path:
        return self.state / "daemon.lock"

    @property
    def log(self) -> Path:
        return self.state / "daemon.log"

    def address(self, state_descriptor: int) -> str:
        """The socket's ZeroMQ address; a path too long for one goes through its open folder."""
        if len(os.fsencode(self.socket)) <= LONGEST_SOCKET_PATH and str(self.socket).isascii():
            return f"ipc://{self.socket}"
        return f"ipc:///proc/self/fd/{state_descriptor}/{self.socket.name}"


def make_private(folder: Path) -> Path:
    """Create the folder if need be, and close it to other users."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        found = folder.stat()
        if found.st_uid != os.geteuid():
            raise HuemapError("storage", f"cannot use {folder}: it belongs to another user")
        if found.st_mode & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        raise HuemapError("storage", f"cannot use {folder}: {error.strerror}") from error
    return folder
