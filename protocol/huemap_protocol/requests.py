"""What a client may ask. Each request names the type of its reply.

A *reference* to a photo is its `file://` URI, or the `id` from an earlier reply. Where it stands
for an example, `parts.part_of` makes it the reference to a part of that picture.
"""

from typing import Annotated, Any, Generic, Literal, TypeVar, get_args

from msgspec import Meta, Struct, field

from huemap_protocol import replies

Reply = TypeVar("Reply", bound=Struct)

Count = Annotated[int, Meta(ge=0, le=2**31)]
Positive = Annotated[int, Meta(ge=1, le=2**31)]
Stars = Annotated[int, Meta(ge=0, le=5)]
Shape = Literal["landscape", "portrait", "square", "panorama"]
Some = Annotated[list[str], Meta(min_length=1)]
Fraction = Annotated[float, Meta(ge=0, le=1)]

DEFAULT_LIMIT = 20
WALL_ASPECT = 1.6


def _type_name(class_name: str) -> str:
    return "".join(f"_{c.lower()}" if c.isupper() else c for c in class_name).lstrip("_")


class Request(Struct, Generic[Reply], tag=_type_name, omit_defaults=True):
    """A request is sent as its fields and its `type`, which is its name in snake case."""

    @classmethod
    def reply_type(cls) -> type[Reply]:
        declared: Any = cls
        (reply,) = get_args(declared.__orig_bases__[0])
        return reply  # type: ignore[no-any-return]


def _filter(description: str, metavar: str, option: str | None = None) -> Meta:
    return Meta(description=description, extra={"metavar": metavar, "option": option})


class Scope(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A scope holds the filters, which apply before the best are chosen.

    The command line's options and `Client`'s arguments are made from these fields. A DIR travels
    as a URI, and a DATE as "2024", "2024-06", "2024-06-30" or "2024-06-30T18:00".
    """

    within: Annotated[str | None, _filter("Only photos in this folder.", "DIR", "--in")] = None
    after: Annotated[
        str | None, _filter("Only from DATE on: 2024, 2024-06 or 2024-06-30.", "DATE")
    ] = None
    before: Annotated[str | None, _filter("Only before DATE.", "DATE")] = None
    shape: Annotated[
        Shape | None, _filter("Only landscape, portrait, square or panorama.", "SHAPE")
    ] = None
    min_size: Annotated[
        Count | None, _filter("Only with a long side of at least PX pixels.", "PX")
    ] = None
    type: Annotated[
        str | None, _filter("Only photo, raw, video, vector, or formats such as jpeg,png.", "LIST")
    ] = None
    rating: Annotated[Stars | None, _filter("Only with at least N stars.", "N")] = None
    camera: Annotated[
        str | None, _filter("Only from a camera whose make or model contains TEXT.", "TEXT")
    ] = None


class Ping(Request[replies.Done]):
    """Ask whether the daemon answers."""


class Stop(Request[replies.Done]):
    """Ask the daemon to end."""


class Status(Request[replies.Status]):
    """Ask how indexing stands."""


class Add(Request[replies.Done]):
    """Watch these folders."""

    folders: Some


class Remove(Request[replies.Done]):
    """Stop watching these folders, and forget what was indexed in them."""

    folders: Some


class Rescan(Request[replies.Done]):
    """Compare every root with the disk now."""


class Hurry(Request[replies.Done]):
    """Say that someone is waiting: for five seconds, indexing gets a fair share of the machine."""


class Pause(Request[replies.Done]):
    """Hold indexing."""


class Resume(Request[replies.Done]):
    """Go on with indexing."""


class Skipped(Request[replies.SkippedFiles]):
    """List the files that could not be read."""

    limit: Positive | None = None


class Similar(Request[replies.Matches]):
    """List the photos that are like some examples, and unlike others."""

    like: Some
    unlike: list[str] = []
    # By default by look and by what is shown.
    by: str | None = None
    limit: Positive = DEFAULT_LIMIT
    offset: Count = 0
    min_score: float = 0.0
    scope: Scope = field(default_factory=Scope)
    # Only what passes the thresholds of the search by layout, scenery or objects.
    strict: bool = False
    # One frame of each burst before a second of any.
    varied: bool = False


class Dab(Struct, frozen=True, forbid_unknown_fields=True):
    """A dab is a disc of paint, in fractions of the picture's sides. With no colour, it erases."""

    x: Fraction
    y: Fraction
    radius: Fraction
    colour: Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z")] | None


class Sketch(Request[replies.Matches]):
    """List the photos that have their colours where these dabs, painted in turn, have them."""

    dabs: list[Dab]
    limit: Positive = DEFAULT_LIMIT
    offset: Count = 0
    min_score: float = 0.0
    scope: Scope = field(default_factory=Scope)
    varied: bool = False


class Rankers(Request[replies.Rankers]):
    """List the values that `Similar.by` can have."""


class Search(Request[replies.Matches]):
    """List the photos that a text describes; with no text, all that the scope admits."""

    text: str = ""
    limit: Positive = DEFAULT_LIMIT
    offset: Count = 0
    min_score: float = 0.0
    scope: Scope = field(default_factory=Scope)
    varied: bool = False
    # Which of the subject model's matches to give.
    guesses: Literal["all", "sure", "none"] = "all"
    # If false, words find only keywords and people, and no names, titles or captions.
    names: bool = True


class Facets(Request[replies.Facets]):
    """Count the photos of each year that the scope admits, and the library's cameras and types."""

    scope: Scope = field(default_factory=Scope)


class Copies(Request[replies.Matches]):
    """List the verified copies of one picture."""

    photo: str
    limit: Positive = DEFAULT_LIMIT
    scope: Scope = field(default_factory=Scope)
    # Each file is a match of its own, and not the companion of another with its picture.
    every_file: bool = False


class Duplicates(Request[replies.Groups]):
    """List the groups that have a file within the scope, each with all of its files."""

    limit: Positive | None = None
    offset: Count = 0
    scope: Scope = field(default_factory=Scope)


class Extras(Request[replies.Extras]):
    """List the files within the scope that can go; with `keep_in`, for a keeper there."""

    scope: Scope = field(default_factory=Scope)
    keep_in: str | None = None
    resume: tuple[str, Count] | None = None


class Review(Request[replies.Review]):
    """List the groups with a spare copy within the scope, the largest saving first."""

    scope: Scope = field(default_factory=Scope)
    keep_in: str | None = None
    kind: replies.CopyKind | None = None
    limit: Positive = DEFAULT_LIMIT
    # It is an earlier reply's `previous` or `next`. Unlike an offset, it holds as groups go.
    start: tuple[int, int] | None = None


class Spares(Request[replies.Spares]):
    """List all the spare copies of a review that have nothing which their keeper lacks."""

    scope: Scope = field(default_factory=Scope)
    keep_in: str | None = None
    kind: replies.CopyKind | None = None


class Differences(Request[replies.Differences]):
    """Ask where two files of one group differ most."""

    first: str
    second: str


class Tick(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A tick is a person's choice of one photo for the trash, as it was shown."""

    id: str
    stamp: str
    # It was shown as identical to another file, and may go only if it is.
    identical: bool = False
    # These are the stamps of the files of its set that were ticked too.
    companions: list[str] = []


class PlanTrash(Request[replies.TrashPlan]):
    """Ask which of the ticked files may go, and which file must stay for each. Nothing is moved."""

    ticks: list[Tick]
    resume: str | None = None


class Unique(Request[replies.UniqueFiles]):
    """List the files below a folder that have no twin outside it."""

    folder: str
    resume: str | None = None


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
    """Ask for a picture's details. With `keep`, an outside file's id stays valid."""

    photo: str
    keep: bool = False
    objects: bool = False


class Upload(Request[replies.Details]):
    """Keep the picture in the one binary frame as an example; it does not join the library."""

    frames: list[bytes] = []


class Previews(Request[replies.Images]):
    """Ask for one frame an id, which is empty where the id is unknown."""

    ids: list[str]


class Render(Request[replies.Images]):
    """Ask for a photo upright and in sRGB, at full size or less; offline, for its preview."""

    id: str
    long_side: Positive | None = None


class Window(Struct, frozen=True, forbid_unknown_fields=True):
    """A window is a rectangle of a map's nodes."""

    row: Count
    column: Count
    rows: Positive
    columns: Positive


class MapNodes(Request[replies.MapLevel]):
    """List the nodes of one level of a map."""

    by: str = "colour"
    level: int | None = None
    window: Window | None = None
    scope: Scope = field(default_factory=Scope)
    # Each node lists its photos' ids.
    every_photo: bool = False


class NodePhotos(Request[replies.Matches]):
    """List the photos of one node, the closest first."""

    level: int
    row: Count
    column: Count
    by: str = "colour"
    limit: Positive = DEFAULT_LIMIT
    offset: Count = 0
    scope: Scope = field(default_factory=Scope)


class MapAt(Request[replies.MapPlace]):
    """Find a picture's node; without `level`, at the level whose node best fills `limit`."""

    photo: str
    by: str = "colour"
    level: int | None = None
    limit: Positive = DEFAULT_LIMIT
    scope: Scope = field(default_factory=Scope)


class MapPicture(Request[replies.Images]):
    """Ask for one level of a map as a PNG."""

    by: str = "colour"
    level: int | None = None
    show: Literal["colours", "photos", "u-matrix"] = "colours"
    scope: Scope = field(default_factory=Scope)


class Wall(Request[replies.Wall]):
    """Give a cell to each photo that the text, the references and the scope all admit."""

    text: str = ""
    photos: list[str] | None = None
    by: str = "colour"
    # The wanted number of columns over the number of rows.
    aspect: Annotated[float, Meta(ge=0.01, le=100)] = WALL_ASPECT
    # So many of a text's best matches; with no text, a fair sample of this size.
    limit: Positive | None = None
    min_score: float = 0.0
    scope: Scope = field(default_factory=Scope)


class Tiles(Request[replies.Images]):
    """Ask for one picture of these photos, row by row, each cut to a tile of this size."""

    ids: list[str]
    columns: Positive
    width: Positive
    height: Positive
    format: Literal["jpeg", "png"] = "jpeg"


class Tag(Request[replies.Done]):
    """Give each photo these keywords of the user's own; "/" parts a hierarchy."""

    keywords: dict[str, list[str]]


class Untag(Request[replies.Done]):
    """Take these keywords of the user's own off each photo."""

    keywords: dict[str, list[str]]


class ImportTags(Request[replies.Imported]):
    """Make these the keywords that each photo has from `source`, and leave its others alone."""

    source: Annotated[str, Meta(min_length=1, max_length=200)]
    keywords: dict[str, list[str]]
    add_only: bool = False


class ListKeywords(Request[replies.Keywords]):
    """List the keywords of these photos, or of the whole library."""

    photos: list[str] = []


ALL = tuple(Request.__subclasses__())
