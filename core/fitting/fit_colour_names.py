"""Fits what colour names mean to the xkcd survey: `python fit_colour_names.py DATA_FOLDER`."""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from huemap_core.features.fitted import TABLES
from huemap_core.features.lab import lab_of, to_bytes
from huemap_core.features.naming import BASIC_NAMES, RGB_LEVELS

SMOOTHING = 3.0  # ΔE; the survey's bins are 5 apart
SHARPNESS = 2.0  # lets a colour that most call red count wholly as red, so that shares mean area
OTHER_SHADE = 15.0  # ΔE
OTHER_COLOUR = 20.0  # ΔL, as between the survey's dark plum and the pale one of CSS


def basic_name_shares(survey_file: Path, lab: NDArray[np.float32]) -> NDArray[np.float64]:
    """(n, 3) Lab -> (n, 11): P(name | colour) among the basic names, sharpened."""
    survey = json.loads(survey_file.read_bytes())
    bins = np.array(survey["color"], float).reshape(-1, 3)
    counts = np.zeros((len(bins), len(survey["terms"])))
    places, answers = np.array(survey["T"]).reshape(-1, 2).T
    counts.flat[places] = answers
    basic = counts[:, [survey["terms"].index(name) for name in BASIC_NAMES]]
    nearby = [
        np.exp(-((part[:, None] - bins) ** 2).sum(2) / (2 * SMOOTHING**2)) @ basic
        for part in np.array_split(lab, RGB_LEVELS**2)
    ]
    votes = np.concatenate(nearby) ** SHARPNESS
    return np.asarray(votes / votes.sum(1, keepdims=True), np.float64)


def as_photographed(shares: NDArray[np.float64], lab: NDArray[np.float32]) -> NDArray[np.float64]:
    """Widen white. The survey showed its swatches on a white page; a photo's whites are dimmer."""
    chroma = np.hypot(lab[:, 1], lab[:, 2])
    whiteness = np.interp(lab[:, 0], (80, 91), (0, 1)) * np.interp(chroma, (7, 15), (1, 0))
    widened = shares * (1 - whiteness[:, None])
    widened[:, BASIC_NAMES.index("white")] += whiteness
    return np.asarray(widened, np.float64)


def tone_shares(lab: NDArray[np.float32]) -> NDArray[np.float64]:
    """(n, 3) Lab -> (n, 3): how far each colour is dark, light and pale, by ramps of L and C."""
    lightness, chroma = lab[:, 0], np.hypot(lab[:, 1], lab[:, 2])
    dark = np.interp(lightness, (15, 35), (1, 0))
    light = np.interp(lightness, (65, 85), (0, 1))
    pale = np.interp(lightness, (60, 75), (0, 1)) * np.interp(chroma, (2, 8, 25, 40), (0, 1, 1, 0))
    return np.column_stack([dark, light, pale])


def swatches_of(name: str, surveyed: str) -> list[str]:
    """The survey's swatch, and that of CSS where it means a neighbouring shade by the word."""
    swatches = [surveyed.removeprefix("#")]
    if name in ImageColor.colormap and name not in BASIC_NAMES:
        css = ImageColor.getrgb(name)
        apart = np.subtract(*lab_of([css, ImageColor.getrgb(surveyed)]))
        if np.linalg.norm(apart) > OTHER_SHADE and abs(apart[0]) < OTHER_COLOUR:
            swatches.append(bytes(css).hex())
    return swatches


def main(data: Path) -> None:
    folder = data / "colour-names"
    levels = (np.arange(RGB_LEVELS) + 0.5) * 256 / RGB_LEVELS - 0.5
    lab = lab_of(np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), -1))
    basic = as_photographed(basic_name_shares(folder / "c3_data.json", lab), lab)
    shares = np.hstack([basic, tone_shares(lab)])
    np.save(TABLES / "colour_names.npy", to_bytes(255 * shares))

    entries = json.loads((folder / "xkcd.json").read_bytes())["colors"]
    swatches = {entry["color"]: swatches_of(entry["color"], entry["hex"]) for entry in entries}
    (TABLES / "colour_swatches.json").write_text(json.dumps(swatches, sort_keys=True) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
