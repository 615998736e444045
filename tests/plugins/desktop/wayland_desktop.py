"""GNOME Shell and KWin as Wayland compositors, with Firefox as the browser.

Each compositor draws into a window of the virtual X screen, so keys, clicks and screenshots work as
they do on X11. No other program is told of that screen.
"""

import json
import re
from pathlib import Path

from harness import eventually
from plugins.desktop.private_desktop import SCREEN, SYSTEM_PYTHON, Desktop
from plugins.desktop.user import require, script

SOCKET = "wayland-0"
BROWSER_ENTRY = """[Desktop Entry]
Type=Application
Name=Firefox
Exec={} %u
MimeType=x-scheme-handler/http;x-scheme-handler/https;text/html;
StartupNotify=true
"""
# No first-run pages, which would cover the gallery.
FIREFOX_SETTINGS = {
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "termsofuse.bypassNotification": True,
    "ui.prefersReducedMotion": 1,
}
TELL = 'echo "$0 got $* and the token $XDG_ACTIVATION_TOKEN" >> $HOME/../desktop.log'
MAXIMISED = {"sizemode": "maximized", "width": "1200", "height": "800"}
FOCUS_SECONDS = 90


class WaylandDesktop(Desktop):
    # Windows are maximised, and begin this far down the screen.
    TOP = 0

    def __init__(self, folder, **environment):
        require("firefox-esr", "gdbus")
        wayland = {"DISPLAY": None, "WAYLAND_DISPLAY": SOCKET, "XDG_SESSION_TYPE": "wayland"}
        super().__init__(folder, BROWSER=None, GNOME_ACCESSIBILITY="1", **wayland, **environment)
        script(self.programs / "xdotool", f'DISPLAY={SCREEN} exec /usr/bin/xdotool "$@"')
        self._add_programs()

    def _add_programs(self):
        """The browser and the viewer note what they are given, and then really show it."""
        profile = self.folder / "firefox"
        profile.mkdir()
        settings = (f"user_pref({json.dumps(each)[1:-1]});\n" for each in FIREFOX_SETTINGS.items())
        window = {"chrome://browser/content/browser.xhtml": {"main-window": MAXIMISED}}
        (profile / "xulstore.json").write_text(json.dumps(window))
        (profile / "user.js").write_text("".join(settings))
        for name, command in (
            ("browser", f"firefox-esr --profile {profile}"),
            ("viewer", f"{SYSTEM_PYTHON} {Path(__file__).with_name('viewer.py')}"),
        ):
            note = f"for last; do :; done; printf '%s\\0' \"$last\" >> {self.folder / name}.log"
            script(self.programs / name, f'{note}\n{TELL}\nexec {command} "$@"')
        entry = self.shared / "applications/firefox-esr.desktop"
        entry.write_text(BROWSER_ENTRY.format(self.programs / "browser"))
        for kind in ("x-scheme-handler/http", "x-scheme-handler/https", "text/html"):
            self.run("gio", "mime", kind, entry.name)

    def start_screen(self, window_manager=True):
        super().start_screen(window_manager=False)
        self._start_compositor()

    def call(self, name, path, method, *arguments):
        command = ("gdbus", "call", "--session", "-d", name, "-o", path, "-m", method)
        return self.run(*command, *arguments, status=None).stdout

    def click_at(self, x, y, button=1):
        """The first motion only brings the pointer into the compositor's window."""
        self.run("xdotool", "mousemove", str(x + 2), str(y), "sleep", "0.3")
        super().click_at(x, y, button)

    def place_of(self, program, label):
        x, y, _ = eventually(lambda: self.accessible("finds", program, label)).split()
        return int(x), int(y) + self.TOP

    def clicks(self, program, label):
        """With the mouse where it can, since a compositor passes the focus on only after input."""
        if program not in ("nautilus", "firefox"):
            return super().clicks(program, label)
        self.click_at(*self.place_of(program, label))
        return True

    def drag(self, start, title):
        """Drags into the window with this title, which is brought forward on the way."""

        def glide(x, y):
            for step in range(0, 60, 10):
                self.run("xdotool", "mousemove", str(x + step), str(y + step), "sleep", "0.2")

        self.run("xdotool", "mousemove", *map(str, start), "mousedown", "1")
        glide(*start)
        self.switch_to(title)
        glide(700, 600)
        self.run("xdotool", "mouseup", "1")

    def expect_in_front(self, title):
        eventually(lambda: title in self.active_window(), FOCUS_SECONDS)

    def expect_gallery(self, title, *labels):
        self.expect_in_front(f"{title} – Huemap")
        for label in labels:
            eventually(lambda label=label: self.sees("firefox", label))
        self.screenshot(f"gallery {len(self.given_to('browser'))}")
        assert f"{title} – Huemap" in self.active_window()

    def expect_gallery_tabs(self, count):
        eventually(lambda: self.accessible("tabs", "firefox", "").count("– Huemap") == count)

    def switch_to(self, title):
        eventually(lambda: self._activate(title) or title in self.active_window())


class Gnome(WaylandDesktop):
    TOP = 32

    def __init__(self, folder, **environment):
        require("gnome-shell")
        super().__init__(folder, XDG_CURRENT_DESKTOP="GNOME", **environment)

    def _start_compositor(self):
        self.configure_gnome_shell()
        self.run("gsettings", "set", "org.gnome.nautilus.window-state", "maximized", "true")
        nested = (f"DISPLAY={SCREEN}", "MUTTER_DEBUG_DUMMY_MODE_SPECS=1280x900")
        options = ("--nested", "--no-x11", "--unsafe-mode", "--wayland-display", SOCKET)
        self.start("env", "-u", "WAYLAND_DISPLAY", *nested, "gnome-shell", *options)
        eventually(lambda: "GNOME Shell started" in self.log())
        self._evaluate("Main.messageTray.bannerBlocked = true; Main.overview.hide()")

    def start_overview(self):
        self.start_screen()
        self._evaluate("Main.overview.show()")

    def _evaluate(self, code):
        shell = "org.gnome.Shell"
        return self.call(shell, "/org/gnome/Shell", f"{shell}.Eval", json.dumps(code))

    def active_window(self):
        return self._evaluate("Main.overview.visible ? '' : global.display.focus_window?.title")

    def _activate(self, title):
        self._evaluate(
            f"""Main.activateWindow(global.display.list_all_windows()
            .find((window) => window.title?.includes({json.dumps(title)})))"""
        )


class Plasma(WaylandDesktop):
    _SETTINGS = "[Windows]\nPlacement=Maximizing\nBorderlessMaximizedWindows=true\n"
    _REPORT = """const report = () => console.warn(`In front: ${nameOf(workspace.activeWindow)}`);
        const nameOf = (window) => (window ? window.caption || window.resourceClass : "");
        workspace.windowActivated.connect(report);
        workspace.windowAdded.connect((window) => window.captionChanged.connect(report));"""

    def __init__(self, folder, **environment):
        require("kwin_wayland")
        session = {"KDE_FULL_SESSION": "true", "KDE_SESSION_VERSION": "6"}
        session |= {"XDG_MENU_PREFIX": "plasma-", "QT_QUICK_BACKEND": "software"}
        super().__init__(folder, XDG_CURRENT_DESKTOP="KDE", **session, **environment)
        self._scripts = 0

    def _start_compositor(self):
        (self.home / ".config/kwinrc").write_text(self._SETTINGS)
        nested = ("--x11-display", SCREEN, "--width", "1280", "--height", "900")
        options = ("--no-lockscreen", "--socket", SOCKET)
        variables = ("-u", "WAYLAND_DISPLAY", "KWIN_COMPOSE=Q", "QT_FORCE_STDERR_LOGGING=1")
        self.start("env", *variables, "kwin_wayland", *nested, *options)
        eventually(lambda: self._evaluate(self._REPORT))

    def _evaluate(self, code):
        self._scripts += 1
        file = self.folder / f"kwin-{self._scripts}.js"
        file.write_text(code)
        scripting = ("org.kde.KWin", "/Scripting")
        loaded = self.call(*scripting, "org.kde.kwin.Scripting.loadScript", file)
        return loaded and self.call(*scripting, "org.kde.kwin.Scripting.start")

    def active_window(self):
        return "".join(re.findall("In front: (.*)", self.log())[-1:])

    def _activate(self, title):
        self._evaluate(
            f"""workspace.activeWindow = workspace.windowList()
            .find((window) => window.caption.includes({json.dumps(title)}))"""
        )


COMPOSITORS = {"GNOME": Gnome, "KDE": Plasma}
