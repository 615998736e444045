"""Desktop search: one D-Bus service for GNOME Shell and KRunner.
The bus starts `python -m huemap_plugins.search_provider` on demand."""

from huemap_plugins.search_provider.service import BUS_NAME, CONTROL, OBJECT_PATH

__all__ = ["BUS_NAME", "CONTROL", "OBJECT_PATH"]
