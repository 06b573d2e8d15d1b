"""The limit on the size of a map of the vocabulary."""

MAX_ATLAS_WORDS = 100_000
