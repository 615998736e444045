"""The built model: its vectors, and what happens when it is absent or damaged."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from huemap_core.features import compute_features
from huemap_core.subject import (
    ModelError,
    building,
    embed_text,
    model,
    subject_feature,
    unavailable_reason,
)
from huemap_core.subject.encoders import tokens_of


@pytest.fixture
def model_copy(subject_model, tmp_path):
    for path in subject_model.iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    return tmp_path


def python(code, *arguments, **environment):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.check_output(command, text=True, env=os.environ | environment)


def test_importing_loads_nothing_heavy():
    loaded = python("import sys, huemap_core.subject; print(*sys.modules)").split()
    assert not {"numba", "huggingface_hub", *building.BUILDING_NEEDS} & set(loaded)


def test_a_vector_depends_on_its_preview_alone(subject_model):
    circle, square = map(np.asarray, building.probe_pictures())
    opaque = np.dstack([circle, np.full(circle.shape[:2], 255, np.uint8)])
    feature = subject_feature(subject_model)
    together = compute_features([square, circle, opaque], [feature])["subject"]
    alone = compute_features([circle], [pickle.loads(pickle.dumps(feature))])["subject"]
    assert together[1].tolist() == together[2].tolist() == alone[0].tolist() != together[0].tolist()


@pytest.mark.parametrize("shape", [(1, 1, 3), (8, 1024, 3)])
def test_odd_previews_have_a_subject(subject_model, shape):
    vector = compute_features([np.zeros(shape, np.uint8)], [subject_feature(subject_model)])
    assert 0 < np.abs(vector["subject"]).max() < 127


def test_tokens_are_those_of_the_reference(subject_model):
    for text, tokens in {
        "Snowy  Mountains!": [2468, 322, 5486],
        "a child's birthday-cake, with candles": [262, 266, 897, 264, 2853, 17135, 275, 13134],
    }.items():
        assert tokens_of(subject_model, text) == tokens


@pytest.mark.parametrize("text", ["", "?!", "犬 🐕", "caf\udce9", "a\0b", "very long " * 100])
def test_any_text_has_a_vector(subject_model, text):
    assert 0.5 < np.linalg.norm(embed_text(subject_model, text)) < 1.001


def test_no_pair_of_products_can_saturate_16_bits(subject_model):
    import onnx

    for name in (model.IMAGE_GRAPH, model.TEXT_GRAPH):
        graph = onnx.load(subject_model / name).graph
        constants = {each.name: each for each in graph.initializer}
        largest = max(
            np.abs(onnx.numpy_helper.to_array(constants[node.input[1]]).astype(np.int16)).max()
            for node in graph.node
            if node.op_type == "DynamicQuantizeMatMul"
        )
        assert 2 * 255 * int(largest) < 2**15


def test_a_missing_model_names_the_mend(subject_model, tmp_path):
    with pytest.raises(ModelError, match=r"missing.*huemap subject enable"):
        embed_text(tmp_path, "dog")


def test_damage_is_noticed(model_copy):
    assert unavailable_reason(model_copy) is None
    with (model_copy / "image.weights").open("r+b") as file:
        file.seek(20_000_000)
        file.write(bytes(20_000_000))
    with pytest.raises(ModelError, match="wrong answers"):
        building.check(model_copy)

    graph = model_copy / model.TEXT_GRAPH
    graph.write_bytes(graph.read_bytes()[::-1])
    with pytest.raises(ModelError, match=r"cannot load.*huemap subject enable"):
        embed_text(model_copy, "dog")

    graph.write_bytes(b"")
    assert "damaged" in unavailable_reason(model_copy)
