"""Queries on one small library."""

import io
import os
import shutil
from datetime import date

import pytest
from PIL import ExifTags, Image

from harness import BLUE, ORANGE, RED, TEAL, PatientClient, paths, save, scene
from huemap_protocol import HuemapError, limits, requests, uri_of

COLOURS = {"teal": TEAL, "orange": ORANGE, "red": RED, "blue": BLUE}


@pytest.fixture(scope="module")
def photos(shared_home):
    for seed, (name, colour) in enumerate(COLOURS.items()):
        for year in range(2020, 2025):
            exif = Image.Exif()
            taken = {ExifTags.Base.DateTimeOriginal: f"{year}:06:15 12:00:00"}
            exif.get_ifd(ExifTags.IFD.Exif).update(taken)
            path = shared_home.photos / str(year) / f"{name}.jpg"
            save(scene(seed * 10_000 + year, colour), path, exif=exif)
    undated = save(scene(1), shared_home.photos / "2020 extras" / "undated.jpg")
    os.utime(undated, (0, 1e9))
    shutil.copy2(undated, shared_home.photos / "2020 extras" / "undated copy.jpg")
    return shared_home.photos


@pytest.fixture(scope="module")
def client(photos):
    with PatientClient() as client:
        client.index(photos)
        yield client


def names(matches):
    return [os.path.basename(match.path) for match in matches]


@pytest.mark.parametrize("by", ["look", "colour", "color"])
def test_similar_ranks_the_like_first_and_never_the_query(photos, client, by):
    query = str(photos / "2020" / "teal.jpg")
    matches = client.similar([query], by=by, limit=50)
    assert names(matches[:4]) == ["teal.jpg"] * 4
    assert query not in paths(matches) and len(matches) == 20
    scores = [match.score for match in matches]
    assert scores == sorted(scores, reverse=True) and matches.complete


def test_a_copy_of_the_query_is_its_best_match(photos, client, tmp_path):
    original, copy = (str(photos / "2020 extras" / n) for n in ("undated.jpg", "undated copy.jpg"))
    best = client.similar(original)[0]
    assert (best.path, best.score, best.companions) == (copy, 1, [])
    best = client.similar(shutil.copy(original, tmp_path / "outside.jpg"))[0]
    assert (best.score, {best.path, *best.companions}) == (1, {original, copy})


def test_a_query_through_a_link_is_not_its_own_match(photos, client, tmp_path):
    query = photos / "2020" / "teal.jpg"
    (tmp_path / "link.jpg").symlink_to(query)
    (tmp_path / "folder").symlink_to(query.parent)
    expected = paths(client.similar(query))
    assert paths(client.similar(tmp_path / "link.jpg")) == expected
    assert paths(client.similar(tmp_path / "folder" / "teal.jpg")) == expected


def test_counter_examples_push_their_like_down(photos, client):
    like = [photos / "2020" / "red.jpg", photos / "2020" / "orange.jpg"]
    unlike = [photos / year / "orange.jpg" for year in ("2021", "2022")]
    matches = client.similar(like, unlike=unlike)
    assert names(matches[:4]).count("red.jpg") > names(client.similar(like)[:4]).count("red.jpg")
    assert not {*map(str, like + unlike)} & {*paths(matches)}


@pytest.mark.parametrize("text", ["teal", "TEAL", "#008787", "008787", "90 % teal"])
def test_search_by_colour(client, text):
    assert names(client.search(text, limit=5)) == ["teal.jpg"] * 5


def test_filters_apply_before_the_best_are_chosen(photos, client):
    def years(**filters):
        found = client.search("teal", limit=2, **filters)
        return sorted(os.path.basename(os.path.dirname(path)) for path in paths(found))

    assert years(within=photos / "2021") == ["2021"]
    assert years(within=photos / "2020") == ["2020"]
    assert years(after="2023", before=date(2025, 1, 1)) == ["2023", "2024"]
    assert years(after="2021-06-15", before="2022-06") == ["2021"]
    assert years(within=photos / "2021", after="2022") == []


def test_a_photo_with_no_date_taken_goes_by_its_file(photos, client):
    (match,) = client.similar(photos / "2020" / "teal.jpg", before="2002")
    assert "undated" in match.path


def test_min_score_cuts_the_list_and_pages_continue_it(photos, client):
    query = photos / "2020" / "teal.jpg"
    whole = client.similar(query)
    cut = client.similar(query, min_score=whole[3].score)
    assert list(cut) == [match for match in whole if match.score >= whole[3].score]
    page = client.ask(requests.Similar([uri_of(query)], limit=5, offset=5))
    assert list(page) == whole[5:10]


@pytest.mark.parametrize("by", ["layout", "scenery", "objects"])
def test_the_refractory_map_answers_for_any_picture(photos, client, tmp_path, by):
    original = photos / "2022" / "blue.jpg"
    Image.open(original).resize((300, 225)).save(tmp_path / "outside.jpg")
    best, strict = (
        client.similar(tmp_path / "outside.jpg", by=by, strict=s) for s in (False, True)
    )
    assert best[0].path == strict[0].path == str(original)
    assert len(strict) < len(best) == 20
    assert str(original) not in paths(client.similar(original, by=by))
    grid = client.ask(requests.Describe(best[0].id, objects=True)).objects
    assert {type(block) for row in grid for block in row} == {bool}


def test_ids_give_previews_renderings_and_details(photos, client):
    match = client.search("red")[0]
    preview, unknown = client.ask(requests.Previews([match.id, "000000-1"])).frames
    assert (Image.open(io.BytesIO(preview)).size, unknown) == ((256, 192), b"")
    (large,) = client.ask(requests.Render(match.id)).frames
    assert Image.open(io.BytesIO(large)).size == (320, 240)
    details = client.ask(requests.Describe(match.id))
    assert (details.uri, details.date[4:]) == (match.uri, "-06-15T12:00:00")


def test_an_upload_is_an_example_and_not_a_photo(client):
    content = io.BytesIO()
    scene(7, BLUE).save(content, "PNG")
    kept = client.ask(requests.Upload([content.getvalue()]))
    assert names(client.ask(requests.Similar([kept.id], limit=5))) == ["blue.jpg"] * 5
    assert client.status().photos == 22


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda c, p: c.similar(p / "none.jpg"), "none.jpg: no such file"),
        (lambda c, p: c.similar(p), "it is a folder"),
        (lambda c, p: c.similar(__file__), "not a picture"),
        (lambda c, p: c.similar("/dev/zero"), "not an ordinary file"),
        (lambda c, p: c.similar(p / "2020" / "red.jpg", by="smell"), "only by look, colour"),
        (lambda c, p: c.similar([__file__] * (limits.EXAMPLES + 1)), "200 examples"),
        (lambda c, p: c.similar(p / "2020" / "red.jpg", strict=True), "can be strict"),
        (lambda c, p: c.search("tael"), "teal"),
        (lambda c, p: c.search("80% red 40% blue"), "100%"),
        (lambda c, p: c.search("red " * 200), "500 characters"),
        (lambda c, p: c.search("red", limit=limits.RESULTS + 1), "10,000 results"),
        (lambda c, p: c.search("red", within=p / "none"), "no such folder"),
        (lambda c, p: c.search("red", within="/usr"), "not in the library"),
        (lambda c, p: c.search("red", after="01/02/2024"), "is not a date"),
        (lambda c, p: c.add(p / "none"), "no such folder"),
        (lambda c, p: c.add("smb://server/photos"), "mount the share"),
        (lambda c, p: c.remove(p / "2020"), "it is part of"),
        (lambda c, p: c.ask(requests.Upload([b"text"])), "not a picture"),
    ],
)
def test_bad_input_is_named(photos, client, ask, message):
    with pytest.raises(HuemapError, match=message):
        ask(client, photos)
