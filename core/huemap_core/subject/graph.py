"""The layers of a transformer as ONNX nodes, with their matrices in eight-bit integers."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from huemap_core.arrays import Floats
from huemap_core.subject.model import INPUT

Weights = Callable[[str], Floats]
"""A tensor of the checkpoint, by its name."""

OPSET, IR_VERSION = 20, 9
RUNTIME_OPS = "com.microsoft"
EPSILON = 1e-6

# Without VNNI, x86 adds two products of an activation (up to 255) and a weight in 16 bits, and
# saturates. Weights up to 64 cannot get there, so every processor gives the same sums.
LARGEST_WEIGHT = 64


def quantised(matrix: Floats, largest: int) -> tuple[NDArray[np.int8], Floats]:
    """(n, m) integers up to ±`largest`, and the (n,) steps that scale each row back."""
    steps = np.maximum(np.abs(matrix).max(1), np.float32(1e-12)) / largest
    return np.rint(matrix / steps[:, None]).astype(np.int8), steps


class Graph:
    """This builds an ONNX graph. Each method adds nodes, and returns their result's name."""

    def __init__(self, weights: Weights, kind: int, shape: tuple[int, ...]) -> None:
        self.weights = weights
        given = helper.make_tensor_value_info(INPUT, kind, shape)
        self._model = helper.make_model(
            helper.make_graph([], "tower", [given], []),
            ir_version=IR_VERSION,
            opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME_OPS, 1)],
        )

    def node(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        graph = self._model.graph
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"{kind}{len(graph.node)}"
        graph.node.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def _constant(self, array: NDArray[Any]) -> str:
        constants = self._model.graph.initializer
        constants.append(numpy_helper.from_array(array, f"constant{len(constants)}"))
        return str(constants[-1].name)

    def layer(self, name: str) -> tuple[Floats, Floats]:
        return self.weights(f"{name}.weight"), self.weights(f"{name}.bias")

    def norm(self, x: str, name: str) -> str:
        return self.node("LayerNormalization", x, *self.layer(name), epsilon=EPSILON)

    def exact_linear(self, x: str, matrix: Floats, bias: Floats) -> str:
        return self.node("Add", self.node("MatMul", x, matrix.T), bias)

    def linear(self, x: str, matrix: Floats, bias: Floats) -> str:
        """x Mᵀ + b in integers. Each token is scaled to ±1 first: a few are far the largest."""
        whole, steps = quantised(matrix, LARGEST_WEIGHT)
        peaks = self.node("ReduceMax", self.node("Abs", x), np.array([-1]))
        scaled = self.node("Div", x, peaks)
        product = self.node("DynamicQuantizeMatMul", scaled, whole.T, steps, domain=RUNTIME_OPS)
        return self.node("Add", self.node("Mul", product, peaks), bias)

    def normed_linear(self, x: str, norm: str, matrix: Floats, bias: Floats) -> str:
        """A layer norm, then `linear`, with each channel's range shared evenly between the two.

        M (g x̂ + o) + b = (M s) (g x̂ / s) + (M o + b), where s = √(|g| / rms of M's column).
        """
        gain, offset = self.layer(norm)
        shares = np.sqrt((np.abs(gain) + EPSILON) / np.sqrt((matrix**2).mean(0)))
        normed = self.node("LayerNormalization", x, gain / shares, epsilon=EPSILON)
        return self.linear(normed, matrix * shares, matrix @ offset + bias)

    def save(self, result: str, path: Path) -> None:
        """The weights go beside the graph, since the runtime then loads them without a copy."""
        output = helper.make_tensor_value_info(result, onnx.TensorProto.FLOAT, None)
        self._model.graph.output.append(output)
        onnx.save(self._model, path, save_as_external_data=True, location=f"{path.stem}.weights")
