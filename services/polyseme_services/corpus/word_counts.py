"""The vocabulary of a corpus that is being built, kept in step with the ids in its shards."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import numpy as np

from polyseme_services.corpus.phrase_tree import SINGLE, PhraseTree
from polyseme_services.corpus.shards import END, Shard, write_vocabulary
from polyseme_services.runtime.arrays import Ints, Mask
from polyseme_services.runtime.work import Progress, in_threads, tracked
from polyseme_services.text.spelling import phrase_spelling, tied

_STRAY_SHARE = 0.01
"""A "New_York" in a file's name counts as the phrase, if it is this much rarer than "New York"."""


class WordCounts:
    """The ids and counts of a growing corpus's tokens, and the halves of its phrases."""

    def __init__(self) -> None:
        """Start an empty vocabulary, in which each new word gets the next id."""
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self.counts: Ints = np.zeros(0, np.int64)
        """How often the shards hold each token's id at present."""
        self._halves: Ints = np.zeros((0, 2), np.int32)

    def _ids_of(self, words: Sequence[str]) -> Ints:
        """Return the words' ids. A new word gets the next id, a count of zero, and no halves."""
        ids = np.fromiter(map(self._ids.__getitem__, words), np.int32, len(words))
        new = len(self._ids) - len(self.counts)
        self.counts = np.pad(self.counts, (0, new))
        self._halves = np.pad(self._halves, ((0, new), (0, 0)), constant_values=SINGLE)
        return ids

    def written_joined(self) -> Mask:
        """Mark the tokens whose underscore comes from the text itself, and not from joining."""
        joined = np.fromiter(("_" in word for word in self._ids), bool, len(self._ids))
        return joined & (self._halves[:, 0] == SINGLE)

    def add_phrases(self, left: Ints, right: Ints, pair_counts: Ints) -> Ints:
        """Register the phrase "a_b" for each pair of token ids in `left` and `right`.

        Where the text itself has "a_b" as an identifier, the phrase is spelt "a‿b", so that the two
        stay apart. `pair_counts` says how often the text has each pair.

        Returns:
            The ids of the phrases.
        """
        words = list(self._ids)
        phrases = [phrase_spelling([words[a], words[b]]) for a, b in zip(left, right, strict=True)]
        ids = self._ids_of(phrases)
        written = np.where(self._halves[ids, 0] == SINGLE, self.counts[ids], 0)
        clashing = np.flatnonzero(written > _STRAY_SHARE * pair_counts)
        ids[clashing] = self._ids_of([tied(phrases[place]) for place in clashing])
        self._halves[ids] = np.column_stack([left, right])
        return ids

    def adopt(self, shard: Shard, words: Sequence[str]) -> None:
        """Renumber a shard from indices into its own `words` to the corpus's ids, and count it."""
        tokens = shard.renumber(np.append(self._ids_of(words), np.int32(END)))
        np.add.at(self.counts, tokens[tokens != END], 1)

    def write(self, folder: Path, shards: Sequence[Shard], progress: Progress) -> tuple[int, int]:
        """Renumber the shards' tokens by descending count, and save the vocabulary in `folder`.

        A word's saved count includes its uses inside phrases. Tokens that never occur are dropped.

        Returns:
            The number of single words in the text, and of distinct tokens with a count above zero.
        """
        tree = PhraseTree(self._halves)
        totals = tree.expected_counts(self.counts, tree.is_phrase).astype(np.int64)
        counts = np.where(tree.is_phrase[:-1], self.counts, totals)
        order = np.lexsort((totals == 0, -counts))
        new_ids = np.append(np.argsort(order), END).astype(np.int32)  # SINGLE is -1 too.
        done = in_threads(lambda shard: len(shard.renumber(new_ids)), shards)
        list(tracked(done, len(shards), "numbering words", progress))
        order, words = order[: np.count_nonzero(totals)], list(self._ids)
        words = [words[i] for i in order.tolist()]
        write_vocabulary(folder, words, counts[order], new_ids[tree.halves[order]])
        return int(counts[~tree.is_phrase[:-1]].sum()), int(np.count_nonzero(counts))
