"""Search by example."""

import numpy as np

from huemap_core.retrieval import SIMILARITIES, rank_similar
from huemap_daemon.handlers import examples
from huemap_daemon.handlers.examples import Example
from huemap_daemon.handlers.selection import Mask, Selection, depth_of, require_folders
from huemap_daemon.index.snapshot import find_rows
from huemap_daemon.layouts import FIRST_STAGE
from huemap_daemon.services import Services
from huemap_protocol import HuemapError, Matches, limits, requests


def similar(services: Services, request: requests.Similar) -> Matches:
    depth = depth_of(request)
    limits.check(len(request.like) + len(request.unlike), limits.EXAMPLES, "examples")
    by = request.by.replace("color", "colour")
    if by not in SIMILARITIES:
        raise HuemapError(
            "bad-request", f"cannot compare by {by!r}, only by {', '.join(SIMILARITIES)}"
        )
    like, unlike = (
        [examples.resolve(services, reference) for reference in dict.fromkeys(references)]
        for references in (request.like, request.unlike)
    )
    require_folders(services)
    selection = Selection(services, request.scope)
    snapshot = selection.snapshot
    table = snapshot.serving()
    # The features that are on their way out can no longer be computed for a new picture.
    if any(example.row_in(snapshot, table) is None for example in like + unlike):
        table = snapshot.tables[FIRST_STAGE]
    candidates = selection.candidates(table)
    leave_out(selection, candidates.allowed, like, unlike)
    wanted, unwanted = ([each.vectors(snapshot, table) for each in side] for side in (like, unlike))
    ranking = rank_similar(candidates, by, wanted, unwanted, depth)
    return selection.answer(ranking, request.offset, request.min_score)


def leave_out(
    selection: Selection, allowed: Mask, like: list[Example], unlike: list[Example]
) -> None:
    """An example is never its own match, but a copy of it is; a counter-example's copy is not."""
    selves = [photo for example in like + unlike for photo in example.selves]
    selves += [example.photo for example in like + unlike if example.photo]
    selection.hidden |= {photo.id for photo in selves}
    rejected = {example.photo.picture for example in unlike if example.photo}
    rows = find_rows(selection.snapshot.ids, np.unique([0, *(photo.picture for photo in selves)]))
    rows = rows[rows >= 0]
    for row, copies in zip(rows, selection.photos_of(rows), strict=True):
        shown = any(
            selection.filter.admits(c) and c.partner not in selection.hidden for c in copies
        )
        if not shown or selection.snapshot.ids[row] in rejected:
            allowed[row] = False
