"""The features of all pictures as memory-mapped arrays, derived from the catalog.

One writer keeps the `Index` in step; queries read a published `Snapshot`.
"""

from huemap_daemon.storage.index.index import Index
from huemap_daemon.storage.index.snapshot import Snapshot, Table

__all__ = ["Index", "Snapshot", "Table"]
