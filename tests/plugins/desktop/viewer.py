"""A photo viewer with one window, whose title is "Viewer". Runs in the system's Python."""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

window = Gtk.Window(title="Viewer", child=Gtk.Image(file=sys.argv[1]))
window.show_all()
Gtk.main()
