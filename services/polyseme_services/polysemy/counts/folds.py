"""The folds of cross-validation, which keep each word family together.

"bank", "banks" and "banking" get their counts from the same dictionary entries, so a fit that
saw one has seen them all.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from polyseme_services.runtime.arrays import Ints
from polyseme_services.senses.dictionary.families import families

FOLDS = 10
TEST_FOLD = 0
"""The fold for final scores only. Features and settings are chosen on the other folds."""


def family_folds(words: Sequence[str], language: str) -> Ints:
    """Assign each word to a fold, from 0 to `FOLDS` − 1, by a fixed hash of its word family.

    The result has shape (len(words),). `language` is the code that chooses the stemmer.
    """
    hashes = [zlib.crc32(family.encode()) for family in families(words, language)]
    return np.array([value % FOLDS for value in hashes], np.uint8)
