"""Carrying a plan out, and undoing it. Both go a second at a time, so that a page shows progress.

Each batch has a journal of its moves, so Undo outlasts the tab and the gallery's process.
"""

import secrets
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct

from huemap_plugins.gallery.trash import moving
from huemap_plugins.gallery.trash.moving import GoneError, NotMovedError, NoTrashError, Trashed
from huemap_protocol import HuemapError, make_private
from huemap_protocol.replies import Move, SkippedFile

STEP_SECONDS = 1.0
# So many plans wait to be confirmed, and so many batches can be undone.
KEPT = 10

_ENTRY = msgspec.json.Decoder(Trashed)


class Outcome(Struct):
    """This says how far a batch has come, on its way to the trash or back."""

    total: int
    files: int = 0
    bytes: int = 0
    skipped: list[SkippedFile] = []
    finished: bool = False
    # This says why the rest was not tried.
    stopped: str | None = None


class Undoable(Struct):
    """This batch is in the trash. `time` is in seconds since 1970."""

    batch: str
    files: int
    bytes: int
    time: float


@dataclass
class _Run:
    sets: deque[list[Move]]
    outcome: Outcome


@dataclass
class _Undoing:
    waiting: list[Trashed]
    outcome: Outcome
    staying: list[Trashed] = field(default_factory=list)


class Batches:
    """One lock covers each check with its move, so two tabs cannot take a group's last file."""

    def __init__(self, journals: Path) -> None:
        self._journals = journals
        self._lock = threading.Lock()
        self._runs: dict[str, _Run] = {}
        self._undoing: dict[str, _Undoing] = {}

    def propose(self, sets: list[list[Move]]) -> str:
        """Keep a plan until it is confirmed, and return its name."""
        batch = secrets.token_hex(8)
        with self._lock:
            self._runs[batch] = _Run(deque(sets), Outcome(sum(map(len, sets))))
            for old in list(self._runs)[:-KEPT]:
                del self._runs[old]
        return batch

    def move(self, batch: str) -> Outcome:
        with self._lock:
            if (run := self._runs.get(batch)) is None:
                raise HuemapError(
                    "not-found", "that plan has expired; choose “Move to the trash” again"
                )
            deadline = time.monotonic() + STEP_SECONDS
            try:
                while run.sets and time.monotonic() < deadline:
                    self._move_set(run.sets.popleft(), self._journal(batch), run.outcome)
            except NoTrashError as error:
                run.outcome.stopped = str(error)
            except OSError as error:
                run.outcome.stopped = f"cannot note the moves in {self._journals}: {error.strerror}"
            if run.outcome.stopped:
                run.sets.clear()
            run.outcome.finished = not run.sets
            return run.outcome

    def undo(self, batch: str) -> Outcome:
        with self._lock:
            # What is left of a batch that is still on its way stays where it is.
            self._runs.pop(batch, None)
            if batch not in self._undoing:
                entries = self._entries(self._journal(batch))
                self._undoing[batch] = _Undoing(entries, Outcome(len(entries)))
            undoing, deadline = self._undoing[batch], time.monotonic() + STEP_SECONDS
            while undoing.waiting and time.monotonic() < deadline:
                _restore(undoing.waiting.pop(), undoing)
            if not undoing.waiting:
                undoing.outcome.finished = True
                del self._undoing[batch]
                self._rewrite(self._journal(batch), undoing.staying[::-1])
            return undoing.outcome

    def undoable(self) -> list[Undoable]:
        """Return the latest batches, the newest first, and forget the others."""
        with self._lock:
            journals = sorted(self._journals.glob("*.jsonl"), key=lambda p: -p.stat().st_mtime_ns)
            for old in journals[KEPT:]:
                old.unlink()
            return [
                Undoable(
                    path.stem, len(entries), sum(e.size for e in entries), path.stat().st_mtime
                )
                for path in journals[:KEPT]
                if (entries := self._entries(path))
            ]

    def _move_set(self, moves: list[Move], journal: Path, outcome: Outcome) -> None:
        """The photos come first, and if one of them stays, so does the rest of its set."""
        with journal.open("ab") as file:
            for number, move in enumerate(moves):
                try:
                    trashed = moving.to_trash(move)
                except NoTrashError:
                    raise
                except NotMovedError as error:
                    outcome.skipped.append(SkippedFile(move.file.uri, str(error)))
                    reason = "another file of its set stays"
                    outcome.skipped += (
                        SkippedFile(m.file.uri, reason) for m in moves[number + 1 :]
                    )
                    return
                outcome.files += 1
                outcome.bytes += trashed.size
                file.write(msgspec.json.encode(trashed) + b"\n")
                file.flush()

    def _journal(self, batch: str) -> Path:
        return make_private(self._journals) / f"{batch}.jsonl"

    def _entries(self, journal: Path) -> list[Trashed]:
        entries = []
        with suppress(FileNotFoundError):
            for line in journal.read_bytes().splitlines():
                # A power cut can leave half a line. Its file is in the trash all the same.
                with suppress(msgspec.DecodeError):
                    entries.append(_ENTRY.decode(line))
        return entries

    def _rewrite(self, journal: Path, entries: list[Trashed]) -> None:
        if entries:
            journal.write_bytes(msgspec.json.Encoder().encode_lines(entries))
        else:
            journal.unlink(missing_ok=True)


def _restore(trashed: Trashed, undoing: _Undoing) -> None:
    try:
        moving.restore(trashed)
    except NotMovedError as error:
        undoing.outcome.skipped.append(SkippedFile(trashed.uri, str(error)))
        if not isinstance(error, GoneError):
            undoing.staying.append(trashed)
    else:
        undoing.outcome.files += 1
        undoing.outcome.bytes += trashed.size
