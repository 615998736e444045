"""Measures how vivid the colour map is: python benchmarks/som_colours.py DATA [--pictures FOLDER]

It is set beside GalSOM's own picture, in which a node has the mean colour of its 64-bin histogram.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from huemap_core import som
from huemap_core.features.lab import lab_of, to_bytes
from huemap_core.imaging import open_preview
from huemap_core.som.kinds import BIN_COLOURS
from huemap_core.som.rare_colours import FAIR_SHARE, FAMILIES, colour_families
from som_libraries import Library, read_previews, real_library
from som_paper import STEPS, corrected, histogram_shares, report, train_online

LEVELS = (3, 4, 5)
LEAST_GAIN = 1.4
# A pixel within this ΔE of a node's colour counts as having it.
NEAR = 15

Colours = NDArray[np.uint8]


def galsom_colours(library: Library, depth: int) -> list[Colours]:
    """Train the paper's map, and return each level as the mean colours of its histograms."""
    tree = train_online(histogram_shares(library.columns["histogram"]), depth, STEPS)
    return [to_bytes(corrected(tree).grid(level) @ BIN_COLOURS) for level in range(depth + 1)]


def mean_colours(library: Library, nodes: NDArray[np.int32]) -> Colours:
    """Return the mean colour of the photos in each node that has any."""
    colours = histogram_shares(library.columns["histogram"]) @ BIN_COLOURS
    return to_bytes(np.array([colours[nodes == node].mean(axis=0) for node in np.unique(nodes)]))


def chroma(colours: Colours) -> float:
    return float(np.linalg.norm(lab_of(colours)[:, 1:], axis=1).mean())


def roughness(colours: Colours) -> float:
    """Return the mean ΔE between neighbours, over that between any two nodes."""
    lab = lab_of(colours)
    grid = lab.reshape(colours.shape)
    steps = [np.linalg.norm(np.diff(grid, axis=axis), axis=2).mean() for axis in (0, 1)]
    return float(np.mean(steps) / np.linalg.norm(lab[:, None] - lab, axis=2).mean())


def presence(colours: Colours, nodes: NDArray[np.int32], pixels: NDArray[np.float32]) -> float:
    """Return the mean share of a photo's pixels that have its node's colour."""
    own = lab_of(colours)[np.unique(nodes, return_inverse=True)[1]]
    return float(np.mean(np.linalg.norm(pixels - own[:, None], axis=2) < NEAR))


def family_shares(lab: NDArray[np.float32]) -> NDArray[np.float64]:
    return np.bincount(colour_families(lab), minlength=FAMILIES)[:FAMILIES] / len(lab)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public photo sets")
    parser.add_argument("--pictures", type=Path, help="a folder to paint both maps into")
    arguments = parser.parse_args()
    previews = read_previews(arguments.data, ["corel"])
    library = real_library(previews)
    pixels = np.array([lab_of(open_preview(p).reshape(-1, 3)[::37]) for p in previews])
    photo_map = library.trained("colour")
    galsom = galsom_colours(library, photo_map.depth)
    for level in LEVELS:
        print(f"Level {level} of the colour map of {len(library):,} Corel photos")
        summary, nodes = library.summary(photo_map, level), photo_map.nodes_at(level)
        painted, means = summary.colours[summary.counts > 0], mean_colours(library, nodes)
        report("mean chroma of GalSOM's own picture", f"{chroma(galsom[level]):.1f}")
        report("mean chroma of the nodes' mean colours", f"{chroma(means):.1f}")
        least = LEAST_GAIN * max(chroma(galsom[level]), chroma(means))
        found = chroma(painted)
        report("mean chroma as painted", f"{found:.1f}", f"≥ {least:.1f}", found >= least)
        for name, colours in (("mean colour", means), ("painted colour", painted)):
            report(f"pixels near their node's {name}", f"{presence(colours, nodes, pixels):.1%}")
        for name, colours in (("GalSOM", galsom[level]), ("as painted", summary.colours)):
            report(
                f"ΔE between neighbours / between any nodes, {name}", f"{roughness(colours):.2f}"
            )
        of_photos = family_shares(photo_map.placement.main_colours.astype(np.float32))
        rare = of_photos < FAIR_SHARE / 2
        of_nodes = family_shares(lab_of(summary.colours))
        report("rare strong colours, share of the photos", f"{of_photos[rare].sum():.1%}")
        report("rare strong colours, share of the map", f"{of_nodes[rare].sum():.1%}")
        if folder := arguments.pictures:
            folder.mkdir(parents=True, exist_ok=True)
            som.paint_colours(summary).save(folder / f"huemap-{level}.png")
            papers = replace(summary, colours=galsom[level])
            som.paint_colours(papers).save(folder / f"galsom-{level}.png")


if __name__ == "__main__":
    main()
