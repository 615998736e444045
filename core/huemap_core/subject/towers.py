"""The two towers of SigLIP (Zhai and others, 2023), as graphs."""

from pathlib import Path

import numpy as np
from onnx import TensorProto

from huemap_core.subject.graph import RUNTIME_OPS, Graph, Weights, quantised
from huemap_core.subject.model import INPUT, PATCH, PATCHES, TOKENS, WIDTH

LAYERS, HEADS = 12, 12


def save_image_tower(weights: Weights, path: Path) -> None:
    """(1, PATCHES, 3 × PATCH²) pixels in −1..1 -> (1, 1, WIDTH)."""
    graph = Graph(weights, TensorProto.FLOAT, (1, PATCHES, 3 * PATCH**2))
    filters, bias = graph.layer("vision_model.embeddings.patch_embedding")
    places = weights("vision_model.embeddings.position_embedding.weight")
    x = graph.exact_linear(INPUT, filters.reshape(WIDTH, -1), bias + places)
    x = graph.norm(_encoder(graph, x, "vision_model"), "vision_model.post_layernorm")
    graph.save(_pooled(graph, x, "vision_model.head"), path)


def save_text_tower(weights: Weights, path: Path) -> None:
    """(1, TOKENS) token numbers -> (1, WIDTH), read from the last token."""
    graph = Graph(weights, TensorProto.INT64, (1, TOKENS))
    words, steps = quantised(weights("text_model.embeddings.token_embedding.weight"), 127)
    x = graph.node("Cast", graph.node("Gather", words, INPUT), to=TensorProto.FLOAT)
    x = graph.node("Mul", x, graph.node("Gather", steps[:, None], INPUT))
    x = graph.node("Add", x, weights("text_model.embeddings.position_embedding.weight"))
    x = graph.node("Gather", _encoder(graph, x, "text_model"), np.array(TOKENS - 1), axis=1)
    x = graph.norm(x, "text_model.final_layer_norm")
    graph.save(graph.exact_linear(x, *graph.layer("text_model.head")), path)


def _encoder(graph: Graph, x: str, tower: str) -> str:
    for number in range(LAYERS):
        layer = f"{tower}.encoder.layers.{number}"
        parts = [graph.layer(f"{layer}.self_attn.{part}_proj") for part in "qkv"]
        matrix, bias = (np.concatenate(each) for each in zip(*parts, strict=True))
        joined = graph.normed_linear(x, f"{layer}.layer_norm1", matrix, bias)
        query, key, value = (
            graph.node("Slice", joined, *np.array([[start], [start + WIDTH], [-1]]))
            for start in range(0, 3 * WIDTH, WIDTH)
        )
        attended = _attention(graph, query, key, value, f"{layer}.self_attn")
        x = _with_mlp(graph, graph.node("Add", x, attended), f"{layer}.layer_norm2", f"{layer}.mlp")
    return x


def _pooled(graph: Graph, x: str, head: str) -> str:
    """One learnt query attends to all the patches."""
    matrices = np.split(graph.weights(f"{head}.attention.in_proj_weight"), 3)
    biases = np.split(graph.weights(f"{head}.attention.in_proj_bias"), 3)
    query = graph.node("Identity", graph.weights(f"{head}.probe") @ matrices[0].T + biases[0])
    key, value = (graph.linear(x, matrices[part], biases[part]) for part in (1, 2))
    attended = _attention(graph, query, key, value, f"{head}.attention")
    return _with_mlp(graph, attended, f"{head}.layernorm", f"{head}.mlp")


def _attention(graph: Graph, query: str, key: str, value: str, name: str) -> str:
    heads = graph.node("MultiHeadAttention", query, key, value, num_heads=HEADS, domain=RUNTIME_OPS)
    return graph.linear(heads, *graph.layer(f"{name}.out_proj"))


def _with_mlp(graph: Graph, x: str, norm: str, mlp: str) -> str:
    """x + fc2(gelu(fc1(norm(x)))), where gelu is the tanh form."""
    hidden = graph.normed_linear(x, norm, *graph.layer(f"{mlp}.fc1"))
    hidden = graph.node("FastGelu", hidden, domain=RUNTIME_OPS)
    return graph.node("Add", x, graph.linear(hidden, *graph.layer(f"{mlp}.fc2")))
