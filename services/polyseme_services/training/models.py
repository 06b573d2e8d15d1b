"""From a corpus to a model's folder."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from polyseme.settings import TrainingSettings
from polyseme_services.corpus.shards import Corpus
from polyseme_services.index.model import Embedding, write_model
from polyseme_services.runtime.work import Progress
from polyseme_services.training.sgns import train_vectors


def write_trained_model(
    folder: Path,
    corpus: Corpus,
    chosen: dict[str, Any],
    progress: Progress,
    quantise: bool = False,
) -> None:
    """`chosen` holds the `TrainingSettings` that are not left to their defaults."""
    settings = TrainingSettings.for_corpus(corpus.manifest["tokens"], **chosen)
    matrix = train_vectors(corpus, settings, progress)
    kept, text = slice(len(matrix)), corpus.manifest
    write_model(
        folder,
        Embedding(corpus.words[kept], matrix, corpus.counts[kept], text["tokens"], text["notes"]),
        progress,
        quantise=quantise,
        language=text["language"],
        normalisation=text["normalisation"],
        training=asdict(settings),
    )
