import io

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, ImageDraw, ImageEnhance, ImageFilter

from huemap_core.imaging import UnreadableError, render
from huemap_core.imaging.profiles import adobe_rgb_profile
from huemap_core.retrieval.copies import Facts, is_extra, read_facts


def saved(image, kind="JPEG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file


def exif(**tags):
    block = Image.Exif()
    block.update({ExifTags.Base[name]: value for name, value in tags.items()})
    return block


def sent(image, quality=75):
    size = image.width * 3 // 5, image.height * 3 // 5
    return saved(image.resize(size, Image.Resampling.LANCZOS), quality=quality)


def receipt(total):
    page = Image.new("RGB", (600, 800), "white")
    text = "\n".join([*(f"Item {n} ...... {n * 7}.50" for n in range(20)), f"Total {total}"])
    ImageDraw.Draw(page).text((40, 40), text, "black", font_size=18)
    return page


@pytest.fixture(scope="module")
def photo(make):
    return make.picture(0, (800, 600))


@pytest.fixture
def original(photo):
    return saved(photo, quality=95)


def test_reduced_copies_may_go_but_not_their_original(photo, original):
    assert is_extra(io.BytesIO(original.getvalue()), original)
    for copy in (sent(photo), saved(photo, quality=60), saved(photo.reduce(2), "WEBP")):
        assert is_extra(copy, original)
        assert not is_extra(original, copy)


def test_an_orientation_may_be_baked_in_or_kept(photo):
    lying, tags = photo.transpose(Image.Transpose.ROTATE_90), exif(Orientation=6)
    original = saved(lying, quality=95, exif=tags)
    assert is_extra(sent(photo), original)
    assert is_extra(saved(lying.reduce(2), exif=tags), original)
    assert not is_extra(sent(lying), original)


def test_a_profile_may_be_dropped_or_applied(photo):
    original = saved(photo, quality=95, icc_profile=adobe_rgb_profile())
    srgb = ImageCms.createProfile("sRGB")
    assert is_extra(sent(photo), original)
    assert is_extra(
        sent(
            ImageCms.profileToProfile(Image.open(original), io.BytesIO(adobe_rgb_profile()), srgb)
        ),
        original,
    )


def test_slight_edits_stay(photo, original):
    spotted = photo.copy()
    spotted.paste(photo.crop((300, 300, 308, 308)).point(lambda level: level + 40), (300, 300))
    for edit in (
        spotted,
        ImageEnhance.Brightness(photo).enhance(1.03),
        ImageEnhance.Color(photo).enhance(1.2),
        photo.filter(ImageFilter.GaussianBlur(2)),
        photo.crop((4, 3, 800, 600)),
    ):
        assert not is_extra(saved(edit, quality=85), original)
        assert not is_extra(sent(edit), original)


def test_frames_that_differ_only_in_noise_stay(photo):
    noise = np.random.default_rng(0).normal(0, 3, (2, 600, 800, 1))
    first, second = map(Image.fromarray, (np.asarray(photo) + noise).clip(0, 255).astype(np.uint8))
    assert not is_extra(saved(first, quality=92), saved(second, quality=92))
    assert not is_extra(saved(first, quality=90), saved(second, quality=92))


@pytest.mark.parametrize("total", ["18.50", "13,50"])
def test_a_receipt_with_another_character_stays(total):
    keeper, other = saved(receipt("13.50"), "PNG"), receipt(total)
    assert is_extra(sent(receipt("13.50")), keeper)
    tiny = saved(other.reduce(4))
    for copy in (saved(other, "PNG"), saved(other), saved(other, quality=20), sent(other), tiny):
        assert not is_extra(copy, keeper)


@pytest.mark.parametrize(("points", "size"), [(13, (96, 48)), (13, (128, 64)), (18, (96, 48))])
def test_small_print_with_a_like_digit_stays(points, size):
    def page(digit):
        image = Image.new("RGB", (192, 96), "white")
        ImageDraw.Draw(image).text((3, 3), f"Item 3fa9c 12.3{digit}", "black", font_size=points)
        return image

    for digit in "03569":
        copy = page(digit).resize(size, Image.Resampling.LANCZOS)
        assert not is_extra(saved(copy), saved(page(8), "PNG"))


def test_the_original_of_an_enlargement_stays(photo, original):
    enlarged = photo.resize((1600, 1200), Image.Resampling.LANCZOS)
    assert not is_extra(original, saved(enlarged, quality=95))


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "TIFF", "GIF"])
def test_more_frames_are_never_a_still(photo, kind):
    first = photo.reduce(4).quantize().convert("RGB")
    both = saved(first, kind, save_all=True, append_images=[first.rotate(9)], lossless=True)
    assert not is_extra(both, saved(first, "PNG"))
    assert not is_extra(saved(first, quality=90), both)


def test_transparency_is_not_its_flattened_version(photo):
    cut_out = photo.convert("RGBA")
    cut_out.paste((255, 255, 255, 0), (0, 0, 200, 200))
    clear, flat = saved(cut_out, "PNG"), cut_out.convert("RGB")
    assert is_extra(saved(cut_out.reduce(2), "PNG"), clear)
    assert not is_extra(saved(flat, "PNG"), clear)
    assert not is_extra(sent(flat), clear)
    assert not is_extra(clear, saved(flat, "PNG"))


def test_what_only_the_copy_holds_keeps_it(photo, original):
    small = photo.reduce(2)
    assert is_extra(saved(small), original)
    assert not is_extra(saved(small, exif=exif(DateTimeOriginal="2020:01:02 03:04:05")), original)
    assert not is_extra(saved(small, exif=exif(Make="Canon")), original)
    assert not is_extra(io.BytesIO(saved(small).getvalue() + b"\0\0\0\x18ftypmp42"), original)


def test_blank_frames_stay():
    frames = np.random.default_rng(0).normal(8, 2, (2, 300, 400, 3)).clip(0).astype(np.uint8)
    first, second = map(Image.fromarray, frames)
    assert not is_extra(sent(first), saved(second, quality=95))


def test_a_raw_file_and_its_jpeg_both_stay(photo_sets):
    for path in (photo_sets / "formats/raw").iterdir():
        with path.open("rb") as raw:
            developed = io.BytesIO(render(raw, 400))
            assert read_facts(raw).format == "raw"
            assert not is_extra(developed, raw)
            assert not is_extra(raw, developed)


def test_a_phones_heic_keeps_its_jpeg(photo_sets):
    with (photo_sets / "formats/heic/iphone_7.heic").open("rb") as heic:
        assert read_facts(heic).from_camera
        assert is_extra(io.BytesIO(render(heic, 1280)), heic)


def test_a_cut_off_keeper_is_an_error(photo, original):
    with pytest.raises(UnreadableError):
        is_extra(sent(photo), io.BytesIO(original.getvalue()[:20_000]))


@pytest.mark.parametrize("quality", [20, 50, 75, 92])
def test_facts(photo, quality):
    file = saved(photo.reduce(8), quality=quality, exif=exif(Make="Canon"))
    assert read_facts(file) == Facts("jpeg", quality, True)
