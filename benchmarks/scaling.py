"""Ray Train's workers, and the GPU, beside the CPU trainer on the same text."""

from dataclasses import replace
from pathlib import Path

from benchmarks.measuring import report
from benchmarks.quality import keyed, quality
from benchmarks.training import THESIS, measure
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import silent
from polyseme_services.training.models import write_trained_model
from polyseme_services.training.placement import GPU_BATCH, fit_to_machines
from polyseme_services.vectors.model import Model


def compare_workers(corpus: Corpus, data: Path, scratch: Path) -> None:
    """Each worker has one thread."""
    for workers in (1, 2):
        folder = scratch / f"workers-{workers}"
        folder.mkdir()
        chosen = {"epochs": THESIS.epochs, "sample": THESIS.sample, "device": "cpu", "threads": 1}
        write_trained_model(folder, corpus, chosen | {"workers": workers}, ThisMachine(), silent)
        model = Model(folder, folder.name)
        scores = quality(keyed(model.words, model.vectors.matrix), data)
        report(
            f"Ray Train, {workers} workers",
            f"{model.manifest['words_per_second']:,} words/s; {scores}",
        )


def compare_gpu(corpus: Corpus, data: Path) -> None:
    """The CPU's batches of a GPU's size show what those cost in quality, with or without a GPU."""
    machines = ThisMachine().machines()
    cpu, _ = measure("CPU", corpus, THESIS, data)
    measure("CPU, in a GPU's batches", corpus, replace(THESIS, batch_size=GPU_BATCH), data)
    if not machines[0].gpus:
        report("GPU", "not measured: there is none")
        return
    settings = fit_to_machines(
        replace(THESIS, device="gpu", batch_size=0), machines, is_cluster=False
    )
    gpu, _ = measure("GPU", corpus, settings, data)
    report("GPU, ratio", f"{gpu / cpu:.0f} times {THESIS.threads} threads of the CPU")
