"""From a probe to the rows worth verifying: votes by word, then agreement of the stored poses."""

import numpy as np

from huemap_core.arrays import Rows
from huemap_core.retrieval.candidates import Candidates, best_of
from huemap_core.retrieval.copies.lookup import dct_signatures, kernels
from huemap_core.retrieval.copies.lookup.inverted import InvertedFile
from huemap_core.retrieval.copies.lookup.kernels import Codes
from huemap_core.retrieval.copies.probe import Probe

ROWS_A_CODE = 64
SHORTLIST = 48  # rows for each try of a keypoint, beyond those asked for
COMMONNESS_PENALTY = 0.5
LEAST_SUPPORT = 6


def pick_candidates(
    probe: Probe, inverted: InvertedFile, library: Candidates, uncovered: Rows, limit: int
) -> Rows:
    """Up to `limit` allowed rows, likeliest first; the probe's own row too, if it is allowed.

    `uncovered` lists the rows that have keypoints but are not filed. They are scanned.
    """
    stored = library.columns["keypoints"]
    uncovered = uncovered[library.allowed[uncovered]]
    length = limit + SHORTLIST * probe.codes.shape[1]
    shared = kernels.count_shared_words(stored, uncovered, probe.codes.ravel())
    twins = _alike_in_signature(probe, inverted, library, uncovered)
    shortlists = [
        best_of(
            *_votes(probe.codes.ravel(), inverted, library, limit), library.hash_prefix, length
        ),
        best_of(uncovered[shared > 0], shared[shared > 0], library.hash_prefix, length),
        twins := best_of(twins, np.zeros(len(twins)), library.hash_prefix, length),
    ]
    rows = np.unique(np.concatenate(shortlists))
    support = kernels.count_support(stored, rows, probe.codes[:, 0].copy(), probe.poses)
    support += LEAST_SUPPORT * np.isin(rows, twins)
    enough = support >= LEAST_SUPPORT
    return best_of(rows[enough], support[enough], library.hash_prefix, limit)


def _holders(
    codes: Codes, inverted: InvertedFile, library: Candidates, most: int
) -> tuple[Rows, Rows]:
    starts, postings = inverted.starts, inverted.postings
    return kernels.read_lists(codes, starts, postings, inverted.spare_bits, library.allowed, most)


def _votes(
    codes: Codes, inverted: InvertedFile, library: Candidates, limit: int
) -> tuple[Rows, np.ndarray]:
    """Rows and their votes. A code that many rows hold says less about each."""
    holders, askers = _holders(codes, inverted, library, max(ROWS_A_CODE, limit))
    rows, places = np.unique(holders, return_inverse=True)
    return rows, np.bincount(places, np.bincount(askers)[askers] ** -COMMONNESS_PENALTY)


def _alike_in_signature(
    probe: Probe, inverted: InvertedFile, library: Candidates, uncovered: Rows
) -> Rows:
    if not probe.dct_signature.any():
        return uncovered[:0]
    filed, _ = _holders(
        dct_signatures.codes_near(probe.dct_signature), inverted, library, 4 * ROWS_A_CODE
    )
    rows = np.concatenate([filed, uncovered])
    return rows[
        dct_signatures.are_near(library.columns["dct_signature"][rows], probe.dct_signature)
    ]
