"""Copying a corpus with pairs of words merged into one word each, to plant homonyms."""

import shutil
from pathlib import Path

import numpy as np

from polyseme_services.corpus.shards import END, REPEATS, Corpus, Shard, write_vocabulary
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.manifest import write_manifest


def merge_words(folder: Path, corpus: Corpus, pairs: Ints) -> tuple[Corpus, Ints]:
    """Write a copy of a corpus in which the second word of each pair is replaced by the first.

    The copy, in the new `folder`, has tokens to train on, but not the original sentences. `pairs`
    holds token ids, shape (pairs, 2).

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
    for shard in corpus.shards:
        Shard(folder, shard.number).save(new_ids[shard.tokens()])
        if shard.path(REPEATS).exists():
            shutil.copy(shard.path(REPEATS), folder)
    np.save(folder / REPEATS, np.bincount(new_ids[:-1], corpus.repeated_counts).astype(np.int64))
    words = [corpus.words[i] for i in order.tolist()]
    write_vocabulary(folder, words, counts[order], new_ids[corpus.phrases.halves[order]])
    write_manifest(folder, **corpus.manifest)
    return Corpus(folder), new_ids
