"""Finding the sentences of a corpus that repeat an earlier one word for word.

A paragraph that was pasted many times would pull its words' vectors together, and pass for a sense
of each. So its copies are marked, and training and the finding of senses pass over them. They stay
in the corpus, whose counts, collocations and examples are those of the text as it was given.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from polyseme_services.corpus.shards import END, REPEATS, Shard
from polyseme_services.runtime.arrays import Ints, Mask
from polyseme_services.runtime.work import Progress, in_threads, tracked

_SENTENCES_AT_ONCE = 1 << 23
_NOTED_SHARE = 0.05
_MIXERS = np.array([0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)  # Those of SplitMix64.


def mark_repeats(
    folder: Path, shards: Sequence[Shard], words: int, progress: Progress
) -> list[str]:
    """Save where a corpus's shards repeat a sentence, and how often those copies have each token.

    `folder` is the corpus's, and `words` is above the id of any of its tokens.

    Returns:
        A note for the user, if many of the sentences are repeats.
    """
    hashes = list(tracked(in_threads(_hashes, shards), len(shards), "finding repeats", progress))
    is_repeat = _is_later_copy(np.concatenate(hashes), progress)
    counts = np.zeros(words, np.int64)
    by_shard = np.split(is_repeat, np.cumsum([len(part) for part in hashes])[:-1])
    for shard, marks in zip(shards, by_shard, strict=True):
        progress("", 0)
        bounds = _sentence_bounds(tokens := shard.tokens())
        repeated = tokens[marks.repeat(np.diff(bounds))]
        np.add.at(counts, repeated[repeated != END], 1)
        np.save(shard.path(REPEATS), np.column_stack([bounds[:-1], bounds[1:]])[marks])
    np.save(folder / REPEATS, counts)
    kind = "Sentences that repeat another word for word, which add nothing to vectors and senses"
    return [f"{kind}: {is_repeat.sum():,}."] if is_repeat.mean() >= _NOTED_SHARE else []


def _sentence_bounds(tokens: Ints) -> Ints:
    """Return the position at which each sentence of a text starts, and then the text's length."""
    return np.append(0, np.flatnonzero(tokens == END) + 1)


def _hashes(shard: Shard) -> Ints:
    """Return a 64-bit hash of each sentence in a shard, from its tokens and their order."""
    bounds = _sentence_bounds(tokens := shard.tokens())
    places = np.arange(len(tokens)) - bounds[:-1].repeat(np.diff(bounds))
    mixed = ((places << 32) + tokens).view(np.uint64)
    for mixer in _MIXERS:
        mixed *= mixer
        mixed ^= mixed >> np.uint64(31)
    return np.add.reduceat(mixed, bounds[:-1]).view(np.int64)


def _is_later_copy(hashes: Ints, progress: Progress) -> Mask:
    """Mark each hash that equals one before it. They are sorted one bucket at a time."""
    is_copy, buckets = np.ones(len(hashes), bool), len(hashes) // _SENTENCES_AT_ONCE + 1
    for bucket in range(buckets):
        progress("", 0)
        members = np.flatnonzero(hashes % buckets == bucket)
        is_copy[members[np.unique(hashes[members], return_index=True)[1]]] = False
    return is_copy
