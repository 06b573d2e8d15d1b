"""The words that stand next to a word more often than chance would have it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from polyseme.results import Collocation
from polyseme_services.corpus.shards import END, Corpus

FEWEST_OCCURRENCES = 2


class Collocations:
    """Counted from the shards when asked. Phrases are taken apart again, so "york" finds "new"."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._ids = {word: i for i, word in enumerate(corpus.words)}
        self._phrases: dict[str, list[int]] = defaultdict(list)
        self._length = corpus.manifest["tokens"]
        for i, token in enumerate(corpus.words):
            if "_" in token:
                self._length += token.count("_") * int(corpus.counts[i])
                for word in set(token.split("_")):
                    self._phrases[word].append(i)

    def count(self, words: list[str]) -> int:
        """Of a word, or of several in a row that make up a phrase or a part of one."""
        return sum(int(self._corpus.counts[token]) for token, _, _ in self._holders(words))

    def of(self, words: list[str]) -> list[Collocation]:
        """By count × PMI (Evert 2005), since PMI alone puts the rarest pairs first."""
        name, own = " ".join(words), self.count(words)
        before, after = self._neighbours(words)
        found = {}
        for neighbours in (before, after):
            for word, together in neighbours.items():
                if together >= FEWEST_OCCURRENCES:
                    pmi = math.log2(together * self._length / (own * self.count([word])))
                    pair = (word, name) if neighbours is before else (name, word)
                    found[pair] = Collocation(*pair, together, pmi)
        attracted = (pair for pair in found.values() if pair.pmi > 0)
        return sorted(attracted, key=lambda pair: -pair.count * pair.pmi)

    def _holders(self, words: list[str]) -> Iterator[tuple[int, list[str], list[str]]]:
        """Each token that holds the words, with its own words before and after them."""
        alone = [self._ids[words[0]]] if words[0] in self._ids else []
        for token in alone + self._phrases.get(words[0], []):
            parts = self._corpus.words[token].split("_")
            for start in range(len(parts)):
                if parts[start : start + len(words)] == words:
                    yield token, parts[:start], parts[start + len(words) :]

    def _neighbours(self, words: list[str]) -> tuple[Counter[str], Counter[str]]:
        corpus = self._corpus
        before, after = Counter[str](), Counter[str]()
        starts, ends = np.zeros((2, len(corpus.words) + 1), bool)  # The last place is END's.
        for token, earlier, later in self._holders(words):
            starts[token] |= not earlier
            ends[token] |= not later
            for counter, inside in ((before, earlier[-1:]), (after, later[:1])):
                counter.update(dict.fromkeys(inside, int(corpus.counts[token])))
        for shard in corpus.shards:
            tokens = shard.tokens()
            for counter, edges, step, part in ((before, starts, -1, -1), (after, ends, 1, 0)):
                beside = tokens[np.flatnonzero(edges[tokens]) + step]  # A shard ends with END.
                ids, times = np.unique(beside[beside != END], return_counts=True)
                for token, count in zip(ids.tolist(), times.tolist(), strict=True):
                    counter[corpus.words[token].split("_")[part]] += count
        return before, after
