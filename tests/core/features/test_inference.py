"""ONNX Runtime, which runs Huemap's own network and the subject model."""

import os
import subprocess
import sys

CODE = """import os, numpy
from huemap_core.features import compute_features, regions
compute_features([numpy.zeros((16, 16, 3), "uint8")], regions.REGION_FEATURES)
print(os.environ["ORT_DISABLE_TELEMETRY"])"""


def test_the_runtime_keeps_no_telemetry(tmp_path):
    scratch = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "ORT_DISABLE_TELEMETRY": ""}
    assert subprocess.check_output([sys.executable, "-c", CODE], env=os.environ | scratch) == b"1\n"
    assert not list(tmp_path.iterdir())
