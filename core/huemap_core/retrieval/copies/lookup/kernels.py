"""The loops over codes. A row of `stored` is a picture's codes and then its poses."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.arrays import Rows
from huemap_core.features.keypoints.words import SIZE_STEPS, STORED, WORD_BITS
from huemap_core.retrieval.instructions import count_ones

Codes = NDArray[np.uint32]

TAIL_BITS = 32 - WORD_BITS
TAIL_FLIPS = 2  # how far two codes of one word may differ, for a vote
CODE_FLIPS = 6  # and any two codes, for a pair whose geometry is then checked
ANGLE_SLACK = 14  # 256ths of a turn
SIZE_SLACK = 5  # in SIZE_STEPS
PLACE_SLACK, PLACE_SLACK_A_UNIT = 2.0, 0.12
GREATEST_ZOOM = 3.3
APART = 5  # keypoints nearer than this describe the same thing

kernel = njit(nogil=True, cache=True)


@kernel
def count_words(codes: Codes, counts: Codes) -> None:
    """Add the words of (rows, n) codes to `counts`. Code 0 is no code."""
    for row in range(len(codes)):
        for code in codes[row]:
            if code:
                counts[code >> TAIL_BITS] += 1


@kernel
def file_words(codes: Codes, first_row: int, spare: int, ends: Codes, postings: Codes) -> None:
    """Append to each word's list: the row, over as many bits of the code's tail as are `spare`."""
    for row in range(len(codes)):
        for code in codes[row]:
            if code:
                word = code >> TAIL_BITS
                postings[ends[word]] = first_row + row << spare | code & (1 << spare) - 1
                ends[word] += 1


@kernel
def read_lists(
    codes: Codes, starts: Codes, postings: Codes, spare: int, allowed: NDArray[np.bool_], most: int
) -> tuple[Rows, Rows]:
    """The allowed rows that hold a code like one of these, and for each, which code.

    At `most` so many are taken for one code, so that neither a common word nor a crowd of
    near-identical pictures makes a look-up slow.
    """
    rows, askers = np.empty(len(codes) * most, np.int64), np.empty(len(codes) * most, np.int64)
    found = 0
    for asker, code in enumerate(codes):
        word, first = code >> TAIL_BITS, found
        for posting in postings[starts[word] : starts[word + 1]]:
            if count_ones((posting ^ code) & (1 << spare) - 1) <= TAIL_FLIPS:
                row = posting >> spare
                if allowed[row] and (found == first or rows[found - 1] != row):
                    rows[found], askers[found] = row, asker
                    found += 1
                    if found == first + most:
                        break
    return rows[:found], askers[:found]


@kernel
def count_shared_words(stored: Codes, rows: Rows, codes: Codes) -> Rows:
    """For rows that are in no list: how many of their words are among those of `codes`."""
    wanted = np.zeros(1 << WORD_BITS - 3, np.uint8)
    for code in codes:
        wanted[code >> TAIL_BITS + 3] |= 1 << (code >> TAIL_BITS & 7)
    counts = np.zeros(len(rows), np.int64)
    for at, row in enumerate(rows):
        for code in stored[row, :STORED]:
            if code:
                counts[at] += wanted[code >> TAIL_BITS + 3] >> (code >> TAIL_BITS & 7) & 1
    return counts


@kernel
def count_support(stored: Codes, rows: Rows, codes: Codes, poses: Codes) -> Rows:
    """For each row: the most pairs of like keypoints that agree on one turn, zoom and shift."""
    support = np.zeros(len(rows), np.int64)
    ours, theirs = np.empty(STORED, np.int64), np.empty(STORED, np.int64)
    for at, row in enumerate(rows):
        pairs = 0
        for slot in range(STORED):
            code = stored[row, slot]
            if not code:
                break
            nearest = 1 << 30
            for index in range(len(codes)):
                nearest = min(nearest, count_ones(code ^ codes[index]) << 16 | index)
            if nearest >> 16 <= CODE_FLIPS:
                ours[pairs], theirs[pairs] = poses[nearest & 0xFFFF], stored[row, STORED + slot]
                pairs += 1
        support[at] = _largest_agreement(ours[:pairs], theirs[:pairs])
    return support


@kernel
def _largest_agreement(ours: Rows, theirs: Rows) -> int:
    """Each pair of poses implies a similarity z' = factor · z + shift. Try each on the others."""
    mirrored = (ours ^ theirs) >> 24 & 1
    sign = 1 - 2 * mirrored
    source = (ours & 255) + 1j * sign * (ours >> 8 & 255)
    target = (theirs & 255) + 1j * (theirs >> 8 & 255)
    turn = (theirs >> 16 & 255) - sign * (ours >> 16 & 255)
    growth = (theirs >> 25) - (ours >> 25)
    best = 0
    for one in range(len(ours)):
        zoom = 2.0 ** (growth[one] / SIZE_STEPS)
        if best > len(ours) // 2 or not 1 / GREATEST_ZOOM < zoom < GREATEST_ZOOM:
            continue
        factor = zoom * np.exp(1j * np.pi / 128 * turn[one])
        agreeing = 1
        for other in range(len(ours)):
            if (
                mirrored[other] == mirrored[one]
                and (turn[other] - turn[one] + ANGLE_SLACK) & 255 <= 2 * ANGLE_SLACK
                and abs(growth[other] - growth[one]) <= SIZE_SLACK
            ):
                step = target[other] - target[one]
                miss = abs(step - factor * (source[other] - source[one]))
                if abs(step) >= APART and miss <= PLACE_SLACK + PLACE_SLACK_A_UNIT * abs(step):
                    agreeing += 1
        best = max(best, agreeing)
    return best
