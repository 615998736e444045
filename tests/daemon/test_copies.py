"""Copies of one picture, the library's groups, and the files that can go."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from harness import detailed, eventually, paths, save, scene
from huemap_protocol import requests, scope_of, uri_of


def receipt(amount):
    page = Image.new("RGB", (900, 1400), "white")
    lines = [f"Item {number:02}  ......  {number * 7 % 23}.50" for number in range(24)]
    ImageDraw.Draw(page).text(
        (90, 80), "\n".join([*lines, f"Total {amount}"]), "black", font_size=40
    )
    return page


@pytest.fixture
def family(home, client):
    """An original, its kinds of copy, and other photos."""
    picture, folder = detailed(0), home.photos
    original = save(picture, folder / "camera" / "original.jpg", quality=95)
    files = {
        "original": original,
        "reduced": save(picture.resize((600, 450), Image.LANCZOS), folder / "chat" / "sent.jpg"),
        "identical": str(shutil.copy(original, folder / "chat" / "the same file again.jpg")),
        "edited": save(ImageOps.mirror(picture.crop((200, 100, 1000, 750))), folder / "edit.jpg"),
    }
    for seed in range(1, 6):
        save(detailed(seed), folder / "camera" / f"{seed}.jpg")
    client.index(folder)
    return files


def grouped(client):
    return [{match.path: match.kind for match in group.matches} for group in client.duplicates()]


def test_copies_are_verified_and_say_how_they_differ(home, client, family, tmp_path):
    found = client.copies(family["original"])
    assert found.complete and paths(found)[0] == family["identical"]
    assert {match.kind: match.path for match in found} == {
        kind: path for kind, path in family.items() if kind != "original"
    }
    edit = next(match for match in found if match.kind == "edited")
    assert "cropped to 4" in edit.differences and "mirrored" in edit.differences
    assert np.allclose(np.min(edit.original_outline, axis=0), [1 / 6, 1 / 9], atol=0.03)

    outside = save(detailed(0).convert("L").rotate(90, expand=True), tmp_path / "found.jpg")
    assert family["original"] in home.run("copies", outside).stdout.splitlines()
    assert paths(client.copies(outside, within=home.photos / "camera")) == [family["original"]]
    assert home.run("copies", home.photos / "camera" / "1.jpg").stdout == ""


def test_groups_stay_current_with_the_best_first(home, client, family):
    expected = {family["original"]: "identical"} | {family[k]: k for k in list(family)[1:]}
    assert grouped(client) == [expected]
    (group,) = home.json("duplicates")["groups"]
    assert group["matches"][0]["path"] == family["original"] and group["reason"]
    assert f"reduced    {family['reduced']}" in home.run("duplicates").stdout
    home.run("duplicates", "-0", status=2)

    save(detailed(3).resize((800, 600)), home.photos / "later.jpg")
    eventually(lambda: len(grouped(client)) == 2)
    os.remove(home.photos / "later.jpg")
    eventually(lambda: grouped(client) == [expected])


def test_only_the_identical_copy_is_an_extra(home, client, family):
    listed = home.run("duplicates", "--extras", "-0")
    assert listed.stdout == family["identical"] + "\0" and "1 file can go" in listed.stderr
    assert {match.keeper for match in client.extras()} == {family["original"]}
    kept_in_chat = client.extras(keep_in=home.photos / "chat")
    assert [(m.path, m.keeper) for m in kept_in_chat] == [(family["original"], family["identical"])]
    assert paths(client.extras(scope=scope_of(home.photos / "camera"))) == [family["original"]]


def test_each_identical_twin_can_be_a_match_of_its_own(home, client):
    photo, *twins = (save(scene(1), home.photos / f"{number}.jpg") for number in range(4))
    client.index(home.photos)
    found = client.ask(requests.Copies(uri_of(photo), every_file=True))
    assert (paths(found), found.total) == (twins, 3)


def test_what_only_seems_to_be_a_copy(home, client):
    original = save(detailed(0), home.photos / "a.jpg", quality=95)
    os.link(original, home.photos / "hard.jpg")
    (home.photos / "0 soft.jpg").symlink_to(original)
    save(detailed(1), home.photos / "b.dng", format="JPEG", quality=95)
    save(detailed(1), home.photos / "b.jpg", quality=70)
    noise = np.random.default_rng(1).integers(0, 6, (2, 600, 800, 3), np.uint8)
    for name, blank in enumerate(
        [*map(Image.fromarray, noise), Image.new("RGB", (800, 600), "blue")]
    ):
        save(blank, home.photos / f"blank {name}.jpg")
    client.index(home.photos)
    assert client.duplicates() == []

    save(receipt("182.40"), home.photos / "receipt 1.png")
    save(receipt("132.40"), home.photos / "receipt 2.jpg", quality=85)
    client.wait()
    assert paths(client.extras()) == []


@pytest.mark.parametrize("kind", ["reduced", "identical"])
def test_a_dismissal_outlives_a_move_and_the_cache(home, client, family, kind):
    client.ask(requests.Dismiss(uri_of(family["original"]), uri_of(family[kind])))
    client.stop()
    shutil.rmtree(home.places.cache)
    moved = str(Path(family[kind]).rename(home.photos / "moved to a long name.jpg"))
    client.wait()
    (group,) = grouped(client)
    assert family["original"] in group and moved not in group
    assert moved not in paths(client.extras()) + paths(client.copies(family["original"]))
    client.ask(requests.Dismiss(uri_of(moved), uri_of(family["original"]), undo=True))
    assert moved in grouped(client)[0]


def test_copies_are_found_through_the_inverted_file_also_after_damage(home, client):
    for seed in range(100, 220):
        save(scene(seed), home.photos / f"{seed}.jpg")
    original = save(detailed(0), home.photos / "original.jpg")
    client.index(home.photos)
    edit = save(detailed(0).crop((0, 0, 900, 700)), home.folder / "edit.jpg")
    postings = home.places.cache / "words" / "postings.npy"
    for content in (
        postings.read_bytes(),
        postings.read_bytes()[:200].ljust(postings.stat().st_size, b"\xff"),
    ):
        client.stop()
        postings.write_bytes(content)
        assert paths(client.copies(edit)) == [original]
