"""The extension as it is installed."""

from collections.abc import Sequence
from pathlib import Path

from huemap_plugins.menu import ACTIONS

# The exit status of a click that failed and has told the user why.
NOTIFIED_STATUS = 3


def extension_source(command: Sequence[str]) -> str:
    settings = {
        "command": list(command),
        "actions": [(each.name, each.label, each.types, each.several) for each in ACTIONS],
        "notified_status": NOTIFIED_STATUS,
    }
    blank = "SETTINGS: dict[str, Any] = {}"
    source = Path(__file__).with_name("extension.py").read_text(encoding="utf-8")
    return source.replace(blank, blank.replace("{}", ascii(settings)))
