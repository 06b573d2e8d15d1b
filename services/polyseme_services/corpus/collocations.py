"""The words that stand next to a word more often than chance would have it."""

import math
from collections import Counter

import numpy as np

from polyseme.results.words import Collocation
from polyseme_services.corpus.occurrences import occurrences
from polyseme_services.corpus.shards import END, Corpus

FEWEST_OCCURRENCES = 2


def collocations(corpus: Corpus, *tokens: int) -> list[Collocation]:
    """Of words or phrases in a row. Phrases are taken apart again, so "york" finds "new".

    By count × PMI (Evert 2005), since PMI alone puts the rarest pairs first.
    """
    run, before, after = corpus.single_words(np.array(tokens)), Counter[int](), Counter[int]()
    for _, _, text, places in occurrences(corpus, run):
        before.update(text[places - 1].tolist())  # Place -1 is an END too.
        after.update(text[places + len(run)].tolist())
    name, own, found = " ".join(corpus.words[word] for word in run), before.total(), {}
    for neighbours in (before, after):
        for word, together in neighbours.items():
            if word != END and together >= FEWEST_OCCURRENCES:
                by_chance = own * int(corpus.counts[word]) / corpus.manifest["tokens"]
                other = corpus.words[word]
                pair = (other, name) if neighbours is before else (name, other)
                found[pair] = Collocation(*pair, together, math.log2(together / by_chance))
    attracted = (pair for pair in found.values() if pair.pmi > 0)
    return sorted(attracted, key=lambda pair: -pair.count * pair.pmi)
