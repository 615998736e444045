"""What both desktops ask for: photos for the typed text, their previews, and opening one."""

import logging
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import platformdirs

from huemap_plugins.cli.terminal import printable
from huemap_protocol import Client, HuemapError, Places, limits, path_of, requests
from huemap_protocol.process import detach

SHORTEST_TEXT = 3

# Alone, each of these is more likely meant for something else than as a colour.
_DOUBTFUL = re.compile(
    r"[a-f]{6}|[0-9]{6}"  # hex by chance: facade, 123456
    r"|dark|light|pale"  # the start of darktable, or of "light blue"
    r"|wine|ruby|rust|mint",  # programs
    re.IGNORECASE,
)
_CLICK_COMMAND = (sys.executable, "-P", "-m", "huemap_plugins.menu")

log = logging.getLogger(__name__)


class Result(NamedTuple):
    """A result is one photo. The desktop holds its `key`, which outlasts this service."""

    id: str
    uri: str

    @classmethod
    def of_key(cls, key: str) -> Self:
        photo, _, uri = key.partition(" ")
        return cls(photo, uri)

    @property
    def key(self) -> str:
        return f"{self.id} {self.uri}"

    @property
    def path(self) -> str:
        return path_of(self.uri)

    @property
    def name(self) -> str:
        return printable(os.path.basename(self.path))

    @property
    def folder(self) -> str:
        folder = Path(self.path).parent
        if folder.is_relative_to(Path.home()):
            folder = "~" / folder.relative_to(Path.home())
        return printable(str(folder))


class DesktopSearch:
    """This search asks the daemon for what is typed into either desktop."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._config_file = Places.of_user().config_file
        self._programs = program_names()

    def find(self, text: str, limit: int) -> list[Result]:
        """Most of what is typed into a desktop is not for Huemap, and finds nothing."""
        wanted = SHORTEST_TEXT <= len(text.strip()) <= limits.TEXT_CHARACTERS
        # Without a config there are no folders, and no reason to start the daemon.
        if not wanted or not self._config_file.exists():
            return []
        try:
            search = requests.Search(query_for(text), limit, guesses="sure")
            if f" {' '.join(text.casefold().split())} " in self._programs:
                search.guesses = "none"
            matches = self._client.ask(search)
        except HuemapError as error:
            if error.code not in ("unknown-words", "no-folders"):
                log.warning("cannot search: %s", error)
            return []
        return [Result(match.id, match.uri) for match in matches]

    def previews(self, results: Sequence[Result]) -> list[bytes]:
        """Empty for a photo that has gone."""
        return self._client.ask(requests.Previews([result.id for result in results])).frames


def program_names() -> str:
    """One a line, between spaces. Whoever types "dolphin" wants the program, not the animal."""
    folders = [platformdirs.user_data_dir(), *platformdirs.site_data_dir(multipath=True).split(":")]
    names = []
    for entry in (
        entry for folder in folders for entry in Path(folder).glob("applications/*.desktop")
    ):
        with suppress(OSError):
            names += re.findall(r"^Name=(.*)", entry.read_text(errors="replace"), re.MULTILINE)[:1]
    return "\n".join(f" {name.casefold()} " for name in names)


def query_for(text: str) -> str:
    """A full stop after a doubtful word leaves it a keyword, but no longer a colour."""
    text = text.strip()
    return f"{text}." if _DOUBTFUL.fullmatch(text) else text


def click(name: str, argument: str, activation_token: str = "") -> None:
    """In a process of its own, so that the next search does not wait for it."""
    token = {"XDG_ACTIVATION_TOKEN": activation_token} if activation_token else {}
    detach([*_CLICK_COMMAND, name, argument], env=os.environ | token)
