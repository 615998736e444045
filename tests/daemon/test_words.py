"""Searching by words, years and filters, in one library that no test changes."""

import json
import os
import shutil
from pathlib import Path

import pytest

from core.imaging.picture_files import dng, exif, quarters, xmp
from harness import BLUE, ORANGE, RED, TEAL, PatientClient, save, scene
from huemap_protocol import HuemapError, Scope, requests

AMBER = (254, 179, 8)


def taken(date, make="Acme", model="One"):
    return exif({271: make, 272: model, 34665: {36867: f"{date} 12:00:00"}})


def stars(count):
    return xmp(f"<xmp:Rating>{count}</xmp:Rating>")


@pytest.fixture(scope="module")
def client(shared_home):
    root, seeds = shared_home.photos, iter(range(100))

    def add(name, colour=BLUE, size=(320, 240), **options):
        path = save(scene(next(seeds), colour, size), root / name, **options)
        os.utime(path, (1.7e9, 1.7e9))

    beach = xmp("<xmp:Rating>4</xmp:Rating>", dc_subject=["Beach"])
    add("Holiday Cornwall/sand.jpg", ORANGE, exif=taken("2019:06:07"), xmp=beach)
    add("Holiday Cornwall/waves.jpg", TEAL, exif=taken("2021:06:07"), xmp=beach)
    add("Holiday Cornwall/Pub/sign.jpg", RED, exif=taken("2019:06:08", "NIKON CORP", "NIKON D3"))
    add("Forest walk/IMG_2031.jpg", exif=taken("2010:01:01"), xmp=stars(-1))
    add("trees.jpg", (11, 85, 9))
    add("honey.jpg", AMBER)
    add("Amber's party.jpg")
    add("friend.jpg", xmp=xmp(Iptc4xmpExt_PersonInImage=["Amber Łoś"]))
    add(
        "trip.jpg",
        xmp=xmp("<dc:title>北京旅行</dc:title><dc:description>Old hutong</dc:description>"),
    )
    add('5" NEAR * - (x) OR ^y:z.jpg')
    add("scans 2019/tall.png", size=(240, 320))
    add("square.webp", size=(300, 298))
    add("wide.jpg", size=(1200, 300))
    add("on its side.jpg", exif=exif({274: (6,)}))
    add("IMG-20180611-WA0003.jpg")
    add("Takeout/lake(1).jpg")
    record = {"description": "At the regatta", "photoTakenTime": {"timestamp": "1466000000"}}
    (root / "Takeout/lake.jpg.supplemental-metadata(1).json").write_text(json.dumps(record))
    shutil.copy(root / "Takeout/lake(1).jpg", root / "lake.jpg")
    add("pair.jpg")
    (root / "pair.dng").write_bytes(dng(quarters(320, 240)))
    (root / "pair.dng.xmp").write_bytes(xmp("<xmp:Rating>5</xmp:Rating><dc:title>Owl</dc:title>"))
    with PatientClient() as client:
        client.index(root)
        yield client


def stems(matches):
    return [Path(match.path).stem for match in matches]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("cornwall", ["waves", "sign", "sand"]),
        ("That beach photo from Cornwall in 2019", ["sand"]),
        ("cornwall june 2021", ["waves"]),
        ("cornwall/pub", ["sign"]),
        ("teal cornwall", ["waves"]),
        ("pub or regatta", ["sign", "lake(1)"]),
        ("2019", ["tall", "sign", "sand"]),
        ('"2019"', ["tall"]),
        ("2018", ["IMG-20180611-WA0003"]),
        ("2031", ["IMG_2031"]),
        ("img_2031.JPG", ["IMG_2031"]),
        ("forest walk", ["IMG_2031"]),
        ('"forest"', ["IMG_2031"]),
        ("los", ["friend"]),
        ("北京", ["trip"]),
        ("hutong", ["trip"]),
        ('"old hutong"', ["trip"]),
        ("owl", ["pair"]),
        ("regatta 2016", ["lake(1)"]),
        ("hutong pub", []),
    ],
)
def test_words(client, text, found):
    matches = client.search(text)
    assert (stems(matches), matches.total, matches.notice) == (found, len(found), None)


@pytest.mark.parametrize("text", ['5"', "NEAR", "near *", "*", "-", "(x)", "^y:z", '"x) OR ^y"'])
def test_the_syntax_of_fts5_is_text(client, text):
    assert stems(client.search(text)) == ['5" NEAR * - (x) OR ^y:z']


def test_or_finds_either_colour(client):
    assert stems(client.search("teal or orange", limit=2)) == ["waves", "sand"]
    assert sorted(stems(client.search("beach teal or red or orange"))) == ["sand", "waves"]
    partly = client.search("pub or zebra")
    assert (stems(partly), partly.notice) == (["sign"], "nothing found for 'zebra'")


def test_a_colour_finds_people_but_no_names_and_the_reply_says_so(client):
    amber = client.search("amber")
    assert stems(amber)[:2] == ["honey", "friend"] and "Amber's party" not in stems(amber)
    assert client.search("amber", limit=1).total == amber.total == len(amber)
    beach = [client.search("sand beach", limit=limit).total for limit in (1, 20)]
    assert beach == [1, 1]
    assert amber.suggestions == ['"amber"'] and '"amber"' in amber.notice
    assert sorted(stems(client.search('"amber"'))) == ["Amber's party", "friend"]
    assert stems(client.search("forest")) == ["trees"]
    assert stems(client.ask(requests.Search('"amber"', names=False))) == ["friend"]
    assert client.search("teal").notice is None


@pytest.mark.parametrize(
    ("text", "unknown", "suggestions"),
    [
        ("tael", ["tael"], ["teal"]),
        ("Cornwal, 2019", ["Cornwal"], ["cornwall, 2019"]),
        ("reach", ["reach"], []),
        ("photos", ["photos"], []),
        ("red zebra 1901", ["zebra", "1901"], []),
        ('"hutong old"', ["hutong old"], []),
    ],
)
def test_unknown_words_are_named(client, text, unknown, suggestions):
    with pytest.raises(HuemapError, match=f"^nothing found for '{unknown[0]}'") as raised:
        client.search(text)
    assert (raised.value.unknown, raised.value.suggestions) == (unknown, suggestions)


@pytest.mark.parametrize(
    ("text", "reason"), [("#e0702", "six digits"), ("60 teal", "60% teal"), ("77%", "no colour")]
)
def test_a_malformed_colour_is_explained(client, text, reason):
    with pytest.raises(HuemapError, match=reason):
        client.search(text)


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"shape": "portrait"}, {"tall", "on its side"}),
        ({"shape": "square"}, {"square"}),
        ({"shape": "panorama"}, {"wide"}),
        ({"min_size": 1200}, {"wide"}),
        ({"min_size": 1201}, set()),
        ({"type": "PNG, .webp"}, {"tall", "square"}),
        ({"type": ["video", "vector"]}, set()),
        ({"rating": 4}, {"sand", "waves", "pair"}),
        ({"rating": 5, "type": "jpg"}, {"pair"}),
        ({"camera": "nikon d"}, {"sign"}),
        ({"camera": "CORP"}, {"sign"}),
        ({"camera": "acme one", "after": "2019", "shape": "landscape"}, {"sand", "waves"}),
        ({"camera": "%"}, set()),
    ],
)
def test_filters_hold_for_every_query(client, shared_home, filters, found):
    example = shared_home.photos / "trees.jpg"
    assert set(stems(client.search(**filters))) == found
    assert set(stems(client.similar(example, **filters))) == found
    assert set(stems(client.everything(**filters).values())) == found


def test_a_raw_stands_for_itself_only_where_its_jpeg_is_filtered_out(client):
    for names, suffix in {
        "raw": ".dng",
        "dng": ".dng",
        "photo": ".jpg",
        "photo,raw": ".jpg",
    }.items():
        assert [Path(m.path).suffix for m in client.search("owl", type=names)] == [suffix]
    with pytest.raises(HuemapError, match="'jepg' is not a type; choose from photo, raw"):
        client.search(type="jepg")


def test_no_text_lists_the_newest_first_page_by_page(client):
    whole = client.search(limit=100)
    assert len(whole) == whole.total == 17
    assert stems(whole)[-5:] == ["waves", "sign", "sand", "IMG-20180611-WA0003", "IMG_2031"]
    pages = [client.ask(requests.Search(limit=2, offset=at)) for at in range(0, 17, 2)]
    assert [match for page in pages for match in page] == list(whole)


def test_details(client, shared_home):
    def details(name):
        return client.describe(shared_home.photos / name)

    sources = {
        "Takeout/lake(1).jpg": ("2016-06", "sidecar"),
        "Holiday Cornwall/sand.jpg": ("2019-06", "metadata"),
        "IMG-20180611-WA0003.jpg": ("2018-06", "name"),
        "trees.jpg": ("2023-11", "disk"),
    }
    assert {
        name: (details(name).date[:7], details(name).date_source) for name in sources
    } == sources
    assert (details("trip.jpg").title, details("trip.jpg").caption) == ("北京旅行", "Old hutong")
    assert details("friend.jpg").people == ["Amber Łoś"]
    assert details("Holiday Cornwall/Pub/sign.jpg").camera == "NIKON D3"
    assert (details("pair.jpg").rating, details("pair.jpg").title) == (5, "Owl")


def test_facets(client):
    facets = client.ask(requests.Facets(Scope(camera="acme")))
    assert facets.years == {2010: 1, 2019: 1, 2021: 1}
    assert (facets.cameras["Acme One"], facets.types["raw"], facets.rated) == (3, 1, 4)
    assert facets.examples == ["Beach", "Amber Łoś", "Holiday Cornwall"]


def test_the_command_line(client, shared_home):
    found = shared_home.json("search", "--shape", "Landscape", "--rating", 4, "--camera", "acme")
    assert [Path(match["path"]).stem for match in found["matches"]] == ["waves", "sand"]
    assert shared_home.run("search", "--min-size", 1000, "--type", "jpeg").stdout.count("\n") == 1
    assert shared_home.json("search", "amber")["suggestions"] == ['"amber"']
    assert "nothing found for 'zebra'" in shared_home.error("search", "zebra")
