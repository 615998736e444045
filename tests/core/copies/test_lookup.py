import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from huemap_core.features import compute_features
from huemap_core.features.keypoints import KEYPOINT_FEATURES
from huemap_core.features.keypoints.words import STORED
from huemap_core.imaging import open_preview
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.copies import Probe
from huemap_core.retrieval.copies.lookup import (
    InvertedFile,
    build_inverted_file,
    kernels,
    pick_candidates,
)

SKY = ImageOps.colorize(Image.linear_gradient("L"), "navy", "skyblue")
SKY_ROW, FLAT_ROW, EMPTY_ROW = 30, 31, 32


@pytest.fixture(scope="module")
def columns(make):
    pictures = [*map(make.picture, range(30)), SKY, Image.new("RGB", (99, 99), "blue")]
    columns = compute_features([make.sample(each).rgb for each in pictures], KEYPOINT_FEATURES)
    return {name: np.pad(column, [(0, 1), (0, 0)]) for name, column in columns.items()}


def picker(columns, filed=None, barred=()):
    rows = np.arange(len(columns["dct_signature"]))
    inverted = build_inverted_file(columns, np.ones(len(rows), bool)[:filed])
    library = Candidates(columns, ~np.isin(rows, barred), rows.astype(np.uint64))
    uncovered = inverted.uncovered(rows >= 0)
    return lambda probe: pick_candidates(probe, inverted, library, uncovered, 8).tolist()


@pytest.mark.parametrize("filed", [None, 0, 7])
def test_an_edit_picks_only_its_original_whether_filed_or_not(make, columns, filed):
    pick = picker(columns, filed)
    for row, name in enumerate(make.edits):
        preview = make.sample(make.edited(make.picture(row), name)).rgb
        assert pick(Probe.of_preview(preview)) == [row], name
    assert pick(Probe.of_preview(make.sample(SKY.reduce(2), 30).rgb)) == [SKY_ROW]


def test_a_picture_without_copies_picks_only_itself(columns):
    pick = picker(columns)
    assert all(pick(Probe.of_row(columns, row)) == [row] for row in range(FLAT_ROW))
    assert pick(Probe.of_row(columns, FLAT_ROW)) == pick(Probe.of_row(columns, EMPTY_ROW)) == []


@pytest.mark.parametrize("filed", [None, 0])
def test_rows_that_are_not_allowed_are_never_picked(columns, filed):
    assert picker(columns, filed, barred=[3])(Probe.of_row(columns, 3)) == []


def test_stored_rows_find_most_planted_copies(make):
    files, originals = zip(*make.library(range(100)), strict=True)
    previews = [make.sample(Image.fromarray(open_preview(file))).rgb for file in files]
    columns = compute_features(previews, KEYPOINT_FEATURES)
    pick = picker(columns)
    planted = {row: original for row, original in enumerate(originals) if original is not None}
    assert len(planted) == 5
    assert sum(source in pick(Probe.of_row(columns, row)) for row, source in planted.items()) >= 4


def test_a_crowd_of_equal_pictures_all_pick_the_same_few(columns):
    crowd = {name: np.repeat(column[:2], 2500, axis=0) for name, column in columns.items()}
    pick = picker(crowd)
    assert (
        pick(Probe.of_row(crowd, 2600)) == pick(Probe.of_row(crowd, 4999)) == [*range(2500, 2508)]
    )


def test_an_inverted_file_works_memory_mapped(columns, tmp_path):
    everything = np.ones(EMPTY_ROW + 1, bool)
    for name, array in build_inverted_file(columns, everything)._asdict().items():
        np.save(tmp_path / name, array)
    mapped = InvertedFile(*(np.load(tmp_path / f"{n}.npy", "r") for n in InvertedFile._fields))
    library = Candidates(columns, everything, np.zeros(len(everything), np.uint64))
    probe = Probe.of_row(columns, 4)
    assert pick_candidates(probe, mapped, library, mapped.uncovered(everything), 8).tolist() == [4]


@given(st.integers(0, 1000))
def test_lists_and_scans_agree_with_numpy(seed):
    random = np.random.default_rng(seed)
    stored = random.integers(1 << 20, size=(20, 2 * STORED), dtype=np.uint32)
    asked, allowed = stored[0, :30] ^ np.uint32(1), random.random(20) < 0.8
    columns = {"keypoints": stored, "dct_signature": np.zeros((20, 21), np.int8)}
    starts, postings, _ = build_inverted_file(columns, np.ones(20, bool))
    flips = stored[:, :STORED, None] ^ asked
    same_word = (flips >> kernels.TAIL_BITS == 0) & (stored[:, :STORED, None] > 0)
    near = (same_word & (np.bitwise_count(flips) <= kernels.TAIL_FLIPS)).any(axis=1)

    rows, askers = kernels.read_lists(asked, starts, postings, kernels.TAIL_BITS, allowed, 20)
    np.testing.assert_array_equal([askers, rows], np.nonzero(near.T & allowed))
    shared = kernels.count_shared_words(stored, np.arange(20), asked)
    np.testing.assert_array_equal(shared, same_word.any(axis=2).sum(axis=1))
