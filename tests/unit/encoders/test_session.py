"""The choice of a device. A mock stands for onnxruntime-gpu, so nothing here runs a network."""

import os
import shutil
import sys
from unittest.mock import Mock

import pytest

from polyseme_services.encoders.tuned.session import CPU, CUDA, open_session
from polyseme_services.encoders.tuned.weights import GRAPH


@pytest.mark.parametrize("fault", [None, "package", "driver", "libraries", "memory", "kernel"])
def test_the_gpu_is_used_just_if_its_trial_works_and_nothing_is_printed(
    fault, monkeypatch, capsys, caplog
):
    on_cpu, on_gpu, runtime = Mock(), Mock(), Mock()
    runtime.get_available_providers.return_value = [CPU] if fault == "package" else [CUDA, CPU]
    runtime.preload_dlls = lambda: print("Failed to load a library")
    on_gpu.get_providers.return_value = [CPU] if fault == "libraries" else [CUDA, CPU]
    on_gpu.get_inputs.return_value = []
    on_gpu.run.side_effect = Exception("no kernel image") if fault == "kernel" else None
    create = Mock(side_effect=[Exception("out of memory") if fault == "memory" else on_gpu])
    runtime.InferenceSession = lambda *given, **_: on_cpu if given[2] == [CPU] else create()
    monkeypatch.setitem(sys.modules, "onnxruntime", runtime)
    monkeypatch.setattr(shutil, "which", lambda _: fault != "driver")
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    assert open_session(GRAPH, {}) is (on_cpu if fault else on_gpu)
    assert (*capsys.readouterr(), caplog.text) == ("", "", "")
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
