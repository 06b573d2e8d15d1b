"""The GPU's kernel, in Triton's interpreter."""

import os
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest
import torch
import triton
import triton.language as tl

from polyseme import InvalidArgumentError, TrainingSettings
from polyseme_services.runtime.compute import Machine
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import silent
from polyseme_services.training import gpu_kernel
from polyseme_services.training.models import write_trained_model
from polyseme_services.training.placement import GPU_NEGATIVES, GPU_WINDOW
from polyseme_services.training.sampling import alias_table
from polyseme_services.training.word2vec import train_alone
from tests.made import corpus_of, invented_words
from tests.reference_word2vec import WORDS, random_weights, reference_steps

pytestmark = pytest.mark.filterwarnings("ignore:Conversion of an array:DeprecationWarning")

NOISE_WEIGHTS = np.arange(1.0, WORDS + 1)
STAY, ALIAS = map(torch.from_numpy, alias_table(NOISE_WEIGHTS))


@triton.jit
def _record_draws(reaches, noise, stay, alias, words, WINDOW: tl.constexpr, TARGETS: tl.constexpr):
    position = tl.program_id(0)
    reach, drawn = gpu_kernel.draw(7, position, stay, alias, words, WINDOW, TARGETS)
    tl.store(reaches + position, reach)
    tl.store(noise + position * TARGETS + tl.arange(0, TARGETS), drawn)


def draws(positions, window, targets):
    """What the kernel draws with seed 7."""
    reaches, noise = torch.zeros(positions).int(), torch.zeros(positions, targets).int()
    _record_draws[(positions,)](reaches, noise, STAY, ALIAS, WORDS, window, targets)
    return reaches.numpy(), noise.numpy()


@pytest.mark.parametrize(
    ("dimensions", "window", "negatives", "cbow"),
    [(100, 5, 5, False), (100, 5, 5, True), (2, 9, 17, False)],
)
def test_the_kernel_follows_the_gradient(dimensions, window, negatives, cbow):
    random = np.random.default_rng(dimensions)
    weights = random_weights(random, dimensions)
    tokens = random.integers(-1, WORDS, 26, np.int32)
    damping = random.uniform(0.5, 1, 2 * WORDS).astype(np.float32)
    reaches, noise = draws(26, window, gpu_kernel.constants(64, window, negatives, cbow)["TARGETS"])
    rates = np.resize(np.linspace(0.04, 0.01, 9, endpoint=False), 26)  # Along each of 3 stretches.
    before, noise = weights.copy(), noise[:, 1 : 1 + negatives]

    expected, *sums = reference_steps(weights, tokens, reaches, noise, rates, cbow, None, damping)
    found = gpu_kernel.train_windows(
        *(torch.from_numpy(weights), torch.from_numpy(tokens), STAY, ALIAS),
        torch.from_numpy(damping),
        rates=(0.04, 0.01),
        seed=7,
        batch=3,
        window=window,
        negatives=negatives,
        cbow=cbow,
    )

    assert np.abs(weights - before).max() > 0.02
    np.testing.assert_allclose(weights, expected, atol=1e-5)
    assert found == pytest.approx(sums, rel=1e-4)


def test_its_draws_follow_their_distributions():
    reaches, noise = draws(45, 3, 1024)
    assert set(reaches) == {1, 2, 3}
    assert np.bincount(noise.ravel()) / noise.size == pytest.approx(
        NOISE_WEIGHTS / NOISE_WEIGHTS.sum(), abs=0.006
    )


def test_subsampling_keeps_sentence_ends_and_drops_words_beyond_the_vocabulary():
    tokens = np.tile(np.array([0, 1, 2, -1], np.int32), 10_000)
    kept = gpu_kernel.subsample(tokens, torch.tensor([0.25, 3]), 0)
    assert list(np.bincount(kept + 1)) == [10_000, pytest.approx(2500, rel=0.08), 10_000]


def test_the_trainer_learns_through_it(tmp_path):
    text = "".join(f"Ship sail {word}.\nCow barn {word}.\n" for word in invented_words(12))
    corpus = corpus_of(tmp_path, text, phrase_passes=0)
    settings = TrainingSettings(
        device="gpu",
        batch_size=2,
        dimensions=8,
        epochs=3,
        sample=0,
        negatives=2,
        learning_rate=0.4,
        min_count=3,
    )
    vectors, meter = train_alone(corpus, settings, silent)
    assert vectors.shape == (4, 8)
    assert meter.losses()[-1] < 0.7 * meter.losses()[0]


COMPILE = """
import runpy, sys
import triton
from triton.backends.compiler import GPUTarget

module = runpy.run_path(sys.argv[1])
assert not {"polyseme", "polyseme_services", "numba", "ray", "grpc"} & set(sys.modules)
kernel = module["windows"]
types = "*fp32 *i32 *i32 *fp32 *i32 *fp32 *fp32 i32 i32 i32 i32 fp32 fp32".split()
aligned = {(i,): [["tt.divisibility", 16]] for i in range(7)}  # As a launch finds the pointers.
for window, negatives, cbow in ((5, 5, False), (*map(int, sys.argv[2:]), True)):
    constants = module["constants"](320, window, negatives, cbow)
    signature = dict(zip(kernel.arg_names, types + ["constexpr"] * len(constants), strict=True))
    source = triton.compiler.ASTSource(kernel, signature, constants, aligned)
    compiled = triton.compile(source, GPUTarget("cuda", 90, 32), {"num_warps": module["WARPS"]})
    assert compiled.asm["cubin"] and ".target sm_90" in compiled.asm["ptx"]
    assert "add.v4.f32" in compiled.asm["ptx"]  # Four numbers in each atomic addition.
    assert compiled.metadata.shared <= 227 * 1024
"""


def test_it_compiles_for_sm_90_and_imports_on_its_own(tmp_path):
    environment = {**os.environ, "TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(tmp_path)}
    command = [
        sys.executable,
        "-c",
        COMPILE,
        gpu_kernel.__file__,
        str(GPU_WINDOW),
        str(GPU_NEGATIVES),
    ]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


class WithGpu(ThisMachine):
    def machines(self):
        return [Machine(2, 10**10, gpus=1)]


def train_on(folder, **chosen):
    corpus = corpus_of(folder, "Ship sail.\nCow barn.\n" * 12)
    chosen |= {"batch_size": 2, "dimensions": 8, "epochs": 1, "sample": 0}
    write_trained_model(folder, corpus, chosen, WithGpu(), silent)
    manifest = read_manifest(folder)
    return manifest["training"]["device"], manifest["notes"][-1]


def test_a_gpu_that_runs_the_kernel_is_used(tmp_path):
    assert train_on(tmp_path)[0] == "gpu"


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a PyTorch that cannot start CUDA")
def test_a_gpu_that_pytorch_counts_and_cannot_start_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(gpu_kernel, "DEVICE", "cuda")
    device, note = train_on(tmp_path)
    assert device == "cpu"
    assert "trained on the CPU. The GPU cannot run the training kernel (" in note


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (triton.OutOfResources(114_688, 101_376, "shared memory"), "shared memory"),
        (RuntimeError("Failed to find C compiler."), "C compiler"),
    ],
)
def test_a_kernel_that_triton_cannot_launch_leaves_the_training_to_the_cpu(
    tmp_path, monkeypatch, error, cause
):
    monkeypatch.setattr(gpu_kernel.windows, "run", Mock(side_effect=error))
    device, note = train_on(tmp_path)
    assert (device, cause in note) == ("cpu", True)
    with pytest.raises(InvalidArgumentError, match=f'{cause}.*pass `device="cpu"`'):
        train_on(tmp_path, device="gpu")


def test_a_gpu_with_too_little_free_memory_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(gpu_kernel, "DEVICE", "cuda")
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (5 * 10**8, 10**10))
    device, note = train_on(tmp_path)
    assert (device, "needs 1.1 GB on the GPU, which has 0.5 GB free" in note) == ("cpu", True)
