"""The wall, through the client and the command."""

import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageColor

from harness import BLUE, ORANGE, TEAL, PatientClient, paths, save, scene
from huemap_protocol import HuemapError, limits, requests

COLOURS = {"teal": TEAL, "orange": ORANGE, "blue": BLUE}
EACH, TWINS = 12, 20
ALL = EACH * len(COLOURS) + TWINS


def paint_library(folder):
    for number, (name, colour) in enumerate(COLOURS.items()):
        for seed in range(EACH):
            save(scene(100 * number + seed, colour), folder / f"set{number}" / f"{name}{seed}.jpg")
    (folder / "twins").mkdir()
    for number in range(TWINS):
        shutil.copy(folder / "set0" / "teal0.jpg", folder / "twins" / f"{number}.jpg")


@pytest.fixture(scope="module")
def library(shared_home):
    paint_library(shared_home.photos)
    with PatientClient() as client:
        client.index(shared_home.photos)
        yield client


def test_each_file_has_a_cell_and_each_colour_lies_together(shared_home, library):
    wall = shared_home.json("wall")
    assert sorted(cell["path"] for cell in wall["cells"]) == sorted(
        map(str, shared_home.photos.rglob("*.jpg"))
    )
    places = [(cell["row"], cell["column"]) for cell in wall["cells"]]
    assert places == [divmod(at, wall["columns"]) for at in range(ALL)]
    assert (wall["rows"], wall["total"]) == (places[-1][0] + 1, ALL)
    is_orange = np.reshape(["orange" in cell["path"] for cell in wall["cells"]], (wall["rows"], -1))
    borders = sum(np.diff(is_orange, axis=axis).sum() for axis in (0, 1))
    assert borders <= 16
    assert shared_home.run("wall", "-0").stdout.split("\0")[:-1] == paths(library.wall().cells)
    assert len(shared_home.json("wall", "--by", "look")["cells"]) == ALL


def test_the_same_photos_give_the_same_wall_however_they_are_asked_for(shared_home, library):
    folder = shared_home.photos / "set1"
    wall = paths(library.wall(within=folder).cells)
    assert len(wall) == EACH
    assert paths(library.wall("set1").cells) == wall
    assert paths(library.wall(photos=sorted(wall, reverse=True) * 2).cells) == wall
    ids = [match.id for match in library.search("orange")] + ["000000-1"]
    assert paths(library.ask(requests.Wall(photos=ids)).cells) == wall


def test_the_same_photos_give_the_same_wall_in_another_library(shared_home, library, home):
    for number, photo in enumerate(sorted(shared_home.photos.rglob("*.jpg"), reverse=True)):
        shutil.copy(photo, home.photos / f"{number:02}.jpg")
    with PatientClient() as other:
        other.index(home.photos)
        first, second = ([cell.picture for cell in each.wall().cells] for each in (library, other))
    assert first == second


def test_words_bring_only_the_files_that_they_find(library):
    assert len(library.wall("teal0").cells) == 1
    assert len(library.wall("twins").cells) == TWINS


def test_a_limit_takes_the_best_matches_or_a_sample_and_says_so(shared_home, library):
    best = library.search("orange", limit=4)
    assert sorted(paths(library.wall("orange", limit=4).cells)) == sorted(paths(best))
    assert library.wall("orange", min_score=best[-1].score).total == len(
        library.search("orange", min_score=best[-1].score)
    )
    assert f"a fair sample of 30 of {ALL} photos" in shared_home.run("wall", "-n", 30).stderr


def test_the_picture_shows_each_photo_in_its_cell(library, tmp_path):
    wall = library.wall(png=tmp_path / "wall.png")
    picture = Image.open(tmp_path / "wall.png").resize((wall.columns, wall.rows), Image.BOX)
    for cell in wall.cells:
        mean = np.asarray(Image.open(cell.path)).mean(axis=(0, 1))
        np.testing.assert_allclose(picture.getpixel((cell.column, cell.row)), mean, atol=12)
        np.testing.assert_allclose(ImageColor.getrgb(cell.colour), mean, atol=25)


def test_no_photo_and_one_photo(shared_home, library, tmp_path):
    none = shared_home.json("wall", "--before", "1900", "--png", tmp_path / "none.png")
    assert (none["rows"], none["columns"], none["cells"]) == (0, 0, [])
    assert Image.open(tmp_path / "none.png").width
    assert library.wall(photos=[]).cells == []
    one = shared_home.json("wall", "blue3")
    assert (one["rows"], one["columns"], Path(one["cells"][0]["path"]).stem) == (1, 1, "blue3")


def test_bad_requests_are_refused_by_name(shared_home, library):
    photo = shared_home.photos / "set0" / "teal1.jpg"
    before = photo.read_bytes()
    assert "not a PNG" in shared_home.error("wall", "--png", photo)
    assert photo.read_bytes() == before
    for cause, request in {
        "no map by": requests.Wall(by="smell"),
        "not in the library": requests.Wall(photos=["file:///nowhere.jpg"]),
        "photos on a wall": requests.Wall(limit=limits.WALL_PHOTOS + 1),
        "megapixels": requests.Tiles(["a"] * 100, 10, 1000, 1000),
        "pixels a side": requests.Tiles(["a"], 1, 70_000, 1),
    }.items():
        with pytest.raises(HuemapError, match=cause):
            library.ask(request)


def test_an_unknown_id_gives_a_dark_tile(library):
    (match,) = library.search("orange", limit=1)
    (frame,) = library.ask(requests.Tiles(["gone", match.id], 2, 40, 30)).frames
    tiles = np.asarray(Image.open(io.BytesIO(frame)).resize((2, 1), Image.BOX))[0]
    np.testing.assert_allclose(tiles, [(24, 24, 24), ORANGE], atol=16)


def test_a_window_of_the_map_lists_every_photo_of_its_nodes(library):
    level = library.ask(requests.MapNodes(level=2, every_photo=True))
    assert level.fullest == max(node.count for node in level.nodes)
    for node in level.nodes:
        listed = library.ask(requests.NodePhotos(2, node.row, node.column, limit=ALL))
        assert node.ids == [match.id for match in listed]
    beyond = requests.MapNodes(level=2, window=requests.Window(9, 9, 1, 1), every_photo=True)
    assert library.ask(beyond).nodes == []
