"""Fits what colour names mean to the xkcd survey: `python fit_colour_names.py DATA_FOLDER`."""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from huemap_core.features.fitted import TABLES
from huemap_core.features.lab import lab_of, to_bytes
from huemap_core.features.naming import BASIC_NAMES, RGB_LEVELS

SMOOTHING = 3.0
SHARPNESS = 2.0


def main(data: Path) -> None:
    survey = json.loads((data / "colour-names" / "c3_data.json").read_text())
    bins = np.array(survey["color"], float).reshape(-1, 3)
    counts = np.zeros((len(bins), len(survey["terms"])))
    places, votes = np.array(survey["T"]).reshape(-1, 2).T
    counts.flat[places] = votes
    basic = counts[:, [survey["terms"].index(name) for name in BASIC_NAMES]]
    levels = (np.arange(RGB_LEVELS) + 0.5) * 256 / RGB_LEVELS - 0.5
    lab = lab_of(np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), -1))
    named: NDArray[np.float64] = np.concatenate(
        [
            np.exp(-cdist(part, bins, "sqeuclidean") / (2 * SMOOTHING**2)) @ basic
            for part in np.split(lab, 32)
        ]
    )
    named = (named / named.sum(1, keepdims=True)) ** SHARPNESS
    named /= named.sum(1, keepdims=True)
    lightness, chroma = lab[:, 0], np.hypot(lab[:, 1], lab[:, 2])
    dark = np.interp(lightness, (15, 35), (1, 0))
    light = np.interp(lightness, (65, 85), (0, 1))
    pale = np.interp(lightness, (60, 75), (0, 1)) * np.interp(chroma, (2, 8, 25, 40), (0, 1, 1, 0))
    np.save(
        TABLES / "colour_names.npy", to_bytes(255 * np.column_stack([named, dark, light, pale]))
    )

    regions = {}
    for entry in json.loads((data / "colour-names" / "xkcd.json").read_text())["colors"]:
        centre = lab_of(list(bytes.fromhex(entry["hex"][1:])))[0].tolist()
        size = float(np.hypot(*centre[1:]))
        radii = [13, 7 + 0.25 * size, 6 + 0.15 * size]
        regions[entry["color"]] = [round(each, 1) for each in centre + radii]
    (TABLES / "colour_regions.json").write_text(json.dumps(regions))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
