"""Load a neural network into ONNX Runtime, on one thread and with its telemetry off."""

import os
from pathlib import Path
from typing import Any

_FATAL_ONLY = 4


def session_of(path: Path) -> Any:
    # The runtime reports to its maker unless this is set before it starts.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime  # type: ignore[import-untyped]

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
