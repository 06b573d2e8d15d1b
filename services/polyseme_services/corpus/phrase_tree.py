"""What each phrase was joined from, so that it can be counted and read as its words too."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints, Mask

SINGLE = -1


@dataclass(frozen=True)
class PhraseTree:
    halves: Ints
    """Each token's left and right token, or `SINGLE` twice. Shape (tokens, 2)."""

    @cached_property
    def is_phrase(self) -> Mask:
        """With a last place for the end of a sentence, as `chances` have."""
        return np.append(self.halves[:, 0] != SINGLE, False)

    def expected_counts(self, uses: Ints | Floats, chances: Floats | Mask) -> Floats:
        """How often `taken_apart` is expected to meet each token, in a text with these `uses`."""
        phrases = np.flatnonzero(self.is_phrase)
        total, new = np.zeros(len(uses)), uses.astype(float)
        while new.any():
            total += new
            splits = new[phrases] * chances[phrases]
            new = np.bincount(self.halves[phrases].ravel(), splits.repeat(2), len(uses))
        return total

    def split_phrases(
        self, tokens: Ints, chances: Floats | Mask, seed: list[int] | int = 0
    ) -> Ints:
        """Replace phrase p by its halves with chance `chances[p]`, and those in their turn."""
        random = np.random.default_rng(seed)
        places = np.flatnonzero(self.is_phrase[tokens])
        while len(places := places[random.random(len(places)) < chances[tokens[places]]]):
            left, right = self.halves[tokens[places]].T
            tokens = np.insert(tokens, places, left)
            places += np.arange(len(places))
            tokens[places + 1] = right
            places = np.column_stack([places, places + 1]).ravel()
        return tokens

    def sizes(self) -> Ints:
        """How many single words each token has. Shaped like `is_phrase`."""
        sizes, phrases = np.ones(len(self.is_phrase), np.intp), np.flatnonzero(self.is_phrase)
        while (sizes[phrases] != (sums := sizes[self.halves[phrases]].sum(axis=1))).any():
            sizes[phrases] = sums
        return sizes

    def holding(self, token: int) -> Mask:
        """The token, and every phrase that has it inside. Shaped like `is_phrase`."""
        found, new = np.zeros_like(self.is_phrase), np.array([token])
        while len(new):
            found[new] = True
            new = np.flatnonzero(found[self.halves].any(axis=1) & ~found[:-1])
        return found
