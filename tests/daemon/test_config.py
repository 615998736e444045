import os
import threading
import time

import pytest

from harness import AWKWARD_NAMES, TEAL, eventually, paths, save, scene, xmp
from huemap_daemon.app.config import ConfigFile
from huemap_daemon.scanning import roots
from huemap_daemon.storage.catalog import pictures


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('roots = ["/unclosed', "line 1|end of document"),
        ('root = ["/photos"]', "Unknown field `root`"),
        ('roots = "/photos"', "Expected `array`"),
        ('roots = ["Pictures"]', "starts with / or ~"),
        ("workers = 0", "workers"),
    ],
)
def test_a_broken_config_is_named(tmp_path, text, cause):
    file = ConfigFile(tmp_path / "config.toml")
    file.path.write_text(text)
    file.reload()
    with pytest.raises(Exception, match=cause):
        file.check()


@pytest.mark.parametrize("saved", ["{}", "\ufeff{}", "{}\r\n\r\n", "# mine\r\n{}  # photos\r\n"])
def test_a_config_as_people_save_it(tmp_path, saved):
    file = ConfigFile(tmp_path / "config.toml")
    file.path.write_bytes(saved.format("roots = ['~/Pictures/', '/a//b',]").encode())
    file.reload()
    assert file.folders == [os.path.expanduser(b"~/Pictures/"), b"/a/b/"]


def test_changing_roots_keeps_comments_links_and_every_name(tmp_path):
    real = tmp_path / "dotfiles.toml"
    real.write_text('# my notes\nroots = [\n  "/old",\n  "/kept", # why\n]\nworkers = 1\n')
    (tmp_path / "config.toml").symlink_to(real)
    odd = [os.fsencode(f"/{name}/") for name in (*AWKWARD_NAMES, "space ", "back\\slash")]
    ConfigFile(tmp_path / "config.toml").change_roots(odd, drop=b"/old/".__eq__)
    again = ConfigFile(real)
    again.reload()
    assert (again.folders, again.current.workers) == ([b"/kept/", *odd], 1)
    assert "# my notes" in real.read_text() and "# why" in real.read_text()


@pytest.mark.parametrize("restart", [False, True])
def test_a_broken_config_loses_nothing_and_is_never_overwritten(home, client, restart):
    photo = save(scene(1, TEAL), home.photos / "a.jpg")
    pid = client.index(home.photos).pid
    sound = home.places.config_file.read_text()
    home.configure("roots = [oops")
    if restart:
        client.stop()
    for command in (["status"], ["add", home.folder], ["remove", home.photos], ["wait"]):
        assert str(home.places.config_file) in home.error(*command)
    found = client.search("teal")
    assert paths(found) == [photo] and "broken" in found.notice
    assert home.places.config_file.read_text() == "roots = [oops"
    home.configure(sound)
    assert restart or client.status().pid == pid
    assert client.wait().photos == 1


def test_an_edit_of_the_config_is_acted_on(home, client):
    save(scene(1), home.photos / "exports" / "a.jpg")
    client.status()
    home.configure(f'roots = ["{home.photos}"]')
    eventually(lambda: client.status().photos == 1)
    home.configure(f'roots = ["{home.photos}"]\nignore = ["exports"]')
    eventually(lambda: client.status().photos == 0)


@pytest.mark.parametrize("emptied", ["", "roots = []"])
def test_a_root_that_leaves_the_config_is_hidden_and_comes_back_whole(home, client, emptied):
    photo = save(scene(1, TEAL), home.photos / "a.jpg", xmp=xmp("embedded"))
    client.index(home.photos)
    client.tag("mine", photo)
    home.photos.rename(home.folder / "unplugged")
    sound = home.places.config_file.read_text()
    home.configure(emptied)
    assert (client.wait().photos, client.status().roots, client.keywords()) == (0, [], [])
    client.stop()
    client.wait()
    home.configure(sound)
    assert client.wait().offline == 1
    assert [paths(client.search(text)) for text in ("teal", "embedded", "mine")] == [[photo]] * 3


@pytest.mark.parametrize("ended_by", ["time", "remove"])
def test_a_hidden_root_is_forgotten_in_the_end(home, client, ended_by):
    save(scene(1), home.photos / "a.jpg")
    client.index(home.photos)
    client.stop()
    home.configure("")
    library = home.open_library()
    watched = roots.Roots(ConfigFile(home.places.config_file), library, lambda _: None)

    def previews_after(days):
        watched.refresh(time.time() + days * 86_400)
        with library.read() as db:
            return pictures.count(db)

    assert previews_after(roots.HIDDEN_DAYS - 1) == 1
    if ended_by == "remove":
        watched.remove([os.fsencode(f"{home.photos}/")])
    assert previews_after(roots.HIDDEN_DAYS + 1 if ended_by == "time" else 0) == 0


def test_a_config_that_goes_missing_forgets_no_root(home, client, tmp_path):
    save(scene(1), home.photos / "a.jpg")
    client.index(home.photos)
    home.places.config_file.unlink()
    client.stop()
    assert client.wait().photos == 1
    (tmp_path / "more").mkdir()
    assert client.index(tmp_path / "more").photos == 1
    assert str(home.photos) in home.places.config_file.read_text()


def test_a_new_root_on_a_disk_that_hangs_holds_up_no_other(home, monkeypatch):
    released, realpath = threading.Event(), os.path.realpath
    dead = os.fsencode(home.folder / "dead")

    def hanging(path, **options):
        if os.fsencode(path).startswith(dead):
            released.wait()
        return realpath(path, **options)

    monkeypatch.setattr(os.path, "realpath", hanging)
    monkeypatch.setattr(roots, "RESOLVING_SECONDS", 0.1)
    home.configure(f"roots = [{os.fsdecode(dead)!r}, {str(home.photos)!r}]")
    library = home.open_library()
    scanners = roots.Roots(ConfigFile(home.places.config_file), library, lambda _: None).scanners
    released.set()
    for scanner in scanners:
        scanner.stop()
    assert [scanner.root for scanner in scanners] == [dead + b"/", os.fsencode(home.photos) + b"/"]
