"""`doctor` finds each broken part, and its advice mends it."""

import json
import re
import shutil
from pathlib import Path

from harness import save, scene
from huemap_plugins.search_provider import BUS_NAME
from plugins.desktop.user import VIEWER, require


def faults(user):
    done = user.huemap("doctor", "--json", status=None)
    found = {part["part"]: part for part in json.loads(done.stdout)["parts"] if not part["ok"]}
    assert done.returncode == (1 if found else 0)
    return found


def test_it_names_the_command_that_mends_each_part_of_the_library(user):
    assert faults(user)["Folders"]["mend"].startswith("huemap add")

    folder = user.folder / "my photos"
    save(scene(1), folder / "a.jpg")
    user.huemap("add", folder, "--wait")
    folder.rename(user.folder / "away")
    user.huemap("wait")
    user.huemap("pause")
    user.environment["BROWSER"] = "no-such-browser %s"
    found = faults(user)
    assert f"huemap remove '{folder}'" in found["Folder"]["mend"]
    assert found["Daemon"]["mend"] == "huemap resume"
    assert "no-such-browser" in found["Browser"]["text"]

    (user.home / ".config/huemap/config.toml").write_text("roots = [")
    done = user.huemap("doctor", status=1)
    assert "FAIL Config" in done.stdout and "To mend: $EDITOR" in done.stdout
    assert "Config" in done.stderr and done.stderr.count("\n") == 1


def test_it_finds_a_host_whose_files_are_missing_or_old(desktop):
    require("nautilus", "dolphin", "krunner", "gnome-shell")
    assert faults(desktop) == {}

    shutil.rmtree(desktop.data / "kio")
    (desktop.data / "nautilus-python/extensions/huemap_menu.py").write_text("# an older one")
    found = {name: part["mend"] for name, part in faults(desktop).items()}
    assert found == {"Dolphin": "huemap install", "Nautilus": "huemap install"}
    desktop.huemap("install")
    assert faults(desktop) == {}

    # This folder outranks the one that `install` writes to.
    services = Path(desktop.environment["XDG_RUNTIME_DIR"], "dbus-1/services")
    (services / f"{BUS_NAME}.service").write_text(
        f"[D-BUS Service]\nName={BUS_NAME}\nExec=/bin/false"
    )
    desktop.huemap("install")
    assert "does not start" in faults(desktop)["KRunner"]["text"]


def test_it_gives_back_a_viewer_that_huemap_has_displaced(user):
    require("gio", "xdg-mime")
    user.huemap("install")
    assert "Viewer" not in faults(user)
    (user.data / "applications/defaults.list").unlink()
    advice = re.findall("To mend: (xdg-mime .*)", user.huemap("doctor", status=1).stdout)
    assert f"xdg-mime default {VIEWER} image/jpeg" in advice
    user.run("sh", "-c", " && ".join(advice))
    assert "Viewer" not in faults(user)


def test_a_distributions_package_counts_as_installed(desktop):
    require("nautilus", "gnome-shell")
    for each in (desktop.data, desktop.shared / "gnome-shell"):
        shutil.rmtree(each)
    desktop.huemap("install", "--prefix", desktop.shared.parent)
    assert faults(desktop) == {}
