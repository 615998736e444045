"""What the daemon answers."""

from collections.abc import Iterator, Sequence
from typing import Literal, overload

from msgspec import Struct

from huemap_protocol.uris import path_of

# "disk" is the time at which the file last changed.
DateSource = Literal["sidecar", "metadata", "name", "disk"]
CopyKind = Literal["identical", "reduced", "edited"]
Verdict = Literal["only here", "better here", "lesser here", "not a picture"]
# The first three compare a photo with its keeper, and the others are for the rest of its set.
MoveReason = Literal["identical", "lesser", "better", "twin", "no twin"]


class Done(Struct):
    """The request has been carried out."""


class Images(Struct, omit_defaults=True):
    """These are encoded pictures (JPEG, PNG or WebP), which travel as binary frames."""

    frames: list[bytes] = []
    # It is false for a picture of the library that indexing could still change.
    complete: bool = True


class Located(Struct):
    """This is anything with a `file://` URI, and so with a path."""

    uri: str

    @property
    def path(self) -> str:
        return path_of(self.uri)


class SetFile(Located):
    """This file hangs on a photo's name. It has a stamp if it can be ticked with the photo."""

    size: int
    stamp: str | None


class Match(Located, omit_defaults=True):
    """A match is one photo in a list."""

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
    # A tick names the file by this, which changes when the file does.
    stamp: str | None = None
    # The rest only in a review: its kind if it is a spare, and what it has that the best lacks.
    spare: CopyKind | None = None
    additions: list[str] = []
    rest_of_set: list[SetFile] = []
    # In seconds, for a video.
    duration: float | None = None

    @property
    def keeper(self) -> str | None:
        return path_of(self.keeper_uri) if self.keeper_uri else None

    @property
    def companions(self) -> list[str]:
        """The other files that show this picture, and its RAW or film. For an extra, its set."""
        return [path_of(uri) for uri in self.companion_uris]


@Sequence.register
class Matches(Struct):
    """This is a sequence of matches, best first."""

    matches: list[Match]
    # False while indexing could still change the answer.
    complete: bool
    # Something the user should know, such as why nothing could be found.
    notice: str | None = None
    # How many matches there are in all, counted up to `limits.RESULTS`.
    total: int = 0
    # These texts find what the notice speaks of.
    suggestions: list[str] = []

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


class Ranker(Struct):
    """A ranker is one way in which photos can be like an example."""

    name: str
    description: str
    can_be_strict: bool
    unavailable_reason: str | None


class Rankers(Struct):
    """These are all the daemon's rankers."""

    rankers: list[Ranker]


class Group(Struct):
    """A group holds files that are copies of each other, the best first."""

    matches: list[Match]
    reason: str


class Groups(Struct):
    """This is one page of the library's groups of copies."""

    groups: list[Group]
    total: int
    complete: bool


class Extras(Struct):
    """These are some of the files that can go, in whole sets."""

    matches: list[Match]
    complete: bool
    # If set, there may be more: ask again with it.
    resume: tuple[str, int] | None


class Saving(Struct):
    """So many copies take so many bytes."""

    files: int
    bytes: int


class FolderPair(Struct):
    """These copies in one folder have their keepers in another, or in the same."""

    within: str
    keep_in: str
    saving: Saving


class Review(Groups):
    """This is one page of a review, with what there is to review by kind and by folder."""

    kinds: dict[str, Saving]
    folders: list[FolderPair]
    # So many groups come before this page.
    offset: int
    previous: tuple[int, int] | None
    next: tuple[int, int] | None


class Spare(Struct):
    """A spare is a copy whose keeper is at least as good."""

    id: str
    stamp: str
    size: int
    kind: CopyKind


class Spares(Struct):
    """These are a review's spares, except those that are offline or have more than a keeper."""

    spares: list[Spare]
    left_out: int


class Differences(Struct):
    """Places are x and y from 0 to 1 in the first picture, and the most different comes first."""

    # It takes a place to the second picture: x' = a x + b y + c, and y' = d x + e y + f.
    warp: list[float]
    places: list[tuple[float, float]]


class Progress(Struct):
    """The answer is not ready, and so many files are done. Ask again with `resume`."""

    resume: str
    done: int
    total: int


class FileState(Located):
    """This is a file as it was examined. The times are in nanoseconds since 1970."""

    size: int
    mtime: int
    ctime: int


class Move(Struct):
    """This file may go to the trash, if it and its keeper are still in these states."""

    file: FileState
    keeper: FileState
    reason: MoveReason


class TrashPlan(Struct):
    """A plan has the moves of each set. If one of them fails, the rest of that set must stay."""

    sets: list[list[Move]] = []
    refused: list["SkippedFile"] = []
    # These files hang on a photo that goes, but stay.
    left_uris: list[str] = []
    progress: Progress | None = None


class UniqueFile(Located):
    """This file has no twin outside its folder."""

    size: int
    verdict: Verdict
    photo: Match | None
    # This is the best of its copies outside the folder.
    other_uri: str | None
    # This file seems to be its twin, but may be the file itself under another name.
    doubted_uri: str | None


class UniqueFiles(Struct):
    """These are a folder's unique files. Indexing can change their verdicts, but not the list."""

    matches: list[UniqueFile] = []
    # This is the number of all files in the folder.
    checked: int = 0
    complete: bool = False
    progress: Progress | None = None

    def __len__(self) -> int:
        return len(self.matches)

    def __iter__(self) -> Iterator[UniqueFile]:
        return iter(self.matches)


class Dismissal(Struct):
    """The user said that `copy` is not a copy of `original`."""

    original: Match
    copy: Match


class Dismissals(Struct):
    """These are all the pairs that the user has marked."""

    dismissals: list[Dismissal]


class Photos(Struct):
    """This holds each photo that was asked for as it is now, or None if it is gone."""

    photos: list[Match | None]


class Folder(Located):
    """This is a folder, with the number of photos at and below it."""

    photos: int
    has_subfolders: bool


class Folders(Struct):
    """These are the folders directly below another."""

    folders: list[Folder]


class Swatch(Struct):
    """A swatch is one colour of a picture, with its share of the area."""

    colour: str
    percent: int


class Details(Struct):
    """These describe a photo, or an outside picture, which has no `uri` and no file facts."""

    id: str
    picture: str
    width: int
    height: int
    palette: list[Swatch]
    uri: str | None = None
    size: int | None = None
    # Local time, in ISO 8601.
    date: str | None = None
    provisional: bool = False
    offline: bool = False
    keywords: list[str] = []
    companion_uris: list[str] = []
    # If asked for: a grid over the picture, true where a block is taken for a man-made object.
    objects: list[list[bool]] | None = None
    date_source: DateSource | None = None
    # A file can hold several titles and captions, as in other languages. Each has a line.
    title: str = ""
    caption: str = ""
    people: list[str] = []
    # In stars, and −1 for "rejected".
    rating: int = 0
    camera: str = ""
    # In seconds, for a video.
    duration: float | None = None


class Facets(Struct):
    """These say what there is to filter by, each with its number of photos."""

    years: dict[int, int]
    cameras: dict[str, int]
    types: dict[str, int]
    rated: int
    # A few of the library's own words, to show what a search can be.
    examples: list[str]


class Root(Located):
    """A root is a watched folder."""

    photos: int
    offline: bool
    scanning: bool
    # Why changes here are found by periodic scans and not at once.
    polled: str | None
    # Why the root, or a part of it, cannot be read.
    problem: str | None


class Status(Struct):
    """This says how indexing stands."""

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
    # The files that are not indexed, by suffix in lower case ("" for none), the commonest first.
    unindexed: dict[str, int] = {}


class SkippedFile(Located):
    """This file could not be read."""

    reason: str


class SkippedFiles(Struct):
    """These are the files that could not be read."""

    skipped: list[SkippedFile]


class Node(Struct, omit_defaults=True):
    """A node is one cell of a map's level."""

    row: int
    column: int
    count: int
    colour: str
    # In the U-matrix, from 0 (like its neighbours) to 1.
    height: float
    # Its closest photo, if it has any.
    id: str | None
    uri: str | None
    # If asked for: its photos, the closest first.
    ids: list[str] | None = None
    # The lengths of those of its photos named here that are videos, by id.
    durations: dict[str, float] = {}

    @property
    def photo(self) -> str | None:
        return path_of(self.uri) if self.uri else None


class MapLevel(Struct):
    """This is level `level` of 1 to `levels`, which is 2**level nodes wide and high."""

    level: int
    levels: int
    nodes: list[Node]
    complete: bool
    # The most photos that any node of the level has.
    fullest: int = 0


class Position(Struct):
    """This names a picture's node at one level, and counts that node's photos."""

    level: int
    row: int
    column: int
    count: int


class MapPlace(Struct):
    """This holds a picture's node at each level, and the photos of its node at `level`."""

    nodes: list[Position]
    level: int
    matches: list[Match]
    complete: bool
    total: int = 0


class Cell(Match, kw_only=True):
    """A cell is a photo's place on a wall, counted from 0, with its main colour."""

    row: int
    column: int
    colour: str


class Wall(Struct):
    """A wall's cells are listed row by row, and only its last row can be short."""

    rows: int
    columns: int
    cells: list[Cell]
    # How many photos there were to choose from. It is more than the cells if they are a sample.
    total: int
    complete: bool
    # These two are as in `Matches`.
    notice: str | None = None
    suggestions: list[str] = []


class Keyword(Struct):
    """This is a keyword, with the number of photos that have it."""

    keyword: str
    photos: int


class Imported(Struct):
    """This counts the keywords that an import gave, and the photos that got them."""

    keywords: int
    photos: int
    # The cause for each keyword that was left out, such as one on a file that is no photo.
    refused: list[str]


class Keywords(Struct):
    """These are the keywords of some photos, or of the library."""

    keywords: list[Keyword]
    complete: bool = True
