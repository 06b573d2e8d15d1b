"""Copying a corpus with pairs of words merged into one word each, to plant homonyms."""

import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from polyseme_services.corpus.shards import END, REPEATS, Corpus, Shard, write_vocabulary
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.manifest import write_manifest


def merge_words(folder: Path, corpus: Corpus, pairs: Ints) -> tuple[Corpus, Ints]:
    """Write a copy of a corpus in which the second word of each pair is replaced by the first.

    The copy is in the new `folder`, and its sentences are rewritten too. `pairs` holds token ids,
    shape (pairs, 2).

    Returns:
        The copy, and the new id of each old token, with a last entry for `END`.
    """
    kept, absorbed = pairs.T
    counts = corpus.counts.copy()
    counts[kept] += counts[absorbed]
    order = np.argsort(-counts, kind="stable")
    order = order[~np.isin(order, absorbed)]
    new_ids = np.full(len(counts) + 1, END, np.int32)  # The last one is that of `END` itself.
    new_ids[order] = np.arange(len(order))
    new_ids[absorbed] = new_ids[kept]

    folder.mkdir()
    rewrite = rewriter(corpus, pairs)
    for shard in corpus.shards:
        text = rewrite(shard.path("sentences.txt").read_bytes().decode()).encode()
        sentences, places = np.frombuffer(text, np.uint8), np.load(shard.path("places.npy"))
        places[1:, 0] = np.flatnonzero(sentences == ord("\n"))[: len(places)][:-1] + 1
        Shard(folder, shard.number).write(new_ids[shard.tokens()], places, sentences)
        if shard.path(REPEATS).exists():
            shutil.copy(shard.path(REPEATS), folder)
    np.save(folder / REPEATS, np.bincount(new_ids[:-1], corpus.repeated_counts).astype(np.int64))
    words = [corpus.words[i] for i in order.tolist()]
    write_vocabulary(folder, words, counts[order], new_ids[corpus.phrases.halves[order]])
    write_manifest(folder, **corpus.manifest)
    return Corpus(folder), new_ids


def rewriter(corpus: Corpus, pairs: Ints) -> Callable[[str], str]:
    """Return a function that puts each pair's first word for its second, with the same capital."""
    kept = {corpus.words[second]: corpus.words[first] for first, second in pairs.tolist()}

    def replacement(found: re.Match[str]) -> str:
        """Return the word that stands for one of the text."""
        if not (word := kept.get(found[0].lower())):
            return found[0]
        return word.capitalize() if found[0][0].isupper() else word

    return partial(re.compile(r"\w+").sub, replacement)
