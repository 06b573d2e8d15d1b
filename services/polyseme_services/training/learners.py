"""Learning from chunks of text, on the CPU or on a GPU."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple
from itertools import starmap
from typing import Any, NamedTuple, Protocol

import numpy as np

from polyseme.settings import TrainingSettings
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.work import in_threads
from polyseme_services.training import cpu_kernel
from polyseme_services.training.sampling import Sampling, draw_noise, subsample
from polyseme_services.training.schedule import Chunk

_ROWS_AT_ONCE = 1 << 14
_GPU_READERS = 4


class Step(NamedTuple):
    """What learning one chunk came to: the tokens read, and the loss of its predictions."""

    tokens: int
    loss: float = 0
    """The loss, summed over the predictions."""
    predictions: int = 0


class Learner(Protocol):
    """Holds word2vec's weights on one device, and updates them from chunks of text."""

    weights: Any
    """The input rows and then the output rows, in an array of NumPy or a tensor of PyTorch."""
    longest_chunk: int

    def learn(self, chunks: Iterable[Chunk]) -> Iterator[Step]:
        """Update the weights from each chunk, and yield the loss of each as it is done."""

    def vectors(self) -> Floats:
        """Return the words' vectors, which are the input rows, shape (words, dimensions)."""


def new_learner(counts: Floats, settings: TrainingSettings) -> Learner:
    """Create a learner with random weights for the words whose `counts` are given, shape (words,).

    The same seed gives every worker the same first weights. Output rows start at a length near
    0.6, because from zeros, as in the original word2vec, the input rows get no gradient at first.
    Input rows start short, so that a rare word's vector keeps little of its initial noise.
    """
    weights = cpu_kernel.new_weights(len(counts), settings.dimensions)
    random = np.random.default_rng(settings.seed)
    limits = 1 / settings.dimensions, 1 / settings.dimensions**0.5
    for side, limit in zip(np.split(weights, 2), limits, strict=True):
        for start in range(0, len(side), _ROWS_AT_ONCE):
            rows = side[start : start + _ROWS_AT_ONCE, : settings.dimensions]
            rows[:] = (2 * random.random(rows.shape, np.float32) - 1) * limit
    kind = GpuLearner if settings.device == "gpu" else CpuLearner
    return kind(weights, Sampling.of(counts, settings), settings)


class CpuLearner:
    """Learns on several threads of the CPU, which update the same weights without locks."""

    def __init__(self, weights: Floats, sampling: Sampling, settings: TrainingSettings) -> None:
        """Take the first `weights`, shape (2 × words, padded dimensions), to update in place."""
        self.weights, self._sampling, self._settings = weights, sampling, settings
        self.longest_chunk = max(50_000, 500 * settings.batch_size)

    def learn(self, chunks: Iterable[Chunk]) -> Iterator[Step]:
        """Learn the chunks, one on each thread at a time, and yield the loss of each."""
        return in_threads(self._step, chunks, self._settings.threads)

    def vectors(self) -> Floats:
        """Return the words' vectors, which are the input rows, shape (words, dimensions)."""
        return self.weights[: len(self.weights) // 2, : self._settings.dimensions]

    def _step(self, chunk: Chunk) -> Step:
        """Subsample a chunk, draw its windows and negatives, and take a gradient step for each.

        With a `batch_size` above 1, that many windows step from the same weights, and the steps of
        frequent words are damped, as on a GPU.
        """
        text, sampling, settings = chunk.tokens(), self._sampling, self._settings
        random = np.random.default_rng([settings.seed, chunk.seen, 1])
        tokens = subsample(text, sampling.keep, random)
        if not len(tokens):
            return Step(chunk.size())
        reaches = random.integers(1, settings.window + 1, len(tokens), np.int32)
        noise = draw_noise(sampling.stay, sampling.alias, len(tokens), settings.negatives, random)
        rate = (chunk.rate + chunk.final_rate) / 2
        work = (self.weights, tokens, reaches, noise, rate, settings.algorithm == "cbow")
        if (batch := min(settings.batch_size, len(tokens))) <= 1:
            return Step(chunk.size(), *cpu_kernel.train_windows(*work))
        shares = np.bincount(tokens + 1, minlength=len(sampling.keep) + 1)[1:] / len(tokens)
        damping = np.concatenate(sampling.damping(shares, batch, chunk.rate, settings))
        return Step(chunk.size(), *cpu_kernel.train_batches(*work, batch, damping))


class GpuLearner:
    """Learns on a GPU, where the subsampling, windows and negatives are drawn too."""

    longest_chunk = 1 << 23

    def __init__(self, weights: Floats, sampling: Sampling, settings: TrainingSettings) -> None:
        """Copy the first `weights` and the sampling tables to the GPU."""
        import torch

        from polyseme_services.training.gpu_kernel import DEVICE

        self._settings = settings
        self.weights = torch.from_numpy(weights).to(DEVICE)
        self._sampling = Sampling(*(torch.from_numpy(a).to(DEVICE) for a in astuple(sampling)))

    def learn(self, chunks: Iterable[Chunk]) -> Iterator[Step]:
        """Learn the chunks in turn while threads read the next ones, and yield the loss of each."""
        read = in_threads(lambda chunk: (chunk, chunk.tokens()), chunks, _GPU_READERS)
        return starmap(self._step, read)

    def vectors(self) -> Floats:
        """Copy the words' vectors, which are the input rows, from the GPU: (words, dimensions)."""
        return self.weights[: len(self.weights) // 2].cpu().numpy()[:, : self._settings.dimensions]

    def _step(self, chunk: Chunk, text: Ints) -> Step:
        """Subsample `text`, the chunk's token ids, and run the kernel over all its windows."""
        import torch

        from polyseme_services.training import gpu_kernel

        sampling, settings = self._sampling, self._settings
        seed = int(np.random.default_rng([settings.seed, chunk.seen, 1]).integers(1 << 31))
        tokens = gpu_kernel.subsample(text, sampling.keep, seed)
        if not len(tokens):
            return Step(chunk.size())
        batch = min(settings.batch_size, len(tokens))
        shares = torch.bincount(tokens + 1, minlength=len(sampling.keep) + 1)[1:] / len(tokens)
        sums = gpu_kernel.train_windows(
            self.weights,
            tokens,
            sampling.stay,
            sampling.alias,
            torch.cat(sampling.damping(shares, batch, chunk.rate, settings)),
            rates=(chunk.rate, chunk.final_rate),
            seed=seed,
            batch=batch,
            window=settings.window,
            negatives=settings.negatives,
            cbow=settings.algorithm == "cbow",
        )
        return Step(chunk.size(), *sums)
