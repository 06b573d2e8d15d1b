"""Joining pairs that occur far more often than by chance, as word2phrase (Mikolov et al. 2013).

The counts of pairs would outgrow memory long before the vocabulary does. So each shard's counts go
to disk, sorted into buckets, and one task adds up each bucket. No pair is lost. The pair of token
ids (a, b) is identified by one integer, its key: a × vocabulary size + b.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from polyseme_services.corpus.shards import Shard
from polyseme_services.corpus.word_counts import WordCounts
from polyseme_services.runtime.arrays import Ints, Mask
from polyseme_services.runtime.compute import Tasks
from polyseme_services.runtime.work import Progress

PAIRS_AT_ONCE = 1 << 22
_DISCOUNT = 5


@dataclass(frozen=True)
class _PhrasePass:
    """What the tasks of one pass of phrase joining share.

    Tasks read the shards and write only to `scratch`, so a lost one can be repeated.

    Attributes:
        scratch: The folder in which the tasks exchange arrays.
        threshold: The score above which a pair becomes a phrase.
        tokens: The number of tokens in the corpus.
        words: The number of distinct tokens.
        buckets: The number of buckets that the pairs' counts are divided into.
    """

    scratch: Path
    threshold: float
    tokens: int
    words: int
    buckets: int

    def load(self, name: str) -> Ints:
        """Memory-map the array that a task of this pass saved under `name`."""
        return np.asarray(np.load(self.scratch / f"{name}.npy", mmap_mode="r"))

    def save(self, name: str, values: Ints) -> None:
        """Save an array under `name`, for the other tasks of this pass."""
        np.save(self.scratch / f"{name}.npy", values)

    def pairs(self, tokens: Ints, left: Mask, right: Mask) -> tuple[Ints, Ints]:
        """Find the adjacent tokens (a, b) of a text for which `left[a]` and `right[b]` are true.

        Returns:
            The position of a in `tokens` for each such pair, and its key, a × `words` + b.
        """
        left, right = np.append(left, False), np.append(right, False)  # For END.
        positions = np.flatnonzero(left[tokens[:-1]] & right[tokens[1:]])
        return positions, tokens[positions] * np.int64(self.words) + tokens[positions + 1]


def join_phrases(
    shards: Sequence[Shard],
    vocabulary: WordCounts,
    threshold: float,
    scratch: Path,
    tasks: Tasks,
    stage: str,
    progress: Progress,
) -> None:
    """Run one pass that joins frequent pairs of tokens into phrases, in every shard.

    The pair `a b` is joined if (count(ab) − 5) × tokens / (count(a) × count(b)) > `threshold`
    (Mikolov et al. 2013). The shards' files and the `vocabulary` are updated in place. `stage`
    names the pass in reports of progress.
    """
    counts = vocabulary.counts
    tokens = int(counts.sum())
    buckets = range(-(-tokens // PAIRS_AT_ONCE))
    state = _PhrasePass(scratch, threshold, tokens, len(counts), len(buckets))
    state.save("counts", np.where(vocabulary.written_joined(), 0, counts))  # Those join no phrase.
    bounds = list(tasks.map(partial(_count_pairs, state), shards, f"counting {stage}", progress))
    state.save("bounds", np.array(bounds))
    chosen = tasks.map(partial(_choose_phrases, state), buckets, f"choosing {stage}", progress)
    keys, pair_counts = np.unique(np.concatenate(list(chosen)), axis=0).T
    left, right = np.divmod(keys, state.words)
    if not len(keys):
        return

    ids = vocabulary.add_phrases(left, right, pair_counts)
    state.save("phrases", np.array([keys, ids]))
    joined = tasks.map(partial(_join_in_shard, state), shards, f"joining {stage}", progress)
    uses = sum(joined, np.zeros(len(keys), np.int64))
    for shard in shards:
        (scratch / f"joined-{shard.number}.npy").replace(shard.path("tokens.npy"))
    for changed, change in ((ids, uses), (left, -uses), (right, -uses)):
        np.add.at(vocabulary.counts, changed, change)


def _count_pairs(state: _PhrasePass, shard: Shard) -> Ints:
    """Count a shard's adjacent pairs that could become phrases, and save them sorted by bucket.

    Each saved row holds a pair's key and its count.

    Returns:
        The row at which each bucket starts, and then the number of rows, shape (buckets + 1,).
    """
    counts = state.load("counts")
    # count(ab) is at most count(a) and count(b), so other words can be part of no phrase.
    possible = (counts > _DISCOUNT) & (counts * state.threshold < state.tokens)
    _, keys = state.pairs(shard.tokens(), possible, possible)
    keys, times = np.unique(keys, return_counts=True)
    buckets = (keys % state.buckets).astype(np.uint16)
    order = np.argsort(buckets, kind="stable")
    state.save(f"pairs-{shard.number}", np.column_stack([keys, times])[order])
    return np.searchsorted(buckets[order], np.arange(state.buckets + 1))


def _choose_phrases(state: _PhrasePass, bucket: int) -> Ints:
    """Add up one bucket's counts of pairs over all shards, and select those above the threshold.

    Returns:
        The key and the count of each selected pair, shape (phrases, 2).
    """
    spans = state.load("bounds")[:, bucket : bucket + 2].tolist()
    pairs = np.concatenate(
        [state.load(f"pairs-{shard}")[slice(*span)].copy() for shard, span in enumerate(spans)]
    )
    keys, which = np.unique(pairs[:, 0], return_inverse=True)
    pair_counts = np.bincount(which, pairs[:, 1], len(keys))
    counts = state.load("counts")
    products = counts[keys // state.words].astype(float) * counts[keys % state.words]
    chosen = (pair_counts - _DISCOUNT) * state.tokens > state.threshold * products
    return np.column_stack([keys[chosen], pair_counts[chosen].astype(np.int64)])


def _join_in_shard(state: _PhrasePass, shard: Shard) -> Ints:
    """Save a scratch copy of a shard in which each selected pair is replaced by its phrase's id.

    Returns:
        How often each of the pass's phrases was put in, shape (phrases,).
    """
    keys, ids = state.load("phrases")
    halves = divmod(keys, state.words)
    left, right = (np.bincount(half, minlength=state.words) > 0 for half in halves)
    tokens = shard.tokens().copy()
    starts, found = state.pairs(tokens, left, right)
    phrases = np.searchsorted(keys, found).clip(max=len(keys) - 1)
    known = keys[phrases] == found
    starts, phrases = starts[known], phrases[known]
    # Where pairs overlap, as in "a b c", every other one is joined, from the left.
    run_starts = np.maximum.accumulate(np.where(np.diff(starts, prepend=-2) > 1, starts, 0))
    taken = (starts - run_starts) % 2 == 0
    tokens[starts[taken]] = ids[phrases[taken]]
    state.save(f"joined-{shard.number}", np.delete(tokens, starts[taken] + 1))
    return np.bincount(phrases[taken], minlength=len(keys))
