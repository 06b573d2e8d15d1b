"""The two tokens that each phrase was joined from, so that it can be split into words again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints, Mask

SINGLE = -1


@dataclass(frozen=True)
class PhraseTree:
    """The structure of a corpus's phrases.

    `halves`, of shape (tokens, 2), holds the ids of each phrase's left and right token, either of
    which may be a phrase itself. A single word has `SINGLE` twice.
    """

    halves: Ints

    @cached_property
    def is_phrase(self) -> Mask:
        """Whether each token is a phrase, shape (tokens + 1,).

        The last entry is for the end of a sentence, whose id is -1.
        """
        return np.append(self.halves[:, 0] != SINGLE, False)

    def expected_counts(self, counts: Ints | Floats, chances: Floats | Mask) -> Floats:
        """Return how often `split_phrases` is expected to meet each token, shape (tokens,).

        `counts` says how often a text has each token, and `chances[p]` is the probability that
        phrase p is split. A token is met where the text has it, and wherever a split yields it,
        even if it is then split in turn.
        """
        phrases = np.flatnonzero(self.is_phrase)
        total, new = np.zeros(len(counts)), counts.astype(float)
        while new.any():
            total += new
            splits = new[phrases] * chances[phrases]
            new = np.bincount(self.halves[phrases].ravel(), splits.repeat(2), len(counts))
        return total

    def split_phrases(
        self, tokens: Ints, chances: Floats | Mask, seed: list[int] | int = 0
    ) -> Ints:
        """Return a text of token ids with phrases replaced by their two halves, recursively.

        Each occurrence of phrase p is split with probability `chances[p]`, by draws from `seed`.
        With `is_phrase` as the chances, only single words are left.
        """
        random = np.random.default_rng(seed)
        indices = np.flatnonzero(self.is_phrase[tokens])
        while len(indices := indices[random.random(len(indices)) < chances[tokens[indices]]]):
            left, right = self.halves[tokens[indices]].T
            tokens = np.insert(tokens, indices, left)
            indices += np.arange(len(indices))
            tokens[indices + 1] = right
            indices = np.column_stack([indices, indices + 1]).ravel()
        return tokens

    def sizes(self) -> Ints:
        """Return how many single words each token consists of, shape (tokens + 1,).

        The last entry, which is 1, is for the end of a sentence.
        """
        sizes, phrases = np.ones(len(self.is_phrase), np.intp), np.flatnonzero(self.is_phrase)
        while (sizes[phrases] != (sums := sizes[self.halves[phrases]].sum(axis=1))).any():
            sizes[phrases] = sums
        return sizes

    def containing(self, token: int) -> Mask:
        """Mark a token and every phrase that contains it at any depth, shape (tokens + 1,)."""
        found, new = np.zeros_like(self.is_phrase), np.array([token])
        while len(new):
            found[new] = True
            new = np.flatnonzero(found[self.halves].any(axis=1) & ~found[:-1])
        return found
