"""The training loop of skip-gram with negative sampling (Mikolov et al. 2013)."""

from collections.abc import Iterator

import numpy as np

from polyseme.errors import InvalidArgumentError
from polyseme.settings import TrainingSettings
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.work import Progress, in_threads
from polyseme_services.training import cpu_kernel

_CHUNK_TOKENS = 50_000
_NOISE_POWER = 0.75
_FINAL_RATE_SHARE = 1e-4


def train_vectors(corpus: Corpus, settings: TrainingSettings, progress: Progress) -> Floats:
    """One row for each of the corpus's most frequent words, shape (words, dimensions)."""
    counts = corpus.counts[corpus.counts >= settings.min_count][: settings.max_words or None]
    if len(counts) < 2:
        raise InvalidArgumentError(
            f"Training needs two words that occur min_count = {settings.min_count} times, and "
            f"the corpus leaves {len(counts)}. Give more text, or lower min_count."
        )
    keep = keep_chances(counts, settings.sample)
    stay, alias = cpu_kernel.alias_table(counts**_NOISE_POWER)
    inputs = cpu_kernel.new_weights(len(counts), settings.dimensions)
    outputs = cpu_kernel.new_weights(len(counts), settings.dimensions)
    vectors = inputs[:, : settings.dimensions]
    vectors[:] = np.random.default_rng(settings.seed).random(vectors.shape, np.float32)
    vectors -= 0.5
    vectors *= 2 / settings.dimensions
    total = settings.epochs * sum(map(len, corpus.shards()))

    def learn(work: tuple[int, Ints]) -> float:
        seen, chunk = work
        random = np.random.default_rng([settings.seed, seen, 1])
        tokens = cpu_kernel.subsample(chunk, keep, random)
        if len(tokens):
            reaches = random.integers(1, settings.window + 1, len(tokens), np.int32)
            noise = cpu_kernel.draw_noise(stay, alias, len(tokens), settings.negatives, random)
            rate = settings.learning_rate * max(1 - seen / total, _FINAL_RATE_SHARE)
            cpu_kernel.train_windows(inputs, outputs, tokens, reaches, noise, rate)
        return (seen + len(chunk)) / total

    for done in in_threads(learn, _chunks(corpus, settings), settings.threads):
        progress("training", done)
    if not np.isfinite(np.einsum("ij,ij->i", vectors, vectors)).all():
        raise InvalidArgumentError(
            f"Training diverged at learning_rate = {settings.learning_rate}. Lower it."
        )
    return vectors


def keep_chances(counts: Ints, sample: float) -> Floats:
    """√(t/f) + t/f for a word of relative frequency f."""
    if not sample:
        return np.ones(len(counts), np.float32)
    ratio = sample * counts.sum() / counts
    return np.asarray(np.sqrt(ratio) + ratio, np.float32)


def _chunks(corpus: Corpus, settings: TrainingSettings) -> Iterator[tuple[int, Ints]]:
    """Every epoch's tokens in pieces, each with the number of tokens before it."""
    seen = 0
    for _ in range(settings.epochs):
        for shard in corpus.shards():
            for start in range(0, len(shard), _CHUNK_TOKENS):
                chunk = shard[start : start + _CHUNK_TOKENS]
                yield seen, chunk
                seen += len(chunk)
