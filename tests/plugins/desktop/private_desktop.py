"""A screen and a session bus in namespaces of their own.

The network namespace keeps the hosts from contacting anything, the PID namespace ends all that
they start, and the user namespace makes them run as an ordinary user.
"""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from unittest import mock
from urllib.parse import parse_qs, urlsplit

import msgspec
import psutil
import pytest
from jeepney.io.blocking import open_dbus_connection

from harness import PATIENCE_SECONDS, eventually
from huemap_protocol import requests
from plugins.desktop.user import User, require

SYSTEM_PYTHON = "/usr/bin/python3"
NOBODY = 65534
SCREEN = ":77"

_UNSHARE = [
    "unshare",
    "--map-root-user",
    "--net",
    "--pid",
    "--fork",
    "--mount-proc",
    "--kill-child",
]
_BECOME_USER = f'ip link set lo up && exec unshare --map-user={NOBODY} --map-group=1 "$@"'
# The first process must stay, and reap the orphans.
_SESSION = ("sh", "-c", 'dbus-daemon --session --address="$DBUS_SESSION_BUS_ADDRESS" & wait')
_NSENTER = ["nsenter", "--user", "--net", "--pid", "--mount", "--preserve-credentials", "--target"]
# Services that only cost time here.
_MASKED = ("*Tracker*", "*evolution*", "*CalendarServer*", "*plasma.Notifications*", "*baloo*")
_MASKED += ("*LocalSearch*", "*portal*")
# Maximised windows, so that a test knows where to click.
_OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc"><applications>
<application type="normal"><maximized>yes</maximized><focus>yes</focus></application>
</applications></openbox_config>"""
_SHELL_SETTINGS = {
    ("org.gnome.shell", "welcome-dialog-last-shown-version"): "999",
    ("org.gnome.desktop.interface", "enable-animations"): "false",
    ("org.gnome.desktop.search-providers", "disabled"): "['org.gnome.Nautilus.desktop']",
}
_FIND_PYATSPI = "import importlib.util as u; exit(not u.find_spec('pyatspi'))"
_POST = """import sys, urllib.request
print(urllib.request.urlopen(sys.argv[1], sys.argv[2].encode()).read().decode())"""


class Desktop(User):
    def __init__(self, folder, **environment):
        require("unshare", "nsenter", "ip", "dbus-daemon", "xdg-open")
        allowed = subprocess.run(
            [*_UNSHARE, "sh", "-c", _BECOME_USER, "-", "true"], capture_output=True
        )
        if allowed.returncode:
            pytest.skip(f"cannot make a private desktop: {allowed.stderr.decode().strip()}")
        # Not below the test's folder, whose path is too long for a socket's.
        self._runtime = Path(tempfile.mkdtemp(prefix="huemap-"))
        self._address = f"unix:path={self._runtime}/bus"
        super().__init__(
            folder,
            XDG_RUNTIME_DIR=str(self._runtime),
            DBUS_SESSION_BUS_ADDRESS=self._address,
            DBUS_SYSTEM_BUS_ADDRESS=self._address,
            LIBGL_ALWAYS_SOFTWARE="1",
            GSK_RENDERER="cairo",
            KDE_DEBUG="1",
            QT_LINUX_ACCESSIBILITY_ALWAYS_ON="1",
            **{"DISPLAY": SCREEN, "XDG_SESSION_TYPE": "x11", **environment},
        )
        self._mask_services()
        self._log = (folder / "desktop.log").open("ab")
        self._started = []
        self._spawn([*_UNSHARE, "sh", "-c", _BECOME_USER, "-", *_SESSION])
        eventually((self._runtime / "bus").exists)
        (self._first,) = psutil.Process(self._started[0].pid).children()

    def _mask_services(self):
        masks = self._runtime / "dbus-1/services"
        masks.mkdir(parents=True)
        for pattern in _MASKED:
            for file in Path("/usr/share/dbus-1/services").glob(pattern):
                (name,) = (line for line in file.read_text().split() if line.startswith("Name="))
                text = f"[D-BUS Service]\n{name}\nExec=/bin/false\n"
                (masks / f"{name.removeprefix('Name=')}.service").write_text(text)

    def _spawn(self, command, **options):
        streams = {"stdin": subprocess.DEVNULL, "stdout": self._log, "stderr": self._log}
        self._started.append(subprocess.Popen(command, env=self.environment, **streams | options))
        return self._started[-1]

    def command(self, arguments):
        return [*_NSENTER, str(self._first.pid), *super().command(arguments)]

    def start(self, *arguments, **options):
        return self._spawn(self.command(arguments), **options)

    def end(self, started):
        for inside in psutil.Process(started.pid).children():
            inside.kill()
        started.wait(PATIENCE_SECONDS)

    def close(self):
        self._first.kill()
        for process in self._started:
            process.communicate(timeout=PATIENCE_SECONDS)
        self._log.close()
        shutil.rmtree(self._runtime, ignore_errors=True)

    def bus(self):
        # The bus knows this process by the number that its user has inside.
        with mock.patch("os.geteuid", return_value=NOBODY):
            return open_dbus_connection(self._address, auth_timeout=PATIENCE_SECONDS)

    def start_screen(self, window_manager=True):
        require("Xvfb", "xdotool", "import", SYSTEM_PYTHON)
        if subprocess.run([SYSTEM_PYTHON, "-c", _FIND_PYATSPI]).returncode:
            pytest.skip("python3-pyatspi is not installed")
        options = [
            SCREEN,
            "-displayfd",
            "1",
            "-nolisten",
            "unix",
            "-noreset",
            "-screen",
            "0",
            "1280x900x24",
        ]
        assert self.start("Xvfb", *options, stdout=subprocess.PIPE).stdout.readline()
        # A Qt program looks for the accessibility bus only when it starts.
        self.sees("nothing", "at all")
        if window_manager:
            require("openbox")
            ready = self.folder / "openbox-is-ready"
            settings = self.folder / "openbox.xml"
            settings.write_text(_OPENBOX)
            self.start("openbox", "--config-file", settings, "--startup", f"touch {ready}")
            eventually(ready.exists)

    def configure_gnome_shell(self):
        require("gnome-shell", "gsettings")
        for key, value in _SHELL_SETTINGS.items():
            self.run("gsettings", "set", *key, value)

    def start_overview(self):
        """Start the screen with GNOME Shell, which opens in its overview."""
        self.start_screen(window_manager=False)
        self.configure_gnome_shell()
        self.start("gnome-shell", "--x11")
        eventually(lambda: "GNOME Shell started" in self.log())

    def keys(self, *keys):
        self.run("xdotool", "key", *keys)

    def type(self, text):
        self.run("xdotool", "type", "--delay", "300", text)

    def log(self):
        """What the hosts have printed."""
        return Path(self._log.name).read_text(errors="replace")

    def active_window(self):
        return self.run("xdotool", "getactivewindow", "getwindowname", status=None).stdout.strip()

    def accessible(self, *arguments):
        finder = Path(__file__).with_name("accessible.py")
        return self.run(SYSTEM_PYTHON, finder, *arguments, status=None).stdout

    def sees(self, program, label):
        return "yes" in self.accessible("sees", program, label)

    def clicks(self, program, label):
        return "yes" in self.accessible("clicks", program, label)

    def choose(self, program, label, open_menu):
        """Open a menu until it has the label, as one that is still loading may not."""

        def chosen():
            open_menu()
            if program == "menu" or any(self.sees(program, label) for _ in range(3)):
                self.screenshot(label)
                if self.clicks(program, label):
                    return True
            self.escape()
            return False

        eventually(chosen)

    def escape(self):
        self.keys("Escape")

    def click_at(self, x, y, button=1):
        self.run("xdotool", "mousemove", str(x), str(y), "click", str(button))

    def screenshot(self, name):
        """Kept in the test's folder, for whoever looks into a failure."""
        file = self.folder / f"{name}.png"
        self.run("import", "-display", SCREEN, "-window", "root", file, status=None)

    # On X11 the browser and the viewer have no windows, so the next four have nothing to do.
    def expect_in_front(self, title):
        pass

    def expect_gallery(self, title, *labels):
        pass

    def expect_gallery_tabs(self, count):
        pass

    def switch_to(self, title):
        pass

    def next_page(self):
        return Page(self, self.next_given_to("browser"))


class Page:
    """The address that the browser was given, and what the gallery there answers."""

    def __init__(self, desktop, address):
        self._desktop = desktop
        self._base, _, rest = address.rpartition("/")
        self.view, self.fields = urlsplit(rest).path, parse_qs(urlsplit(rest).query)

    def ask(self, request):
        body = json.dumps(msgspec.to_builtins(request))
        done = self._desktop.run(SYSTEM_PYTHON, "-c", _POST, f"{self._base}/api/ask", body)
        return msgspec.json.decode(done.stdout, type=request.reply_type())

    def photos_in(self, field):
        return {self.ask(requests.Describe(each)).uri for each in self.fields[field]}

    def matches(self):
        if self.view == "similar":
            return self.ask(requests.Similar(self.fields["like"]))
        if self.view == "copies":
            return self.ask(requests.Copies(*self.fields["of"]))
        if self.view == "search":
            return self.ask(requests.Search(*self.fields["q"]))
        assert self.view == "wall"
        return self.ask(requests.Wall(scope=requests.Scope(*self.fields["in"]))).cells
