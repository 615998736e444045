"""What a click on the desktop does. `ACTIONS` is the menu of every host, and each host runs
`python -m huemap_plugins.menu NAME PATH...`."""

from huemap_plugins.menu.actions import ACTIONS, PICTURE_TYPES, Action

__all__ = ["ACTIONS", "PICTURE_TYPES", "Action"]
