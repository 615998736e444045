"""Use a program by how its labels begin, as a screen reader does. Runs in the system's Python.

    accessible.py sees|clicks PROGRAM LABEL

PROGRAM may be "menu", for the open context menu of a Qt program. Prints "yes" on success.
"""

import subprocess
import sys
from contextlib import suppress

import pyatspi
from gi.repository import GLib

STEPS = 12
PATIENCE_MILLISECONDS = 20_000


def find(widget, label, state):
    try:
        if widget is None:
            return None
        if widget.name.startswith(label) and widget.getState().contains(state):
            return widget
        inside = (find(child, label, state) for child in widget)
        return next((found for found in inside if found is not None), None)
    except GLib.Error:  # widgets come and go during the walk
        return None


def open_menus():
    """Qt leaves a context menu out of the tree, but tells which of its items has the focus.

    An item that another menu has shown before names that one as its parent, so try several.
    """
    focused = []
    pyatspi.Registry.registerEventListener(
        lambda event: focused.append(event.source), "object:state-changed:focused"
    )
    for _ in range(STEPS):
        subprocess.run(["xdotool", "key", "Down", "sleep", "0.1"], check=True)
        while GLib.MainContext.default().iteration(False):
            pass
        while focused:
            with suppress(GLib.Error):
                if (item := focused.pop()).getRoleName() == "menu item":
                    yield item.parent


def main(verb, program, label):
    pyatspi.setTimeout(PATIENCE_MILLISECONDS, PATIENCE_MILLISECONDS)
    # GTK 4.8 calls only windows "showing", and a submenu is not yet on the screen.
    states = {"nautilus": pyatspi.STATE_VISIBLE, "menu": pyatspi.STATE_ENABLED}
    running = (each for each in pyatspi.Registry.getDesktop(0) if each is not None)
    for top in open_menus() if program == "menu" else running:
        if program == "menu" or program in top.name.lower():
            widget = find(top, label, states.get(program, pyatspi.STATE_SHOWING))
            if widget is not None:
                if verb == "clicks":
                    widget.queryAction().doAction(0)
                print("yes")
                return


try:
    main(*sys.argv[1:])
except GLib.Error as error:
    sys.exit(error.message)
