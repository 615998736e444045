"""Handing an address to the user's browser."""

import os
import sys
from contextvars import ContextVar

from huemap_plugins.gallery import windows
from huemap_protocol.process import detach

# A click's page must come to the front, and replaces the last click's. A command's does neither.
is_desktop_click = ContextVar("is_desktop_click", default=False)

# In a process of its own, since `webbrowser` waits for a command named in BROWSER to exit.
_COMMAND = (sys.executable, "-I", "-S", "-m", "webbrowser", "-t")
# static/tabs.js looks for this.
_CLICK_MARK = "#desktop"


def open_page(address: str) -> None:
    if is_desktop_click.get():
        address += _CLICK_MARK
        if windows.lacks_token() and windows.open_new_window(_users_browser(), address):
            return
    detach([*_COMMAND, address])


def _users_browser() -> list[str]:
    """BROWSER outranks the desktop's choice. If it is more than a program, it is not found."""
    named = os.environ.get("BROWSER")
    return [named] if named else windows.default_command("x-scheme-handler/http")
