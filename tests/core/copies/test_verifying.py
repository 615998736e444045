import subprocess
import sys
from functools import partial

import msgspec
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from huemap_core.retrieval.copies import Relation, verify
from huemap_core.retrieval.copies.differences import have_other_print
from huemap_core.retrieval.copies.overlay import Overlay

WORDS = {
    "half size, quality 20": "smaller",
    "blur": "blurred",
    "hue shift": "recoloured",
    "grey": "grey",
    "mirror": "mirrored",
    "quarter turn": "turned by 90°",
    "crop to 50%": "cropped to 50%",
    "crop to 25%": "cropped to 25%",
    "logo": "partly changed",
    "frame": "framed",
}


@pytest.fixture(params=["new keypoints", "stored keypoints"])
def relate(make, request):
    sample = partial(make.sample, indexed=request.param == "stored keypoints")
    return lambda first, second: verify(sample(first), [sample(second)])[0]


def test_indexed_pictures_are_aligned_by_their_stored_keypoints(make):
    original = make.picture(2)
    pair = [
        make.sample(each, indexed=True) for each in (original, original.crop((96, 72, 432, 288)))
    ]
    outline = np.array(verify(pair[0], pair[1:])[0].outlines[0])
    np.testing.assert_allclose(
        [outline.min(0), outline.max(0)], [[0.2, 0.2], [0.9, 0.8]], atol=0.001
    )
    assert not any("keypoints" in vars(each) for each in pair)


@pytest.mark.parametrize("seed", range(4))
def test_a_refined_warp_is_far_nearer_to_the_truth(make, seed):
    sample, random = make.sample(make.picture(seed)), np.random.default_rng(seed)
    zoom, turn, right, below = random.normal(0, 0.002, 4)
    turn_in_pixels = np.array(
        [[1 + zoom, -turn * 3 / 4, right], [turn * 4 / 3, 1 + zoom, below], [0, 0, 1]]
    )
    refined = Overlay(sample, sample, turn_in_pixels).refined_warp()
    assert np.abs(refined - np.eye(3)).max() < np.abs(turn_in_pixels - np.eye(3)).max() / 4


def test_every_edit_is_a_copy_both_ways_and_is_named(make, relate):
    original = make.picture(0)
    for name in make.edits:
        copy = make.edited(original, name)
        relation, back = relate(original, copy), relate(copy, original)
        assert relation.words == WORDS.get(name, relation.words)
        assert relation.looks_reduced == (name == "half size, quality 20")
        np.testing.assert_allclose(back.warp, relation.inverted().warp, atol=0.02)
        assert relate(make.picture(1), copy) is None


def test_a_relation_outlines_the_shared_area_and_survives_json(make, relate):
    original = make.picture(2)
    relation = relate(original, ImageOps.mirror(original.crop((96, 72, 432, 288)).reduce(2)))
    assert relation.words == "cropped to 42%, mirrored, smaller"
    ours, theirs = map(np.array, relation.outlines)
    np.testing.assert_allclose([ours.min(0), ours.max(0)], [[0.2, 0.2], [0.9, 0.8]], atol=0.01)
    np.testing.assert_allclose([theirs.min(0), theirs.max(0)], [[0, 0], [1, 1]], atol=0.01)
    assert msgspec.json.decode(msgspec.json.encode(relation), type=Relation) == relation


def test_shares_and_inverses_agree_with_numpy():
    random = np.random.default_rng(0)
    points = np.vstack([random.random((2, 100_000)), np.ones(100_000)])

    def share_inside(warp):
        return np.mean((np.abs((warp @ points)[:2] - 0.5) <= 0.5).all(axis=0))

    for _ in range(30):
        warp = np.eye(3) + np.vstack([random.normal(0, 0.3, (2, 3)), np.zeros(3)])
        relation, back = Relation.of(warp, ((9, 9), (9, 9)), 1), np.linalg.inv(warp)
        assert relation.shares == pytest.approx((share_inside(warp), share_inside(back)), abs=0.01)
        np.testing.assert_allclose(relation.inverted().warp, back, atol=0.001)


@pytest.mark.parametrize("shared", ["logo", "frame"])
def test_a_shared_logo_or_frame_makes_no_copy(make, relate, shared):
    skies = [Image.linear_gradient("L").convert("RGB"), Image.radial_gradient("L").convert("RGB")]
    for pair in ([make.picture(3), make.picture(4)], skies):
        assert relate(*(make.edited(image, shared) for image in pair)) is None


def test_shots_that_only_overlap_or_differ_in_perspective_are_no_copies(make, relate):
    scene = make.picture(5)
    assert relate(scene.crop((0, 0, 320, 360)), scene.crop((160, 0, 480, 360))) is None
    oblique = scene.transform(scene.size, Image.Transform.QUAD, (0, 0, 0, 360, 480, 330, 480, 30))
    assert relate(scene, oblique) is None


def test_a_zoomed_tilted_and_differently_exposed_shot_is_no_copy(make, relate):
    scene = make.picture(5, (1280, 960))
    wide = scene.resize((320, 240), Image.Resampling.LANCZOS)
    close = scene.crop((300, 200, 940, 680))
    assert relate(scene, close.point(lambda level: level * 0.8)).words == "cropped to 25%, darker"
    assert relate(wide, close).words == "cropped to 25%, larger"
    grain = np.random.default_rng(0).normal(0, 12, (480, 640, 1))
    tilted = scene.rotate(1, Image.Resampling.BICUBIC).crop((300, 200, 940, 680))
    shot = Image.fromarray((np.asarray(tilted) * 0.8 + grain).clip(0, 255).astype(np.uint8))
    assert relate(wide, shot) is None


def test_pages_that_share_only_a_layout_hold_other_print():
    def page(seed):
        random, image = np.random.default_rng(seed), Image.new("RGB", (1280, 720), "white")
        text = "\n".join(f"Item {random.bytes(8).hex()}" for _ in range(20))
        ImageDraw.Draw(image).text((40, 40), text, "black", font_size=13, spacing=13)
        return image

    def differs(other):
        same_framing = Relation.of_equals((1280, 720)).between((1280, 720), other.size)
        return have_other_print(np.asarray(page(0)), np.asarray(other), same_framing)

    for way in (Image.Resampling.NEAREST, Image.Resampling.BILINEAR, Image.Resampling.LANCZOS):
        assert [differs(page(seed).resize((896, 504), way)) for seed in (0, 1)] == [False, True]


def test_a_smooth_picture_has_its_reduced_copy(make):
    sky = ImageOps.colorize(Image.linear_gradient("L").resize((800, 600)), "navy", "skyblue")
    small, dusk = make.sample(sky.reduce(2), 40), make.sample(ImageOps.flip(sky))
    reduced, other = verify(make.sample(sky), [small, dusk])
    assert reduced.looks_reduced
    assert other is None


@pytest.mark.parametrize("noise", [0, 2, 6, 20])
def test_blank_frames_are_no_copies(relate, noise):
    frames = np.random.default_rng(0).normal(20, noise, (2, 192, 256, 3)).clip(0, 255)
    assert relate(*map(Image.fromarray, frames.astype(np.uint8))) is None


@pytest.mark.parametrize("size", [(1, 1), (5000, 3), (3, 700), (4000, 250)])
def test_odd_shapes_are_compared_without_failing(make, relate, size):
    assert relate(make.picture(6).resize(size), make.picture(7)) is None


def test_a_panorama_has_its_crop(make, relate):
    panorama = make.picture(8, (1500, 1500)).crop((0, 500, 1500, 900))
    assert relate(panorama, panorama.crop((300, 0, 1200, 400))).words == "cropped to 60%"


def test_workers_need_no_numba():
    code = "import sys, huemap_core.retrieval.copies; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
