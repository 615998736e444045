"""GNOME Shell's side: `org.gnome.Shell.SearchProvider2`."""

from typing import Any

from huemap_plugins.search_provider.finder import DesktopSearch, Result, click, query_for
from huemap_plugins.search_provider.service import Interfaces, Method

# The shell shows five, and counts the rest as "15 more".
_RESULTS = 20


class GnomeSearch:
    """This is the search provider that GNOME Shell talks to."""

    def __init__(self, finder: DesktopSearch) -> None:
        self._finder = finder

    @property
    def interfaces(self) -> Interfaces:
        methods = {
            "GetInitialResultSet": Method(("as",), "as", self._search),
            # "red car" is not a narrower "red ca": the earlier results say nothing.
            "GetSubsearchResultSet": Method(("as", "as"), "as", lambda _, new: self._search(new)),
            "GetResultMetas": Method(("as",), "aa{sv}", self._describe),
            "ActivateResult": Method(("s", "as", "u"), "", self._open_photo),
            "LaunchSearch": Method(("as", "u"), "", self._open_gallery),
        }
        return {"org.gnome.Shell.SearchProvider2": methods}

    def _search(self, terms: list[str]) -> list[str]:
        return [result.key for result in self._finder.find(" ".join(terms), _RESULTS)]

    def _describe(self, keys: list[str]) -> list[dict[str, tuple[str, Any]]]:
        results = [Result.of_key(key) for key in keys]
        return [
            {
                "id": ("s", result.key),
                "name": ("s", result.name),
                "description": ("s", result.folder),
                # A serialised GBytesIcon, so that no file need be written.
                **({"icon": ("(sv)", ("bytes", ("ay", preview)))} if preview else {}),
            }
            for result, preview in zip(results, self._finder.previews(results), strict=True)
        ]

    def _open_photo(self, key: str, _terms: list[str], _time: int) -> None:
        click("open", Result.of_key(key).path)

    def _open_gallery(self, terms: list[str], _time: int) -> None:
        click("search", query_for(" ".join(terms)))
