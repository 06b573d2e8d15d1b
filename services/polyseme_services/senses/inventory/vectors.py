"""The vectors of senses, derived from their neighbours when they are first needed."""

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.centred import CentredVectors, inner_products, unit


class SenseVectors:
    """A table of every sense's direction in the centred space, filled in word by word."""

    def __init__(self, space: CentredVectors, counts: Ints, firsts: Ints, neighbours: Ints) -> None:
        """Start an empty table for the senses of the words in `space`.

        Word w has `counts[w]` senses, numbered from `firsts[w]` on. `neighbours[s]` holds the rows
        of the nearest reference words of sense s.
        """
        self.space, self._counts, self._firsts, self._neighbours = space, counts, firsts, neighbours
        self._table = np.zeros((len(neighbours), len(space.centre)), np.float32)
        self._ready = np.zeros(len(counts), bool)

    def in_model(self, row: int) -> Floats:
        """Return the vectors of the senses of the word in `row`, shape (senses, d).

        They lie in the model's own space, not the centred one. A word's only sense has the word's
        vector.
        """
        first, count = self._firsts[row], self._counts[row]
        if count == 1:
            return self.space.vectors.matrix[[row]]
        return self.space.restore(row, self.directions(np.array([row]))[first : first + count])

    def directions(self, rows: Ints) -> Floats:
        """Return the whole table of unit directions, shape (all senses, d).

        It is filled in for at least the senses of the words in `rows`, and others may still be
        zeros.
        """
        new = np.unique(rows[~self._ready[rows]])
        for count in set(self._counts[new].tolist()) - {0}:
            words = new[self._counts[new] == count]
            numbers = self._firsts[words, None] + np.arange(count)
            own = self.space.directions(words)[:, None]
            neighbours = self._neighbours[numbers]
            self._table[numbers] = own if count == 1 else self._split_into_senses(own, neighbours)
        self._ready[new] = True
        return self._table

    def _split_into_senses(self, words: Floats, neighbours: Ints) -> Floats:
        """Compute the unit directions of the s senses of each of w words, shape (w, s, d).

        A sense lies midway between its neighbours' mean, and what is left of the word when the
        other senses' least-squares shares are taken away. `words` holds directions, shape (w, 1,
        d), and `neighbours` holds rows, shape (w, s, n).
        """
        means = unit(self.space.directions(neighbours).sum(axis=2))
        gram = inner_products(means, means) + 1e-4 * np.eye(neighbours.shape[1], dtype=np.float32)
        terms = np.linalg.solve(gram, inner_products(means, words)) * means
        return unit(means + unit(words - terms.sum(axis=1, keepdims=True) + terms))
