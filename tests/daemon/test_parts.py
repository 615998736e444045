"""Searching with a part of a picture, and finding the photos inside a page."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from harness import BLUE, ORANGE, PatientClient, detailed, paths, save, scene
from huemap_protocol import HuemapError, requests, uri_of
from huemap_protocol.parts import part_of

BOX = 1200, 500, 1726, 894
CROP = tuple(np.divide(BOX, (1920, 1080, 1920, 1080)).tolist())


def page(*pasted):
    """A page of text, with each (picture, box) on it."""
    random, sheet = np.random.default_rng(0), Image.new("RGB", (1920, 1080), "white")
    lines = "\n".join(random.bytes(95).hex() for _ in range(45))
    ImageDraw.Draw(sheet).multiline_text((20, 20), lines, "black", ImageFont.load_default(18))
    for picture, (left, top, right, bottom) in pasted:
        sheet.paste(picture.resize((right - left, bottom - top)), (left, top))
    return sheet


@pytest.fixture(scope="module")
def library(shared_home):
    files = [save(detailed(seed), shared_home.photos / f"{seed}.jpg") for seed in range(8)]
    with PatientClient() as client:
        client.index(shared_home.photos)
        yield client, files


def test_the_photos_inside_a_page_are_found_and_outlined(library, tmp_path):
    client, files = library
    covered = detailed(5)
    ImageDraw.Draw(covered).text((60, 380), "Summer is here", "white", ImageFont.load_default(150))
    sheet = page((detailed(2), BOX), (covered, (60, 100, 1060, 850)))
    found = {m.path: m for m in client.copies(save(sheet, tmp_path / "page.png"))}
    assert set(found) == {files[2], files[5]}
    outline = np.array(found[files[2]].original_outline)
    assert [*outline.min(0), *outline.max(0)] == pytest.approx(CROP, abs=0.01)
    assert found[files[2]].differences == "appears in it"
    assert not client.copies(save(page((detailed(20), BOX)), tmp_path / "stranger.png"))


def test_a_rectangle_finds_its_photo_through_the_command(library, shared_home, tmp_path):
    _, files = library
    sheet, crop = save(page((detailed(3), BOX)), tmp_path / "page.png"), ",".join(map(str, CROP))
    for command in ("similar", "copies"):
        first = shared_home.json(command, sheet, "--crop", crop)["matches"][0]
        assert first["path"] == files[3]
        assert first["score"] > 0.85


def test_a_part_is_cut_from_the_upright_original(library, tmp_path):
    client, _ = library
    picture = Image.new("RGB", (3000, 2000), BLUE)
    picture.paste(ORANGE, (0, 0, 6, 4))
    tags = Image.Exif()
    tags[274] = 6  # its top left corner is shown at the top right
    file = save(picture, tmp_path / "turned.png", exif=tags)
    part = client.describe(file, crop=(0.998, 0, 1, 0.002))
    assert (part.width, part.height) == (4, 6)
    (swatch,) = part.palette
    assert np.allclose(list(bytes.fromhex(swatch.colour[1:])), ORANGE, atol=12)


def test_a_pasted_page_keeps_its_pixels(library, tmp_path):
    client, files = library
    save(page((detailed(6), BOX)), file := tmp_path / "page.png")
    pasted = client.ask(requests.Upload([file.read_bytes()])).id
    kept = client.ask(requests.Describe(uri_of(file), keep=True)).id
    assert pasted == kept
    client.ask(requests.Upload([file.read_bytes()]))
    file.unlink()
    assert paths(client.ask(requests.Copies(pasted))) == [files[6]]
    part = client.ask(requests.Describe(part_of(pasted, CROP)))
    assert (part.width, part.height) == (526, 394)
    assert paths(client.ask(requests.Copies(part.id))) == [files[6]]


def test_a_part_of_an_offline_photo_is_cut_from_its_preview(home, client):
    halves = scene(0, BLUE)
    halves.paste(scene(1, ORANGE, (160, 240)))
    file = save(halves, home.photos / "halves.jpg")
    orange, _ = (save(scene(2, c), home.photos / f"{c}.jpg") for c in (ORANGE, BLUE))
    client.index(home.photos)
    home.photos.rename(home.folder / "away")
    client.wait()
    assert paths(client.similar(file, by="colour", crop=(0, 0, 0.5, 1)))[0] == orange


@pytest.mark.parametrize(
    ("crop", "cause"),
    [
        ("0.5,0,0.5,1", "empty"),
        ("0,0.8,1,0.2", "empty"),
        ("0,0,640,480", "outside the picture"),
        ("-0.1,0,1,1", "outside the picture"),
        ("nan,0,1,1", "outside the picture"),
        ("0,0,1", "four numbers"),
        ("left", "four numbers"),
    ],
)
def test_a_bad_rectangle_is_named(library, shared_home, crop, cause):
    client, files = library
    assert cause in shared_home.run("palette", files[0], "--crop", crop, status=2).stderr
    with pytest.raises(HuemapError, match=cause):
        client.ask(requests.Copies(f"{uri_of(files[0])}#crop={crop}"))


def test_a_rectangle_is_for_one_example(library):
    client, files = library
    with pytest.raises(HuemapError, match="one picture"):
        client.similar(files[:2], crop=CROP)
