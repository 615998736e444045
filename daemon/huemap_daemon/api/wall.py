"""Requests about walls: where their photos lie, and their pixels."""

import io
from collections.abc import Iterator

from PIL import Image

from huemap_core.wall import paint_tiles
from huemap_daemon.query import references
from huemap_daemon.query.wall import WallQuery
from huemap_daemon.storage.catalog import pictures
from huemap_daemon.storage.library import Library
from huemap_protocol import limits, replies, requests

# A JPEG's colours are not subsampled, or each tile would tint its neighbours' edges.
_ENCODINGS = {"jpeg": {"quality": 88, "subsampling": 0}, "png": {"compress_level": 1}}


def wall(query: WallQuery, request: requests.Wall) -> replies.Wall:
    return query.lay_out(request)


def tiles(library: Library, request: requests.Tiles) -> replies.Images:
    limits.check(len(request.ids), limits.WALL_PHOTOS, "photos on a wall")
    rows, size = max(-(-len(request.ids) // request.columns), 1), (request.width, request.height)
    width, height = request.columns * request.width, rows * request.height
    limits.check(max(width, height), limits.PICTURE_SIDE, "pixels a side")
    limits.check(width * height / 1e6, limits.PICTURE_MEGAPIXELS, "megapixels")
    painted = paint_tiles(_previews(library, request.ids), rows, request.columns, size)
    encoded = io.BytesIO()
    Image.fromarray(painted).save(encoded, request.format, **_ENCODINGS[request.format])
    return replies.Images([encoded.getvalue()])


def _previews(library: Library, ids: list[str]) -> Iterator[bytes]:
    """Read a part at a time, since the previews of a full wall take 100 MB."""
    for start in range(0, len(ids), limits.PREVIEWS):
        numbers = [references.photo_number(library, i) for i in ids[start:][: limits.PREVIEWS]]
        with library.read() as db:
            found = pictures.previews_of_photos(db, numbers)
        yield from (found.get(number, b"") for number in numbers)
