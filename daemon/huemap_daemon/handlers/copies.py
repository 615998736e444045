"""Requests about copies."""

import os
import time

import numpy as np
from msgspec.structs import replace

from huemap_core import imaging
from huemap_core.retrieval.copies import Probe, Relation
from huemap_daemon.catalog import links, pictures
from huemap_daemon.catalog.photos import Photo
from huemap_daemon.copies.extras import verdicts_on
from huemap_daemon.copies.groups import Member, current_groups
from huemap_daemon.handlers import examples
from huemap_daemon.handlers.examples import Example
from huemap_daemon.handlers.selection import Selection, require_folders
from huemap_daemon.index.snapshot import find_rows
from huemap_daemon.layouts import COPIES, KEYPOINTS
from huemap_daemon.services import Services
from huemap_daemon.userdata import store
from huemap_daemon.userdata.whereabouts import identity_of
from huemap_daemon.workers.comparing import relations
from huemap_protocol import HuemapError, Match, Matches, limits, path_of, replies, requests, uri_of

MOST_CANDIDATES = 200
# Checking extras decodes whole files, so the client gets them a few seconds' worth at a time.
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
    for match, photo in selection.showing.matches_with_photos(rows, np.ones(len(rows))):
        identical = photo.picture == same and photo.fingerprint == example.fingerprint
        # A blank picture says too little for an equal preview to make a copy.
        if identical or photo.picture != same or probe.gist.any():
            relation = found[photo.picture].between(size, (photo.width, photo.height))
            kind = "identical" if identical else "reduced" if relation.looks_reduced else "edited"
            matches.append(_as_copy(match, photo, kind, relation))
    matches.sort(key=lambda match: (-match.score, match.picture))
    return Matches(matches[: request.limit], selection.complete(KEYPOINTS), selection.notice())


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
    done = (
        (os.fsencode(path_of(request.resume[0])), request.resume[1]) if request.resume else (b"", 0)
    )
    found, deadline = [], time.monotonic() + EXTRAS_SECONDS
    for group in current_groups(services, selection.snapshot):
        if (best := group.members[0].photo.path) < done[0]:
            continue
        skip = done[1] if best == done[0] else 0
        verdicts = verdicts_on(group, skip, selection.filter, keep_in, services.foreground)
        for examined, (member, keeper) in enumerate(verdicts, skip + 1):
            if keeper:
                identical = member.photo.fingerprint == keeper.photo.fingerprint
                match = _match_of(
                    selection, member._replace(kind="identical" if identical else "reduced")
                )
                found.append(replace(match, keeper_uri=uri_of(keeper.photo.path)))
            if time.monotonic() > deadline:
                return replies.Extras(found, selection.complete(COPIES), (uri_of(best), examined))
    return replies.Extras(found, selection.complete(COPIES), None)


def dismiss(services: Services, request: requests.Dismiss) -> replies.Done:
    pair = [examples.resolve(services, each).photo for each in (request.original, request.copy)]
    first, second = pair
    if first is None or second is None or first.id == second.id:
        raise HuemapError("bad-request", "only two photos of the library can be told apart")
    services.housekeeper.follow_photos()
    with services.binder.change([first.path, second.path]) as change:
        bound = change.bind(identity_of(first)), change.bind(identity_of(second))
        store.set_dismissed(change.own, *bound, not request.undo)
    return replies.Done()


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
