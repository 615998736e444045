"""Requests about copies."""

import itertools
import os
import time

import numpy as np
from msgspec.structs import replace

from huemap_core import imaging
from huemap_core.retrieval.copies import Probe, Relation
from huemap_daemon import paths
from huemap_daemon.catalog import links, photos, pictures
from huemap_daemon.catalog.photos import Photo
from huemap_daemon.copies import proof
from huemap_daemon.copies.extras import ExtrasRules, ExtrasSearch, Position
from huemap_daemon.copies.groups import Member, current_groups
from huemap_daemon.handlers import examples
from huemap_daemon.handlers.examples import Example
from huemap_daemon.handlers.selection import Selection, require_folders
from huemap_daemon.handlers.tags import identify
from huemap_daemon.index.snapshot import find_rows
from huemap_daemon.layouts import COPIES, KEYPOINTS
from huemap_daemon.scanning.names import Ignored
from huemap_daemon.services import Services
from huemap_daemon.userdata import store
from huemap_daemon.workers.comparing import relations
from huemap_protocol import (
    HuemapError,
    Match,
    Matches,
    Scope,
    limits,
    path_of,
    replies,
    requests,
    uri_of,
)

MOST_CANDIDATES = 200
# Checking extras reads whole files, so the client gets them a few seconds' worth at a time.
EXTRAS_SECONDS = 3.0


def copies(services: Services, request: requests.Copies) -> Matches:
    limits.check(request.limit, limits.RESULTS, "results")
    example = examples.resolve(services, request.photo)
    require_folders(services)
    selection = Selection(services, request.scope)
    selection.leave_out([example])
    snapshot, size = selection.snapshot, (example.width, example.height)
    probe = Probe.of_preview(imaging.open_preview(example.preview))
    wanted = min(max(request.limit, requests.DEFAULT_LIMIT), MOST_CANDIDATES)
    rows = services.finder.lookup(snapshot, selection.allowed).candidates(probe, wanted)
    with services.library.read() as db:
        same = pictures.with_hash(db, pictures.hash_of(example.preview))
        candidates = links.samples(db, set(snapshot.ids[rows].tolist()) - {same})
    found = relations((example.preview, size), candidates)
    if same is not None:
        found[same] = Relation.of_equals(size)

    selection.showing.hidden |= _dismissed_with(services, example, selection)
    rows = find_rows(snapshot.ids, list(found))
    rows = rows[rows >= 0]
    rows = rows[selection.allowed[rows]]
    matches = []
    shown = selection.showing.matches_with_photos(rows, np.ones(len(rows)))
    if request.every_file:
        files = (p for same in selection.showing.photos_of(rows) for p in same)
        shown = [(selection.showing.match([p], 1), p) for p in files if selection.filter.admits(p)]
    for match, photo in shown:
        identical = photo.picture == same and photo.fingerprint == example.fingerprint
        # A blank picture says too little for an equal preview to make a copy.
        if identical or photo.picture != same or probe.gist.any():
            relation = found[photo.picture].between(size, (photo.width, photo.height))
            kind = "identical" if identical else "reduced" if relation.looks_reduced else "edited"
            matches.append(_as_copy(match, photo, kind, relation))
    matches.sort(key=lambda match: (-match.score, match.picture))
    complete = selection.complete(KEYPOINTS)
    return Matches(matches[: request.limit], complete, selection.notice(), len(matches))


def duplicates(services: Services, request: requests.Duplicates) -> replies.Groups:
    require_folders(services)
    services.housekeeper.follow_photos()
    selection = Selection(services, request.scope)
    groups = [
        group
        for group in current_groups(services, selection.snapshot)
        if any(selection.filter.admits(member.photo) for member in group.members)
    ]
    page = [
        replies.Group([_match_of(selection, member) for member in group.members], group.reason)
        for group in groups[request.offset :][: request.limit]
    ]
    return replies.Groups(page, len(groups), selection.complete(COPIES))


def extras(services: Services, request: requests.Extras) -> replies.Extras:
    require_folders(services)
    # A keyword or a dismissal that is still at a file's old path would not protect it.
    services.housekeeper.follow_photos(after_scan=True)
    selection = Selection(services, request.scope)
    keep_in = selection.folder(request.keep_in) if request.keep_in else None
    start = Position()
    if request.resume:
        start = Position(os.fsencode(path_of(request.resume[0])), request.resume[1])
    hung = tuple(keeper.root for keeper in services.roots.keepers if keeper.stuck)
    with services.library.read() as db:
        twins = [photo for photo in photos.with_twins(db) if not photo.path.startswith(hung)]
    if not request.resume:
        selection.snapshot.forget("link targets")
    links = selection.snapshot.remember("link targets", lambda: _link_targets(services))
    rules = ExtrasRules(selection.filter.admits, keep_in, services.binder.photos_with_data(), links)
    search = ExtrasSearch(
        twins, rules, services.library, services.roots.mounts, services.foreground
    )
    found, deadline = [], time.monotonic() + EXTRAS_SECONDS
    for going, position in search.judge(start):
        for extra in going:
            member = Member(extra.photo, "identical", Relation.of_equals((1, 1)))
            found.append(
                replace(
                    _match_of(selection, member),
                    uri=uri_of(extra.path),
                    size=extra.size,
                    keeper_uri=uri_of(extra.keeper),
                    companion_uris=[uri_of(other.path) for other in going if other is not extra],
                )
            )
        if time.monotonic() > deadline:
            resume = uri_of(position.cluster), position.judged
            return replies.Extras(found, selection.complete(), resume)
    return replies.Extras(found, selection.complete(), None)


def _link_targets(services: Services) -> set[bytes]:
    ignored, targets = Ignored(services.config_file.config.ignore), set[bytes]()
    for keeper in services.roots.keepers:
        if not keeper.offline and not keeper.stuck:
            task, name = (keeper.root, ignored), paths.shown(keeper.root)
            targets |= examples.in_foreground(services.foreground, proof.link_targets, task, name)
    return targets


def dismiss(services: Services, request: requests.Dismiss) -> replies.Done:
    return dismiss_group(
        services, requests.DismissGroup([request.original, request.copy], request.undo)
    )


def dismiss_group(services: Services, request: requests.DismissGroup) -> replies.Done:
    limits.check(len(request.photos), limits.EXAMPLES, "photos")
    given = [examples.resolve(services, each).photo for each in request.photos]
    group = list({photo.id: photo for photo in given if photo}.values())
    if None in given or len(group) < 2:
        raise HuemapError("bad-request", "only two photos of the library can be told apart")
    services.housekeeper.follow_photos()
    targets = [] if request.undo else [identify(services, photo.path) for photo in group]
    with services.binder.change([photo.path for photo in group]) as change:
        own = list(map(change.bind, targets))
        bound = [change.bindings_at(photo.path) for photo in group]
        for one, other in itertools.combinations(bound, 2):
            store.undo_dismissals(change.own, one, other)
        for original, copy in itertools.combinations(own, 2):
            store.dismiss(change.own, original, copy)
    return replies.Done()


def dismissals(services: Services, _: requests.Dismissals) -> replies.Dismissals:
    services.housekeeper.follow_photos()
    showing = Selection(services, Scope()).showing
    return replies.Dismissals(
        [
            replies.Dismissal(showing.match([original], 1), showing.match([copy], 1))
            for original, copy in services.binder.dismissed()
        ]
    )


def _dismissed_with(services: Services, example: Example, selection: Selection) -> set[int]:
    own = {photo.id for photo in example.selves}
    dismissed = selection.snapshot.remember("dismissed", services.binder.dismissed)
    return {photo.id for pair in dismissed if own & {p.id for p in pair} for photo in pair}


def _match_of(selection: Selection, member: Member) -> Match:
    match = selection.showing.match([member.photo], member.relation.score)
    return _as_copy(match, member.photo, member.kind, member.relation)


def _as_copy(match: Match, photo: Photo, kind: str, relation: Relation) -> Match:
    theirs, own = relation.outlines
    return replace(
        match,
        score=relation.score,
        size=photo.size,
        kind=kind,
        differences="identical" if kind == "identical" else relation.words,
        outline=own,
        original_outline=theirs,
    )
