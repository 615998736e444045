"""`install` and `uninstall` in a scratch home, and `--prefix`."""

import re
import shutil
import sys
import sysconfig
import venv

import pytest

from harness import HUEMAP, TEAL, save, scene
from huemap_plugins.menu import PICTURE_TYPES
from plugins.desktop.user import VIEWER, contents, require, script

AWKWARD_FOLDER = 'it\'s a "$HOME" `id` 100%f \\n é'
OPEN_WITH = "org.huemap.Huemap.similar.desktop"


def fake_systemd(user, home=None):
    """A service manager that notes its orders, and links a unit when told to enable it."""
    units = user.home / ".config/systemd/user"
    script(
        user.programs / "systemctl",
        f"""printf '%s\\0' "$*" >> {user.folder}/systemctl.log
        case $2 in
            show-environment) echo HOME={home or user.home} ;;
            enable) mkdir -p {units}/default.target.wants
                    ln -sf {units}/huemap.service {units}/default.target.wants ;;
        esac""",
    )
    return units / "huemap.service"


def defaults(user):
    questions = [("xdg-mime", "query", "default", kind) for kind in ("image/jpeg", "image/gif")]
    questions += [("gio", "mime", kind) for kind in (*PICTURE_TYPES, "image/x-nikon-nef")]
    return [user.run(*question).stdout.partition("\n")[0] for question in questions]


def test_uninstall_leaves_an_empty_home_empty(user):
    user.huemap("install")
    installed = contents(user.home)
    assert ".config/autostart/org.huemap.Huemap.desktop" in installed
    assert "restart it" not in user.huemap("install").stdout
    assert contents(user.home) == installed

    user.huemap("status")
    user.huemap("uninstall")
    assert contents(user.home) == {}
    assert "nothing was installed" in user.huemap("uninstall").stdout
    assert contents(user.home) == {}


def test_other_programs_entries_and_the_default_viewer_stay(user):
    require("gio", "xdg-mime", "update-desktop-database", "nautilus")
    applications = user.data / "applications"
    applications.mkdir(parents=True)
    entry = "[Desktop Entry]\nType=Application\nName=Gifs\nExec=true %f\nMimeType=image/gif;\n"
    (applications / "gifs.desktop").write_text(entry)
    (applications / "defaults.list").write_text("[Default Applications]\ntext/plain=a.desktop")
    user.run("update-desktop-database", applications)
    extensions = user.data / "nautilus-python/extensions"
    script(extensions / "other.py", "")
    before, shared, viewers = contents(user.home), contents(user.shared), defaults(user)
    assert viewers[:2] == [VIEWER, "gifs.desktop"]

    user.huemap("install")
    assert OPEN_WITH in user.run("gio", "mime", "image/jpeg").stdout
    assert defaults(user) == viewers
    # As the next program's installer does, and as the file manager does.
    user.run("update-desktop-database", applications)
    user.run(sys.executable, "-m", "py_compile", extensions / "huemap_menu.py")
    assert defaults(user) == viewers

    user.huemap("uninstall")
    assert (contents(user.home), contents(user.shared)) == (before, shared)


def test_a_viewer_chosen_later_becomes_the_default_and_stays(user):
    require("gio")
    shutil.copy(user.shared / "applications" / VIEWER, user.shared / "applications/new.desktop")
    user.huemap("install")
    user.run("gio", "mime", "image/jpeg", "new.desktop")
    for command in ("install", "uninstall"):
        user.huemap(command)
        assert user.run("gio", "mime", "image/jpeg").stdout.splitlines()[0].endswith("new.desktop")


def test_uninstall_stops_the_daemon_and_keeps_the_users_data(user):
    photo = save(scene(1, TEAL), user.folder / "photos/a.jpg")
    user.huemap("install")
    user.huemap("add", user.folder / "photos", "--wait")
    user.huemap("tag", "add", "mine", photo)
    assert "kept your folders" in user.huemap("uninstall").stdout
    assert "not running" in user.huemap("stop").stdout
    left = [path for path, text in contents(user.home).items() if text is not None]
    assert all(re.match(r"\.(config|cache|local/share|local/state)/huemap/", path) for path in left)
    assert user.huemap("search", "mine").stdout == f"{photo}\n"


def test_with_systemd_a_unit_takes_the_place_of_the_autostart_entry(user):
    unit = fake_systemd(user, home="/home/someone-else")
    user.huemap("install")
    assert user.given_to("systemctl") == ["--user show-environment"]

    fake_systemd(user)
    user.huemap("install")
    assert unit.exists() and not list(user.home.glob(".config/autostart/*"))
    assert "--user enable --now huemap.service" in user.given_to("systemctl")
    user.huemap("uninstall")
    assert "--user disable --now huemap.service" in user.given_to("systemctl")
    assert contents(user.home) == {}


def test_only_present_hosts_are_set_up_and_the_rest_is_left_to_the_user(user):
    user.environment |= {"PATH": str(user.programs), "XDG_DATA_DIRS": "/usr/share"}
    for program in ("nemo", "gnome-shell"):
        script(user.programs / program, "")
    said, _, to_do = user.huemap("install").stdout.partition("Left for you to do:")
    assert "Nemo" in said and not re.search("Nautilus|Dolphin|KRunner", said)
    assert not list(user.data.glob("k*")) + list(user.data.glob("nautilus*"))
    assert re.search("Nemo .*install .*nemo", to_do)
    (source,) = re.findall(r"sudo install -Dm644 (\S+) /usr/local/share/gnome-shell/", to_do)
    assert "[Shell Search Provider]" in (user.home / source).read_text()


def environment_in(folder):
    """Another environment with this one's packages."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "all.pth").write_text(
        f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    )
    return folder / "bin/python"


def test_it_refuses_to_install_from_a_throwaway_environment(user):
    python = environment_in(user.folder / "cache/archive-v0/abc")
    (user.folder / "cache/CACHEDIR.TAG").touch()
    refusal = user.run(python, "-m", "huemap_plugins", "install", status=1).stderr
    assert "throwaway" in refusal and "uv tool install" in refusal
    assert contents(user.home) == {}


def test_an_awkward_path_survives_each_files_quoting(desktop, library, tmp_path):
    require("gio", "systemd-analyze", "desktop-file-validate", "krunner")
    link = tmp_path / AWKWARD_FOLDER
    link.symlink_to(desktop.environment["HUEMAP_HOME"])
    python = environment_in(tmp_path / "an environment 100%")
    desktop.environment["HUEMAP_HOME"] = str(link)
    unit = fake_systemd(desktop)
    desktop.run(python, "-m", "huemap_plugins", "install")

    entry = desktop.data / "applications" / OPEN_WITH
    assert desktop.run("desktop-file-validate", entry).stdout == ""
    desktop.run("gio", "launch", entry, *library.lookalikes)
    assert len(desktop.next_page().matches()) > 10
    name = "org.huemap.Huemap.SearchProvider"
    match = f"gdbus call -e -d {name} -o /{name.replace('.', '/')} -m org.kde.krunner1.Match"
    assert "only one.jpg" in desktop.run(*match.split(), "orange").stdout
    # It checks that the unit's program exists.
    assert desktop.run("systemd-analyze", "verify", "--man=no", unit).stderr == ""


@pytest.mark.wayland("GNOME")
def test_a_prefix_gets_every_hosts_files_and_the_home_none(user):
    require("desktop-file-validate", "systemd-analyze")
    prefix = user.folder / "stage/usr"
    listed = user.huemap("install", "--prefix", prefix, "--python", "/usr/bin/env").stdout
    laid_out = {path: text for path, text in contents(prefix).items() if text is not None}
    assert set(listed.splitlines()) == {str(prefix / path) for path in laid_out}
    assert contents(user.home) == {}
    for folder in ("nemo-python", "kio", "krunner", "gnome-shell", "dbus-1", "zsh", "icons"):
        assert any(path.startswith(f"share/{folder}/") for path in laid_out)
    for text in laid_out.values():
        assert not re.search(f"@[A-Z_]+@|{user.folder}|{sys.prefix}", text.decode())
    assert user.run("desktop-file-validate", *prefix.glob("share/applications/*")).stdout == ""
    unit = prefix / "lib/systemd/user/huemap.service"
    assert user.run("systemd-analyze", "verify", "--man=no", unit).stderr == ""


@pytest.mark.parametrize(
    ("typed", "offered"), [("huemap unin", "uninstall"), ("huemap digikam i", "import")]
)
def test_bash_completes_commands(user, typed, offered):
    user.huemap("install")
    (user.programs / "huemap").symlink_to(HUEMAP)
    words = f"COMP_WORDS=({typed}); COMP_CWORD={typed.count(' ')}"
    completing = f'. "$0"; {words}; _huemap_completion huemap; echo "${{COMPREPLY[@]}}"'
    file = user.data / "bash-completion/completions/huemap"
    assert user.run("bash", "-c", completing, file).stdout == f"{offered}\n"
