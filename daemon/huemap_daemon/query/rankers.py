"""The table of rankers: the ways in which photos can be like some examples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from huemap_core.features import Vectors
from huemap_core.features.regions import embedding
from huemap_core.retrieval.candidates import Candidates, Ranking
from huemap_core.retrieval.refractory import QueryKeywords, rank_refractory
from huemap_core.retrieval.similar import SIMILARITIES, Similarity, rank_similar
from huemap_core.retrieval.sketch import Sketch, rank_sketch
from huemap_core.subject.ranking import BY_SUBJECT, WITH_LOOK
from huemap_daemon.storage.record_schema import FIRST_STAGE, REGIONS
from huemap_daemon.subject.model import SUBJECT
from huemap_protocol import HuemapError


@dataclass(frozen=True)
class RankerInput:
    """This is all that a ranker is given. It knows nothing of requests or of the catalog."""

    # The candidates have the features of all the ranker's stages.
    candidates: Candidates
    like: Sequence[Vectors]
    unlike: Sequence[Vectors]
    # This function reads the keywords only when called, and gives None if the examples have none.
    keywords: Callable[[], QueryKeywords | None]
    strict: bool
    like_previews: Sequence[bytes]
    unlike_previews: Sequence[bytes]


@dataclass(frozen=True)
class Ranker:
    """A ranker orders the candidates by their likeness to examples."""

    description: str
    # The ranker reads the features of these stages.
    stages: tuple[str, ...]
    # This function returns the best rows up to a limit. Only a strict query leaves any out.
    rank: Callable[[RankerInput, int], Ranking]
    can_be_strict: bool = False
    # The ranker reads this feature of its last stage, which a library in mid-upgrade may lack.
    new_feature: str | None = None


def _nearest(
    similarity: Similarity, description: str, *later: str, new_feature: str | None = None
) -> Ranker:
    def rank(given: RankerInput, limit: int) -> Ranking:
        return rank_similar(given.candidates, similarity, given.like, given.unlike, limit)

    return Ranker(description, (FIRST_STAGE, *later), rank, new_feature=new_feature)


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
    "look": _nearest(SIMILARITIES["look"], "The same kind of scene, in colour, layout and texture"),
    "colour": _nearest(SIMILARITIES["colour"], "The same colours, in any arrangement"),
    "sketch": Ranker(
        "The same colours in the same places; transparent parts can be anything",
        (FIRST_STAGE,),
        _by_sketch,
        new_feature="colour_grid",
    ),
    "layout": _refractory("layout", "The same composition, whatever the things' colours"),
    "scenery": _refractory("scenery", "The same landscape, whatever stands in it"),
    "objects": _refractory("objects", "The same man-made things, in a similar place"),
    "subject": _nearest(BY_SUBJECT, "The same subject, however it looks", SUBJECT),
}

# A query that names no ranker blends these. A picture goes to the first whose features it has.
DEFAULT_RANKERS = (
    _nearest(WITH_LOOK, "The same look and subject", SUBJECT),
    _nearest(
        SIMILARITIES["embedding"], "The same look and things", REGIONS, new_feature=embedding.WHOLE
    ),
    RANKERS["look"],
)
