"""The order in which training reads the text, and the learning rate for each chunk of it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polyseme.settings import TrainingSettings
from polyseme_services.corpus.shards import END, Shard
from polyseme_services.runtime.arrays import Ints
from polyseme_services.training.text import TrainingText

_CHUNKS_FOR_EACH_WORKER = 4  # In a round, at least, so that the workers end it together.


class Chunk(NamedTuple):
    """A stretch of one shard that is learned as a unit.

    Attributes:
        text: Decides which of its phrases are split into words.
        shard: The shard that it lies in.
        start: The position of its first token in the shard.
        stop: The position after its last token.
        seen: How many tokens come before it, in this epoch and the earlier ones.
        rate: The learning rate at its start.
        final_rate: The learning rate at its end.
    """

    text: TrainingText
    shard: Shard
    start: int
    stop: int
    seen: int
    rate: float
    final_rate: float

    def tokens(self) -> Ints:
        """Read the chunk's token ids, without repeated sentences, and with some phrases split."""
        stored = self.shard.tokens()[self.start : self.stop]
        is_repeat = self.shard.is_repeat(self.start, self.stop)
        return self.text.read(np.where(is_repeat, END, stored), self.seen)

    def size(self) -> int:
        """Return the number of stored tokens in the chunk, before any phrase is split."""
        return self.stop - self.start


class Round(NamedTuple):
    """The chunks that are learned between two merges of the workers' weights."""

    epoch: int
    chunks: list[Chunk]


class Schedule:
    """Divides the epochs of a training run into rounds of shuffled chunks."""

    def __init__(self, text: TrainingText, settings: TrainingSettings, longest_chunk: int) -> None:
        """Cut the shards into spans of at most `longest_chunk` tokens, enough for all workers."""
        self._text, self._settings = text, settings
        self._syncs = (settings.workers and settings.syncs) or 1
        sizes = [len(shard.tokens()) for shard in text.shards]
        self.total = settings.epochs * sum(sizes)
        """The number of tokens in all epochs, counting the ends of sentences."""
        shares = self._syncs * settings.workers * _CHUNKS_FOR_EACH_WORKER or 1
        step = min(longest_chunk, max(sum(sizes) // shares, 1_000))
        self._spans = [
            (shard, start, min(start + step, size))
            for shard, size in zip(text.shards, sizes, strict=True)
            for start in range(0, size, step)
        ]

    def rounds(self) -> Iterator[Round]:
        """Yield every round of the run: `syncs` in each epoch with workers, and otherwise one.

        Each epoch shuffles the chunks anew, so that the last files do not dominate the vectors.
        """
        seen = 0
        for epoch in range(self._settings.epochs):
            random = np.random.default_rng([self._settings.seed, epoch])
            order = random.permutation(len(self._spans))
            for part in np.array_split(order, min(self._syncs, len(order))):
                chunks = []
                for shard, start, stop in map(self._spans.__getitem__, part):
                    rates = self._rate(seen), self._rate(seen + stop - start)
                    chunks.append(Chunk(self._text, shard, start, stop, seen, *rates))
                    seen += stop - start
                yield Round(epoch, chunks)

    def _rate(self, seen: int) -> float:
        """Return the learning rate after `seen` tokens. It falls linearly over the whole run."""
        first, last = self._settings.learning_rate, self._settings.min_learning_rate
        return first + (last - first) * seen / self.total
