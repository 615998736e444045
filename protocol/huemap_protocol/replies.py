"""What the daemon answers."""

from collections.abc import Iterator, Sequence
from typing import overload

from msgspec import Struct

from huemap_protocol.uris import path_of


class Done(Struct):
    pass


class Images(Struct, omit_defaults=True):
    """Encoded pictures (JPEG, PNG or WebP), which travel as binary frames."""

    frames: list[bytes] = []
    # It is false for a picture of the library that indexing could still change.
    complete: bool = True


class Located(Struct):
    uri: str

    @property
    def path(self) -> str:
        return path_of(self.uri)


class Match(Located, omit_defaults=True):
    id: str
    # Changes when the preview does.
    picture: str
    score: float
    provisional: bool
    offline: bool
    width: int
    height: int
    companion_uris: list[str]
    # The rest only for copies. In bytes:
    size: int | None = None
    # "identical", "reduced" (only resized or recompressed) or "edited", and the same in words.
    kind: str | None = None
    differences: str | None = None
    # The corners of the shared area, as x and y from 0 to 1: here, and in the query or best file.
    outline: list[list[float]] | None = None
    original_outline: list[list[float]] | None = None
    # For a file that can go, the one that stays.
    keeper_uri: str | None = None

    @property
    def keeper(self) -> str | None:
        return path_of(self.keeper_uri) if self.keeper_uri else None

    @property
    def companions(self) -> list[str]:
        """The other files that show this picture, and its RAW. For an extra, its set."""
        return [path_of(uri) for uri in self.companion_uris]


@Sequence.register
class Matches(Struct):
    """A sequence of matches, best first."""

    matches: list[Match]
    # False while indexing could still change the answer.
    complete: bool
    # Something the user should know, such as why nothing could be found.
    notice: str | None = None
    # How many matches there are in all, counted up to `limits.RESULTS`.
    total: int = 0

    def __len__(self) -> int:
        return len(self.matches)

    def __iter__(self) -> Iterator[Match]:
        return iter(self.matches)

    @overload
    def __getitem__(self, at: int) -> Match: ...
    @overload
    def __getitem__(self, at: slice) -> list[Match]: ...
    def __getitem__(self, at: int | slice) -> Match | list[Match]:
        return self.matches[at]


class Group(Struct):
    """Files that are copies of each other, the best first."""

    matches: list[Match]
    reason: str


class Groups(Struct):
    groups: list[Group]
    total: int
    complete: bool


class Extras(Struct):
    matches: list[Match]
    complete: bool
    # If set, there may be more: ask again with it.
    resume: tuple[str, int] | None


class Dismissal(Struct):
    """The user said that `copy` is not a copy of `original`."""

    original: Match
    copy: Match


class Dismissals(Struct):
    dismissals: list[Dismissal]


class Photos(Struct):
    """Each photo that was asked for as it is now, or None if it is gone."""

    photos: list[Match | None]


class Folder(Located):
    """A folder, with the number of photos at and below it."""

    photos: int
    has_subfolders: bool


class Folders(Struct):
    folders: list[Folder]


class Swatch(Struct):
    colour: str
    percent: int


class Details(Struct):
    """A photo, or a picture from outside the library, which has no `uri` and no file facts."""

    id: str
    picture: str
    width: int
    height: int
    palette: list[Swatch]
    uri: str | None = None
    size: int | None = None
    # When it was taken, else when the file last changed: local time, in ISO 8601.
    date: str | None = None
    provisional: bool = False
    offline: bool = False
    keywords: list[str] = []
    companion_uris: list[str] = []
    # If asked for: a grid over the picture, true where a block is taken for a man-made object.
    objects: list[list[bool]] | None = None


class Root(Located):
    photos: int
    offline: bool
    scanning: bool
    # Why changes here are found by periodic scans and not at once.
    polled: str | None
    # Why the root, or a part of it, cannot be read.
    problem: str | None


class Status(Struct):
    pid: int
    photos: int
    pending: int
    stages: dict[str, int]
    skipped: int
    offline: int
    roots: list[Root]
    # Photos that no query can find yet.
    unsearchable: int
    searchable: bool
    complete: bool
    paused: bool
    # Why indexing cannot go on, such as a full disk.
    problem: str | None
    # Faults that leave indexing alone, such as a damaged database of keywords.
    warnings: list[str]
    # It changes whenever the library or the user's data may have changed.
    revision: str = ""


class SkippedFile(Located):
    reason: str


class SkippedFiles(Struct):
    skipped: list[SkippedFile]


class Node(Struct):
    row: int
    column: int
    count: int
    colour: str
    # In the U-matrix, from 0 (like its neighbours) to 1.
    height: float
    # Its closest photo, if it has any.
    id: str | None
    uri: str | None

    @property
    def photo(self) -> str | None:
        return path_of(self.uri) if self.uri else None


class MapLevel(Struct):
    """Level `level` of 1 to `levels`, which is 2**level nodes wide and high."""

    level: int
    levels: int
    nodes: list[Node]
    complete: bool


class Position(Struct):
    level: int
    row: int
    column: int
    count: int


class MapPlace(Struct):
    """A picture's node at each level, and the photos of its node at `level`."""

    nodes: list[Position]
    level: int
    matches: list[Match]
    complete: bool
    total: int = 0


class Keyword(Struct):
    keyword: str
    photos: int


class Keywords(Struct):
    keywords: list[Keyword]
    complete: bool = True
