"""Requests about single photos: their details and their pixels."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from huemap_core.features.regions import object_blocks
from huemap_core.retrieval.colour_search import palette_of
from huemap_daemon.indexing.workers import originals
from huemap_daemon.indexing.workers.jobs import Failure
from huemap_daemon.indexing.workers.originals import Original
from huemap_daemon.indexing.workers.pool import Pool
from huemap_daemon.query import references
from huemap_daemon.query.examples import Example, ExampleReader
from huemap_daemon.query.results import match_of
from huemap_daemon.storage.catalog import examples as kept
from huemap_daemon.storage.catalog import keywords, metadata, photos, pictures
from huemap_daemon.storage.dates import iso_date
from huemap_daemon.storage.fingerprint import fingerprint_at
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import FIRST_STAGE, REGIONS
from huemap_protocol import Details, HuemapError, limits, replies, requests
from huemap_protocol.parts import part_of
from huemap_protocol.uris import FILE_SCHEME


def describe(library: Library, examples: ExampleReader, request: requests.Describe) -> Details:
    example = examples.resolve(request.photo)
    details = _details(library, examples, example, request.keep)
    if request.objects:
        snapshot = library.snapshot
        regions = examples.vectors_of(example, snapshot, snapshot.tables[REGIONS])
        details.objects = object_blocks(regions).tolist()
    return details


def upload(library: Library, examples: ExampleReader, request: requests.Upload) -> Details:
    if len(request.frames) != 1:
        raise HuemapError("bad-request", "an upload needs exactly one binary frame")
    return _details(library, examples, examples.of_upload(request.frames[0]), keep=True)


def photos_now(library: Library, request: requests.Photos) -> replies.Photos:
    limits.check_page(len(request.ids))
    numbers = [references.photo_number(library, reference) for reference in request.ids]
    with library.read() as db:
        found = [photo for photo in photos.with_numbers(db, numbers).values() if photo.picture]
        companions = photos.companions_of(db, found)
    matches = {photo.number: match_of(library, photo, companions[photo.id]) for photo in found}
    return replies.Photos([matches.get(number) for number in numbers])


def previews(
    library: Library, examples: ExampleReader, request: requests.Previews
) -> replies.Images:
    limits.check(len(request.ids), limits.PREVIEWS, "previews")
    numbers = {name: references.photo_number(library, name) for name in request.ids}
    with library.read() as db:
        frames = pictures.previews_of_photos(db, numbers.values())
    others = {}
    # These are pictures from outside the library, and parts of pictures.
    for name in (name for name, number in numbers.items() if not number):
        with suppress(HuemapError):
            others[name] = b"" if name.startswith(FILE_SCHEME) else examples.resolve(name).preview
    return replies.Images([frames.get(numbers[n]) or others.get(n, b"") for n in request.ids])


def render(examples: ExampleReader, workers: Pool, request: requests.Render) -> replies.Images:
    example = examples.resolve(request.id)
    if example.original:
        rendered = workers.run_one(partial(originals.rendered, request.long_side), example.original)
        # Its disk may have gone a moment ago.
        if not isinstance(rendered, Failure):
            return replies.Images([rendered])
    return replies.Images([example.preview])


def _id_of(library: Library, example: Example, keep: bool) -> str:
    original = example.original or Original(None)
    if example.whole:
        return part_of(_id_of(library, example.whole, keep), original.part)
    if example.photo:
        return references.photo_id(library, example.photo)
    if keep:
        where = (
            original.path,
            original.path and fingerprint_at(original.path),
            original.content or None,
        )
        with library.edit() as db:
            kept.keep(
                db, kept.OutsidePicture(example.width, example.height, example.preview, *where)
            )
    return references.outside_id(pictures.hash_of(example.preview))


def _details(library: Library, examples: ExampleReader, example: Example, keep: bool) -> Details:
    snapshot, digest = library.snapshot, pictures.hash_of(example.preview)
    vectors = examples.vectors_of(example, snapshot, snapshot.tables[FIRST_STAGE])
    palette = [replies.Swatch(*swatch) for swatch in palette_of(vectors)]
    size = example.width, example.height
    details = Details(_id_of(library, example, keep), digest.hex(), *size, palette)
    if (photo := example.photo) is None:
        return details
    with library.read() as db:
        match = match_of(library, photo, photos.companions_of(db, [photo])[photo.id])
        details.keywords = [keyword for keyword, _ in keywords.counts(db, [photo.id])]
        description = metadata.description_of(db, photo.id)
    details.uri, details.companion_uris = match.uri, match.companion_uris
    details.size, details.date = photo.size, iso_date(photo.date)
    details.duration = photo.duration
    details.provisional, details.offline = match.provisional, match.offline
    return replace(details, **description)
