"""From verified pairs to groups. Each group grows outwards from its best picture."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from huemap_core.retrieval.copies.best_copy import CopyFile, advantage, rank, reason
from huemap_core.retrieval.copies.relation import SAME_SCALE, WHOLE, Relation
from huemap_core.retrieval.copies.shots import Pair, within_shots

CopyKind = Literal["identical", "reduced", "edited"]
Links = Mapping[bytes, Mapping[bytes, Relation]]

# A picture that was never compared with the best joins through a short chain only.
LONGEST_CHAIN = 4
LEAST_OVERLAP = 0.5


class Copy(NamedTuple):
    """A copy is a file of a group, as it relates to the group's best."""

    photo: CopyFile
    kind: CopyKind
    """As far as previews and fingerprints can tell."""
    relation: Relation
    """As a copy of the group's best."""


class CopyGroup(NamedTuple):
    """A group holds the best of several copies, why it is the best, and the others."""

    best: CopyFile
    reason: str
    copies: list[Copy]
    """Better ones first."""


def group_copies(
    photos: Iterable[CopyFile], pairs: Mapping[Pair, Relation], dismissed: Iterable[Pair] = ()
) -> list[CopyGroup]:
    """Groups by their best photo's path. A pair's relation is its second as a copy of its first.

    Pairs that name a picture of no photo are ignored. Two shots never share a group, nor do
    dismissed pictures; a picture dismissed against itself keeps together only its identical files.
    """
    apart: dict[bytes, set[bytes]] = defaultdict(set)
    for first, second in dismissed:
        apart[first].add(second)
        apart[second].add(first)
    files: dict[bytes, list[CopyFile]] = defaultdict(list)
    for photo in sorted(photos, key=rank):
        is_alone = photo.is_flat or photo.picture in apart.get(photo.picture, ())
        files[photo.picture + photo.content if is_alone else photo.picture].append(photo)
    present = {
        (a, b): relation.between(files[a][0].size, files[b][0].size)
        for (a, b), relation in sorted(pairs.items())
        if a in files and b in files
    }
    links: dict[bytes, dict[bytes, Relation]] = defaultdict(dict)
    for (first, second), relation in within_shots(files, present).items():
        links[first][second], links[second][first] = relation, relation.inverted()
    derived = {
        other
        for other, near in links.items()
        if any(advantage(files[one][0], files[other][0], links[one][other]) for one in near)
    }

    groups, taken = [], set[bytes]()
    for leader in sorted(files, key=derived.__contains__):
        if leader not in taken and (leader in links or len(files[leader]) > 1):
            best = files[leader][0]
            copies = [
                _as_copy(photo, best, relation)
                for picture, relation in _gather(leader, best, links, apart, taken)
                for photo in files[picture]
                if photo is not best
            ]
            if copies:
                copies.sort(key=lambda copy: (copy.photo.picture in derived, rank(copy.photo)))
                rival = next((copy for copy in copies if copy.kind != "identical"), copies[0])
                groups.append(CopyGroup(best, reason(best, rival.photo, rival.relation), copies))
    return sorted(groups, key=lambda group: group.best.path)


def _gather(
    leader: bytes,
    best: CopyFile,
    links: Links,
    apart: Mapping[bytes, set[bytes]],
    taken: set[bytes],
) -> Iterator[tuple[bytes, Relation]]:
    """Take the leader and the free pictures that are copies of it, by their shortest chains."""
    members: set[bytes] = set()
    finer_part: Relation | None = None
    offered = {leader}
    queue = [(0, 0.0, leader, Relation.of_equals(best.size))]
    while queue:
        steps, _, picture, relation = heapq.heappop(queue)
        if not members.isdisjoint(apart.get(picture, ())):
            continue
        if relation.scale > SAME_SCALE and relation.shares[0] < WHOLE:
            # Parts with more detail than the whole are a collage's sources, and not each other's.
            finer_part = finer_part or relation
            if not _overlaps(finer_part.inverted().then(relation)):
                continue
        members.add(picture)
        taken.add(picture)
        yield picture, relation
        for other, link in links.get(picture, {}).items() if steps < LONGEST_CHAIN else ():
            if other not in taken and other not in offered:
                chain = relation.then(link)
                if not steps or _overlaps(chain):
                    offered.add(other)
                    heapq.heappush(queue, (steps + 1, -chain.score, other, chain))


def _overlaps(relation: Relation) -> bool:
    return max(relation.shares) >= LEAST_OVERLAP


def _as_copy(photo: CopyFile, best: CopyFile, relation: Relation) -> Copy:
    relation = relation.between(best.size, photo.size)
    has_raw = "raw" in (photo.encoding.format, best.encoding.format)
    return Copy(photo, kind_of_copy(relation, photo.content == best.content, has_raw), relation)


def kind_of_copy(relation: Relation, is_identical: bool, has_raw: bool) -> CopyKind:
    """A picture that was developed from a RAW is an edit of it, however alike they look."""
    if is_identical:
        return "identical"
    return "reduced" if relation.looks_reduced and not has_raw else "edited"
