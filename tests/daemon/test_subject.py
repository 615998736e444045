"""Search by subject, with the real model."""

import os
import shutil

import pytest

from core.subject.subject_model import subject_model  # noqa: F401
from harness import TEAL, paths, save, scene
from huemap_plugins.search_provider.finder import DesktopSearch
from huemap_protocol import HuemapError, requests

BUSES, ELEPHANTS, HORSES = 300, 500, 700


def kinds(matches):
    return [
        int(path.rpartition("/")[2].removesuffix(".jpg")) // 100 * 100 for path in paths(matches)
    ]


@pytest.fixture
def library(home, client, photo_sets, subject_model):  # noqa: F811
    for number in (first + offset for first in (BUSES, ELEPHANTS, HORSES) for offset in range(5)):
        shutil.copy(photo_sets / "wang" / f"{number}.jpg", home.photos)
    client.index(home.photos)
    shutil.copytree(subject_model, home.places.subject_model)
    assert "is on" in home.run("subject", "enable").stdout
    assert client.wait().stages["subject"] == 0
    return home.photos


def test_words_subjects_and_the_blend(home, client, library, photo_sets):
    assert kinds(client.search("an elephant", limit=5)) == [ELEPHANTS] * 5
    assert kinds(client.search("red bus in a street", limit=3)) == [BUSES] * 3
    outside = photo_sets / "wang" / f"{HORSES + 50}.jpg"
    for by in ("subject", None):
        assert kinds(client.similar(outside, by=by, limit=5)) == [HORSES] * 5
    with_subject = list(client.similar(outside))
    assert list(client.ask(requests.Search("firefox", guesses="sure"))) == []
    with pytest.raises(HuemapError, match="nothing found"):
        client.ask(requests.Search("elephant", guesses="none"))
    with pytest.raises(HuemapError, match="100%"):
        client.search("80% red 40% blue")

    client.tag("zoo", [library / f"{HORSES}.jpg", library / f"{ELEPHANTS + 3}.jpg"])
    assert paths(client.search("elephant zoo", limit=1)) == [str(library / f"{ELEPHANTS + 3}.jpg")]

    home.run("subject", "disable")
    assert "subject" not in client.wait().stages
    assert list(client.similar(outside)) != with_subject
    assert kinds(client.similar(outside, limit=5)) == [HORSES] * 5


def test_keywords_add_to_the_models_matches_and_names_stay_from_it(client, library):
    old, named = library / f"{BUSES}.jpg", library / "IMG_2031.jpg"
    os.utime(old, (1e9, 1e9))
    (library / f"{HORSES}.jpg").rename(named)
    client.wait()
    untagged = paths(client.search("wildlife", after="2019"))
    client.tag("wildlife", old)
    assert paths(client.search("wildlife", after="2019")) == untagged != []
    assert paths(client.search("wildlife")) == [str(old), *untagged]
    assert paths(client.search("bus 2001")) == [str(old)]
    for text in ("IMG_2031", "img_2031.jpg", "2031"):
        assert paths(client.search(text)) == [str(named)]
    with pytest.raises(HuemapError, match="nothing found for 'IMG_2032'"):
        client.search("IMG_2032")


def test_a_damaged_model_is_named_and_all_else_works(home, client, library):
    client.stop()
    next(home.places.subject_model.glob("*.onnx")).unlink()
    photo = save(scene(1, TEAL), library / "new.jpg")
    assert "huemap subject enable" in client.wait().warnings[0]
    assert "huemap subject enable" in home.error("search", "an elephant")
    assert paths(client.search("teal"))[0] == photo
    assert len(client.similar(photo)) == 15
    assert kinds(client.similar(library / f"{BUSES}.jpg", by="subject", limit=4)) == [BUSES] * 4


def test_while_it_is_off_the_error_names_the_command(home, client):
    photo = save(scene(1), home.photos / "a.jpg")
    client.index(home.photos)
    assert "huemap subject enable" in home.error("similar", photo, "--by", "subject")
    home.error("subject", "enable", "--from", home.photos)
    assert not home.places.subject_model.exists()


def test_desktop_search_does_not_take_a_program_for_a_subject(
    client, library, tmp_path, monkeypatch
):
    assert DesktopSearch(client).find("elephants in the grass", 5)
    (tmp_path / "applications").mkdir()
    entry = "[Desktop Entry]\nName=Elephants in the Grass\n"
    (tmp_path / "applications" / "game.desktop").write_text(entry)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert DesktopSearch(client).find("elephants in the grass", 5) == []


def test_enabling_replaces_a_daemon_whose_installation_lacks_the_extra(home, client, subject_model):  # noqa: F811
    (home.folder / "sitecustomize.py").write_text("import sys; sys.modules['sentencepiece'] = None")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(home.folder))
        client.status()
    shutil.copytree(subject_model, home.places.subject_model)
    home.run("subject", "enable")
    assert client.status().warnings == []
