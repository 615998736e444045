"""The inverted file: for each visual word, the rows that hold it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import Columns
from huemap_core.features.keypoints.words import STORED, WORD_BITS
from huemap_core.retrieval.copies.lookup import dct_signatures, kernels
from huemap_core.retrieval.copies.lookup.kernels import TAIL_BITS, Codes

CHUNK_ROWS = 8192


class InvertedFile(NamedTuple):
    """This lists the rows of each visual word, in arrays that can be saved and mapped."""

    starts: Codes
    """(words + 1,): where each word's list begins in `postings`."""
    postings: Codes
    """A row in the high bits, and in those left over the end of its keypoint's code."""
    covered: NDArray[np.bool_]
    """Which rows are filed, of those that there were."""

    @property
    def rows(self) -> int:
        return len(self.covered)

    @property
    def spare_bits(self) -> int:
        return _spare_bits(self.rows)

    def uncovered(self, rows: NDArray[np.bool_]) -> NDArray[np.int64]:
        """The numbers of the rows of this mask that are not filed."""
        left = rows.copy()
        left[: len(self.covered)] &= ~self.covered[: len(left)]
        return np.flatnonzero(left)


def build_inverted_file(columns: Columns, rows: NDArray[np.bool_]) -> InvertedFile:
    """File the rows of this mask, which have their keypoints. A counting sort, in two passes."""
    starts = np.zeros((1 << WORD_BITS) + 1, np.uint32)
    for _, codes in _chunks(columns, rows):
        kernels.count_words(codes, starts[1:])
    np.cumsum(starts, out=starts)
    ends, postings = starts.copy(), np.empty(starts[-1], np.uint32)
    for first, codes in _chunks(columns, rows):
        kernels.file_words(codes, first, _spare_bits(len(rows)), ends, postings)
    return InvertedFile(starts, postings, rows.copy())


def _spare_bits(rows: int) -> int:
    return min(TAIL_BITS, 32 - rows.bit_length())


def _chunks(columns: Columns, rows: NDArray[np.bool_]) -> Iterator[tuple[int, Codes]]:
    """A first row, and the codes from there on: a row's keypoints' and its DCT signature's."""
    for first in range(0, len(rows), CHUNK_ROWS):
        part = slice(first, min(first + CHUNK_ROWS, len(rows)))
        codes = [
            columns["keypoints"][part, :STORED],
            dct_signatures.codes_of(columns["dct_signature"][part]),
        ]
        yield first, np.column_stack(codes) * rows[part, None]
