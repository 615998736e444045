"""Search by sketch, from a file and from dabs."""

from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from harness import PatientClient, save
from huemap_protocol import HuemapError, limits
from huemap_protocol.requests import Dab
from painted import stripes

COLOURS = {"blue": "#2c62b8", "yellow": "#e6b820", "grey": "#808080"}
PAIRS = ("blue-grey", "blue-yellow", "yellow-blue", "grey-yellow")


@pytest.fixture(scope="module")
def client(shared_home):
    for pair in PAIRS:
        picture = stripes(*((COLOURS[name], 50) for name in pair.split("-")))
        save(picture, shared_home.photos / pair.split("-")[0] / f"{pair}.jpg")
    with PatientClient() as client:
        client.index(shared_home.photos)
        yield client


def sketch(path, **sides):
    picture = Image.new("RGBA", (400, 400))
    for side, name in sides.items():
        ImageDraw.Draw(picture).circle(({"left": 90, "right": 310}[side], 200), 40, COLOURS[name])
    return save(picture, path)


def names(matches):
    return [Path(match.path).stem for match in matches]


def test_the_transparent_parts_of_a_file_can_be_anything(shared_home, client, tmp_path):
    both = sketch(tmp_path / "both.png", left="blue", right="yellow")
    assert "blue-yellow" in shared_home.run("similar", both, "--by", "sketch", "-n", 1).stdout
    found = client.similar(sketch(tmp_path / "left.png", left="blue"), by="sketch", min_score=0.9)
    assert sorted(names(found)) == ["blue-grey", "blue-yellow"]


def test_sketches_add_up_and_count_against(client, tmp_path):
    left = sketch(tmp_path / "left.png", left="blue")
    right = sketch(tmp_path / "right.png", right="yellow")
    assert names(client.similar([left, right], by="sketch"))[0] == "blue-yellow"
    assert names(client.similar(left, unlike=right, by="sketch"))[0] == "blue-grey"


def test_dabs_are_a_sketch_and_filters_apply(shared_home, client):
    dabs = [Dab(0.2, 0.5, 0.1, COLOURS["blue"]), Dab(0.8, 0.5, 0.1, COLOURS["yellow"])]
    found = client.sketch(dabs, limit=1)
    assert (names(found), found.total) == (["blue-yellow"], len(PAIRS))
    assert names(client.sketch(dabs, within=shared_home.photos / "grey")) == ["grey-yellow"]


def test_a_bad_sketch_is_refused_by_name(shared_home, client, tmp_path):
    assert "no paint" in shared_home.error("similar", sketch(tmp_path / "a.png"), "--by", "sketch")
    for dabs, cause in (
        ([Dab(0.5, 0.5, 0.1, "#ff0000"), Dab(0.5, 0.5, 0.3, None)], "no paint"),
        ([Dab(0.5, 0.5, 0.1, "red")], "colour"),
        ([Dab(0.5, 0.5, 0.1, "#ff0000\n")], "colour"),
        ([Dab(2, 0.5, 0.1, "#ff0000")], r"\.x"),
        ([Dab(0.5, 0.5, 0.1, "#ff0000")] * (limits.DABS + 1), "limit"),
    ):
        with pytest.raises(HuemapError, match=cause):
            client.sketch(dabs)
