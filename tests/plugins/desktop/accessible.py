"""Use a program by how its labels begin, as a screen reader does. Runs in the system's Python.

    accessible.py sees|clicks|finds|tabs PROGRAM LABEL

PROGRAM may be "menu", to click in the open context menu of a Qt program. Prints "yes" on success.
"finds" adds the centre of the widget in its window, and "tabs" prints the name of each tab.
"""

import subprocess
import sys
from contextlib import suppress

import pyatspi
from gi.repository import GLib

LABELLED_BY = pyatspi.RELATION_LABELLED_BY
STEPS = 40
PATIENCE_MILLISECONDS = 20_000


def name_of(widget):
    """GTK 4.18 names a menu item only through its label."""
    if widget.name or widget.getRoleName() != "menu item":
        return widget.name
    relations = widget.getRelationSet()
    relations = (each for each in relations if each.getRelationType() == LABELLED_BY)
    labels = (relation.getTarget(0) for relation in relations)
    return "".join(label.queryText().getText(0, -1) for label in labels)


def find(widget, label, state):
    try:
        if widget is None:
            return None
        if name_of(widget).startswith(label) and widget.getState().contains(state):
            return widget
        inside = (find(child, label, state) for child in widget)
        return next((found for found in inside if found is not None), None)
    except (GLib.Error, NotImplementedError):  # widgets come and go, and some labels have no text
        return None


def with_role(widget, role):
    if widget.getRoleName() == role:
        yield widget
    elif widget.getRoleName() != "document web":
        yield from (each for part in widget if part is not None for each in with_role(part, role))


def page_in_front(browser):
    active = (each for each in browser if each.getState().contains(pyatspi.STATE_ACTIVE))
    pages = (page for window in active for page in with_role(window, "document web"))
    return next((page for page in pages if page.getState().contains(pyatspi.STATE_SHOWING)), None)


def walk_menu():
    """Yields each item as it gets the focus. Qt leaves a context menu out of the tree."""
    focused = []
    pyatspi.Registry.registerEventListener(
        lambda event: focused.append(event.source), "object:state-changed:focused"
    )
    for _ in range(STEPS):
        if not focused:
            press("Down")
        while focused:
            with suppress(GLib.Error):
                if (item := focused.pop(0)).getRoleName() == "menu item":
                    yield item


def press(key):
    subprocess.run(["xdotool", "key", key, "sleep", "0.2"], check=True)
    while GLib.MainContext.default().iteration(False):
        pass


def choose_in_menu(label):
    """With real keys, since KWin grants no activation token while the menu is still open."""
    for item in walk_menu():
        if item.name.startswith(label):
            press("Return")
            return True
        if find(item, label, pyatspi.STATE_ENABLED) is not None:
            press("Right")
    return False


def main(verb, program, label):
    pyatspi.setTimeout(PATIENCE_MILLISECONDS, PATIENCE_MILLISECONDS)
    if program == "menu":
        print("yes" if choose_in_menu(label) else "")
        return
    # GTK 4.8 calls only windows "showing".
    state = pyatspi.STATE_VISIBLE if program == "nautilus" else pyatspi.STATE_SHOWING
    for top in pyatspi.Registry.getDesktop(0):
        if top is None or program not in top.name.lower():
            continue
        if verb == "tabs":
            print(*(tab.name for tab in with_role(top, "page tab")), sep="\n")
            return
        widget = find(page_in_front(top) if program == "firefox" else top, label, state)
        if widget is not None:
            if verb == "clicks":
                widget.queryAction().doAction(0)
            elif verb == "finds":
                x, y, width, height = widget.queryComponent().getExtents(pyatspi.WINDOW_COORDS)
                if width <= 0:  # not laid out yet
                    return
                print(x + width // 2, y + height // 2)
            print("yes")
            return


try:
    main(*sys.argv[1:])
except GLib.Error as error:
    sys.exit(error.message)
