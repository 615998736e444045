"""KRunner's side: `org.kde.krunner1`."""

import shutil
from pathlib import Path
from typing import Any

from huemap_plugins.menu import ACTIONS
from huemap_plugins.search_provider.finder import DesktopSearch, Result, click, query_for
from huemap_plugins.search_provider.service import Interfaces, Method
from huemap_protocol import make_private

_RESULTS = 5
_ICON = "org.huemap.Huemap"
_GALLERY_KEY = "gallery "
# KRunner's "possible match": below a program of that name.
_MATCH_KIND = 30
_BEST_RELEVANCE, _RELEVANCE_STEP = 0.7, 0.01
_BUTTONS = [(each.name, each.label, each.icon) for each in ACTIONS if each.on_pictures]

# Key, text, icon, kind, relevance, properties.
_Row = tuple[str, str, str, int, float, dict[str, tuple[str, Any]]]


class KRunnerSearch:
    """This is the runner that KRunner talks to."""

    def __init__(self, finder: DesktopSearch, thumbnails: Path) -> None:
        self._finder = finder
        self._thumbnails = thumbnails
        self._activation_token = ""

    @property
    def interfaces(self) -> Interfaces:
        methods = {
            "Match": Method(("s",), "a(sssida{sv})", self._match),
            "Actions": Method((), "a(sss)", lambda: _BUTTONS),
            "SetActivationToken": Method(("s",), "", self._keep_token),
            "Run": Method(("s", "s"), "", self._run),
            "Teardown": Method((), "", self.clear),
        }
        return {"org.kde.krunner1": methods}

    def clear(self) -> None:
        shutil.rmtree(self._thumbnails, ignore_errors=True)

    def _match(self, text: str) -> list[_Row]:
        if not (results := self._finder.find(text, _RESULTS)):
            return []
        rows: list[tuple[str, str, str, dict[str, tuple[str, Any]]]] = [
            (
                result.key,
                _inert(result.name),
                self._thumbnail(result, preview),
                {"subtext": ("s", _inert(result.folder)), "urls": ("as", [result.uri])},
            )
            for result, preview in zip(results, self._finder.previews(results), strict=True)
        ]
        rows.append((_GALLERY_KEY + text, "Show all in Huemap", _ICON, {"actions": ("as", [])}))
        return [
            (key, label, icon, _MATCH_KIND, _BEST_RELEVANCE - rank * _RELEVANCE_STEP, properties)
            for rank, (key, label, icon, properties) in enumerate(rows)
        ]

    def _thumbnail(self, result: Result, preview: bytes) -> str:
        """KRunner takes an icon by its path, and remembers it by that."""
        if not preview:
            return "image-x-generic"
        file = make_private(self._thumbnails) / f"{result.id}-{hash(preview):x}"
        if not file.exists():
            file.write_bytes(preview)
        return str(file)

    def _keep_token(self, token: str) -> None:
        self._activation_token = token

    def _run(self, key: str, button: str) -> None:
        token, self._activation_token = self._activation_token, ""
        if key.startswith(_GALLERY_KEY):
            click("search", query_for(key.removeprefix(_GALLERY_KEY)), token)
        else:
            click(button or "open", Result.of_key(key).path, token)


def _inert(text: str) -> str:
    """KRunner shows a row as plain text, but its tooltip as markup, where <img> would load."""
    return text.replace("<", "<\N{WORD JOINER}")
