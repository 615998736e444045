"""Telling shots apart by what their files say, which counts for more than their pixels do."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from huemap_core.imaging.metadata import Shot
from huemap_core.retrieval.copies.best_copy import CopyFile
from huemap_core.retrieval.copies.relation import Relation
from huemap_core.retrieval.copies.series import NEIGHBOURS, could_be_frames, series_of

Pair = tuple[bytes, bytes]
"""Two pictures' hashes."""


def are_other_shots(ours: Sequence[Shot], theirs: Sequence[Shot]) -> bool:
    """Return whether two pictures are different shots, given what each file of them says.

    The files of one picture have equal pixels, so they are one shot even if their dates differ.
    """
    return bool(ours and theirs) and not any(_agree(a, b) for a in ours for b in theirs)


def _agree(one: Shot, other: Shot) -> bool:
    return all(other.get(name, value) == value for name, value in one.items())


def within_shots(
    files: Mapping[bytes, Sequence[CopyFile]], pairs: Mapping[Pair, Relation]
) -> dict[Pair, Relation]:
    """Return the pairs that join no two shots, not even through a picture that names none.

    As in Kruskal's method the closest pairs join first, so a copy goes with the frame it came from.
    """
    frames = _numbered_frames(files, pairs)
    pairs = {pair: link for pair, link in pairs.items() if not link.are_frames}
    members = {picture: [picture] for pair in pairs for picture in pair}
    shots: dict[bytes, list[Shot]] = {}
    for picture in members:
        named = [file.provenance.shot for file in files[picture] if file.provenance.shot]
        shots[picture] = _distinct([shot | frames.get(picture, {}) for shot in named or [{}]])
    for pair in sorted(pairs, key=lambda pair: (-pairs[pair].score, pair)):
        small, large = sorted((members[picture] for picture in pair), key=len)
        ours, theirs = shots[small[0]], shots[large[0]]
        if small is not large and not are_other_shots(ours, theirs):
            shots[large[0]] = _merged(ours, theirs)
            large += small
            members.update(dict.fromkeys(small, large))
    return {(a, b): link for (a, b), link in pairs.items() if members[a] is members[b]}


def _merged(ours: list[Shot], theirs: list[Shot]) -> list[Shot]:
    """Marks that agree add up, so that an edit which lost some cannot admit a second frame."""
    both = [a | b for a in ours for b in theirs if _agree(a, b)]
    rest = [each for each in (*ours, *theirs) if not any(_agree(each, shot) for shot in both)]
    return _distinct(both + rest)


def _distinct(shots: list[Shot]) -> list[Shot]:
    return list({frozenset(shot.items()): shot for shot in shots}.values())


def _numbered_frames(
    files: Mapping[bytes, Sequence[CopyFile]], pairs: Mapping[Pair, Relation]
) -> dict[bytes, Shot]:
    """Give a mark to each frame of a series. Two frames suffice if a camera wrote both."""
    neighbours: dict[tuple[bytes, str], set[bytes]] = defaultdict(set)
    names = {picture: series_of(files[picture]) for picture in set().union(*pairs)}
    proved = set[bytes]()
    for (first, second), link in pairs.items():
        common = names[first] & names[second]
        if common and (link.are_frames or could_be_frames(link)):
            proved.update([first, second] * link.are_frames)
            for series in common:
                neighbours[first, series].add(second)
                neighbours[second, series].add(first)
    marks: dict[bytes, Shot] = defaultdict(dict)
    for (picture, series), others in neighbours.items():
        is_cameras = all(files[each][0].is_cameras_own for each in (picture, *others))
        if picture in proved or len(others) >= NEIGHBOURS or is_cameras:
            for frame in (picture, *others):
                marks[frame][series] = frame.hex()
    return marks
