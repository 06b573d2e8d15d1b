"""A corpus as the trainer reads it, with each phrase as its words half of the time.

Were phrases always whole, "steel" would never be learned from "stainless steel", and "stainless"
would have no vector. A phrase outside the vocabulary is always taken apart.
"""

import numpy as np

from polyseme.settings import TrainingSettings
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.arrays import Ints


class TrainingText:
    def __init__(self, corpus: Corpus, settings: TrainingSettings) -> None:
        self.shards = corpus.shards
        self._phrases, self._seed = corpus.phrases, settings.seed
        words = corpus.vocabulary_size(settings.min_count, settings.max_words)
        self._chances = self._phrases.is_phrase.astype(np.float32)
        self._chances[:words] /= 2
        met = self._phrases.expected_counts(corpus.stored_counts(), self._chances)
        self.counts = (met * (1 - self._chances[:-1]))[:words]
        """How often an epoch is expected to read each word of the vocabulary."""

    def read(self, stored: Ints, seen: int) -> Ints:
        """How many tokens were `seen` before seeds the choice, so each epoch makes its own."""
        return self._phrases.split_phrases(stored, self._chances, [self._seed, seen, 2])
