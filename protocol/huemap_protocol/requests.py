"""What a client may ask. Each request names the type of its reply.

A *reference* to a photo is its `file://` URI, or the `id` from an earlier reply.
"""

from typing import Annotated, Any, Generic, Literal, TypeVar, get_args

from msgspec import Meta, Struct, field

from huemap_protocol import replies

Reply = TypeVar("Reply", bound=Struct)

Count = Annotated[int, Meta(ge=0, le=2**31)]
Positive = Annotated[int, Meta(ge=1, le=2**31)]
Some = Annotated[list[str], Meta(min_length=1)]

DEFAULT_LIMIT = 20


def _type_name(class_name: str) -> str:
    return "".join(f"_{c.lower()}" if c.isupper() else c for c in class_name).lstrip("_")


class Request(Struct, Generic[Reply], tag=_type_name, omit_defaults=True):
    @classmethod
    def reply_type(cls) -> type[Reply]:
        declared: Any = cls
        (reply,) = get_args(declared.__orig_bases__[0])
        return reply  # type: ignore[no-any-return]


class Scope(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Filters, which apply before the best are chosen."""

    # A folder's URI.
    within: str | None = None
    # "2024", "2024-06", "2024-06-30" or "2024-06-30T18:00": from that moment on, and up to it.
    after: str | None = None
    before: str | None = None


class Ping(Request[replies.Done]):
    pass


class Stop(Request[replies.Done]):
    pass


class Status(Request[replies.Status]):
    pass


class Add(Request[replies.Done]):
    folders: Some


class Remove(Request[replies.Done]):
    folders: Some


class Rescan(Request[replies.Done]):
    pass


class Pause(Request[replies.Done]):
    pass


class Resume(Request[replies.Done]):
    pass


class Skipped(Request[replies.SkippedFiles]):
    limit: Positive | None = None


class Similar(Request[replies.Matches]):
    like: Some
    unlike: list[str] = []
    # By default by look, blended with the subject if that is enabled.
    by: str | None = None
    limit: Positive = DEFAULT_LIMIT
    offset: Count = 0
    min_score: float = 0.0
    scope: Scope = field(default_factory=Scope)
    # Only what passes the thresholds of the search by layout, scenery or objects.
    strict: bool = False
    # One frame of each burst before a second of any.
    varied: bool = False


class Search(Request[replies.Matches]):
    text: str
    limit: Positive = DEFAULT_LIMIT
    offset: Count = 0
    min_score: float = 0.0
    scope: Scope = field(default_factory=Scope)
    varied: bool = False
    # Which of the subject model's matches to give.
    guesses: Literal["all", "sure", "none"] = "all"


class Copies(Request[replies.Matches]):
    photo: str
    limit: Positive = DEFAULT_LIMIT
    scope: Scope = field(default_factory=Scope)
    # Each file is a match of its own, and not the companion of another with its picture.
    every_file: bool = False


class Duplicates(Request[replies.Groups]):
    """The groups that have a file within the scope, each with all of its files."""

    limit: Positive | None = None
    offset: Count = 0
    scope: Scope = field(default_factory=Scope)


class Extras(Request[replies.Extras]):
    """The files within the scope that can go; with `keep_in`, for a keeper in that folder."""

    scope: Scope = field(default_factory=Scope)
    keep_in: str | None = None
    resume: tuple[str, Count] | None = None


class Dismiss(Request[replies.Done]):
    """Remember that one photo is not a copy of another."""

    original: str
    copy: str
    undo: bool = False


class DismissGroup(Request[replies.Done]):
    """Remember that no two of these photos are copies."""

    photos: list[str]
    undo: bool = False


class Dismissals(Request[replies.Dismissals]):
    """List the pairs that were marked as not being copies."""


class Photos(Request[replies.Photos]):
    """Ask what has become of some photos. An id survives a move or an edit."""

    ids: list[str]


class Folders(Request[replies.Folders]):
    """List the folders with photos directly below one, or the outermost roots."""

    parent: str | None = None


class Describe(Request[replies.Details]):
    """With `keep`, the id of a file outside the library can be used in later requests."""

    photo: str
    keep: bool = False
    objects: bool = False


class Upload(Request[replies.Details]):
    """Keep the picture in the one binary frame as an example; it does not join the library."""

    frames: list[bytes] = []


class Previews(Request[replies.Images]):
    """One frame an id, empty where the id is unknown."""

    ids: list[str]


class Render(Request[replies.Images]):
    """The photo, upright and in sRGB, at full size or less; its preview if it is offline."""

    id: str
    long_side: Positive | None = None


class Window(Struct, frozen=True, forbid_unknown_fields=True):
    row: Count
    column: Count
    rows: Positive
    columns: Positive


class MapNodes(Request[replies.MapLevel]):
    by: str = "colour"
    level: int | None = None
    window: Window | None = None
    scope: Scope = field(default_factory=Scope)


class NodePhotos(Request[replies.Matches]):
    level: int
    row: Count
    column: Count
    by: str = "colour"
    limit: Positive = DEFAULT_LIMIT
    offset: Count = 0
    scope: Scope = field(default_factory=Scope)


class MapAt(Request[replies.MapPlace]):
    """Without `level`, the level whose node best fills `limit`."""

    photo: str
    by: str = "colour"
    level: int | None = None
    limit: Positive = DEFAULT_LIMIT
    scope: Scope = field(default_factory=Scope)


class MapPicture(Request[replies.Images]):
    by: str = "colour"
    level: int | None = None
    show: Literal["colours", "photos", "u-matrix"] = "colours"
    scope: Scope = field(default_factory=Scope)


class Tag(Request[replies.Done]):
    """Give each photo these keywords of the user's own; "/" parts a hierarchy."""

    keywords: dict[str, list[str]]


class Untag(Request[replies.Done]):
    keywords: dict[str, list[str]]


class ListKeywords(Request[replies.Keywords]):
    """The keywords of these photos, or of the whole library."""

    photos: list[str] = []


ALL = tuple(Request.__subclasses__())
