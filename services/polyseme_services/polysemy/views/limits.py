"""The limit on the size of a map of the vocabulary."""

MAX_ATLAS_WORDS = 100_000
"""The most words that a map of the vocabulary may have."""
