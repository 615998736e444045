"""Requests about one picture: its details and its pixels."""

from collections import defaultdict
from contextlib import suppress

from huemap_core.features.regions import object_blocks
from huemap_core.retrieval import palette_of
from huemap_daemon import paths
from huemap_daemon.catalog import examples as kept
from huemap_daemon.catalog import keywords, photos, pictures
from huemap_daemon.dates import iso_date
from huemap_daemon.handlers import examples, references
from huemap_daemon.handlers.examples import Example
from huemap_daemon.handlers.selection import Selection
from huemap_daemon.layouts import FIRST_STAGE, REGIONS
from huemap_daemon.services import Services
from huemap_daemon.workers import tasks
from huemap_protocol import Details, HuemapError, Scope, limits, replies, requests, uri_of


def describe(services: Services, request: requests.Describe) -> Details:
    example = examples.resolve(services, request.photo)
    details = _details(services, example, request.keep)
    if request.objects:
        snapshot = services.library.snapshot
        regions = examples.vectors_of(services, example, snapshot, snapshot.tables[REGIONS])
        details.objects = object_blocks(regions).tolist()
    return details


def photos_now(services: Services, request: requests.Photos) -> replies.Photos:
    limits.check(len(request.ids), limits.RESULTS, "photos")
    numbers = [references.photo_number(services.library, reference) for reference in request.ids]
    with services.library.read() as db:
        found = [photo for photo in photos.with_numbers(db, numbers).values() if photo.picture]
        companions = defaultdict(list)
        for other in photos.showing(db, {photo.picture for photo in found}):
            companions["picture", other.picture].append(other)
        for raw in photos.raws_of(db, [photo.id for photo in found]):
            companions["raw", raw.partner or 0].append(raw)
    showing = Selection(services, Scope()).showing
    matches = {
        p.number: showing.match([p, *companions["picture", p.picture], *companions["raw", p.id]], 1)
        for p in found
    }
    return replies.Photos([matches.get(number) for number in numbers])


def upload(services: Services, request: requests.Upload) -> Details:
    if len(request.frames) != 1:
        raise HuemapError("bad-request", "an upload needs exactly one binary frame")
    outside = examples.read_outside(services, tasks.uploaded, request.frames[0], "the picture")
    return _details(services, Example(*outside), keep=True)


def previews(services: Services, request: requests.Previews) -> replies.Images:
    limits.check(len(request.ids), limits.PREVIEWS, "previews")
    numbers = [references.photo_number(services.library, reference) for reference in request.ids]
    with services.library.read() as db:
        frames = pictures.previews_of_photos(db, numbers)
        outside = {
            reference: found.preview
            for reference, number in zip(request.ids, numbers, strict=True)
            if not number and (found := kept.find(db, references.outside_hash(reference)))
        }
    pairs = zip(request.ids, numbers, strict=True)
    return replies.Images([frames.get(number) or outside.get(name, b"") for name, number in pairs])


def render(services: Services, request: requests.Render) -> replies.Images:
    example = examples.resolve(services, request.id)
    if (photo := example.photo) and photo.online:
        # Its disk may have gone a moment ago.
        with suppress(HuemapError):
            task, name = (photo.path, request.long_side), paths.shown(photo.path)
            return replies.Images(
                [examples.in_foreground(services.foreground, tasks.rendered, task, name)]
            )
    return replies.Images([example.preview])


def _details(services: Services, example: Example, keep: bool) -> Details:
    library, digest = services.library, pictures.hash_of(example.preview)
    snapshot = library.snapshot
    vectors = examples.vectors_of(services, example, snapshot, snapshot.tables[FIRST_STAGE])
    palette = [replies.Swatch(*swatch) for swatch in palette_of(vectors)]
    details = Details(
        references.outside_id(digest), digest.hex(), example.width, example.height, palette
    )
    if (photo := example.photo) is None:
        if keep:
            with library.edit() as db:
                kept.keep(db, kept.Outside(example.width, example.height, example.preview))
        return details
    with library.read() as db:
        companions = photos.showing(db, [photo.picture]) + photos.raws_of(db, [photo.id])
        details.keywords = [keyword for keyword, _ in keywords.counts(db, [photo.id])]
    details.id, details.uri = references.photo_id(library, photo.number), uri_of(photo.path)
    details.size, details.date = photo.size, iso_date(photo.date)
    details.provisional, details.offline = photo.provisional, not photo.online
    details.companion_uris = sorted({uri_of(other.path) for other in companions} - {details.uri})
    return details
