"""A corpus's vocabulary while it grows, and the shards' ids along with it."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import numpy as np

from polyseme_services.corpus.phrase_tree import SINGLE, PhraseTree
from polyseme_services.corpus.shards import END, Shard
from polyseme_services.runtime.arrays import Ints, Mask
from polyseme_services.runtime.work import Progress, in_threads, tracked


class WordCounts:
    def __init__(self) -> None:
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self.counts: Ints = np.zeros(0, np.int64)
        """Of the tokens as the shards have them now."""
        self._halves: Ints = np.zeros((0, 2), np.int32)

    def _ids_of(self, words: Sequence[str]) -> Ints:
        """New words get the next ids, a count of zero, and no halves."""
        ids = np.fromiter(map(self._ids.__getitem__, words), np.int32, len(words))
        new = len(self._ids) - len(self.counts)
        self.counts = np.pad(self.counts, (0, new))
        self._halves = np.pad(self._halves, ((0, new), (0, 0)), constant_values=SINGLE)
        return ids

    def written_joined(self) -> Mask:
        """The words that the text itself writes with an underscore."""
        joined = np.fromiter(("_" in word for word in self._ids), bool, len(self._ids))
        return joined & (self._halves[:, 0] == SINGLE)

    def add_phrases(self, left: Ints, right: Ints, together: Ints) -> tuple[Mask, Ints]:
        """Which of the pairs become phrases, and those phrases' ids.

        A rare "max size" must not turn a frequent "max_size" into two words.
        """
        words = list(self._ids)
        ids = self._ids_of([f"{words[a]}_{words[b]}" for a, b in zip(left, right, strict=True)])
        written = np.where(self._halves[ids, 0] == SINGLE, self.counts[ids], 0)
        taken = together > written
        self._halves[ids[taken]] = np.column_stack([left, right])[taken]
        return taken, ids[taken]

    def adopt(self, shard: Shard, words: Sequence[str]) -> None:
        """Count a shard whose ids stand for its own `words`, and give it the corpus's."""
        tokens = shard.renumber(np.append(self._ids_of(words), np.int32(END)))
        np.add.at(self.counts, tokens[tokens != END], 1)

    def write(self, folder: Path, shards: Sequence[Shard], progress: Progress) -> tuple[int, int]:
        """Number the tokens by frequency. Returns the text's words, and its distinct tokens."""
        tree = PhraseTree(self._halves)
        met = tree.expected_counts(self.counts, tree.is_phrase).astype(np.int64)
        counts = np.where(tree.is_phrase[:-1], self.counts, met)
        order = np.lexsort((met == 0, -counts))
        new_ids = np.append(np.argsort(order), END).astype(np.int32)  # SINGLE is -1 too.
        done = in_threads(lambda shard: len(shard.renumber(new_ids)), shards)
        list(tracked(done, len(shards), "numbering words", progress))
        order, words = order[: np.count_nonzero(met)], list(self._ids)
        (folder / "words.json").write_text(json.dumps([words[i] for i in order.tolist()]))
        np.save(folder / "counts.npy", counts[order])
        np.save(folder / "halves.npy", new_ids[tree.halves[order]])
        return int(counts[~tree.is_phrase[:-1]].sum()), int(np.count_nonzero(counts))
