"""A large model labels the photos that have no masks, for the small network to learn from.

It is a logistic regression on DINOv2's patches, fitted on the photos whose truth is known.
"""

import cv2
import numpy as np
import torch
from photo_sets import Pixels
from region_network import cross_entropy
from region_photos import Floats, Labelled
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel

from huemap_core.features.regions.network import network_input

TEACHER = "facebook/dinov2-small"
SIDE, GRID = 280, 20
BATCH = 16
RIDGE = 0.003
# Log odds between these teach nothing. It has met few kinds of object, and doubts the others.
SCENERY_BELOW, OBJECT_ABOVE = -3.0, -1.0


def model_labelled(known: list[Labelled], unknown: list[Pixels]) -> list[Labelled]:
    truths = [cv2.resize(each.truth, (GRID, GRID), interpolation=cv2.INTER_AREA) for each in known]
    weights = _fitted(_patches([each.pixels for each in known]), torch.from_numpy(np.array(truths)))
    odds = (_patches(unknown) @ weights).numpy()
    return [
        Labelled(pixels, _truth(each, pixels)) for pixels, each in zip(unknown, odds, strict=True)
    ]


def _patches(pictures: list[Pixels]) -> Tensor:
    """(pictures, GRID, GRID, n), the last number being 1."""
    model, found = AutoModel.from_pretrained(TEACHER), []
    for start in range(0, len(pictures), BATCH):
        inputs = np.stack([network_input(each, SIDE) for each in pictures[start : start + BATCH]])
        with torch.no_grad(), torch.autocast("cpu"):
            found.append(model(torch.from_numpy(inputs)).last_hidden_state[:, 1:].float())
    return functional.pad(torch.cat(found), (0, 1), value=1).unflatten(1, (GRID, GRID))


def _fitted(patches: Tensor, truths: Tensor) -> Tensor:
    """Scenery and objects count alike, however much there is of each."""
    shares = truths / truths.sum((0, 1, 2))
    weights = torch.zeros(patches.shape[-1], requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=40, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        total = cross_entropy(patches @ weights, shares).sum() + RIDGE * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return weights.detach()


def _truth(odds: Floats, pixels: Pixels) -> Floats:
    odds = cv2.resize(odds, pixels.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return np.dstack([odds < SCENERY_BELOW, odds > OBJECT_ABOVE]).astype(np.float32)
