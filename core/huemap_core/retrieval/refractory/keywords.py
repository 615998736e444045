"""The fifth feature: keywords, each 0 or 1, in groups."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

from huemap_core.arrays import Floats
from huemap_core.retrieval.refractory.distances import NOT_IN_USE

Numbers = NDArray[np.int64]

SIBLING = 0.5  # k_w: the φ of a keyword for which the other side has another of its group


class QueryKeywords(NamedTuple):
    """These are a query's keywords, beside those of the library."""

    sets: "KeywordSets"
    wanted: Numbers
    """The numbers of those of the query's that the library knows."""
    wanted_groups: Numbers
    """The group of each of the query's, known or not. A group that the library lacks is −1."""

    def differences(self, rows: int) -> Floats:
        """(rows,) the mean of φ² over the keywords of either side; NOT_IN_USE if one has none."""
        sets = self.sets
        is_wanted = np.zeros(len(sets.groups), np.bool_)
        is_wanted[self.wanted] = True
        in_group = np.bincount(self.wanted_groups + 1, minlength=len(sets.group_numbers) + 1)[1:]
        found = np.full(rows, NOT_IN_USE, np.float32)
        if count := len(self.wanted_groups):
            _compare(sets.starts, sets.members, sets.groups, is_wanted, in_group, count, found)
        return found


@dataclass(frozen=True)
class KeywordSets:
    """These are every row's keywords. They serve many queries, also once rows are added."""

    starts: Numbers
    """Row r has `members[starts[r]:starts[r + 1]]`. Rows past the end have none."""
    members: Numbers
    groups: Numbers
    """(keywords,) the group of each."""
    numbers: Mapping[str, int]
    group_numbers: Mapping[str, int]

    @classmethod
    def of(cls, rows: ArrayLike, ids: ArrayLike, texts: Mapping[int, str]) -> Self:
        """Row `rows[i]` has the keyword `texts[ids[i]]`, such as "Places/Italy/Rome".

        Pairs may repeat and come in any order. Letter case does not matter.
        """
        numbers: dict[str, int] = {}
        by_id = np.zeros(max(texts, default=0) + 1, np.int64)
        for known, text in texts.items():
            by_id[known] = numbers.setdefault(text.casefold(), len(numbers))
        parents: dict[str, int] = {}
        groups = [parents.setdefault(_group_of(text), len(parents)) for text in numbers]

        count = max(len(numbers), 1)
        pairs = np.sort(np.asarray(rows, np.int64) * count + by_id[np.asarray(ids, np.int64)])
        owners, members = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count)
        starts = np.concatenate([[0], np.bincount(owners).cumsum()])
        return cls(starts, members, np.array(groups, np.int64), numbers, parents)

    def asking(self, texts: Iterable[str]) -> QueryKeywords:
        """For a query with these keywords, which the library need not know."""
        wanted = {text.casefold() for text in texts}
        numbers = [self.numbers[text] for text in wanted if text in self.numbers]
        groups = [self.group_numbers.get(_group_of(text), -1) for text in wanted]
        return QueryKeywords(self, np.array(numbers, np.int64), np.array(groups, np.int64))


def _group_of(keyword: str) -> str:
    """Its parent. One with none heads its own group: flat keywords are not all related."""
    return keyword.rpartition("/")[0] or keyword


@njit(nogil=True, cache=True)
def _compare(
    starts: Numbers, members: Numbers, groups: Numbers, is_wanted: NDArray[np.bool_],
    wanted_in_group: Numbers, wanted: int, found: Floats,
) -> None:  # fmt: skip
    """φ is 0 for a keyword on both sides, k_w for one whose group the other side has, else 1."""
    met_in_row = np.full(len(wanted_in_group), -1)
    for row in range(min(len(found), len(starts) - 1)):
        own = starts[row + 1] - starts[row]
        shared = in_shared_groups = 0
        for at in range(starts[row], starts[row + 1]):
            group = groups[members[at]]
            if wanted_in_group[group]:
                shared += is_wanted[members[at]]
                in_shared_groups += 1 + wanted_in_group[group] * (met_in_row[group] != row)
                met_in_row[group] = row
        if own:
            siblings, strangers = in_shared_groups - 2 * shared, own + wanted - in_shared_groups
            found[row] = (SIBLING**2 * siblings + strangers) / (own + wanted - shared)
