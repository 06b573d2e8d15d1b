"""A corpus on disk: shards of token ids, beside the sentences that they came from.

Ids number the vocabulary from its most frequent word down, so a frequency cut-off is one
comparison. `END` follows each sentence. A word's count includes its uses inside phrases. A phrase's
does not, so that a mere step to a longer one, such as "hôtel_de", stays out of the vocabulary.
"""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from polyseme_services.corpus.phrase_tree import PhraseTree
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.store.manifest import read_manifest

END = -1


@dataclass(frozen=True)
class Shard:
    folder: Path
    number: int

    def path(self, part: str) -> Path:
        return self.folder / f"{self.number:05}.{part}"

    def tokens(self) -> Ints:
        return np.asarray(np.load(self.path("tokens.npy"), mmap_mode="r"))

    def save(self, tokens: Ints) -> None:
        np.save(self.path("tokens.npy"), tokens.astype(np.int32, copy=False))

    def renumber(self, new_ids: Ints) -> Ints:
        """Returns the tokens. `new_ids` has one more entry than there are words: `END`."""
        tokens = new_ids[self.tokens()]
        self.save(tokens)
        return tokens

    def write(self, tokens: Ints, places: Ints, sentences: Ints) -> None:
        """`places` has each sentence's offset in the bytes `sentences`, its file and its line."""
        self.save(tokens)
        np.save(self.path("places.npy"), places)
        self.path("sentences.txt").write_bytes(sentences.data)


class Corpus:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self.shards = [Shard(folder, number) for number in range(self.manifest["shards"])]

    @cached_property
    def words(self) -> list[str]:
        return list(json.loads((self.folder / "words.json").read_bytes()))

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: token for token, word in enumerate(self.words)}

    @cached_property
    def counts(self) -> Ints:
        return np.load(self.folder / "counts.npy")

    @cached_property
    def phrases(self) -> PhraseTree:
        return PhraseTree(np.load(self.folder / "halves.npy"))

    def stored_counts(self) -> Floats:
        """How often the shards have each token as it is, and not inside a phrase."""
        tree = self.phrases
        whole = self.counts * tree.is_phrase[:-1]
        return np.where(
            tree.is_phrase[:-1], whole, self.counts - tree.expected_counts(whole, tree.is_phrase)
        )

    def single_words(self, tokens: Ints) -> Ints:
        return self.phrases.split_phrases(tokens, self.phrases.is_phrase)

    def vocabulary_size(self, min_count: int, max_words: int) -> int:
        """Count the tokens that occur at least `min_count` times, up to `max_words` unless 0."""
        return len(self.counts[self.counts >= min_count][: max_words or None])
