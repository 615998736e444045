"""Requests about copies."""

import os

from msgspec.structs import replace

from huemap_core.imaging.footage import footage_of
from huemap_core.retrieval.copies import Relation
from huemap_daemon.copies.candidates import CopyCandidates
from huemap_daemon.copies.extras import Cursor
from huemap_daemon.copies.groups import Member
from huemap_daemon.copies.review import stamp_of
from huemap_daemon.indexing.workers.pool import Pool
from huemap_daemon.query.copies import copies_of_still, files_of_copies
from huemap_daemon.query.duplicates import DuplicateSearch
from huemap_daemon.query.examples import ExampleReader
from huemap_daemon.query.other_shots import without_other_shots
from huemap_daemon.query.results import match_of
from huemap_daemon.query.video_copies import copies_of_video
from huemap_daemon.query.view import ViewFactory
from huemap_daemon.storage.record_schema import COPIES, KEYPOINTS
from huemap_daemon.storage.userdata.binding import Binder
from huemap_protocol import Match, Matches, limits, path_of, replies, requests, uri_of


def copies(
    views: ViewFactory,
    examples: ExampleReader,
    candidates: CopyCandidates,
    binder: Binder,
    workers: Pool,
    request: requests.Copies,
) -> Matches:
    limits.check_page(request.limit)
    example = examples.resolve(request.photo)
    view = views.open(request.scope).without([example])
    if footage := footage_of(example.preview):
        pictures = copies_of_video(view.library, workers, example, footage)
    else:
        alike = copies_of_still(view, example, examples.as_page(example), candidates, request.limit)
        pictures = without_other_shots(view.library, workers, example, alike)
    found = files_of_copies(view, example, pictures, binder, request.every_file)
    matches = [
        as_copy(match_of(view.library, copy.photo, companions), copy) for copy, companions in found
    ]
    return Matches(matches[: request.limit], view.complete(KEYPOINTS), view.notice, len(matches))


def duplicates(search: DuplicateSearch, request: requests.Duplicates) -> replies.Groups:
    view, groups = search.groups(request.scope)
    page = [
        replies.Group([as_copy(match_of(view.library, m.photo), m) for m in members], reason)
        for members, reason in groups[request.offset :][: request.limit]
    ]
    return replies.Groups(page, len(groups), view.complete(COPIES))


def extras(search: DuplicateSearch, request: requests.Extras) -> replies.Extras:
    start = request.resume and Cursor(os.fsencode(path_of(request.resume[0])), request.resume[1])
    view, sets, end = search.extras(request.scope, request.keep_in, start)
    same = Relation.of_equals((1, 1))
    matches = [
        replace(
            as_copy(match_of(view.library, extra.photo), Member(extra.photo, "identical", same)),
            uri=uri_of(extra.path),
            size=extra.size,
            keeper_uri=uri_of(extra.keeper),
            companion_uris=[uri_of(other.path) for other in files if other is not extra],
        )
        for files in sets
        for extra in files
    ]
    return replies.Extras(matches, view.complete(), end and (uri_of(end.cluster), end.judged))


def as_copy(match: Match, copy: Member) -> Match:
    theirs, own = copy.relation.outlines
    return replace(
        match,
        score=copy.relation.score,
        size=copy.photo.size,
        stamp=stamp_of(copy.photo),
        kind=copy.kind,
        differences="identical" if copy.kind == "identical" else copy.relation.words,
        outline=own,
        original_outline=theirs,
    )
