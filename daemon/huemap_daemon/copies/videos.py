"""The copies of a video. Its one frame proves nothing, so the files themselves are compared."""

from contextlib import suppress
from typing import NamedTuple

from huemap_core.imaging import UnreadableError
from huemap_core.imaging.footage import Footage
from huemap_core.retrieval.copies import Relation, are_other_shots
from huemap_core.retrieval.copies.videos import LENGTH_SLACK_SECONDS, Video, likeliest, relate
from huemap_daemon.copies.comparing import AWAY, Links, opened, preferred
from huemap_daemon.storage.catalog import links, photo_files, videos
from huemap_daemon.storage.catalog.photo_files import PhotoFile, shots_of
from huemap_daemon.storage.database import Database

# A video with more copies than this joins them through each other.
CANDIDATES = 4


class VideoFile(NamedTuple):
    """This is one file of a video."""

    file: PhotoFile
    footage: Footage


class VideoTask(NamedTuple):
    """This task asks which of a video's candidates, by picture, are copies of it."""

    id: int
    own: VideoFile
    candidates: dict[int, VideoFile]


def task_of_picture(db: Database, picture: int, footage: Footage) -> VideoTask | None:
    """A live photo's film needs none, since its still stands for it."""
    files = photo_files.of_pictures(db, [picture])[picture]
    if not files or videos.is_only_a_film(db, picture):
        return None
    return task_of_file(db, VideoFile(preferred(files), footage), picture)


def task_of_file(db: Database, own: VideoFile, picture: int = 0) -> VideoTask:
    known = {picture, *links.of_picture(db, picture)}
    found = videos.about_as_long(db, own.footage.duration, LENGTH_SLACK_SECONDS)
    likely = likeliest(own.footage, {k: v for k, v in found.items() if k != picture}, CANDIDATES)
    candidates = {
        other: VideoFile(preferred(files), found[other])
        for other, files in photo_files.of_pictures(db, set(likely) - known).items()
        if not are_other_shots(shots_of([own.file]), shots_of(files))
    }
    return VideoTask(picture, own, candidates)


def links_of_video(task: VideoTask) -> Links:
    found, is_unchecked = {}, False
    for picture, other in task.candidates.items():
        try:
            if relation := _relation(task.own, other):
                found[picture] = relation
        except AWAY:
            is_unchecked = True
    return Links(found, is_unchecked)


def _relation(first: VideoFile, second: VideoFile) -> Relation | None:
    with suppress(UnreadableError), opened(first.file) as ours, opened(second.file) as theirs:
        return relate(
            Video(ours, first.footage, first.file.turn),
            Video(theirs, second.footage, second.file.turn),
        )
    return None
