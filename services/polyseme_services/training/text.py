"""A corpus as the trainer reads it, with each phrase split into its words half of the time.

Were phrases always whole, "steel" would never be learned from "stainless steel", and "stainless"
would have no vector. A phrase outside the vocabulary is always split.
"""

import numpy as np

from polyseme.settings import TrainingSettings
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.arrays import Ints


class TrainingText:
    """A corpus's shards, read with its phrases split at random."""

    def __init__(self, corpus: Corpus, settings: TrainingSettings) -> None:
        """Set each phrase's chance of being split, and compute the counts that result.

        The chance is a half for a phrase in the vocabulary, and one for any other.
        """
        self.shards = corpus.shards
        self._phrases, self._seed = corpus.phrases, settings.seed
        words = corpus.vocabulary_size(settings.min_count, settings.max_words)
        self._chances = self._phrases.is_phrase.astype(np.float32)
        self._chances[:words] /= 2
        totals = self._phrases.expected_counts(corpus.stored_counts(), self._chances)
        self.counts = (totals * (1 - self._chances[:-1]))[:words]
        """How often an epoch is expected to read each word of the vocabulary."""

    def read(self, stored: Ints, seen: int) -> Ints:
        """Return stored token ids with their phrases split at random.

        `seen`, the number of tokens read before, seeds the choice, so each epoch makes its own.
        """
        return self._phrases.split_phrases(stored, self._chances, [self._seed, seen, 2])
