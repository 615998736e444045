"""Joining the "Open With" lists without becoming the default viewer.

Where no default is set, GLib and xdg-open take the first entry in the user's own folder, which
would be Huemap's. So the present viewers are named in that folder's defaults.list, which every
choice that the user makes later outranks. KDE ignores that file, and from Plasma 6 on also
InitialPreference, so its viewers are named in kde-mimeapps.list there, which ranks as low.
"""

import os
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from huemap_plugins.install.files import APP_ID, OPEN_WITH
from huemap_plugins.install.ledger import Ledger
from huemap_plugins.menu import PICTURE_TYPES
from huemap_plugins.programs import programs_for

_CACHE, _CACHE_HEADING = "mimeinfo.cache", "[MIME Cache]\n"
_DEFAULTS, _KDE_DEFAULTS = "defaults.list", "kde-mimeapps.list"
_BEGIN = "\n# The viewers from before `huemap install`; `huemap uninstall` removes these lines.\n"
_END = "# End of Huemap's lines.\n"
_OUR_ENTRIES = rf"(?:{re.escape(APP_ID)}\.[\w-]+\.desktop;)+"


def present_viewers(**variables: str) -> dict[str, str]:
    others = {
        mime_type: [e for e in programs_for(mime_type, **variables) if not e.startswith(APP_ID)]
        for mime_type in PICTURE_TYPES
    }
    return {mime_type: entries[0] for mime_type, entries in others.items() if entries}


def offered_types(viewers: dict[str, str]) -> Sequence[str]:
    """The only program for a type is its default, so Huemap keeps to those with a viewer."""
    return list(viewers) or PICTURE_TYPES


def register(applications: Path, viewers: dict[str, str], ledger: Ledger) -> None:
    """Not with update-desktop-database, which would also register other programs' entries."""
    _name_defaults(applications / _DEFAULTS, viewers, ledger)
    if shutil.which("kbuildsycoca6"):
        in_kde = present_viewers(XDG_CURRENT_DESKTOP="KDE")
        _name_defaults(applications / _KDE_DEFAULTS, in_kde, ledger)
    types = offered_types(viewers)
    _edit(applications / _CACHE, lambda text: _with_entries(_without_entries(text), types), ledger)


def unregister(applications: Path, ledger: Ledger) -> None:
    changes = {_CACHE: _without_entries, _DEFAULTS: _without_block, _KDE_DEFAULTS: _without_block}
    for name, change in changes.items():
        if (file := applications / name).exists():
            _edit(file, change, ledger)
            if file in ledger.created and file.read_bytes() in (b"", _CACHE_HEADING.encode()):
                file.unlink()


def _name_defaults(file: Path, viewers: dict[str, str], ledger: Ledger) -> None:
    defaults = "".join(f"{mime_type}={viewer}\n" for mime_type, viewer in viewers.items())
    block = f"{_BEGIN}[Default Applications]\n{defaults}{_END}"
    _edit(file, lambda text: _without_block(text) + block, ledger)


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
