"""A corpus on disk: shards of token ids, beside the sentences that they came from.

Ids number the vocabulary from its most frequent token down, so a frequency cut-off is one
comparison. `END` follows each sentence. A word's count includes its uses inside phrases. A phrase's
count does not, so that a mere step to a longer phrase, such as "hôtel_de", stays out of the
vocabulary.
"""

import json
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from polyseme_services.corpus.phrase_tree import PhraseTree
from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.runtime.store.manifest import read_manifest

END = -1
REPEATS = "repeats.npy"
"""Of a shard, where its repeated sentences are. Of a corpus, how often those have each token."""


@dataclass(frozen=True)
class Shard:
    """One numbered part of a corpus, whose files lie in the corpus's `folder`."""

    folder: Path
    number: int

    def path(self, part: str) -> Path:
        """Return the path of one of the shard's files, such as "tokens.npy"."""
        return self.folder / f"{self.number:05}.{part}"

    def tokens(self) -> Ints:
        """Memory-map the shard's text as token ids, with `END` after each sentence."""
        return np.asarray(np.load(self.path("tokens.npy"), mmap_mode="r"))

    def is_repeat(self, start: int, stop: int) -> Mask:
        """Mark the tokens from `start` up to `stop` whose sentence repeats an earlier one.

        A corpus that was stored without its repeats has none.
        """
        changes = np.zeros(stop - start + 1, np.int8)
        if self.path(REPEATS).exists():
            firsts, ends = np.load(self.path(REPEATS), mmap_mode="r").T
            within = slice(bisect_right(ends, start), bisect_left(firsts, stop))
            changes[np.maximum(firsts[within] - start, 0)] += 1
            changes[np.minimum(ends[within], stop) - start] -= 1
        return np.cumsum(changes[:-1], dtype=np.int8) > 0

    def number_files_from(self, first: int) -> None:
        """Add `first` to the number of each sentence's file."""
        if first:
            places = np.load(self.path("places.npy"))
            places[:, 1] += first
            np.save(self.path("places.npy"), places)

    def save(self, tokens: Ints) -> None:
        """Write the shard's token ids as int32, replacing any that it had."""
        np.save(self.path("tokens.npy"), tokens.astype(np.int32, copy=False))

    def renumber(self, new_ids: Ints) -> Ints:
        """Replace each token id t by `new_ids[t]` on disk, and return the new tokens.

        `new_ids` has one more entry than there are words, which must be `END`.
        """
        tokens = new_ids[self.tokens()]
        self.save(tokens)
        return tokens

    def write(self, tokens: Ints, places: Ints, sentences: Ints) -> None:
        """Write all of the shard's files.

        Args:
            tokens: The token ids, with `END` after each sentence.
            places: Each sentence's offset in `sentences`, its file's number, and its line or else
                minus its page, shape (sentences, 3).
            sentences: The bytes of the original text, with one sentence on each line.
        """
        self.save(tokens)
        np.save(self.path("places.npy"), places)
        self.path("sentences.txt").write_bytes(sentences.data)


def write_vocabulary(folder: Path, words: list[str], counts: Ints, halves: Ints) -> None:
    """Save each token's spelling, count and two halves in a corpus's folder, in order of id."""
    (folder / "words.json").write_text(json.dumps(words))
    np.save(folder / "counts.npy", counts)
    np.save(folder / "halves.npy", halves)


class Corpus:
    """A stored corpus, opened for reading. Each part is loaded when it is first used."""

    def __init__(self, folder: Path) -> None:
        """Read the manifest of the corpus in `folder`, and list its shards."""
        self.folder = folder
        self.manifest = read_manifest(folder)
        self.shards = [Shard(folder, number) for number in range(self.manifest["shards"])]

    @cached_property
    def words(self) -> list[str]:
        """The spelling of each token, by id. Phrases have underscores, as in "new_york"."""
        return list(json.loads((self.folder / "words.json").read_bytes()))

    @cached_property
    def ids(self) -> dict[str, int]:
        """A mapping from each token's spelling to its id."""
        return {word: token for token, word in enumerate(self.words)}

    @cached_property
    def counts(self) -> Ints:
        """Each token's count, descending. A word's count includes its uses inside phrases."""
        return np.load(self.folder / "counts.npy")

    @cached_property
    def phrases(self) -> PhraseTree:
        """The two tokens that each of the corpus's phrases was joined from."""
        return PhraseTree(np.load(self.folder / "halves.npy"))

    @cached_property
    def repeated_counts(self) -> Ints:
        """How often the sentences that repeat an earlier one hold each token's own id."""
        path = self.folder / REPEATS
        return np.load(path)[: len(self.counts)] if path.exists() else np.zeros_like(self.counts)

    @cached_property
    def counts_once(self) -> Ints:
        """Each token's count as in `counts`, but with a repeated sentence counted only once."""
        tree, repeated = self.phrases, self.repeated_counts
        with_phrases = tree.expected_counts(repeated, tree.is_phrase).astype(np.int64)
        return self.counts - np.where(tree.is_phrase[:-1], repeated, with_phrases)

    def length_once(self) -> int:
        """Count the single words of the text, without the sentences that repeat an earlier one."""
        return int(self.counts_once[~self.phrases.is_phrase[:-1]].sum())

    def stored_counts(self) -> Floats:
        """Return how often the shards hold each token's own id, outside phrases and repeats."""
        tree, counts = self.phrases, self.counts_once
        of_phrases = counts * tree.is_phrase[:-1]
        inside_phrases = tree.expected_counts(of_phrases, tree.is_phrase)
        return np.where(tree.is_phrase[:-1], of_phrases, counts - inside_phrases)

    def single_words(self, tokens: Ints) -> Ints:
        """Return a text of token ids with every phrase replaced by the ids of its words."""
        return self.phrases.split_phrases(tokens, self.phrases.is_phrase)

    def vocabulary_size(self, min_count: int, max_words: int) -> int:
        """Count the tokens that occur at least `min_count` times, up to `max_words` unless 0."""
        return len(self.counts[self.counts >= min_count][: max_words or None])
