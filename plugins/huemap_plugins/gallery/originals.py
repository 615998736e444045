"""The photos' own files, found by id and sent as they are."""

import io
import itertools
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path

from starlette.responses import FileResponse, Response, StreamingResponse

from huemap_plugins.gallery import relay
from huemap_protocol import Details, HuemapError, limits, path_of, requests

MOST_DOWNLOADS = 1_000


def original_of(reference: str) -> Path:
    return _path_in(relay.ask(requests.Describe(relay.checked_id(reference))))


def video(reference: str) -> Response:
    """Send a video, or the range of it that is asked for. No other file is sent to be shown."""
    details = relay.ask(requests.Describe(relay.checked_id(reference)))
    if details.duration is None:
        raise HuemapError("not-found", "that is not a video")
    path = _path_in(details)
    kind = "webm" if path.suffix.lower() in (".webm", ".mkv") else "mp4"
    return FileResponse(path, media_type=f"video/{kind}")


def _path_in(details: Details) -> Path:
    if details.uri is None:
        raise HuemapError("not-found", "that picture is not in the library")
    path = Path(path_of(details.uri))
    if details.offline or not _is_readable(path):
        raise HuemapError("not-found", f"cannot read {_name_of(path)}: it is offline or gone")
    return path


def readable_originals(references: list[str]) -> dict[str, Path]:
    """Return the file of each photo that can be read now, by the photo's id."""
    limits.check(len(references), MOST_DOWNLOADS, "photos in a download")
    photos = relay.ask(requests.Photos([relay.checked_id(each) for each in references])).photos
    paths = {photo.id: Path(photo.path) for photo in photos if photo and not photo.offline}
    return {reference: path for reference, path in paths.items() if _is_readable(path)}


def download(references: list[str]) -> Response:
    """Send one photo as itself, and several as a ZIP."""
    paths = list(readable_originals(references).values())
    if not paths:
        raise HuemapError("not-found", "none of those photos can be read")
    if len(paths) == 1:
        name = _name_of(paths[0])
        return FileResponse(paths[0], filename=name, media_type="application/octet-stream")
    headers = {"content-disposition": 'attachment; filename="photos.zip"'}
    return StreamingResponse(_zipped(paths), headers=headers, media_type="application/zip")


class _ChunkBuffer(io.RawIOBase):
    """This holds what `zipfile` writes until it is sent, so that no archive is held whole."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, piece: bytes) -> int:  # type: ignore[override]
        self._pieces.append(piece)
        return len(piece)

    def drain(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def _zipped(paths: list[Path]) -> Iterator[bytes]:
    buffer = _ChunkBuffer()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, name in zip(paths, _distinct_names(paths), strict=True):
            entry = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
            with path.open("rb") as source, archive.open(entry, "w") as target:
                while piece := source.read(limits.MEGABYTE):
                    target.write(piece)
                    yield buffer.drain()
    yield buffer.drain()


def _distinct_names(paths: list[Path]) -> Iterator[str]:
    """Number the names that repeat, as those from different cameras and folders do."""
    taken = set()
    for path in paths:
        plain = Path(_name_of(path))
        numbered = (f"{plain.stem} ({number}){plain.suffix}" for number in itertools.count(2))
        name = next(n for n in itertools.chain([plain.name], numbered) if n.lower() not in taken)
        taken.add(name.lower())
        yield name


def _is_readable(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK)


def _name_of(path: Path) -> str:
    """Some unpackers take a backslash for a folder's end."""
    return os.fsencode(path.name).decode(errors="replace").replace("\\", "_")
