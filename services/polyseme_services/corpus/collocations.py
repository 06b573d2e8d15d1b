"""Collocations: the words that stand next to a word more often than chance predicts."""

import math
from collections import Counter

import numpy as np

from polyseme.results.words import Collocation
from polyseme_services.corpus.occurrences import occurrences
from polyseme_services.corpus.shards import END, Corpus

FEWEST_OCCURRENCES = 2


def collocations(corpus: Corpus, *tokens: int) -> list[Collocation]:
    """Find the words that stand just before or after a run of tokens more often than by chance.

    Phrases are split into their words first, so "york" finds "new". The result holds the pairs with
    positive pointwise mutual information (PMI), strongest first. They are ranked by count × PMI
    (Evert 2005), since PMI alone puts the rarest pairs first.
    """
    run, before, after = corpus.single_words(np.array(tokens)), Counter[int](), Counter[int]()
    for _, _, text, positions in occurrences(corpus, run):
        before.update(text[positions - 1].tolist())  # Position -1 is an END too.
        after.update(text[positions + len(run)].tolist())
    name, run_count, found = " ".join(corpus.words[word] for word in run), before.total(), {}
    for neighbours in (before, after):
        for word, together in neighbours.items():
            if word != END and together >= FEWEST_OCCURRENCES:
                by_chance = run_count * int(corpus.counts[word]) / corpus.manifest["tokens"]
                other = corpus.words[word]
                pair = (other, name) if neighbours is before else (name, other)
                found[pair] = Collocation(*pair, together, math.log2(together / by_chance))
    attracted = (pair for pair in found.values() if pair.pmi > 0)
    return sorted(attracted, key=lambda pair: -pair.count * pair.pmi)
