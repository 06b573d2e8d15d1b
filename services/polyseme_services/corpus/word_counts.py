"""A corpus's vocabulary while it grows, and the shards' ids along with it."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import numpy as np

from polyseme_services.corpus.shards import END, Shard
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.work import Progress, in_threads, tracked


class WordCounts:
    def __init__(self) -> None:
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self.counts: Ints = np.zeros(0, np.int64)

    def words(self) -> list[str]:
        return list(self._ids)

    def ids(self, words: Sequence[str]) -> Ints:
        """New words get the next ids, and a count of zero."""
        ids = np.fromiter(map(self._ids.__getitem__, words), np.int32, len(words))
        self.counts = np.pad(self.counts, (0, len(self._ids) - len(self.counts)))
        return ids

    def adopt(self, shard: Shard, words: Sequence[str]) -> None:
        """Count a shard whose ids stand for its own `words`, and give it the corpus's."""
        tokens = shard.renumber(np.append(self.ids(words), np.int32(END)))
        np.add.at(self.counts, tokens[tokens != END], 1)

    def write(self, folder: Path, shards: Sequence[Shard], progress: Progress) -> Ints:
        """Number the words that still occur by frequency, and return their counts."""
        order = np.argsort(-self.counts, kind="stable")
        new_ids = np.append(np.argsort(order), END).astype(np.int32)
        done = in_threads(lambda shard: len(shard.renumber(new_ids)), shards)
        list(tracked(done, len(shards), "numbering words", progress))
        order, words = order[: np.count_nonzero(self.counts)], self.words()
        (folder / "words.json").write_text(json.dumps([words[i] for i in order.tolist()]))
        np.save(folder / "counts.npy", self.counts[order])
        return self.counts[order]
