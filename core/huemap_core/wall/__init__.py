"""The wall: any list of pictures on a grid, one to a cell, so that colour or look runs smoothly.
Exports its sample, its layout and its picture."""

from huemap_core.wall.layout import Wall, lay_out_wall
from huemap_core.wall.painting import cell_colours, paint_tiles
from huemap_core.wall.sampling import fair_sample

__all__ = ["Wall", "cell_colours", "fair_sample", "lay_out_wall", "paint_tiles"]
