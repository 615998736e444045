"""A window that prints, as JSON, all that is dropped on it. The system's Python runs it."""

import base64
import json

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk  # noqa: E402

# These ask the source to do something, and hold no data.
COMMANDS = {"XdndDirectSave0", "DELETE", "TARGETS", "MULTIPLE", "TIMESTAMP", "SAVE_TARGETS"}

window = Gtk.Window(default_width=250, default_height=700)
waiting, received = [], {}


def accept(_, context, x, y, time):
    Gdk.drag_status(context, Gdk.DragAction.COPY, time)
    print("over", flush=True)
    return True


def drop(_, context, x, y, time):
    received.clear()
    waiting[:] = [target for target in context.list_targets() if target.name() not in COMMANDS]
    ask_for_next(context, time)
    return True


def receive(_, context, x, y, data, info, time):
    received[data.get_target().name()] = base64.b64encode(data.get_data() or b"").decode()
    ask_for_next(context, time)


def ask_for_next(context, time):
    if waiting:
        window.drag_get_data(context, waiting.pop(), time)
    else:
        context.finish(True, False, time)
        print(json.dumps(received), flush=True)


window.drag_dest_set(0, [], 0)
window.connect("drag-motion", accept)
window.connect("drag-drop", drop)
window.connect("drag-data-received", receive)
window.set_keep_above(True)
window.move(1000, 0)
window.show_all()
Gtk.main()
