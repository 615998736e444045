"""The table of rankers: the ways in which photos can be like some examples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from huemap_core.arrays import Mask
from huemap_core.features import Vectors
from huemap_core.retrieval.candidates import Candidates, Ranking
from huemap_core.retrieval.refractory import QueryKeywords, rank_refractory
from huemap_core.retrieval.similar import rank_similar
from huemap_core.retrieval.sketch import Sketch, rank_sketch
from huemap_core.subject.ranking import rank_blended, rank_subject
from huemap_daemon.storage.record_schema import FIRST_STAGE, REGIONS
from huemap_daemon.subject.model import SUBJECT
from huemap_protocol import HuemapError


@dataclass(frozen=True)
class RankerInput:
    """This is all that a ranker is given. It knows nothing of requests or of the catalog."""

    # They have the features of the ranker's first stage, and the columns of all its stages.
    candidates: Candidates
    # These rows also have the features of its last stage, which may still be under way.
    finished: Mask
    like: Sequence[Vectors]
    unlike: Sequence[Vectors]
    # It reads the keywords only when it is called, and gives None if the examples have none.
    keywords: Callable[[], QueryKeywords | None]
    strict: bool
    like_previews: Sequence[bytes]
    unlike_previews: Sequence[bytes]


@dataclass(frozen=True)
class Ranker:
    """A ranker orders the candidates by their likeness to examples."""

    description: str
    # It reads the features of these stages.
    stages: tuple[str, ...]
    # It gives up to so many of the best, and leaves none out unless it is strict.
    rank: Callable[[RankerInput, int], Ranking]
    can_be_strict: bool = False
    # It reads this feature, which a library that is being upgraded may lack.
    new_feature: str | None = None


def _nearest(by: str, description: str) -> Ranker:
    def rank(given: RankerInput, limit: int) -> Ranking:
        return rank_similar(given.candidates, by, given.like, given.unlike, limit)

    return Ranker(description, (FIRST_STAGE,), rank)


def _refractory(by: str, description: str) -> Ranker:
    def rank(given: RankerInput, limit: int) -> Ranking:
        examples = given.like, given.unlike, given.keywords()
        return rank_refractory(given.candidates, by, *examples, limit, given.strict)

    return Ranker(description, (REGIONS,), rank, can_be_strict=True)


def with_paint(sketch: Sketch) -> Sketch:
    if not sketch.cover.any():
        raise HuemapError("bad-request", "the sketch has no paint: all of it is transparent")
    return sketch


def _by_sketch(given: RankerInput, limit: int) -> Ranking:
    like, unlike = (
        [with_paint(Sketch.from_preview(preview)) for preview in previews]
        for previews in (given.like_previews, given.unlike_previews)
    )
    return rank_sketch(given.candidates, like, unlike, limit)


RANKERS: Mapping[str, Ranker] = {
    "look": _nearest("look", "The same kind of scene, in colour, layout and texture"),
    "colour": _nearest("colour", "The same colours, in any arrangement"),
    "sketch": Ranker(
        "The same colours in the same places; transparent parts can be anything",
        (FIRST_STAGE,),
        _by_sketch,
        new_feature="colour_grid",
    ),
    "layout": _refractory("layout", "The same composition, whatever the things' colours"),
    "scenery": _refractory("scenery", "The same landscape, whatever stands in it"),
    "objects": _refractory("objects", "The same man-made things, in a similar place"),
    "subject": Ranker(
        "The same subject, however it looks",
        (SUBJECT,),
        lambda given, limit: rank_subject(given.candidates, given.like, given.unlike, limit),
    ),
}

# A query that names no ranker gets the first of these that is available.
DEFAULT_RANKERS = (
    Ranker(
        "The same look and subject",
        (FIRST_STAGE, SUBJECT),
        lambda g, limit: rank_blended(g.candidates, g.finished, g.like, g.unlike, limit),
    ),
    RANKERS["look"],
)
