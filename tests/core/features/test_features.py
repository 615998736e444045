import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from huemap_core.features import FEATURES, compute_features, look, palette
from huemap_core.features.lab import lab_of
from huemap_core.features.patches import CHANNELS, PATCH_X, PATCH_Y, describe_patches


def noise(seed, height=96, width=128, channels=3):
    return np.random.default_rng(seed).integers(0, 256, (height, width, channels), np.uint8)


def features_of(preview):
    return {name: column[0] for name, column in compute_features([preview]).items()}


@settings(max_examples=40)
@given(st.sampled_from([1, 2, 3, 120, 256]), st.sampled_from([1, 7, 160, 1024]), st.integers(3, 4))
def test_any_shape_gives_vectors_of_the_stated_width_and_length(height, width, channels):
    with np.errstate(all="raise", under="ignore"):
        vectors = features_of(noise(0, height, width, channels))
    for feature in FEATURES:
        assert vectors[feature.name].shape == (feature.width,)
        assert vectors[feature.name].dtype == feature.dtype
    assert np.linalg.norm(vectors["look"].astype(float)) == pytest.approx(look.LENGTH, abs=2)
    assert palette.unpack(vectors["palette"])[1].sum() == pytest.approx(1, abs=0.02)


def test_a_row_is_the_same_in_any_batch():
    previews = [noise(seed, 40 + seed, 90 - seed, 3 + seed % 2) for seed in range(32)]
    together = compute_features(previews)
    for row, preview in enumerate(previews):
        for name, vector in features_of(preview).items():
            assert np.array_equal(together[name][row], vector)


def test_only_the_features_asked_for_are_computed():
    assert list(compute_features([noise(0)], FEATURES[:1])) == [FEATURES[0].name]


@pytest.mark.parametrize("channels", [3, 4])
def test_the_histogram_is_the_root_of_each_bins_share(channels):
    preview = noise(1, channels=channels) // np.array([1, 2, 1, 1], np.uint8)[:channels]
    red, green, blue = (preview[..., :3].reshape(-1, 3) // 64).T
    weights = preview[..., 3].ravel() if channels == 4 else None
    counts = np.bincount(16 * red + 4 * green + blue, weights, 64)
    expected = np.rint(255 * np.sqrt(counts / counts.sum()))
    assert np.array_equal(features_of(preview)["histogram"], expected)


def test_pooled_moments_are_the_eighth_root_of_the_second_moments():
    rgb = noise(2).cumsum(1, np.uint8)
    patches = np.vstack([describe_patches(rgb), np.ones(len(PATCH_X))])
    weights = np.exp(-(PATCH_X**2 + PATCH_Y**2) / (2 * look.CENTRE_SIGMA**2))
    moments = patches * weights / weights.sum() @ patches.T
    root = np.zeros_like(moments)
    root[np.triu_indices(CHANNELS + 1)] = look.pooled_moments(rgb)
    root += np.triu(root, 1).T
    floor = look.MOMENT_FLOOR * np.eye(CHANNELS + 1)
    assert np.linalg.matrix_power(root, 8) == pytest.approx(moments + floor, abs=1e-3)


@pytest.mark.parametrize("alpha", [0, 255])
def test_even_opacity_changes_nothing(alpha):
    rgb = noise(3)
    with_alpha = features_of(np.dstack([rgb, np.full(rgb.shape[:2], alpha, np.uint8)]))
    for name, vector in features_of(rgb).items():
        assert np.array_equal(with_alpha[name], vector)


@pytest.mark.parametrize("name", ["histogram", "colour_shares", "palette"])
def test_hidden_pixels_add_no_colour(name):
    cut_out = noise(4, channels=4)
    cut_out[..., 3] = 0
    cut_out[10:14, 20:23] = (200, 30, 30, 255)
    flat = np.full((8, 8, 3), (200, 30, 30), np.uint8)
    assert np.array_equal(features_of(cut_out)[name], features_of(flat)[name])


def test_a_small_accent_keeps_its_swatch_in_a_busy_picture():
    busy = noise(5, 100, 100) // 3 + 60
    busy[:10, :10] = (255, 0, 0)
    lab, areas = palette.unpack(features_of(busy)["palette"])
    is_accent = np.linalg.norm(lab - lab_of([255, 0, 0]), axis=1) < 2
    assert areas[is_accent].sum() == pytest.approx(0.01, abs=0.003)


def test_workers_need_no_heavy_library():
    program = (
        "import sys, numpy, huemap_core.features as features;"
        "features.compute_features([numpy.zeros((1, 1, 3), 'uint8')]);"
        "print(*{'numba', 'scipy', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""
