"""Huemap from Python."""

import os
import re
import time
from collections.abc import Callable, Iterable
from datetime import date
from itertools import groupby
from typing import Any, Self

from huemap_protocol import replies, requests
from huemap_protocol.connection import Connection
from huemap_protocol.errors import HuemapError
from huemap_protocol.parts import part_of
from huemap_protocol.pictures import write_png
from huemap_protocol.places import Places
from huemap_protocol.requests import DEFAULT_LIMIT, Reply, Request, Scope
from huemap_protocol.uris import AnyPath, uri_of

Paths = AnyPath | Iterable[AnyPath]
# The left, top, right and bottom of a part, as fractions of the upright picture.
Sides = Iterable[float] | None

_ADDRESS = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*://")
_FIRST_POLL_SECONDS = 0.005
_LONGEST_POLL_SECONDS = 0.05
_HURRY_EVERY_SECONDS = 1.0
# A wall's picture is as wide as a 4K screen, unless its tiles would then outgrow the previews.
_PICTURE_SIDE, _LARGEST_TILE = 3840, 192


class Client:
    """A client starts the daemon if need be, unless `start` is false. Use one client a thread.

    Every failure is a `HuemapError`. The `filters` of a query are the fields of `Scope`.
    """

    def __init__(self, *, start: bool = True) -> None:
        self._connection = Connection(Places.of_user(), start)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def ask(self, request: Request[Reply]) -> Reply:
        """Send any message from `huemap_protocol.requests`."""
        return self._connection.ask(request)

    def add(self, folders: Paths) -> None:
        given = _listed(folders)
        for address in filter(_ADDRESS.match, map(os.fsdecode, given)):
            raise HuemapError(
                "bad-request",
                f"cannot add {address}: it is an address, not a folder; mount the share "
                "(with mount.cifs or in /etc/fstab) and add the folder that it is mounted on",
            )
        self.ask(requests.Add(_uris(given)))

    def remove(self, folders: Paths) -> None:
        self.ask(requests.Remove(_uris(folders)))

    def status(self) -> replies.Status:
        return self.ask(requests.Status())

    def skipped(self) -> list[replies.SkippedFile]:
        return self.ask(requests.Skipped()).skipped

    def pause(self) -> None:
        self.ask(requests.Pause())

    def resume(self) -> None:
        self.ask(requests.Resume())

    def stop(self) -> bool:
        """Return once the daemon has ended; false if none was running."""
        return self._connection.stop_daemon()

    def wait(
        self,
        *,
        searchable: bool = False,
        timeout: float | None = None,
        on_progress: Callable[[replies.Status], None] = lambda _: None,
    ) -> replies.Status:
        """Rescan, and return once all on disk is fully indexed, or at least searchable."""
        started = hurried_at = time.monotonic()
        self.ask(requests.Hurry())
        self.ask(requests.Rescan())
        pause = _FIRST_POLL_SECONDS
        while True:
            if time.monotonic() - hurried_at > _HURRY_EVERY_SECONDS:
                hurried_at = time.monotonic()
                self.ask(requests.Hurry())
            status = self.status()
            on_progress(status)
            if status.searchable if searchable else status.complete:
                return status
            if status.problem:
                raise HuemapError("storage", status.problem)
            if status.paused and status.pending:
                raise HuemapError("unfinished", "indexing is paused; `huemap resume` continues it")
            if timeout is not None and time.monotonic() - started > timeout:
                left = f"{status.pending:,} photos to do" if status.pending else "at work"
                raise HuemapError("unfinished", f"timed out after {timeout:g} s: still {left}")
            time.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_POLL_SECONDS)

    def similar(
        self,
        like: Paths,
        *,
        unlike: Paths = (),
        by: str | None = None,
        limit: int = DEFAULT_LIMIT,
        min_score: float = 0.0,
        strict: bool = False,
        varied: bool = False,
        crop: Sides = None,
        **filters: Any,
    ) -> replies.Matches:
        examples, scope = references_to(like, crop), scope_of(**filters)
        return self.ask(
            requests.Similar(
                examples, _uris(unlike), by, limit, 0, min_score, scope, strict, varied
            )
        )

    def search(
        self,
        text: str = "",
        *,
        limit: int = DEFAULT_LIMIT,
        min_score: float = 0.0,
        varied: bool = False,
        **filters: Any,
    ) -> replies.Matches:
        return self.ask(requests.Search(text, limit, 0, min_score, scope_of(**filters), varied))

    def sketch(
        self,
        dabs: Iterable[requests.Dab],
        *,
        limit: int = DEFAULT_LIMIT,
        min_score: float = 0.0,
        varied: bool = False,
        **filters: Any,
    ) -> replies.Matches:
        """Search by dabs of colour. For a sketch in a file, use `similar` with `by="sketch"`."""
        return self.ask(requests.Sketch([*dabs], limit, 0, min_score, scope_of(**filters), varied))

    def rankers(self) -> list[replies.Ranker]:
        return self.ask(requests.Rankers()).rankers

    def wall(
        self,
        text: str = "",
        *,
        photos: Paths | None = None,
        by: str = "colour",
        png: AnyPath | None = None,
        aspect: float = requests.WALL_ASPECT,
        limit: int | None = None,
        min_score: float = 0.0,
        scope: Scope | None = None,
        **filters: Any,
    ) -> replies.Wall:
        """Lay out every photo, a search's matches or some `photos`; `png` gets its picture."""
        named = None if photos is None else _uris(photos)
        scope = scope or scope_of(**filters)
        wall = self.ask(requests.Wall(text, named, by, aspect, limit, min_score, scope))
        if png is not None:
            columns = max(wall.columns, 1)
            side = max(min(_PICTURE_SIDE // max(columns, wall.rows), _LARGEST_TILE), 1)
            tiles = requests.Tiles([cell.id for cell in wall.cells], columns, side, side, "png")
            write_png(self.ask(tiles).frames[0], png)
        return wall

    def copies(
        self, photo: AnyPath, *, limit: int = DEFAULT_LIMIT, crop: Sides = None, **filters: Any
    ) -> replies.Matches:
        return self.ask(requests.Copies(part_of(uri_of(photo), crop), limit, scope_of(**filters)))

    def duplicates(self, **filters: Any) -> list[replies.Group]:
        return self.ask(requests.Duplicates(scope=scope_of(**filters))).groups

    def extras(
        self,
        *,
        keep_in: AnyPath | None = None,
        scope: Scope | None = None,
        limit: int | None = None,
        **filters: Any,
    ) -> replies.Matches:
        """Return the files that can go, each with its `keeper`. No set is cut by `limit`."""
        request = requests.Extras(
            scope or scope_of(**filters), None if keep_in is None else uri_of(keep_in)
        )
        going: dict[str, replies.Match] = {}
        staying = set[str | None]()
        while True:
            part = self.ask(request)
            for _, members in groupby(part.matches, lambda m: {m.uri, *m.companion_uris}):
                files = {match.uri: match for match in members}
                keepers = {match.keeper_uri for match in files.values()}
                # Between two requests, a change in the library could turn the two round.
                is_consistent = staying.isdisjoint(files) and going.keys().isdisjoint(keepers)
                if is_consistent and not (limit and len(going) >= limit):
                    going |= files
                    staying |= keepers
            if part.resume is None or (limit and len(going) >= limit):
                return replies.Matches(list(going.values()), part.complete, total=len(going))
            request.resume = part.resume

    def unique(self, folder: AnyPath) -> replies.UniqueFiles:
        """Return every file below a folder that has no twin outside it. It reads them whole."""
        request = requests.Unique(uri_of(folder))
        while (found := self.ask(request)).progress:
            request.resume = found.progress.resume
        return found

    def describe(self, photo: AnyPath, *, crop: Sides = None) -> replies.Details:
        return self.ask(requests.Describe(part_of(uri_of(photo), crop)))

    def palette(self, photo: AnyPath, *, crop: Sides = None) -> list[replies.Swatch]:
        return self.describe(photo, crop=crop).palette

    def tag(self, keyword: str, photos: Paths) -> None:
        self.ask(requests.Tag({uri: [keyword] for uri in _uris(photos)}))

    def untag(self, keyword: str, photos: Paths) -> None:
        self.ask(requests.Untag({uri: [keyword] for uri in _uris(photos)}))

    def keywords(self, photos: Paths = ()) -> list[replies.Keyword]:
        return self.ask(requests.ListKeywords(_uris(photos))).keywords


def scope_of(within: AnyPath | None = None, *in_order: Any, **by_name: Any) -> Scope:
    """Make a scope from a folder's path and the other filters' values. A DATE may be a `date`.

    A LIST may be a list of words, or one text with commas between them.
    """

    def plain(value: Any) -> Any:
        if isinstance(value, list | tuple | set):
            return ",".join(value)
        return value.isoformat() if isinstance(value, date) else value

    folder = None if within is None else uri_of(within)
    return Scope(folder, *map(plain, in_order), **{name: plain(v) for name, v in by_name.items()})


def references_to(files: Paths, crop: Sides) -> list[str]:
    """Return the references to some pictures, or to a part of one."""
    uris = _uris(files)
    if crop is not None and len(uris) > 1:
        raise HuemapError("bad-request", "a crop is a part of one picture, but several are given")
    return [part_of(uri, crop) for uri in uris]


def _listed(paths: Paths) -> list[AnyPath]:
    return [paths] if isinstance(paths, str | bytes | os.PathLike) else list(paths)


def _uris(paths: Paths) -> list[str]:
    return [uri_of(path) for path in _listed(paths)]
