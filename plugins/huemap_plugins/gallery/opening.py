"""Showing a query in the user's browser.

Each function tries the query first, so that a bad one raises `HuemapError` and opens nothing.
It then returns the page's address, without waiting for the browser.
"""

import os
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

import msgspec

from huemap_plugins.gallery import browser, launch
from huemap_protocol import Client, HuemapError, Places, Scope, requests, uri_of
from huemap_protocol.client import Sides, references_to
from huemap_protocol.parts import part_of
from huemap_protocol.uris import AnyPath

_EVERYTHING = Scope()


def open_similar(
    client: Client,
    files: Iterable[AnyPath],
    *,
    unlike: Iterable[AnyPath] = (),
    by: str | None = None,
    strict: bool = False,
    crop: Sides = None,
    varied: bool = False,
    min_score: float = 0.0,
    scope: Scope = _EVERYTHING,
) -> str:
    sides = references_to(files, crop), references_to(unlike, None)
    like, avoid = ([_id_of(client, reference) for reference in side] for side in sides)
    _check(client, requests.Similar(like, avoid, by, limit=1, scope=scope, strict=strict))
    options = {"by": by, "strict": int(strict), "varied": int(varied), "min": min_score}
    return _show("similar", scope, like=like, unlike=avoid, **options)


def open_search(
    client: Client,
    text: str,
    *,
    varied: bool = False,
    min_score: float = 0.0,
    scope: Scope = _EVERYTHING,
) -> str:
    _check(client, requests.Search(text, limit=1, scope=scope))
    options = {"newest": int(not text.strip()), "varied": int(varied), "min": min_score}
    return _show("search", scope, q=text, **options)


def open_map(
    client: Client,
    at: AnyPath | None = None,
    *,
    by: str = "colour",
    level: int | None = None,
    u_matrix: bool = False,
    scope: Scope = _EVERYTHING,
) -> str:
    photo = None if at is None else _id_of(client, uri_of(at))
    _check(client, requests.MapNodes(by, level, requests.Window(0, 0, 1, 1), scope))
    return _show("map", scope, by=by, at=photo, level=level, borders=int(u_matrix))


def open_wall(
    client: Client,
    text: str = "",
    *,
    by: str = "colour",
    min_score: float = 0.0,
    scope: Scope = _EVERYTHING,
) -> str:
    _check(client, requests.Search(text, limit=1, scope=scope))
    if text:
        return _show("search", scope, q=text, min=min_score, arrange=by, **{"as": "wall"})
    return _show("wall", scope, arrange=by)


def open_copies(
    client: Client, file: AnyPath, *, crop: Sides = None, scope: Scope = _EVERYTHING
) -> str:
    photo = _id_of(client, part_of(uri_of(file), crop))
    _check(client, requests.Copies(photo, 1, scope))
    return _show("copies", scope, of=photo)


def open_duplicates(
    client: Client,
    *,
    extras: bool = False,
    keep_in: AnyPath | None = None,
    scope: Scope = _EVERYTHING,
) -> str:
    """With `extras`, the page lists the identical copies, and ticks those that it can prove."""
    keep = None if keep_in is None else uri_of(keep_in)
    _check(client, requests.Review(scope, keep, limit=1))
    return _show("duplicates", scope, keep=keep, kind="identical" * extras, extras=int(extras))


def open_unique(client: Client, folder: AnyPath) -> str:
    uri = uri_of(os.path.realpath(os.fsencode(folder)))
    progress = client.ask(requests.Unique(uri)).progress
    return _show("unique", _EVERYTHING, folder=uri, resume=progress and progress.resume)


def has_browser() -> bool:
    return bool(launch.display() or os.environ.get("BROWSER"))


def _id_of(client: Client, reference: str) -> str:
    return client.ask(requests.Describe(reference, keep=True)).id


def _check(client: Client, request: requests.Request[Any]) -> None:
    try:
        client.ask(request)
    except HuemapError as error:
        # The page itself offers to add a first folder.
        if error.code != "no-folders":
            raise


def _show(view: str, scope: Scope, **fields: object) -> str:
    # The page's address names each filter as the scope does, except for the folder.
    fields |= msgspec.to_builtins(scope)
    fields["in"] = fields.pop("within", None)
    query = urlencode({name: value for name, value in fields.items() if value}, doseq=True)
    address = f"{launch.running_gallery(Places.of_user()).address}{view}?{query}"
    if has_browser():
        browser.open_page(address)
    else:
        print(address, flush=True)
    return address
