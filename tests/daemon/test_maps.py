import io
import shutil

import pytest
from PIL import Image

from harness import BLUE, ORANGE, RED, TEAL, eventually, paths, save, scene
from huemap_protocol import HuemapError, requests, scope_of, uri_of

COLOURS = {"teal": TEAL, "orange": ORANGE, "red": RED, "blue": BLUE}


@pytest.fixture
def library(home, client):
    for number, (name, colour) in enumerate(COLOURS.items()):
        for seed in range(30):
            save(scene(100 * number + seed, colour), home.photos / name / f"{seed}.jpg")
    client.index(home.photos)
    return home.photos


def counts(client, **options):
    return [node.count for node in client.ask(requests.MapNodes(**options)).nodes]


def test_levels_windows_folders_and_pictures(library, client):
    level = client.ask(requests.MapNodes(level=2))
    assert [(node.row, node.column) for node in level.nodes] == [divmod(n, 4) for n in range(16)]
    assert all(bool(node.count) == bool(node.photo) for node in level.nodes)
    window = client.ask(requests.MapNodes(level=2, window=requests.Window(2, 3, 9, 9)))
    assert window.nodes == [level.nodes[11], level.nodes[15]]
    assert sum(counts(client, by="look")) == 120

    reds = client.ask(requests.MapNodes(level=2, scope=scope_of(library / "red"))).nodes
    assert sum(node.count for node in reds) == 30
    assert all("/red/" in node.photo and node.colour > "#b" for node in reds if node.count)

    for show in ("colours", "photos", "u-matrix"):
        (png,) = client.ask(requests.MapPicture(show=show)).frames
        assert len(Image.open(io.BytesIO(png)).getcolors(1 << 24)) > 3
    for missing in (0, level.levels + 1):
        with pytest.raises(HuemapError, match=f"1 to {level.levels}"):
            client.ask(requests.MapNodes(level=missing))


def test_any_picture_finds_its_node_at_each_level(library, client, tmp_path):
    outside = save(scene(999, TEAL), tmp_path / "outside.jpg")
    place = client.ask(requests.MapAt(uri_of(outside), limit=25))
    assert [node.level for node in place.nodes] == list(range(1, len(place.nodes) + 1))
    assert place.matches and all("/teal/" in path for path in paths(place.matches))
    inside = library / "red" / "0.jpg"
    assert str(inside) in paths(client.ask(requests.MapAt(uri_of(inside), limit=120)).matches)


def test_the_map_survives_a_restart_takes_new_photos_and_grows(library, client):
    before = client.ask(requests.MapNodes(level=2))
    client.stop()
    client.wait()
    assert client.ask(requests.MapNodes(level=2)) == before

    save(scene(999, TEAL), library / "new.jpg")
    eventually(lambda: sum(counts(client)) == 121)
    for seed in range(1000, 1500):
        save(scene(seed), library / "more" / f"{seed}.jpg")
    client.wait()
    assert client.ask(requests.MapNodes()).levels > before.levels
    shutil.rmtree(library / "more")
    client.wait()
    assert sum(counts(client)) == len(client.everything()) == 121


def test_an_empty_library_and_one_photo_have_a_map(home, client):
    assert counts(client) == [0, 0, 0, 0]
    save(scene(1), home.photos / "a.jpg")
    client.index(home.photos)
    assert sorted(counts(client)) == [0, 0, 0, 1]
