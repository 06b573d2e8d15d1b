"""What a process does about the default encoder's weights. The real ones are on a local hub."""

import os
import subprocess
import sys

import pytest

from polyseme.errors import InvalidArgumentError
from polyseme_services.encoders.loading import load_transformer
from polyseme_services.encoders.tuned.pretrained import ENGLISH
from tests.hub import running_hub

OPENING = """
import multiprocessing, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
from polyseme_services.encoders.interface import Span
from polyseme_services.encoders.loading import load_transformer
"""


@pytest.fixture
def hub():
    folder = ENGLISH.find(download=True)
    with running_hub({name: (folder / name).read_bytes() for name in ENGLISH.sha256}) as hub:
        yield hub


@pytest.fixture
def run(hub, tmp_path):
    """Runs a program in a Python whose cache is empty, and returns its standard error."""

    def run(program):
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "POLYSEME_WEI"))}
        environment = kept | {"HF_HOME": str(tmp_path), "HF_ENDPOINT": hub.url}
        command = [sys.executable, "-c", OPENING + program]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=240)
        assert done.returncode == 0, done.stderr
        return done.stderr

    return run


def test_offline_a_process_tries_once_and_says_once_what_to_do(hub, run):
    hub.is_up = False
    [line] = run("for _ in range(3): assert not load_transformer('default', True)").splitlines()
    assert line.endswith("run: polyseme download")
    assert len(hub.requests) == 1


def test_threads_share_one_download_and_a_forked_child_gets_the_same_vectors(hub, run):
    program = """
def encode(_):
    return load_transformer("default", True).encode_uses([Span("a river bank", 8, 12)]).tolist()

with ThreadPoolExecutor(3) as threads:
    [vector, *_] = threads.map(encode, range(3))
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.apply_async(encode, [0]).get(120) == vector
assert not {"torch", "transformers"} & sys.modules.keys()
"""
    assert "polyseme download" not in run(program)
    assert [request.command for request in hub.requests].count("GET") == 2


def test_a_gateway_fetches_nothing_but_picks_up_what_its_operator_has(run):
    run("""
assert not load_transformer("default", False)
subprocess.run([sys.executable, "-m", "polyseme", "download"], check=True)
assert load_transformer("default", False) is load_transformer("default", False) is not None
""")


def test_a_gateway_refuses_a_model_that_its_operator_has_not_listed(tmp_path):
    with pytest.raises(InvalidArgumentError, match="POLYSEME_ENCODERS"):
        load_transformer(str(tmp_path), may_download=False)
