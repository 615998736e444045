"""The tables of filters and rankers, and the count of a query's matches."""

from functools import partial

from harness import ORANGE, TEAL, save, scene
from huemap_daemon.query.filters import FILTERS
from huemap_protocol import Scope


def test_the_daemon_lists_its_rankers_and_the_command_takes_no_other(home):
    listed = {each["name"]: each for each in home.json("rankers")["rankers"]}
    assert list(listed)[:2] == ["look", "colour"] and all(r["description"] for r in listed.values())
    assert listed["layout"]["can_be_strict"] and not listed["look"]["unavailable_reason"]
    assert "huemap subject enable" in listed["subject"]["unavailable_reason"]
    assert "'look', 'colour'" in home.run("similar", "a.jpg", "--by", "smell", status=2).stderr


def test_the_total_counts_the_matches_past_the_limit(home, client):
    colours = [TEAL] * 5 + [ORANGE] * 3
    files = [save(scene(n, colour), home.photos / f"{n}.jpg") for n, colour in enumerate(colours)]
    client.index(home.photos)
    client.tag("orange", files[:2])
    for ask in (
        partial(client.search, "teal"),
        partial(client.search, "#008787"),
        partial(client.search, "orange"),
        partial(client.similar, files[0]),
        partial(client.similar, files[0], by="colour", min_score=0.3),
        partial(client.similar, files[0], by="layout", strict=True),
    ):
        assert ask(limit=1).total == len(ask(limit=100))
    assert home.json("search", "teal", "-n", 1)["total"] == 5


def test_every_field_of_a_scope_has_its_filter():
    assert list(FILTERS) == list(Scope.__struct_fields__)
