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
"""For final scores only. Features and settings are chosen on the other folds."""


def family_folds(words: Sequence[str], language: str) -> Ints:
    """The fold of each word: a fixed hash of its family."""
    return np.array(
        [zlib.crc32(name.encode()) % FOLDS for name in families(words, language)], np.uint8
    )
