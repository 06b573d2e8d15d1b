"""Training a model on a corpus, and writing it into a folder."""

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

_ENOUGH_TOKENS = 50_000
_MOST_NAMED_FILES = 6
_DIVERGED_LENGTH = 1_000  # A healthy vector is shorter than 100.


def write_trained_model(
    folder: Path,
    corpus: Corpus,
    chosen: dict[str, Any],
    compute: Compute,
    progress: Progress,
    quantise: bool = False,
) -> None:
    """Train word vectors on a corpus, and write them into `folder` as a model.

    `chosen` holds the `TrainingSettings` that are not left to their defaults. If a GPU was picked
    automatically and cannot do the training, the CPU does it, and the model has a note that says
    so. With `quantise`, the vectors are stored as bytes.

    Raises:
        InvalidArgumentError: The settings do not fit the corpus or the machines, the GPU that was
            asked for fails, or training diverges or has nothing to learn from.
    """
    settings, remarks = resolve_settings(corpus, chosen, compute), []
    train = partial(_train, folder / "scratch", corpus, compute=compute, progress=progress)
    while isinstance(outcome := train(settings), str):  # At most once, as the CPU never refuses.
        if chosen.get("device") == "gpu":
            raise InvalidArgumentError(f'{outcome} To train without it, pass `device="cpu"`.')
        remarks.append(f"It was trained on the CPU. {outcome}")
        settings = resolve_settings(corpus, chosen | {"device": "cpu"}, compute)
    matrix, stats = outcome
    if not Vectors(matrix).lengths.max() < _DIVERGED_LENGTH:
        raise InvalidArgumentError(
            f"Training diverged with `learning_rate={settings.learning_rate}`. Lower it."
        )
    if not any(stats.losses()):
        raise InvalidArgumentError(
            "No sentence kept two words once rare words were dropped and frequent ones thinned "
            "out, so there is nothing to learn. Give more running text, or pass `sample=0`."
        )
    kept, manifest = slice(len(matrix)), corpus.manifest
    notes = [*manifest["notes"], *_small_corpus_notes(corpus), *remarks]
    write_model(
        folder,
        Embedding(corpus.words[kept], matrix, corpus.counts[kept], manifest["tokens"], notes),
        progress,
        quantise=quantise,
        language=manifest["language"],
        normalisation=manifest["normalisation"],
        training=asdict(settings),
        losses=[round(loss, 4) for loss in stats.losses()],
        words_per_second=round(stats.speed()),
    )


def _small_corpus_notes(corpus: Corpus) -> Iterator[str]:
    """Yield a warning, which names the files, if a text is too short to give reliable senses."""
    tokens, files = corpus.length_once(), corpus.manifest["files"]
    if tokens < _ENOUGH_TOKENS:
        named = ", ".join(files[:_MOST_NAMED_FILES]) + ", …" * (len(files) > _MOST_NAMED_FILES)
        yield (
            f"The text has {tokens:,} words (files given: {named}). That is too small: senses "
            f"need about {_ENOUGH_TOKENS:,}, so expect few of them, and much noise."
        )


def _train(
    scratch: Path, corpus: Corpus, settings: TrainingSettings, compute: Compute, progress: Progress
) -> tuple[Floats, TrainingStats] | str:
    """Train in this process, or on a team of workers if the settings ask for any.

    `scratch` is a folder that the workers may use, and is removed afterwards.

    Returns:
        The vectors, shape (words, dimensions), with the run's statistics; or else a sentence that
        says why a GPU cannot do the training.
    """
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
    """Train as one worker of a team, and return the statistics, or why some worker's GPU cannot.

    The workers agree on that before they connect, since NCCL would wait for ever for one that had
    left.
    """
    from polyseme_services.training.distributed import train_as_worker

    if refusal := max(worker.gather(_gpu_refusal(Corpus(folder), settings))):
        return refusal
    with worker.connected():
        return train_as_worker(worker, folder, settings, vectors, progress)


def _gpu_refusal(corpus: Corpus, settings: TrainingSettings) -> str:
    """Say why this process's GPU cannot train on the corpus, or return "" if it can or need not."""
    if settings.device != "gpu":
        return ""
    words = corpus.vocabulary_size(settings.min_count, settings.max_words)
    return why_gpu_cannot_train(words, settings)
