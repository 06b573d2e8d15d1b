"""A copy of a corpus in which pairs of words have become one word each."""

import json
from pathlib import Path

import numpy as np

from polyseme_services.corpus.shards import END, Corpus, Shard
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.manifest import write_manifest


def merge_words(folder: Path, corpus: Corpus, pairs: Ints) -> tuple[Corpus, Ints]:
    """The first word of each pair stands for both. Also returns each token's new id.

    The copy has tokens to train on, and no sentences as written.
    """
    kept, gone = pairs.T
    counts = corpus.counts.copy()
    counts[kept] += counts[gone]
    order = np.argsort(-counts, kind="stable")
    order = order[~np.isin(order, gone)]
    new_ids = np.full(len(counts) + 1, END, np.int32)  # The last one is that of `END` itself.
    new_ids[order] = np.arange(len(order))
    new_ids[gone] = new_ids[kept]

    folder.mkdir()
    for shard in corpus.shards:
        Shard(folder, shard.number).save(new_ids[shard.tokens()])
    (folder / "words.json").write_text(json.dumps([corpus.words[i] for i in order.tolist()]))
    np.save(folder / "counts.npy", counts[order])
    np.save(folder / "halves.npy", new_ids[corpus.phrases.halves[order]])
    write_manifest(folder, **corpus.manifest)
    return Corpus(folder), new_ids
