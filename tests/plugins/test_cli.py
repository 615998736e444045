"""The command line, piped and at a terminal."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from PIL import Image

from harness import AWKWARD_NAMES, HUEMAP, ORANGE, TEAL, save, scene


@pytest.fixture(scope="module")
def library(shared_home):
    for seed, name in enumerate(AWKWARD_NAMES):
        save(scene(seed, TEAL), shared_home.photos / "odd" / name, format="JPEG")
    for seed in range(3):
        save(scene(seed, ORANGE), shared_home.photos / "plain" / f"{seed}.jpg")
    (shared_home.photos / "cut\noff.jpg").write_bytes(b"\xff\xd8\xff\xe0")
    assert "huemap add" in shared_home.error("search", "teal")
    assert "13 photos" in shared_home.run("add", "photos", "--wait", cwd=shared_home.folder).stdout
    return shared_home


def at_terminal(home, *arguments):
    ours, theirs = pty.openpty()
    environment = {**os.environ, **home.environment, "TERM": "xterm", "COLORTERM": ""}
    command = [HUEMAP, *map(str, arguments)]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_piped_output_is_one_path_a_line_best_first(library):
    query = library.photos / "plain" / "0.jpg"
    lines = library.run("similar", query, "-n", 2, "--by", "color").stdout.splitlines()
    assert sorted(lines) == [str(library.photos / "plain" / f"{seed}.jpg") for seed in (1, 2)]
    listed = library.json("similar", query, "-n", 2, "--by", "colour")
    assert listed["complete"] and [match["path"] for match in listed["matches"]] == lines
    assert {"uri", "score", "provisional", "offline", "companions"} <= listed["matches"][0].keys()


def test_awkward_names_survive_nul_output_json_and_arguments(library):
    expected = sorted(str(library.photos / "odd" / name) for name in AWKWARD_NAMES)
    assert sorted(library.run("search", "teal", "-0").stdout.split("\0")[:-1]) == expected
    assert sorted(match["path"] for match in library.json("search", "teal")["matches"]) == expected
    others = library.run("similar", "-0", "--", *AWKWARD_NAMES, cwd=library.photos / "odd").stdout
    assert others.count("\0") == others.count("/plain/") == 3


def test_names_stay_text_at_a_terminal(library):
    shown = at_terminal(library, "search", "teal")
    assert "\x1b[31m" not in shown and r"\x1b[31mescape.jpg" in shown
    assert r"line\nbreak.jpg" in shown and r"latin-\xe9\xff.jpg" in shown
    assert library.run("skipped").stdout.count("\n") == 1
    assert r"a\nb.jpg: no such file" in library.error("similar", "a\nb.jpg")


def test_status_has_its_promised_fields(library):
    status = library.json("status")
    assert [status[key] for key in ("photos", "pending", "skipped", "offline")] == [13, 0, 1, 0]
    assert status["stages"]["glimpse"] == status["stages"]["pixels"] == 0
    assert [root["path"] for root in status["roots"]] == [str(library.photos)]


def test_a_palette_is_a_query_that_finds_its_photo(library):
    photo = library.photos / "plain" / "1.jpg"
    text = library.run("palette", photo).stdout
    assert library.run("search", text, "-n", 3).stdout.count("/plain/") == 3


def test_the_map_in_its_three_forms(library, tmp_path):
    nodes = library.json("map", "--level", 1, "--in", library.photos / "plain")["nodes"]
    assert len(nodes) == 4 and sum(node["count"] for node in nodes) == 3
    painted = at_terminal(library, "map")
    assert "▀" in painted and "\x1b[38;2;" in painted
    library.run("map", "--png", tmp_path / "map.png", "--show", "photos")
    assert Image.open(tmp_path / "map.png").format == "PNG"
    photo = library.photos / "plain" / "0.jpg"
    assert str(photo) in library.run("map", "--at", photo).stdout
    assert "will not replace" in library.error("map", "--png", photo)


@pytest.mark.parametrize(
    "arguments",
    [
        ["similar"],
        ["search", "--shape", "round"],
        ["search", "--rating", "6"],
        ["search", "red", "-n", "0"],
        ["search", "red", "-0", "--json"],
        ["x"],
    ],
)
def test_wrong_usage_exits_with_2(library, arguments):
    assert library.run(*arguments, status=2).stdout == ""


def test_no_match_is_not_a_failure(library):
    assert library.run("search", "teal", "--before", "1990").stdout == ""


def test_a_terminal_is_told_of_progress_and_of_an_unfinished_index(home):
    for seed in range(40):
        save(scene(seed), home.photos / f"{seed}.jpg")
    home.run("pause")
    home.run("add", home.photos)
    assert "not finished" in at_terminal(home, "search", "teal")
    assert "not finished" in home.run("search", "teal").stderr
    home.run("resume")
    shown = at_terminal(home, "wait")
    assert "Searchable" in shown and "left" in shown and "40 photos, up to date." in shown
    assert "now: " in shown


def test_a_hex_colour_that_the_shell_dropped_is_explained(library):
    assert "after #" in at_terminal(library, "search")


def test_a_terminal_is_told_of_offline_photos_that_a_list_cannot_mark(home):
    save(scene(0, TEAL), home.photos / "0.jpg")
    home.run("add", home.photos, "--wait")
    assert "offline" not in at_terminal(home, "search", "teal", "-0")
    home.photos.rename(home.folder / "away")
    home.run("wait")
    assert "has 1 offline photo;" in at_terminal(home, "search", "teal", "-0")
    assert "1 offline photo stay" in at_terminal(home, "duplicates", "--extras")
    assert home.run("search", "teal").stderr == ""


def test_a_query_loads_no_heavy_library(library):
    command = [sys.executable, "-X", "importtime", "-m", "huemap_plugins", "search", "teal"]
    imports = subprocess.run(
        command, env={**os.environ, **library.environment}, capture_output=True, check=True
    ).stderr.decode()
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "zmq" in loaded and not loaded & {"numpy", "PIL", "rich", "starlette"}
