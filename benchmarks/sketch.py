"""Scores search by sketch, beside Haar signatures: python benchmarks/sketch.py DATA

A sketch of each `corel` photo has eight round dabs. Each takes the photo's mean colour under it,
and is then moved by a twentieth of the side and recoloured by 10 ΔE, both in a random direction.

The Haar signatures are those of Jacobs, Finkelstein and Salesin (1995), with the 40 coefficients
and the weights for painted queries that digiKam uses. They have no notion of an unpainted part.
"""

import argparse
import io
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from huemap_core.features.lab import lab_of, rgb_of
from huemap_core.imaging import open_preview, read_pixels
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.sketch import Sketch, rank_sketch
from som_libraries import read_previews, real_library
from som_paper import report

Pixels = NDArray[np.uint8]

SIDE = 128
SLIP, COLOUR_ERROR = 1 / 20, 10
FIRST, TARGET = 20, 0.95
# The number of dabs, and their radius as a share of the side. The first is the one with a target.
BRUSHES = ((8, 0.08), (8, 0.05), (4, 0.08))

COEFFICIENTS = 40
YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.275, -0.321], [0.212, -0.523, 0.311]])
# By channel, and by the larger of a coefficient's two indexes, up to 5.
HAAR_WEIGHTS = np.array(
    [
        [4.04, 0.78, 0.46, 0.42, 0.41, 0.32],
        [15.14, 0.92, 0.53, 0.26, 0.14, 0.07],
        [22.62, 0.40, 0.63, 0.25, 0.15, 0.38],
    ]
)


def dabs(photo: Pixels, count: int, radius: float, random: np.random.Generator) -> Pixels:
    """Return an RGBA sketch of a square photo."""
    lab = lab_of(photo).reshape(photo.shape)
    y, x = (np.indices((SIDE, SIDE)) + 0.5) / SIDE
    sketch = np.zeros((SIDE, SIDE, 4), np.uint8)

    def under(centre: NDArray[np.float64]) -> NDArray[np.bool_]:
        return np.asarray(np.hypot(y - centre[0], x - centre[1]) <= radius)

    def step(length: float, dimensions: int) -> NDArray[np.float64]:
        direction = random.normal(size=dimensions)
        return np.asarray(length * direction / np.linalg.norm(direction))

    for centre in random.uniform(SLIP, 1 - SLIP, (count, 2)):
        colour = rgb_of(lab[under(centre)].mean(axis=0) + step(COLOUR_ERROR, 3))[0]
        sketch[under(centre + step(SLIP, 2))] = *colour, 255
    return sketch


def as_query(sketch: Pixels) -> Sketch:
    """Take a sketch the way of a user's file: through a PNG and its preview."""
    file = io.BytesIO()
    Image.fromarray(sketch).save(file, "PNG", compress_level=1)
    file.seek(0)
    return Sketch.from_preview(read_pixels(file).preview)


def haar_basis(side: int) -> NDArray[np.float64]:
    if side == 1:
        return np.ones((1, 1))
    halves = np.kron(haar_basis(side // 2), [1, 1]), np.kron(np.eye(side // 2), [1, -1])
    return np.asarray(np.vstack(halves) / np.sqrt(2))


BASIS = haar_basis(SIDE)
WEIGHT_OF = HAAR_WEIGHTS[:, np.minimum(np.indices((SIDE, SIDE)).max(axis=0), 5).ravel()]


class Signature(NamedTuple):
    means: NDArray[np.float64]
    """(3,): the mean Y, I and Q."""
    largest: NDArray[np.intp]
    """(3, COEFFICIENTS): twice the place of each large coefficient, plus 1 if it is positive."""

    @classmethod
    def of(cls, rgb: Pixels) -> "Signature":
        planes = (rgb @ YIQ.T / 256).transpose(2, 0, 1)
        coefficients = (BASIS @ planes @ BASIS.T).reshape(3, -1)
        places = 1 + np.argpartition(-np.abs(coefficients[:, 1:]), COEFFICIENTS)[:, :COEFFICIENTS]
        signs = np.take_along_axis(coefficients, places, axis=1) > 0
        return cls(planes.mean(axis=(1, 2)), 2 * places + signs)


def haar_first(library: Signature, query: Signature) -> NDArray[np.intp]:
    """Return the first matches in a library whose arrays have one more axis, for its photos."""
    shared = np.zeros((3, 2 * SIDE * SIDE))
    np.put_along_axis(
        shared, query.largest, np.take_along_axis(WEIGHT_OF, query.largest // 2, 1), 1
    )
    costs = np.abs(library.means - query.means) @ HAAR_WEIGHTS[:, 0]
    costs -= shared[np.arange(3)[:, None], library.largest].sum(axis=(1, 2))
    return np.argsort(costs)[:FIRST]


def on_white(sketch: Pixels) -> Pixels:
    return np.where(sketch[..., 3:] > 0, sketch[..., :3], 255).astype(np.uint8)


def spread_out(sketch: Pixels) -> Pixels:
    """Fill each unpainted pixel with the nearest paint, as one who knows the method would."""
    unpainted = (sketch[..., 3] == 0).astype(np.uint8)
    _, nearest = cv2.distanceTransformWithLabels(
        unpainted, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    return np.asarray(sketch[unpainted == 0][nearest - 1, :3])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public photo sets")
    previews = read_previews(parser.parse_args().data, ["corel"])
    library = real_library(previews)
    candidates = Candidates(library.columns, np.ones(len(library), np.bool_), library.hashes)
    photos = [np.asarray(cv2.resize(open_preview(p), (SIDE, SIDE)), np.uint8) for p in previews]
    signatures = Signature(*map(np.array, zip(*map(Signature.of, photos), strict=True)))
    for count, radius in BRUSHES:
        print(
            f"{count} dabs of radius {radius}: the photo is in the first {FIRST} of {len(photos)}"
        )
        random, found = np.random.default_rng(0), []
        for row, photo in enumerate(photos):
            sketch = dabs(photo, count, radius, random)
            firsts = [rank_sketch(candidates, [as_query(sketch)], [], FIRST).rows]
            firsts += [
                haar_first(signatures, Signature.of(f(sketch))) for f in (on_white, spread_out)
            ]
            found.append([row in first for first in firsts])
        ours, white, spread = np.mean(found, axis=0)
        target = f"≥ {TARGET:.0%}" if (count, radius) == BRUSHES[0] else ""
        report("Huemap", f"{ours:.1%}", target, ours >= TARGET)
        report("Haar signatures, dabs on a white canvas", f"{white:.1%}")
        report("Haar signatures, dabs spread over the canvas", f"{spread:.1%}")
    own = [row in haar_first(signatures, Signature.of(photos[row] // 8 * 8)) for row in range(200)]
    report("as a check: Haar signatures, given the posterised photo", f"{np.mean(own):.1%}")


if __name__ == "__main__":
    main()
