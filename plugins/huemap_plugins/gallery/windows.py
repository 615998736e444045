"""Bringing a program to the front on Wayland, without an activation token.

A compositor raises an existing window only for a token, but it gives the focus to a new one.
"""

import os
import re
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path

import platformdirs

from huemap_plugins.programs import programs_for
from huemap_protocol.process import detach

# A program that does not know the option has ended by then.
_REFUSAL_SECONDS = 3
# A desktop entry's places for files, and Flatpak's marks around them.
_PLACEHOLDER = re.compile(r"%[a-zA-Z]|@@u?")


def lacks_token() -> bool:
    """KWin answers a request that it refuses with a token that says so."""
    token = os.environ.get("XDG_ACTIVATION_TOKEN", "")
    return bool(os.environ.get("WAYLAND_DISPLAY")) and (not token or "not-granted" in token)


def default_command(mime_type: str) -> list[str]:
    """Return the command of the user's program for this type, or nothing."""
    folders = [platformdirs.user_data_dir(), *platformdirs.site_data_dir(multipath=True).split(":")]
    with suppress(OSError, ValueError, StopIteration):
        name = next(iter(programs_for(mime_type)))
        entry = next(filter(Path.is_file, (Path(each, "applications", name) for each in folders)))
        if line := re.search(r"^Exec *=(.*)", os.fsdecode(entry.read_bytes()), re.MULTILINE):
            words = shlex.split(line[1].replace("\\\\", "\\"))
            return [word.replace("%%", "%") for word in words if not _PLACEHOLDER.fullmatch(word)]
    return []


def open_new_window(command: list[str], target: str) -> bool:
    """Return whether the program took the option, as the usual browsers and file managers do."""
    if not command:
        return False
    try:
        return detach([*command, "--new-window", target]).wait(_REFUSAL_SECONDS) == 0
    except subprocess.TimeoutExpired:
        return True
    except OSError:
        return False
