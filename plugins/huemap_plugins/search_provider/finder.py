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

# In bytes of UTF-8, so that one Chinese character is enough.
SHORTEST_TEXT = 3

# Alone, each of these is more likely meant for something else than as a colour.
_HEX_BY_CHANCE = re.compile(r"[a-f]{6}|[0-9]{6}", re.IGNORECASE)  # facade, 123456
_PROGRAM_OR_ITS_START = re.compile(r"dark|light|pale|wine|ruby|rust|mint", re.IGNORECASE)
# Their words and numbers could well be in some file's name.
_FOR_SOMETHING_ELSE = re.compile(
    r"""[=/~$>?!@] | \.+/ | \w+:(?!\s) | www\. | \S+@\S+\.  # a path, command or address
    | (?!\d{4,}(?:-\d\d){0,2}$) [-+*/^()=%.,x\d\s]+$  # a sum, but no date or serial number
    | .*\s--?[a-z]  # a command's option""",
    re.VERBOSE | re.IGNORECASE,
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
        text = text.strip()
        wanted = len(text.encode()) >= SHORTEST_TEXT and len(text) <= limits.TEXT_CHARACTERS
        # Without a config there are no folders, and no reason to start the daemon.
        if not wanted or _FOR_SOMETHING_ELSE.match(text) or not self._config_file.exists():
            return []
        search = requests.Search(query_for(text), limit, guesses="sure")
        # A screenshot is named after its program, so here only keywords and people count.
        name = f" {' '.join(text.casefold().split())} "
        if name in self._programs or _PROGRAM_OR_ITS_START.fullmatch(text):
            search.guesses, search.names = "none", False
        try:
            matches = self._client.ask(search)
        except HuemapError as error:
            if error.code not in ("unknown-words", "no-folders", "limit"):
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
    """Put a doubtful word in quotes, where it is no colour."""
    text = text.strip()
    is_doubtful = _HEX_BY_CHANCE.fullmatch(text) or _PROGRAM_OR_ITS_START.fullmatch(text)
    return f'"{text}"' if is_doubtful else text


def click(name: str, argument: str, activation_token: str = "") -> None:
    """In a process of its own, so that the next search does not wait for it."""
    token = {"XDG_ACTIVATION_TOKEN": activation_token} if activation_token else {}
    detach([*_CLICK_COMMAND, name, argument], env=os.environ | token)
