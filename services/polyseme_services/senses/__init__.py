"""A word's meanings, found in its vector: what they are, and which one a sentence uses."""
