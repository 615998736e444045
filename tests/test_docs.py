"""The manual's examples, run as they are written."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness import ORANGE, PATIENCE_SECONDS, TEAL, save, scene
from huemap_daemon.query import rankers
from huemap_protocol import requests
from painted import library, shapes, vectors

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize("page", ["protocol.md", "guide/scripts.md"])
def test_the_python_example_gets_matches(home, client, page):
    picture = scene(1, TEAL)
    picture.paste(ORANGE, (0, 0, 320, 60))
    save(picture, home.photos / "found.jpg")
    client.index(home.photos)
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    assert b"found.jpg" in subprocess.check_output(
        [sys.executable, "-c", example], timeout=PATIENCE_SECONDS
    )


def test_the_example_of_a_ranker_reverses_the_ranking_by_look():
    examples = re.findall(r"```python\n(.*?)```", (DOCS / "architecture.md").read_text(), re.DOTALL)
    opposite = eval(f"{{{examples[-1]}}}", vars(rankers))["opposite"]
    candidates = library([shapes(seed) for seed in range(3)])
    given = rankers.RankerInput(candidates, [vectors(candidates, 0)], [], None, False, [], [])
    assert rankers.RANKERS["look"].rank(given, 3).rows[0] == opposite.rank(given, 3).rows[-1] == 0


def test_the_protocol_page_names_every_request_and_field():
    named = set(re.findall(r"`(\w+)`", (DOCS / "protocol.md").read_text()))
    for request in requests.ALL:
        assert {request.__struct_config__.tag, *request.__struct_fields__} - {"frames"} <= named


def test_links_between_pages_hold():
    for page in [*DOCS.parent.glob("*.md"), *DOCS.rglob("*.md")]:
        for name, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            if section:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert section in anchors, f"{page.name}: {name}#{section}"
