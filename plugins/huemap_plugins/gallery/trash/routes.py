"""The page's requests about the trash. It names photos and plans by id, never by path."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from huemap_plugins.gallery import relay
from huemap_plugins.gallery.trash.batches import Batches, Outcome
from huemap_protocol import HuemapError, replies, requests

_PLAN = msgspec.json.Decoder(requests.PlanTrash)
_BATCH = msgspec.json.Decoder(Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")])


class Proposal(Struct):
    """This is what the user is asked to confirm."""

    batch: str
    files: int
    bytes: int
    # The files are counted by why they may go, and by their folder's URI.
    reasons: dict[str, int]
    folders: list[tuple[str, int]]
    refused: list[replies.SkippedFile]
    left_uris: list[str]


def handlers(batches: Batches) -> dict[str, Callable[[bytes], object]]:
    """Return, by the last part of its address, what answers each request's body."""

    def plan(body: bytes) -> object:
        request = relay.decode(body, _PLAN)
        for tick in request.ticks:
            relay.checked_id(tick.id)
        if (found := relay.ask(request)).progress:
            return {"progress": found.progress}
        if found.refused:
            _rescan()
        moves = [move for each in found.sets for move in each]
        return Proposal(
            batches.propose(found.sets),
            len(moves),
            sum(move.file.size for move in moves),
            Counter(move.reason for move in moves),
            Counter(os.path.dirname(move.file.uri) for move in moves).most_common(),
            found.refused,
            found.left_uris,
        )

    return {
        "plan": plan,
        "move": lambda body: _noticed(batches.move(relay.decode(body, _BATCH))),
        "undo": lambda body: _noticed(batches.undo(relay.decode(body, _BATCH))),
        "undoable": lambda _: batches.undoable(),
    }


def _noticed(outcome: Outcome) -> Outcome:
    if outcome.finished:
        _rescan()
    return outcome


def _rescan() -> None:
    """A share reports no changes, so the daemon is told to look. The files are safe either way."""
    with suppress(HuemapError):
        relay.ask(requests.Rescan(), start=False)
