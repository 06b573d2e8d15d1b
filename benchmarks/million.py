"""A model of a million words: the memory of its import and of serving it, and its delay."""

import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.gateway_process import running_gateway
from benchmarks.measuring import median_seconds, memory_of_tree, report
from polyseme import Client
from polyseme_services.polysemy.counts.predictor import STORED_WORDS
from polyseme_services.runtime.work import silent
from polyseme_services.vectors.files.writing import write_vectors
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.queries import neighbours

WORDS, NAME = 1_000_000, "million"


def measure(starter: Model, home: Path) -> None:
    size = write_million(starter, home / "million.bin")
    report("The vectors", f"{size / 1e9:.2f} GB")
    measure_import(home / "million.bin", home, size)
    model = Model(home / "models" / NAME, NAME)
    measure_recall(model)
    measure_serving(starter, model, home, size)


def write_million(starter: Model, path: Path) -> int:
    """The starter's words, then made-up rare ones: each is one of those, bent towards another."""
    random, real = np.random.default_rng(0), starter.vectors.matrix
    first, second = random.integers(len(real), size=(2, WORDS - len(real)))
    matrix = random.standard_normal((WORDS, real.shape[1]), np.float32) * (real.std() / 2)
    matrix[: len(real)] = real
    matrix[len(real) :] += real[first] + real[second] / 2
    endings = random.integers(ord("a"), ord("z") + 1, (len(first), 7), np.uint8)
    made = (
        starter.words[row][:4] + end.tobytes().decode()
        for row, end in zip(first, endings, strict=True)
    )
    write_vectors(path, [*starter.words, *made], matrix, "word2vec-binary", silent)
    return matrix.nbytes


def measure_import(path: Path, home: Path, size: int) -> None:
    command = ["env", f"POLYSEME_HOME={home}", sys.executable, "-m", "polyseme", "import"]
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([*command, path, "--name", NAME], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, _peak_resident(process.pid))
            time.sleep(0.2)
    if process.returncode:
        raise RuntimeError("The import failed.")
    report(
        "Import, with a predictor and senses",
        f"{time.perf_counter() - start:.0f} s; at most {_beside(peak, size)}",
    )


def _peak_resident(pid: int) -> int:
    """An import is one process. Its proportional size would halve the libraries that we share."""
    found = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return 1024 * int(found[1]) if found else 0


def measure_recall(model: Model) -> None:
    rows = np.random.default_rng(1).integers(len(model), size=200)
    found, true = (neighbours(model.vectors, model.search(e), rows, 100) for e in (False, True))
    recall = np.mean([np.isin(one, other).mean() for one, other in zip(found, true, strict=True)])
    report("Recall of 100 neighbours", f"{recall:.3f}")
    model.unload_vectors()  # Or this process would share the gateway's pages.


def measure_serving(starter: Model, model: Model, home: Path, size: int) -> None:
    random = np.random.default_rng(2)
    frequent, rare = (
        [model.words[row] for row in random.integers(*bounds, size=500)]
        for bounds in ((0, STORED_WORDS), (len(starter), len(model)))
    )
    with running_gateway(home) as gateway, Client(gateway.grpc) as client:
        calls = (
            client.predict_polysemy,
            client.senses,
            client.neighbours,
            client.tps,
            client.dimension,
        )
        for call in calls:
            call(frequent[0])
        before = memory_of_tree(gateway.pid)
        for call in calls:
            for kind, words in (("frequent", frequent), ("rare", rare)):
                contenders = _asking(call, frequent, starter.name), _asking(call, words, NAME)
                median_seconds(5, *contenders)  # Warms up.
                small, large = median_seconds(500, *contenders)
                report(
                    f"{call.__name__}, a {kind} word",
                    f"{1000 * large:.1f} ms; {large / small:.2f} times the starter's",
                )
        report("The gateway with the starter", f"{before / 1e9:.2f} GB")
        report("What serving the model adds", _beside(memory_of_tree(gateway.pid) - before, size))


def _asking(call: Callable[..., object], words: Sequence[str], model: str) -> Callable[[], object]:
    next_word, ask = cycle(words).__next__, partial(call, model=model)
    return lambda: ask(next_word())


def _beside(memory: int, size: int) -> str:
    return f"{memory / 1e9:.2f} GB, {memory / size:.2f} times the vectors"
