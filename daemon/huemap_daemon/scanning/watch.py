"""File system events for one root."""

import errno
import logging
import os
from collections.abc import Callable

from watchdog import events
from watchdog.observers.inotify import InotifyEmitter, InotifyObserver
from watchdog.observers.inotify_c import InotifyConstants, Mask

from huemap_daemon.scanning.names import is_picture, is_sidecar

_WATCH_LIMIT = "the system's limit of watches is reached (fs.inotify.max_user_watches)"

# Not every write, nor our own reads: a file counts when it appears and when it is closed.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileClosedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.FileAttribEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.DirAttribEvent,
    events.EventsLostEvent,
]

_watchdog_log = logging.getLogger("watchdog.observers.inotify")


class _Emitter(InotifyEmitter):
    def get_event_mask_from_filter(self) -> Mask:
        """A copy often gets its time after its close; watchdog asks for that only with writes."""
        return Mask(super().get_event_mask_from_filter() | InotifyConstants.IN_ATTRIB)


class _Observer(InotifyObserver):
    def __init__(self) -> None:
        super().__init__()
        self._emitter_class = _Emitter


class Watch(events.FileSystemEventHandler):
    """A watch calls `on_change(path, is_folder)` for each event below a root."""

    def __init__(self, root: bytes, on_change: Callable[[bytes, bool], None]) -> None:
        self._root = root
        self._on_change = on_change
        self.unreliable_reason: str | None = None
        self._observer = _Observer()
        _watchdog_log.addFilter(self._notice_limit)
        try:
            self._observer.start()
            top = os.fsdecode(root.rstrip(b"/") or root)
            self._observer.schedule(self, top, recursive=True, event_filter=_EVENTS)
        except OSError as error:
            out_of_watches = error.errno == errno.ENOSPC
            self.unreliable_reason = (
                _WATCH_LIMIT if out_of_watches else f"it cannot be watched: {error.strerror}"
            )

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._on_change(self._root, True)
        elif not event.is_synthetic:
            # Of a file that is never read, such as a document or a log, only the name matters.
            is_write = isinstance(event, events.FileClosedEvent | events.FileAttribEvent)
            for path in map(os.fsencode, filter(None, (event.src_path, event.dest_path))):
                if not is_write or is_picture(path) or is_sidecar(path):
                    self._on_change(path, event.is_directory)

    def stop(self) -> None:
        _watchdog_log.removeFilter(self._notice_limit)
        self._observer.stop()

    def _notice_limit(self, record: logging.LogRecord) -> bool:
        """Once it runs, watchdog only logs that it could not watch a folder."""
        if str(record.msg).startswith("Unable to") and isinstance(record.args, tuple):
            path = record.args[0]
            if isinstance(path, bytes) and (path + b"/").startswith(self._root):
                self.unreliable_reason = _WATCH_LIMIT
        return True
