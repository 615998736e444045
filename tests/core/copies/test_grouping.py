from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from huemap_core.imaging.metadata import Provenance
from huemap_core.retrieval.copies import CopyFile, EncodingInfo, Relation, group_copies

JPEG, CAMERA = EncodingInfo("jpeg", 85, False), EncodingInfo("jpeg", 85, True)


def photo(name, side=1000, encoding=JPEG, **others):
    name = name.encode()
    return CopyFile(name, name, name, (side, side), encoding)._replace(**others)


def link(first, second, *changes, left=0.0, part=1.0, score=0.99):
    """The second shows a square of the first, `part` of its side wide, from `left` on."""
    warp = np.array([[1 / part, 0, -left / part], [0, 1 / part, 0], [0, 0, 1]])
    relation = Relation.of(warp, (first.size, second.size), score, *changes)
    return {(first.picture, second.picture): relation}


def names(groups):
    paths = ([g.best.path, *(copy.photo.path for copy in g.copies)] for g in groups)
    return [b"".join(each).decode() for each in paths]


def test_kinds_and_the_reason():
    best, small, grey = photo("a", encoding=CAMERA), photo("c", 500), photo("d", 2000)
    photos = [grey, small, best._replace(path=b"b"), best, photo("z")]
    (group,) = groups = group_copies(photos, link(small, best) | link(best, grey, "grey"))
    assert names(groups) == ["abcd"]
    assert [copy.kind for copy in group.copies] == ["identical", "reduced", "edited"]
    assert [copy.relation.words for copy in group.copies[1:]] == ["smaller", "grey, larger"]
    assert group.reason == "the camera's own file"


def test_what_makes_a_copy_the_best():
    plain = photo("a")
    for better, how, why in [
        (photo("b", 1200), {}, "most pixels"),
        (photo("b", encoding=EncodingInfo("jpeg", 95, False)), {}, "least compressed"),
        (photo("b", encoding=EncodingInfo("heif", 50, False)), {}, "the HEIC, and not its export"),
        (photo("b", 900), {"part": 0.8}, "uncropped"),
    ]:
        (group,) = group_copies([plain, better], link(better, plain, **how))
        assert (group.best, group.reason) == (better, why)
    framed = photo("b", 1250)
    (group,) = group_copies([plain, framed], link(framed, plain, "unframed", part=0.8))
    assert (group.best, group.reason) == (plain, "no frame")


def test_a_raw_file_and_its_jpeg_are_never_reductions():
    raw, developed = photo("a", encoding=EncodingInfo("raw", 101, True)), photo("b")
    assert group_copies([raw, developed], link(raw, developed))[0].copies[0].kind == "edited"


def test_a_collage_does_not_join_its_sources():
    for side in (500, 1500):
        collage, left, right = photo("c", side), photo("l"), photo("r")
        pairs = link(collage, left, part=0.5) | link(collage, right, left=0.5, part=0.5)
        (group,) = names(group_copies([collage, left, right], pairs))
        assert sorted(group) == ["c", "l"]


def test_a_long_chain_is_cut():
    frames = [photo(name) for name in "abcdefghij"]
    pairs = {k: v for a, b in pairwise(frames) for k, v in link(a, b).items()}
    assert names(group_copies(frames, pairs)) == ["abcde", "fghij"]


def test_a_crowd_linked_through_a_few_is_one_group():
    crowd = [photo(f"{number:04}/a") for number in range(5000)]
    pairs = {k: v for one in crowd[:-1] for k, v in link(crowd[-1], one).items()}
    assert [len(group.copies) for group in group_copies(crowd, pairs)] == [4999]


def test_flat_pictures_group_only_when_their_files_are_identical():
    black = photo("a", is_flat=True)
    photos = [black, black._replace(path=b"b"), black._replace(path=b"c", content=b"c")]
    assert names(group_copies(photos, {})) == ["ab"]


def test_a_file_that_names_no_frame_joins_only_its_closest():
    def shot(name, **marks):
        return photo(name, provenance=Provenance({"second": "1", **marks}))

    first, second, edit, bare = shot("a", frame="1"), shot("b", frame="2"), shot("e"), photo("x")
    pairs = link(first, second) | link(edit, first, score=0.9) | link(edit, second)
    pairs |= link(bare, first, score=0.98) | link(bare, edit, score=0.95)
    assert names(group_copies([first, second, edit, bare], pairs)) == ["ax", "be"]


PAIRS = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=12)


@given(PAIRS, PAIRS, st.randoms())
def test_groups_are_disjoint_obey_dismissals_and_ignore_order(linked, dismissed, random):
    photos = [photo(str(number), 1000 + 100 * (number % 3)) for number in range(8)]
    pairs = [item for a, b in linked if a != b for item in link(photos[a], photos[b]).items()]
    dismissed = [(photos[a].picture, photos[b].picture) for a, b in dismissed if a != b]
    groups = group_copies(photos, dict(pairs), dismissed)
    everyone = "".join(names(groups))
    assert len(everyone) == len(set(everyone))
    assert not any(a in g.encode() and b in g.encode() for g in names(groups) for a, b in dismissed)
    random.shuffle(photos)
    random.shuffle(pairs)
    assert group_copies(photos, dict(pairs), dismissed[::-1]) == groups
