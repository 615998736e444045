"""Putting Huemap on the user's desktop, taking it off again, and checking that it works."""

from huemap_plugins.install.doctor import examine
from huemap_plugins.install.findings import Finding
from huemap_plugins.install.installer import install, lay_out, uninstall

__all__ = ["Finding", "examine", "install", "lay_out", "uninstall"]
