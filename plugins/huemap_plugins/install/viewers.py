"""Joining the "Open With" lists without becoming the default viewer.

Where no default is set, GLib and xdg-open take the first entry in the user's own folder, which
would be Huemap's. So the present viewers are named in that folder's defaults.list, which every
choice that the user makes later outranks. KDE ignores that file, and goes by InitialPreference.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from huemap_plugins.install.files import APP_ID, OPEN_WITH
from huemap_plugins.install.ledger import Ledger
from huemap_plugins.menu import PICTURE_TYPES

_CACHE, _CACHE_HEADING = "mimeinfo.cache", "[MIME Cache]\n"
_DEFAULTS = "defaults.list"
_BEGIN = "\n# The viewers from before `huemap install`; `huemap uninstall` removes these lines.\n"
_END = "# End of Huemap's lines.\n"
_OUR_ENTRIES = rf"(?:{re.escape(APP_ID)}\.[\w-]+\.desktop;)+"


def programs_for(mime_type: str) -> list[str]:
    """The desktop entries that open it, the default first."""
    query = ["gio", "mime"] if shutil.which("gio") else ["xdg-mime", "query", "default"]
    if not shutil.which(query[0]):
        return []
    environment = os.environ | {"LC_ALL": "C"}
    answer = subprocess.run([*query, mime_type], env=environment, capture_output=True, check=False)
    return re.findall(r"^(?:Default .*?: |\t)?(.+\.desktop)$", os.fsdecode(answer.stdout), re.M)


def present_viewers() -> dict[str, str]:
    others = {
        mime_type: [entry for entry in programs_for(mime_type) if not entry.startswith(APP_ID)]
        for mime_type in PICTURE_TYPES
    }
    return {mime_type: entries[0] for mime_type, entries in others.items() if entries}


def offered_types(viewers: dict[str, str]) -> Sequence[str]:
    """The only program for a type is its default, so Huemap keeps to those with a viewer."""
    return list(viewers) or PICTURE_TYPES


def register(applications: Path, viewers: dict[str, str], ledger: Ledger) -> None:
    """Not with update-desktop-database, which would also register other programs' entries."""
    defaults = "".join(f"{mime_type}={viewer}\n" for mime_type, viewer in viewers.items())
    block = f"{_BEGIN}[Default Applications]\n{defaults}{_END}"
    _edit(applications / _DEFAULTS, lambda text: _without_block(text) + block, ledger)
    types = offered_types(viewers)
    _edit(applications / _CACHE, lambda text: _with_entries(_without_entries(text), types), ledger)


def unregister(applications: Path, ledger: Ledger) -> None:
    for name, change in ((_CACHE, _without_entries), (_DEFAULTS, _without_block)):
        if (file := applications / name).exists():
            _edit(file, change, ledger)
            if file in ledger.created and file.read_bytes() in (b"", _CACHE_HEADING.encode()):
                file.unlink()


def _without_block(text: str) -> str:
    return re.sub(f"{re.escape(_BEGIN)}.*?{re.escape(_END)}", "", text, flags=re.DOTALL)


def _with_entries(cache: str, types: Sequence[str]) -> str:
    cache = cache or _CACHE_HEADING
    entries = "".join(f"{name};" for name in OPEN_WITH)
    for mime_type in types:
        line = rf"(?m)^({re.escape(mime_type)}=.*?);?$"
        cache, found = re.subn(line, rf"\1;{entries}", cache)
        if not found:
            cache = cache.replace(_CACHE_HEADING, f"{_CACHE_HEADING}{mime_type}={entries}\n")
    return cache


def _without_entries(cache: str) -> str:
    return re.sub(rf"(?m)^[^=\n]+={_OUR_ENTRIES}\n|{_OUR_ENTRIES}", "", cache)


def _edit(file: Path, change: Callable[[str], str], ledger: Ledger) -> None:
    ledger.expect(file)
    text = os.fsdecode(file.read_bytes()) if file.exists() else ""
    if (changed := change(text)) != text:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(os.fsencode(changed))
