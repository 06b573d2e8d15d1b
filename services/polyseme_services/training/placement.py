"""Checking that a training job fits the machines, and choosing its automatic settings for them."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from polyseme.errors import InvalidArgumentError
from polyseme.settings import MAX_SYNCS, TrainingSettings
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.compute import Compute, Machine
from polyseme_services.training.defaults import settings_for_corpus

GPU_BATCH = 640  # An H100 holds five of the kernel's programs on each of its 132 processors.
GPU_WINDOW = 32  # With the most negatives, its products must fit a processor's shared memory.
GPU_NEGATIVES = 63
_MERGES_FOR_EACH_WORKER = 75  # In a whole run. More workers drift apart sooner.
_EXTRA = 'In a clone of Polyseme, run: pip install ".[train]"'


def resolve_settings(corpus: Corpus, chosen: dict[str, Any], compute: Compute) -> TrainingSettings:
    """Return the complete settings for training on a corpus, given those that the user `chosen`.

    Defaults are scaled to the corpus's size, and automatic settings are fitted to the machines.

    Raises:
        InvalidArgumentError: Fewer than two words are frequent enough, or the job does not fit.
    """
    settings = settings_for_corpus(corpus.length_once(), **chosen)
    words = corpus.vocabulary_size(settings.min_count, settings.max_words)
    if words < 2:
        raise InvalidArgumentError(
            f"Training needs at least two words, and `min_count={settings.min_count}` leaves "
            f"{words} in this corpus. Give more text, or lower `min_count`."
        )
    return fit_to_machines(settings, compute.machines(), compute.is_cluster, words)


def fit_to_machines(
    settings: TrainingSettings, machines: Sequence[Machine], is_cluster: bool, words: int = 0
) -> TrainingSettings:
    """Return the settings with the device, workers, threads, batch size and syncs decided.

    On a cluster, it takes a worker to hold a GPU, or to choose among machines. Training on the CPU
    waits for further machines only if those that are running cannot hold it. `words` is the size of
    the vocabulary; while that is unknown it is 0, and memory is not checked.

    Raises:
        InvalidArgumentError: The machines lack the GPUs, cores or memory, for which Ray would wait
            for ever.
    """
    if _uses_gpus(settings, sum(machine.gpus for machine in machines)):
        return _fit_workers(replace(settings, device="gpu"), machines, is_cluster, words)
    settings = replace(settings, device="cpu")
    machines = [machine for machine in machines if not machine.only_for_gpus]
    running = [machine for machine in machines if machine.is_running]
    if running == machines:
        return _fit_workers(settings, machines, is_cluster, words)
    with suppress(InvalidArgumentError):
        return _fit_workers(settings, running, is_cluster, words)
    settings = _fit_workers(settings, machines, is_cluster, words)
    _check_memory(settings, machines, words)
    return settings


def _check_memory(settings: TrainingSettings, machines: Sequence[Machine], words: int) -> None:
    """Refuse settings under which the workers that share a machine would exceed its memory.

    Ray fills a machine's cores before it starts another, whatever memory the workers need.
    """
    need = bytes_needed(words, settings)
    for machine in machines:
        sharing = min(machine.cores // settings.threads, settings.workers)
        if sharing * need > machine.memory:
            raise InvalidArgumentError(
                f"With `threads={settings.threads}`, a machine of {machine.memory / 1e9:.1f} GB "
                f"would take {sharing} of the workers, and each needs {need / 1e9:.1f} GB. Raise "
                "`threads`, or lower `dimensions` or `max_words`."
            )


def _fit_workers(
    settings: TrainingSettings, machines: Sequence[Machine], is_cluster: bool, words: int
) -> TrainingSettings:
    """Fill in the automatic workers, batch size, syncs and threads, once the device is chosen.

    On the CPU, each worker gets the most threads that still leave room for all the workers.

    Raises:
        InvalidArgumentError: Ray Train is needed and missing, or the machines lack the cores or the
            memory.
    """
    on_gpu = settings.device == "gpu"
    settings = replace(
        settings,
        workers=settings.workers or int(is_cluster and (on_gpu or len(machines) > 1)),
        batch_size=settings.batch_size or (GPU_BATCH if on_gpu else 1),
    )
    syncs = math.ceil(_MERGES_FOR_EACH_WORKER * settings.workers / settings.epochs)
    settings = replace(settings, syncs=settings.syncs or min(syncs, MAX_SYNCS))
    if settings.workers and not (find_spec("torch") and find_spec("pandas")):
        raise InvalidArgumentError(f"`workers` needs PyTorch and Ray Train. {_EXTRA}")
    wanted = max(settings.workers, 1)

    def room(threads: int, memory: int = 1) -> int:
        """Count the workers that the machines can hold, if each needs these cores and bytes."""
        return sum(
            min(m.cores // threads, m.memory // memory, m.gpus if on_gpu else wanted)
            for m in machines
        )

    if not settings.threads:
        most = 1 if on_gpu else max(machine.cores for machine in machines)
        settings = replace(
            settings, threads=next((n for n in range(most, 1, -1) if room(n) >= wanted), 1)
        )
    cores = settings.threads if settings.workers else 1  # One process may have any threads.
    if room(cores) < wanted:
        raise InvalidArgumentError(
            f"`workers` × `threads` is {wanted} × {cores}, and {sum(m.cores for m in machines)} "
            f"cores have room for {room(cores)} such workers. Lower `workers` or `threads`."
        )
    if words and room(cores, need := bytes_needed(words, settings)) < wanted:
        raise InvalidArgumentError(
            f"{words:,} words of {settings.dimensions} dimensions need {need / 1e9:.1f} GB of "
            f"memory{f' for each of {wanted} workers' if wanted > 1 else ''}, and the largest "
            f"machine has {max(m.memory for m in machines) / 1e9:.1f} GB. Lower `dimensions`, "
            "`max_words`, `batch_size` or `workers`, or raise `min_count`."
        )
    return settings


def bytes_needed(words: int, settings: TrainingSettings) -> int:
    """Estimate the memory that one worker needs to train a vocabulary of this many words.

    That is four float32 matrices: two of weights, and two more for merging the workers' changes or
    for building the index. Batches on the CPU add a copy of each window's rows.
    """
    rows = 4 * words
    if settings.device == "cpu" and settings.batch_size > 1:
        window = 2 * settings.window + 1 + settings.negatives
        rows += settings.threads * settings.batch_size * window
    return 4 * rows * settings.dimensions


def _uses_gpus(settings: TrainingSettings, gpus: int) -> bool:
    """Decide whether training runs on GPUs, of which the machines have `gpus` in all.

    The device "auto" takes them if the libraries, the window and the number of workers allow it.

    Raises:
        InvalidArgumentError: The device is "gpu", and those do not allow it.
    """
    wanted = max(settings.workers, 1)
    installed = bool(find_spec("torch") and find_spec("triton"))
    fits = settings.window <= GPU_WINDOW and settings.negatives <= GPU_NEGATIVES
    if settings.device != "gpu":
        # One thread promises repeatable vectors, and a GPU's steps race.
        suits = installed and fits and gpus >= wanted and settings.threads != 1
        return settings.device == "auto" and suits
    if not fits:
        raise InvalidArgumentError(
            f'With `device="gpu"`, `window` can be at most {GPU_WINDOW} and `negatives` at most '
            f'{GPU_NEGATIVES}. Lower them, or pass `device="cpu"`.'
        )
    if not installed:
        raise InvalidArgumentError(f'`device="gpu"` needs PyTorch and Triton. {_EXTRA}')
    if gpus < wanted:
        raise InvalidArgumentError(
            f'`device="gpu"` needs a GPU for each worker, which is {wanted}, and there are {gpus}. '
            f'{"Lower `workers`, or pass" if gpus else "Pass"} `device="cpu"`.'
        )
    return True
