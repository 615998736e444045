"""The tree-structured self-organising map: a library laid out on nested grids, by colour or look.
Exports a map's upkeep, views and pictures, and the tree with its search."""

from huemap_core.som.kinds import MAPS
from huemap_core.som.painting import paint_colours, paint_photos, paint_u_matrix
from huemap_core.som.photo_map import PhotoMap, place
from huemap_core.som.search import SearchWidth, find_winners
from huemap_core.som.tree import Tree
from huemap_core.som.upkeep import adapt
from huemap_core.som.views import (
    NO_ROW,
    Node,
    Summary,
    best_filled,
    default_level,
    locate,
    node_rows,
    rows_by_node,
    summarise,
)

__all__ = [
    "MAPS",
    "NO_ROW",
    "Node",
    "PhotoMap",
    "SearchWidth",
    "Summary",
    "Tree",
    "adapt",
    "best_filled",
    "default_level",
    "find_winners",
    "locate",
    "node_rows",
    "paint_colours",
    "paint_photos",
    "paint_u_matrix",
    "place",
    "rows_by_node",
    "summarise",
]
