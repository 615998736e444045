"""The right-click menu of Nautilus, Nemo and Caja. `extension.py` is never imported here:
`huemap install` copies it, with its settings filled in, to where each file manager looks."""

from huemap_plugins.nautilus.source import NOTIFIED_STATUS, extension_source

__all__ = ["NOTIFIED_STATUS", "extension_source"]
