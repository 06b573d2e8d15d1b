"""Preparing a transformer's graph to run on ONNX Runtime, on a GPU or else the CPU."""

import io
import os
import shutil
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.logs import log_event

DIMENSIONS = 384
"""The size of a piece's state in a layer of either network."""
CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"

_ONLY_FATAL_ERRORS = 4


def open_session(graph: Path, weights: dict[str, Floats]) -> Any:
    """Fill a packaged graph with weights, and prepare it to run in whichever thread calls it.

    It is on a GPU if onnxruntime-gpu is installed, and a trial there succeeds. It has no threads
    of its own, which would spin between calls.
    """
    # From its import on, ONNX Runtime would otherwise report to its makers.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _ONLY_FATAL_ERRORS
    values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, weights.values()))
    options.add_external_initializers(list(weights), values)
    if CUDA in onnxruntime.get_available_providers() and shutil.which("nvidia-smi"):
        try:
            return _tried_on_gpu(onnxruntime, graph, options)
        except Exception as error:  # ONNX Runtime's errors have no other class in common.
            log_event("The default encoder runs on the CPU.", reason=str(error))
    return onnxruntime.InferenceSession(graph.read_bytes(), options, [CPU])


def _tried_on_gpu(onnxruntime: Any, graph: Path, options: Any) -> Any:
    """Return a session that has passed a sentence on the GPU, or raise the reason why none can."""
    onnxruntime.set_default_logger_severity(_ONLY_FATAL_ERRORS)
    with redirect_stdout(io.StringIO()):  # It prints the name of each library that is missing.
        onnxruntime.preload_dlls()
    # With TF32's shorter numbers, the vectors would differ from those of a CPU.
    session = onnxruntime.InferenceSession(
        graph.read_bytes(), options, [(CUDA, {"use_tf32": 0})], enable_fallback=False
    )
    if CUDA not in session.get_providers():
        raise RuntimeError("ONNX Runtime could not load CUDA's libraries.")
    trial = {
        "pieces": np.zeros((1, 8), np.int32),
        "lengths": np.array([8], np.int32),
        "table": np.ones((1, DIMENSIONS), np.float32),
    }
    session.run(None, {one.name: trial[one.name] for one in session.get_inputs()})
    return session
