"""The search service, as the bus starts it from the installed file."""

import io
from pathlib import Path

import pytest
from jeepney import DBusAddress, message_bus, new_method_call
from PIL import Image, ImageStat

from harness import PATIENCE_SECONDS, TEAL, PatientClient, eventually, paths, save, scene
from huemap_plugins.bus import BusError, call
from huemap_plugins.search_provider import BUS_NAME, OBJECT_PATH
from huemap_plugins.search_provider.finder import Result
from huemap_protocol import uri_of
from plugins.desktop.user import require

GNOME, KRUNNER = "org.gnome.Shell.SearchProvider2", "org.kde.krunner1"


class Provider:
    def __init__(self, bus):
        self.bus = bus

    def call(self, interface, method, signature=None, *arguments):
        address = DBusAddress(OBJECT_PATH, BUS_NAME, interface)
        message = new_method_call(address, method, signature, arguments)
        return next(iter(call(self.bus, message, PATIENCE_SECONDS)), None)

    def keys(self, text):
        return self.call(GNOME, "GetInitialResultSet", "as", text.split())

    def find(self, text):
        return [Result.of_key(key).path for key in self.keys(text)]

    def running(self):
        return call(self.bus, message_bus.NameHasOwner(BUS_NAME))[0]


@pytest.fixture
def provider(desktop):
    require("gnome-shell", "krunner")
    with desktop.bus() as bus:
        yield Provider(bus)


def is_teal(file):
    return ImageStat.Stat(Image.open(file)).mean == pytest.approx(TEAL, abs=16)


def test_it_finds_what_the_command_finds_and_nothing_for_other_text(provider, library, tmp_path):
    save(scene(1, (0xFA, 0xCA, 0xDE)), tmp_path / "more/pink.jpg")
    save(scene(2, (0xA8, 0x3C, 0x09)), tmp_path / "more/brown.jpg")
    with PatientClient() as client:
        client.index(tmp_path / "more")
        for text in ("teal", "TEAL", "#008787", "f07d14", "60 % red", "dark teal"):
            assert provider.find(text) == paths(client.search(text)) != []
        for text in ("008787", "facade", "rust"):
            assert client.search(text) and provider.find(text) == []
        for text in ("", "r", "firefox", "add", "2+2", "90% red 90% teal", "red " * 999):
            assert provider.find(text) == []

        client.remove(tmp_path / "more")
        client.tag("facade", library.orange)
        client.tag("Places/Rome", [*library.teal, *library.lookalikes])
    assert set(eventually(lambda: provider.find("Facade"))) == library.orange
    assert set(eventually(lambda: provider.find("red rome"))) == library.lookalikes
    assert provider.call(GNOME, "GetSubsearchResultSet", "asas", [], ["teal"]) == provider.keys(
        "teal"
    )


def test_names_are_found_unless_the_text_is_for_something_else(provider, library, tmp_path):
    name = "Cornwall/北京/2 5 ls la gg rust usr mail org 2019.jpg"
    photo = save(scene(1), tmp_path / "more" / name)
    with PatientClient() as client:
        client.index(tmp_path / "more")
        for text in ("cornwall", "北京", "2019", "cornwall 2019", "usr or zebra", '"rust"'):
            assert provider.find(text) == [photo], text
            assert Result.of_key(provider.call(KRUNNER, "Match", "s", text)[0][0]).path == photo
        for text in ("2 + 5", "=2", "/usr", "~/Cornwall", "ls -la", "gg:rust", "usr@mail.org"):
            assert paths(client.search(text)) == [photo]
            assert provider.find(text) == [] == provider.call(KRUNNER, "Match", "s", text), text
        assert provider.find("rust") == []
        client.remove(tmp_path / "more")


def test_results_have_thumbnails_which_do_not_outlast_the_search(provider, library):
    keys = [*provider.keys("teal"), f"000000-1 {uri_of('/gone.jpg')}"]
    *metas, gone = provider.call(GNOME, "GetResultMetas", "as", keys)
    assert [meta["id"][1] for meta in (*metas, gone)] == keys
    assert all(is_teal(io.BytesIO(meta["icon"][1][1][1])) for meta in metas)
    assert "icon" not in gone

    *rows, _ = provider.call(KRUNNER, "Match", "s", "teal")
    assert {row[5]["urls"][1][0] for row in rows} == set(map(uri_of, library.teal))
    thumbnails = [Path(row[2]) for row in rows]
    assert all(map(is_teal, thumbnails))
    assert thumbnails[0].parent.stat().st_mode & 0o077 == 0
    provider.call(KRUNNER, "Teardown")
    assert not thumbnails[0].parent.exists()


def test_each_name_opens_intact_and_the_last_row_opens_the_gallery(provider, desktop, library):
    for key in provider.keys("teal"):
        provider.call(GNOME, "ActivateResult", "sasu", key, ["teal"], 0)
    assert {desktop.next_given_to("viewer") for _ in library.teal} == library.teal

    last_row = provider.call(KRUNNER, "Match", "s", "teal")[-1]
    provider.call(KRUNNER, "Run", "ss", last_row[0], "")
    assert set(paths(desktop.next_page().matches())) == library.teal


def test_it_outlives_bad_calls_and_ends_with_uninstall(provider, desktop, library):
    with pytest.raises(BusError, match="no method Missing"):
        provider.call(GNOME, "Missing")
    with pytest.raises(BusError, match=r"Match takes \(s\)"):
        provider.call(KRUNNER, "Match", "u", 1)
    with pytest.raises(BusError, match="not a file"):
        provider.call(KRUNNER, "Run", "ss", "no key", "")
    assert "GetResultMetas" in provider.call("org.freedesktop.DBus.Introspectable", "Introspect")
    assert set(provider.find("teal")) == library.teal

    with PatientClient() as client:
        client.stop()
    desktop.huemap("uninstall")
    eventually(lambda: not provider.running())
    with pytest.raises(BusError, match="not provided"):
        provider.find("teal")
