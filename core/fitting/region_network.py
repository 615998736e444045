"""The network as PyTorch trains its mask, and its export to ONNX."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import onnx
import timm
import torch
from onnx import helper, numpy_helper
from region_photos import Floats
from torch import Tensor, nn
from torch.nn import functional

from huemap_core.features.regions.network import OUTPUTS, SIDE

BACKBONE = "mobilenetv3_large_100.ra_in1k"
BACKBONE_WIDTHS = 40, 112, 960  # at an eighth, a sixteenth and a thirty-second of the side
WIDTH = 48

STEPS = 2000
BATCH = 24
RATE = 0.004
DECAY = 0.02
DROPOUT = 0.1


class Network(nn.Module):
    """The mask's head adds MobileNet's coarse layers to its finer ones, one after another.

    The backbone is not trained further. The fitting photos show few kinds of thing, and it would
    forget the others, which the embedding needs.
    """

    def __init__(self) -> None:
        super().__init__()
        self.backbone = timm.create_model(
            BACKBONE, pretrained=True, features_only=True, out_indices=(2, 3, 4)
        ).requires_grad_(False)
        self.narrow = nn.ModuleList(
            nn.Sequential(nn.Dropout2d(DROPOUT), nn.Conv2d(width, WIDTH, 1), nn.BatchNorm2d(WIDTH))
            for width in BACKBONE_WIDTHS
        )
        self.merge = nn.ModuleList(
            nn.Sequential(nn.Conv2d(WIDTH, WIDTH, 3, padding=1), nn.BatchNorm2d(WIDTH), nn.ReLU())
            for _ in BACKBONE_WIDTHS[1:]
        )
        self.odds = nn.Conv2d(WIDTH, 1, 1)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """Return the log odds, and the last layer, from which embeddings are pooled."""
        layers = self.backbone(pictures)
        *finer, found = (narrow(each) for narrow, each in zip(self.narrow, layers, strict=True))
        for merge in self.merge:
            found = merge(finer.pop() + functional.interpolate(found, scale_factor=2.0))
        return self.odds(found), layers[-1]


def cross_entropy(odds: Tensor, truth: Tensor) -> Tensor:
    """Of log odds of an object, against (..., 2) weights of scenery and object."""
    return truth * functional.softplus(torch.stack([odds, -odds], -1))


def trained(lessons: Iterator[tuple[Floats, Floats]]) -> Network:
    """AdamW on the cross-entropy. A lesson is an input, and its weights of scenery and object."""
    torch.manual_seed(0)
    network = Network().to(memory_format=torch.channels_last).train()
    network.backbone.eval()
    head = [each for each in network.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(head, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, STEPS, pct_start=0.1)
    for _ in range(STEPS):
        pictures, truth = map(torch.from_numpy, map(np.stack, zip(*islice(lessons, BATCH))))  # noqa: B905
        with torch.autocast("cpu"):
            odds = network(pictures.contiguous(memory_format=torch.channels_last))[0]
        cross_entropy(odds[:, 0].float(), truth).mean().backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return network.eval()


def export(network: Network, path: Path) -> None:
    """As ONNX, with the weights stored in half precision."""
    torch.onnx.export(
        network,
        (torch.zeros(1, 3, SIDE, SIDE),),
        path,
        output_names=OUTPUTS,
        dynamo=False,
        opset_version=13,
    )
    model = onnx.load(path)
    for weights in model.graph.initializer:
        name, half = weights.name, numpy_helper.to_array(weights).astype(np.float16)
        weights.CopyFrom(numpy_helper.from_array(half, f"{name}.half"))
        cast = helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
        model.graph.node.insert(0, cast)
    onnx.save(model, path)
