"""From a corpus to a model's folder."""

import shutil
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.errors import InvalidArgumentError
from polyseme.results.jobs import WAITING
from polyseme.settings import TrainingSettings
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.compute import Compute, Team, Worker
from polyseme_services.runtime.work import Progress
from polyseme_services.training.gpu_trial import why_gpu_cannot_train
from polyseme_services.training.placement import resolve_settings
from polyseme_services.training.word2vec import TrainingStats, train_alone
from polyseme_services.vectors.matrix import Vectors
from polyseme_services.vectors.model import Embedding, write_model

_ENOUGH_TOKENS, _NAMED_FILES = 3_000_000, 6
_DIVERGED_LENGTH = 1_000  # A healthy vector is shorter than 100.


def write_trained_model(
    folder: Path,
    corpus: Corpus,
    chosen: dict[str, Any],
    compute: Compute,
    progress: Progress,
    quantise: bool = False,
) -> None:
    """`chosen` holds the `TrainingSettings` that are not left to their defaults."""
    settings, remarks = resolve_settings(corpus, chosen, compute), []
    train = partial(_train, folder / "scratch", corpus, compute=compute, progress=progress)
    while isinstance(outcome := train(settings), str):  # At most once, as the CPU never refuses.
        if chosen.get("device") == "gpu":
            raise InvalidArgumentError(f"{outcome} To train without it, use device = cpu.")
        remarks.append(f"It was trained on the CPU. {outcome}")
        settings = resolve_settings(corpus, chosen | {"device": "cpu"}, compute)
    matrix, meter = outcome
    if not Vectors(matrix).lengths.max() < _DIVERGED_LENGTH:
        raise InvalidArgumentError(
            f"Training diverged at learning_rate = {settings.learning_rate}. Lower it."
        )
    if not any(meter.losses()):
        raise InvalidArgumentError(
            "No sentence kept two words once rare words were dropped and frequent ones thinned "
            "out, so there is nothing to learn. Give more running text, or set sample to 0."
        )
    kept, text = slice(len(matrix)), corpus.manifest
    notes = [*text["notes"], *_if_small(text["tokens"], text["files"]), *remarks]
    write_model(
        folder,
        Embedding(corpus.words[kept], matrix, corpus.counts[kept], text["tokens"], notes),
        progress,
        quantise=quantise,
        language=text["language"],
        normalisation=text["normalisation"],
        training=asdict(settings),
        losses=[round(loss, 4) for loss in meter.losses()],
        words_per_second=round(meter.speed()),
    )


def _if_small(tokens: int, files: list[str]) -> Iterator[str]:
    if tokens < _ENOUGH_TOKENS:
        named = ", ".join(files[:_NAMED_FILES]) + ", …" * (len(files) > _NAMED_FILES)
        yield (
            f"The text has {tokens:,} words (files given: {named}). Senses need a few million, "
            "so expect noise among these, and another order after each training."
        )


def _train(
    scratch: Path, corpus: Corpus, settings: TrainingSettings, compute: Compute, progress: Progress
) -> tuple[Floats, TrainingStats] | str:
    """Return the vectors and the meter, or else the reason why a GPU cannot do the training."""
    if not settings.workers:
        return _gpu_refusal(corpus, settings) or train_alone(corpus, settings, progress)
    scratch.mkdir()
    vectors = scratch / "vectors.npy"
    work = partial(
        _as_worker, folder=corpus.folder, settings=settings, vectors=vectors, progress=progress
    )
    progress(WAITING, 0)
    team = Team(settings.workers, settings.threads, on_gpus=settings.device == "gpu")
    outcome = compute.train(work, team, scratch, progress)
    trained = outcome if isinstance(outcome, str) else (np.load(vectors), outcome)
    shutil.rmtree(scratch)
    return trained


def _as_worker(
    worker: Worker, folder: Path, settings: TrainingSettings, vectors: Path, progress: Progress
) -> TrainingStats | str:
    """Train as one worker of a team, unless any of its workers has a GPU that cannot.

    They settle that before they connect, since NCCL would wait for ever for one that had left.
    """
    from polyseme_services.training.distributed import train_as_worker

    if refusal := max(worker.gather(_gpu_refusal(Corpus(folder), settings))):
        return refusal
    with worker.connected():
        return train_as_worker(worker, folder, settings, vectors, progress)


def _gpu_refusal(corpus: Corpus, settings: TrainingSettings) -> str:
    if settings.device != "gpu":
        return ""
    words = corpus.vocabulary_size(settings.min_count, settings.max_words)
    return why_gpu_cannot_train(words, settings)
