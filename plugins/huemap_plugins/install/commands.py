"""How the desktop starts Huemap, and that command in each file format's quoting."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from huemap_protocol import HuemapError, Places

_PLAIN_WORD = re.compile(r"[\w/.=+:@,-]+", re.ASCII)


class Commands(NamedTuple):
    """These commands name Python by its absolute path, as a desktop lacks the shell's PATH."""

    python: tuple[str, ...]

    @classmethod
    def of_user(cls) -> Self:
        """With HUEMAP_HOME, if it is set, so that the desktop and the shell share one index."""
        home = ("/usr/bin/env", f"HUEMAP_HOME={Places.of_user().state.parent}")
        python = (*(home if os.environ.get("HUEMAP_HOME") else ()), sys.executable)
        for word in python:
            if not word.isprintable():
                raise HuemapError("bad-request", f"a desktop file cannot hold the path in {word}")
        return cls(python)

    @property
    def daemon(self) -> list[str]:
        return [*self._module("huemap_plugins"), "daemon"]

    @property
    def menu(self) -> list[str]:
        return self._module("huemap_plugins.menu")

    @property
    def search_provider(self) -> list[str]:
        return self._module("huemap_plugins.search_provider")

    def _module(self, name: str) -> list[str]:
        # -P: a file among the photos must not stand in for a module.
        return [*self.python, "-P", "-m", name]


def require_lasting_environment() -> None:
    """uvx and `pipx run` build theirs inside a folder that is tagged as a cache."""
    for folder in Path(sys.prefix).parents:
        if os.path.exists(folder / "CACHEDIR.TAG"):
            raise HuemapError(
                "bad-request",
                f"this Huemap runs from a throwaway environment in the cache {folder}; install it "
                "with `uv tool install` or `pipx install`, then run `huemap install` again",
            )


def for_desktop_entry(command: Sequence[str]) -> str:
    """Backslashes are read twice: once as a string's escapes, then as the command's."""
    words = (_quoted(word, r'["`$\\]') for word in command)
    return " ".join(words).replace("\\", "\\\\").replace("%", "%%")


def for_systemd(command: Sequence[str]) -> str:
    program, *arguments = (_quoted(word, r'["\\]') for word in command)
    return " ".join([program, *(word.replace("$", "$$") for word in arguments)]).replace("%", "%%")


def for_dbus(command: Sequence[str]) -> str:
    return shlex.join(command).replace("\\", "\\\\")


def _quoted(word: str, special: str) -> str:
    return word if _PLAIN_WORD.fullmatch(word) else '"' + re.sub(special, r"\\\g<0>", word) + '"'
